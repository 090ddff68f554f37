package cluster

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utilnet "k8s.io/apimachinery/pkg/util/net"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
)

// Live is a connection to an API server. Its requests have a timeout, and are retried after transient errors.
// It can send only reads, self-subject reviews and dry runs.
type Live struct {
	transport retryingTransport
	server    *url.URL
	// fallbackNamespace is listed when a list of all namespaces is forbidden.
	fallbackNamespace string
}

var errNoKubeconfig = errors.New("no cluster is configured: set KUBECONFIG, --kubeconfig or --context, " +
	"or check without a cluster using --offline --kube-version VERSION")

// Connect prepares a connection and sends no request. Unless kubeconfig sets a request timeout,
// it is a third of timeout, which leaves time for a retry.
func Connect(kubeconfig clientcmd.ClientConfig, timeout time.Duration, fallbackNamespace string) (*Live, error) {
	config, err := kubeconfig.ClientConfig()
	switch {
	case clientcmd.IsEmptyConfig(err):
		return nil, errNoKubeconfig
	case err != nil:
		return nil, fmt.Errorf("the kubeconfig cannot be used: %w; `kubectl config get-contexts` lists its contexts", err)
	}
	config = rest.CopyConfig(config)
	config.UserAgent = "keda-preflight"
	transport, err := rest.TransportFor(config)
	if err != nil {
		return nil, fmt.Errorf("the kubeconfig's credentials cannot be used: %w", err)
	}
	server, _, err := rest.DefaultServerUrlFor(config)
	if err != nil {
		return nil, fmt.Errorf("the kubeconfig's server is not a URL: %w", err)
	}
	return &Live{
		transport:         retryingTransport{next: transport, timeout: cmp.Or(config.Timeout, timeout/3)},
		server:            server,
		fallbackNamespace: fallbackNamespace,
	}, nil
}

// IsAt reports whether serverURL is the URL that the kubeconfig has for this cluster.
func (l *Live) IsAt(serverURL string) bool {
	return strings.TrimSuffix(l.server.String(), "/") == serverURL
}

// GetPath returns the body of a non-resource URL, such as /metrics.
func (l *Live) GetPath(ctx context.Context, path, accept string) ([]byte, error) {
	return l.do(ctx, request{path: path, accept: accept})
}

// DryRunRequest is a write that the server validates and does not persist.
type DryRunRequest struct {
	// Verb is create, update or patch.
	Verb string
	// Name is the object's name.
	Name string
	// ContentType is the type of a patch, and is empty for other verbs.
	ContentType  string
	Body         []byte
	FieldManager string
	// Strict rejects unknown and duplicate fields. Force takes over conflicting fields in a server-side apply.
	Strict, Force bool
	// OnWarning receives the text of each Warning header of a successful response.
	OnWarning func(text string)
}

var methodsByVerb = map[string]string{"create": http.MethodPost, "update": http.MethodPut, "patch": http.MethodPatch}

// SendDryRun returns the object that the server would persist. It is the only method that sends a write, always with dryRun=All.
func (l *Live) SendDryRun(ctx context.Context, q Query, write DryRunRequest) ([]byte, error) {
	parameters := url.Values{"dryRun": {metav1.DryRunAll}, "fieldManager": {write.FieldManager}}
	if write.Strict {
		parameters.Set("fieldValidation", metav1.FieldValidationStrict)
	}
	if write.Force {
		parameters.Set("force", "true")
	}
	path := q.Path(write.Name)
	if write.Verb == "create" {
		path = q.Path("")
	}
	return l.do(ctx, request{
		method: methodsByVerb[write.Verb], path: path, parameters: parameters,
		contentType: write.ContentType, body: write.Body, onWarning: write.OnWarning,
	})
}

// request is one call to the server.
type request struct {
	// method defaults to GET.
	method     string
	path       string
	parameters url.Values
	// accept and contentType default to JSON.
	accept, contentType string
	body                []byte
	// uncompressed disables gzip, for content that is already compressed.
	uncompressed bool
	onWarning    func(text string)
}

// do returns the body of a successful response.
func (l *Live) do(ctx context.Context, r request) ([]byte, error) {
	requestURL := *l.server
	requestURL.Path = strings.TrimRight(l.server.Path, "/") + r.path
	requestURL.RawQuery = r.parameters.Encode()
	var body io.Reader
	if r.body != nil {
		body = bytes.NewReader(r.body)
	}
	httpRequest, err := http.NewRequestWithContext(ctx, cmp.Or(r.method, http.MethodGet), requestURL.String(), body)
	if err != nil {
		return nil, err
	}
	httpRequest.Header.Set("Accept", cmp.Or(r.accept, mediaTypeJSON))
	if r.uncompressed {
		httpRequest.Header.Set("Accept-Encoding", "identity")
	}
	if r.body != nil {
		httpRequest.Header.Set("Content-Type", cmp.Or(r.contentType, mediaTypeJSON))
	}
	received, err := l.send(httpRequest)
	if err != nil {
		return nil, err
	}
	if r.onWarning != nil {
		warnings, _ := utilnet.ParseWarningHeaders(received.header.Values("Warning")) // Only a proxy sends a malformed header.
		for _, warning := range warnings {
			r.onWarning(warning.Text)
		}
	}
	return received.body, nil
}

// send returns a successful response, or an error. Only a rejection by the API server itself is an *apierrors.StatusError,
// so a proxy's 404 never means that an object does not exist.
func (l *Live) send(httpRequest *http.Request) (response, error) {
	received, err := l.transport.send(httpRequest)
	if err == nil && !received.isSuccess() {
		return response{}, decodeError(received)
	}
	return received, err
}
