// Package download is the HTTP transport of all that is fetched from a host other than the cluster.
// It limits the size of responses, and keeps credentials from following a redirect to another origin.
package download

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"sync/atomic"
	"syscall"
	"time"

	"oras.land/oras-go/v2/registry/remote/retry"
)

// MaxSize is the limit in bytes on one index, chart, schema or file.
const MaxSize = 64 << 20

const maxRedirects = 10

// LimitError reports a download that is larger than its limit, which is in bytes.
type LimitError struct{ Limit int64 }

func (e LimitError) Error() string {
	return fmt.Sprintf("the download is larger than the limit of %d MiB", e.Limit>>20)
}

// Transport serves one download. Its limit applies to all of its responses together,
// so that neither the pages of a tag list nor the layers of a manifest add up past it.
type Transport struct {
	base     *http.Transport
	limit    int64
	received atomic.Int64
}

// sharedBase reuses connections among the downloads that have no TLS settings of their own.
var sharedBase = newBase(nil)

func newBase(tlsConfig *tls.Config) *http.Transport {
	return &http.Transport{
		Proxy: http.ProxyFromEnvironment, TLSClientConfig: tlsConfig, IdleConnTimeout: 30 * time.Second,
		// Some servers send a .tgz with Content-Encoding: gzip, and it must stay compressed.
		DisableCompression: true,
	}
}

// NewTransport returns a transport that reads at most limit bytes. tlsConfig may be nil.
func NewTransport(limit int64, tlsConfig *tls.Config) *Transport {
	if tlsConfig == nil {
		return &Transport{base: sharedBase, limit: limit}
	}
	return &Transport{base: newBase(tlsConfig), limit: limit}
}

// RoundTrip applies the redirect policy here and not in http.Client.CheckRedirect, because Helm builds its own client.
func (t *Transport) RoundTrip(request *http.Request) (*http.Response, error) {
	request, err := applyRedirectPolicy(request)
	if err != nil {
		return nil, err
	}
	response, err := t.base.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	if request.Method != http.MethodHead && response.ContentLength > t.limit {
		_ = response.Body.Close()
		return nil, LimitError{t.limit}
	}
	response.Body = limitedBody{response.Body, t}
	return response, nil
}

// applyRedirectPolicy removes the credentials from a request that a redirect sent to another origin.
// net/http keeps them for another port, another scheme and a subdomain.
func applyRedirectPolicy(request *http.Request) (*http.Request, error) {
	first, redirectCount := request, 0
	for ; first.Response != nil; first = first.Response.Request {
		redirectCount++
	}
	switch {
	case redirectCount > maxRedirects:
		return nil, fmt.Errorf("stopped after %d redirects", maxRedirects)
	case MayShareCredentials(first.URL, request.URL):
		return request, nil
	case request.Method != http.MethodGet && request.Method != http.MethodHead:
		// The body of a token request contains a password or a refresh token.
		return nil, fmt.Errorf("a %s request was redirected to another origin", request.Method)
	}
	request = request.Clone(request.Context())
	request.Header.Del("Authorization")
	request.Header.Del("Referer") // Its query may contain a token.
	return request, nil
}

// MayShareCredentials reports whether target has the origin of source, or is its upgrade to HTTPS on the default ports.
func MayShareCredentials(source, target *url.URL) bool {
	isUpgrade := source.Scheme == "http" && target.Scheme == "https" && source.Port() == ""
	return source.Host == target.Host && (source.Scheme == target.Scheme || isUpgrade)
}

type limitedBody struct {
	io.ReadCloser
	transport *Transport
}

func (b limitedBody) Read(buffer []byte) (int, error) {
	count, err := b.ReadCloser.Read(buffer)
	if b.transport.received.Add(int64(count)) > b.transport.limit {
		return 0, LimitError{b.transport.limit}
	}
	return count, err
}

// AsHTTPTransport wraps t for Helm's getter, which accepts only the concrete type.
func (t *Transport) AsHTTPTransport() *http.Transport {
	wrapper := &http.Transport{Protocols: new(http.Protocols)}
	wrapper.Protocols.SetHTTP1(true) // HTTP/2 would register a protocol of its own for https.
	wrapper.RegisterProtocol("http", t)
	wrapper.RegisterProtocol("https", t)
	return wrapper
}

// RetryDelays are the delays between the attempts at one download.
var RetryDelays = []time.Duration{200 * time.Millisecond, time.Second}

// NewClient returns a client for one download of at most limit bytes, which retries a request after a transient failure.
func NewClient(limit int64) *http.Client {
	policy := &retry.GenericPolicy{
		Retryable: isTransient, MaxRetry: len(RetryDelays), MaxWait: time.Minute,
		Backoff: func(attempt int, _ *http.Response) time.Duration { return RetryDelays[attempt] },
	}
	return &http.Client{Transport: &retry.Transport{Base: NewTransport(limit, nil), Policy: func() retry.Policy { return policy }}}
}

func isTransient(response *http.Response, err error) (bool, error) {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, syscall.ECONNRESET) {
		return true, nil
	}
	return retry.DefaultPredicate(response, err)
}

// Get returns the file at an HTTP address.
func Get(ctx context.Context, address string) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, errors.New("an address is not a URL")
	}
	response, err := NewClient(MaxSize).Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s answers %d", address, response.StatusCode)
	}
	content, err := io.ReadAll(response.Body)
	if err != nil {
		return nil, fmt.Errorf("reading %s failed: %w", address, err)
	}
	return content, nil
}
