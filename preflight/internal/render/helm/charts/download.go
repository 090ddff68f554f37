package charts

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/cli"
	"helm.sh/helm/v3/pkg/downloader"
	"helm.sh/helm/v3/pkg/getter"
	"helm.sh/helm/v3/pkg/registry"
	"k8s.io/client-go/transport"

	"keda-preflight/preflight/internal/source/fetch/download"
	"keda-preflight/preflight/internal/worker"
)

// Helm's errors keep their cause only as text.
var (
	timeoutFailure   = regexp.MustCompile(`Client\.Timeout|deadline exceeded|i/o timeout`)
	transientFailure = regexp.MustCompile(`( : |status code )(408|429|50[0234])\b|\bEOF\b|connection reset|stream error|` +
		`mismatch(ed)? (Content-Length|digest)|` +
		`does not appear to be a (valid|gzipped)|error converting YAML|error unmarshaling JSON|unexpected end of JSON|` +
		`failed to decode response|descriptors found: 0`)
	authenticationFailure = regexp.MustCompile(`( : |status code )40[13]\b|credential not found`)
)

// fetch downloads the chart, and retries after a transient failure.
func (s Source) fetch(ctx context.Context) (*chart.Chart, error) {
	if hasMalformedUserInfo(s.Ref) || hasMalformedUserInfo(s.Repo) {
		return nil, errors.New("the URL is not valid; give its credentials with --username and --password, or percent-encode them")
	}
	timeout := RequestTimeout(ctx)
	// The directory is removed here, since a canceled download may never return.
	directory, err := os.MkdirTemp("", "keda-preflight-chart-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(directory)
	return worker.Wait(ctx, "downloading the chart", func() (*chart.Chart, error) {
		for attempt := 0; ; attempt++ {
			loaded, err := s.fetchOnce(ctx, directory, timeout)
			if err == nil {
				return loaded, nil
			}
			if tooLarge, isTooLarge := errors.AsType[download.LimitError](err); isTooLarge {
				return nil, tooLarge
			}
			isRetryable := transientFailure.MatchString(err.Error()) || timeoutFailure.MatchString(err.Error()) && attempt == 0
			if !isRetryable || attempt == len(download.RetryDelays) || ctx.Err() != nil {
				return nil, fmt.Errorf("%w; %s", err, getRemediation(err.Error()))
			}
			time.Sleep(download.RetryDelays[attempt])
		}
	})
}

func (s Source) fetchOnce(ctx context.Context, directory string, timeout time.Duration) (*chart.Chart, error) {
	downloaded, err := s.download(ctx, directory, timeout)
	if err != nil {
		return nil, err
	}
	path := filepath.Join(directory, "chart.tgz")
	if err := os.WriteFile(path, downloaded.content, 0o600); err != nil {
		return nil, err
	}
	loaded, err := readChart(ctx, path)
	if err == nil {
		s.writeCache(downloaded)
	}
	return loaded, err
}

// RequestTimeout returns a third of the time until the deadline of ctx, which leaves time for a retry.
func RequestTimeout(ctx context.Context) time.Duration {
	if deadline, ok := ctx.Deadline(); ok {
		return max(time.Until(deadline)/3, time.Millisecond)
	}
	return time.Minute
}

func getRemediation(failure string) string {
	switch {
	case timeoutFailure.MatchString(failure):
		return "the request to the repository timed out; retry, or increase --timeout"
	case authenticationFailure.MatchString(failure):
		return "give credentials that it accepts, with --username and --password, `helm repo add` or `helm registry login`"
	case transientFailure.MatchString(failure):
		return "every attempt failed; check the URL, or retry when the repository is available"
	default:
		return "check the name, --chart-version and the URL, as `helm pull` requires them"
	}
}

func (s Source) download(ctx context.Context, directory string, timeout time.Duration) (archive, error) {
	switch {
	case registry.IsOCI(s.Repo):
		return s.pullFromRegistry(strings.TrimSuffix(s.Repo, "/")+"/"+s.Ref, timeout)
	case s.Repo != "":
		return s.downloadFromRepository(ctx, directory, timeout)
	case strings.Contains(s.Ref, "://"):
		return s.downloadArchive(s.Ref, timeout)
	}
	// As in Helm, repo/name is resolved with the index that `helm repo update` saved.
	settings := cli.New()
	resolver := downloader.ChartDownloader{
		Getters: getter.All(settings), RepositoryConfig: settings.RepositoryConfig, RepositoryCache: settings.RepositoryCache,
	}
	address, err := resolver.ResolveChartVersion(s.Ref, s.Version)
	if err != nil {
		return archive{}, err
	}
	return s.downloadArchive(address.String(), timeout)
}

func (s Source) downloadArchive(address string, timeout time.Duration) (archive, error) {
	if registry.IsOCI(address) {
		if s.Repo != "" {
			s.Username, s.Password = "", "" // They belong to the repository whose index names the registry.
		}
		return s.pullFromRegistry(address, timeout)
	}
	content, err := s.downloadURL(address, timeout, getter.WithAcceptHeader("application/gzip,application/octet-stream"))
	return archive{content: content}, err
}

// A downloader plugin can provide a scheme such as file or git+file.
var localScheme = regexp.MustCompile(`(^|\+)file$`)

// downloadURL downloads one file with Helm's getter for the scheme of address.
func (s Source) downloadURL(address string, timeout time.Duration, options ...getter.Option) ([]byte, error) {
	parsed, err := url.Parse(address)
	if err != nil {
		return nil, err
	}
	if s.store != nil && localScheme.MatchString(parsed.Scheme) {
		return nil, fmt.Errorf("a chart repository at a %s:// URL is not read", parsed.Scheme)
	}
	client, err := getter.All(cli.New()).ByScheme(parsed.Scheme)
	if err != nil {
		return nil, err
	}
	s = s.withAccessTo(parsed)
	limited, err := s.newTransport()
	if err != nil {
		return nil, err
	}
	content, err := client.Get(address, append(options,
		getter.WithURL(address), getter.WithBasicAuth(s.Username, s.Password), getter.WithTimeout(timeout),
		getter.WithTransport(limited.AsHTTPTransport()),
		getter.WithTLSClientConfig(s.CertFile, s.KeyFile, s.CAFile), // A plugin takes these in place of the transport.
	)...)
	switch {
	case err != nil:
		return nil, err
	case content.Len() > download.MaxSize:
		return nil, download.LimitError{Limit: download.MaxSize}
	}
	return content.Bytes(), nil
}

func (s Source) newTransport() (*download.Transport, error) {
	tlsConfig, err := transport.TLSConfigFor(&transport.Config{TLS: transport.TLSConfig{
		CAFile: s.CAFile, CertFile: s.CertFile, KeyFile: s.KeyFile,
	}})
	if err != nil {
		return nil, err
	}
	if s.InsecureSkipTLSVerify {
		tlsConfig = cmp.Or(tlsConfig, &tls.Config{})
		tlsConfig.InsecureSkipVerify = true
	}
	return download.NewTransport(download.MaxSize, tlsConfig), nil
}

// pullFromRegistry pulls the chart at an oci:// address, unless its tag still resolves to the manifest of the cached one.
func (s Source) pullFromRegistry(address string, timeout time.Duration) (archive, error) {
	client, err := s.newRegistryClient(timeout)
	if err != nil {
		return archive{}, err
	}
	parsed, err := url.Parse(address)
	if err != nil {
		return archive{}, err
	}
	resolved, err := client.ValidateReference(address, s.Version, parsed)
	if err != nil {
		return archive{}, err
	}
	reference := strings.TrimPrefix(resolved.String(), "oci://")
	if cached := s.readCache(); cached.manifestDigest != "" {
		// Helm stores the + of a version as _ in its tag. If this request fails, the pull reports the cause.
		current, err := client.Resolve(strings.ReplaceAll(reference, "+", "_"))
		if err == nil && current.Digest.String() == cached.manifestDigest {
			return cached, nil
		}
	}
	pulled, err := client.Pull(reference)
	if err != nil {
		return archive{}, err
	}
	return archive{content: pulled.Chart.Data, manifestDigest: pulled.Manifest.Digest}, nil
}

func (s Source) newRegistryClient(timeout time.Duration) (*registry.Client, error) {
	limited, err := s.newTransport()
	if err != nil {
		return nil, err
	}
	options := []registry.ClientOption{
		registry.ClientOptEnableCache(true),
		registry.ClientOptCredentialsFile(cli.New().RegistryConfig),
		registry.ClientOptBasicAuthAllHosts(s.Username, s.Password),
		registry.ClientOptHTTPClient(&http.Client{Timeout: timeout, Transport: limited}),
	}
	if s.PlainHTTP {
		options = append(options, registry.ClientOptPlainHTTP())
	}
	return registry.NewClient(options...)
}
