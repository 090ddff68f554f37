package cluster

import (
	"bytes"
	"context"
	"crypto/tls"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"syscall"
	"time"

	utilnet "k8s.io/apimachinery/pkg/util/net"

	"keda-preflight/preflight/internal/worker"
)

// maxResponseSize is far above the size of any page that is requested.
const maxResponseSize = 512 << 20

// retryingTransport sets a timeout for each attempt, reads the complete response, and retries after a transient error.
// Every request is a read or a dry run, so a retry is safe.
type retryingTransport struct {
	next    http.RoundTripper
	timeout time.Duration
}

// transportError is the error of an attempt that got no usable response.
type transportError struct {
	reason                 string
	isPermanent, isTimeout bool
}

func (e *transportError) Error() string { return e.reason }

// response is a completely read HTTP response.
type response struct {
	status int
	header http.Header
	body   []byte
}

// send returns the first result that is not a transient error, or else the last result.
func (t retryingTransport) send(request *http.Request) (response, error) {
	ctx := request.Context()
	// A kubeconfig's exec plugin ignores the context, and can block on an interactive login.
	received, err := worker.Wait(ctx, "waiting", func() (response, error) { return t.sendWithRetries(request) })
	if err != nil && ctx.Err() != nil {
		return response{}, &transportError{reason: context.Cause(ctx).Error()}
	}
	return received, err
}

func (t retryingTransport) sendWithRetries(request *http.Request) (response, error) {
	budget := retryBudget{remainingWait: t.timeout}
	for {
		received, failure := t.sendOnce(request)
		delay, shouldRetry := budget.recordAttempt(received, failure)
		if shouldRetry && sleep(request.Context(), delay) {
			continue
		}
		if failure != nil {
			return response{}, failure
		}
		return received, nil
	}
}

func (t retryingTransport) sendOnce(original *http.Request) (response, *transportError) {
	timeoutErr := fmt.Errorf("no response within %s", t.timeout.Round(time.Millisecond))
	ctx, cancel := context.WithTimeoutCause(original.Context(), t.timeout, timeoutErr)
	defer cancel()
	request := original.Clone(ctx)
	if original.GetBody != nil {
		request.Body, _ = original.GetBody() // The body is a byte slice, so this cannot fail.
	}
	received, err := t.readResponse(request)
	if err == nil {
		return received, received.validate()
	}
	failure := classifyError(ctx, err)
	if failure.isTimeout {
		// HTTP/2 would retry on the same connection, which a firewall may have dropped silently.
		utilnet.CloseIdleConnectionsFor(t.next)
	}
	return response{}, failure
}

// readResponse follows no redirect, because that would send the credentials to the redirect's target.
func (t retryingTransport) readResponse(request *http.Request) (response, error) {
	httpResponse, err := t.next.RoundTrip(request)
	if err != nil {
		return response{}, err
	}
	defer httpResponse.Body.Close()
	body := bytes.NewBuffer(make([]byte, 0, min(max(httpResponse.ContentLength, 0), 1<<20)+bytes.MinRead))
	_, err = body.ReadFrom(io.LimitReader(httpResponse.Body, maxResponseSize+1))
	return response{status: httpResponse.StatusCode, header: httpResponse.Header, body: body.Bytes()}, err
}

func (r response) isSuccess() bool { return r.status/100 == 2 }

// validate rejects a response that is truncated or is not from an API server.
// An error response must be complete too, because a 404 or a rejected dry run is evidence.
func (r response) validate() *transportError {
	contentType := r.header.Get("Content-Type")
	switch {
	case len(r.body) > maxResponseSize:
		return &transportError{reason: fmt.Sprintf("the response exceeds the limit of %d MiB", maxResponseSize>>20), isPermanent: true}
	case !r.isSuccess() && len(r.body) == 0:
		return nil
	case r.isSuccess() && (strings.HasPrefix(contentType, "text/html") || bytes.HasPrefix(bytes.TrimSpace(r.body), []byte("<"))):
		return &transportError{reason: "unexpected HTML response, for example from a proxy or a login portal"}
	case r.isTruncated(contentType):
		return &transportError{reason: "the response is truncated"}
	}
	return nil
}

func (r response) isTruncated(contentType string) bool {
	switch {
	case len(r.body) == 0:
		return true
	case strings.HasPrefix(contentType, mediaTypeJSON):
		return !jsontext.Value(r.body).IsValid(serverJSON)
	case strings.HasPrefix(contentType, mediaTypeProtobuf), bytes.HasPrefix(r.body, protobufPrefix):
		_, err := decodeEnvelope(r.body)
		return err != nil
	default:
		// This is the content type of /metrics, where every line ends with a newline.
		return strings.HasPrefix(contentType, "text/plain; version=") && !bytes.HasSuffix(r.body, []byte("\n"))
	}
}

func classifyError(ctx context.Context, err error) *transportError {
	_, isCertificateError := errors.AsType[*tls.CertificateVerificationError](err)
	dnsErr, isDNSError := errors.AsType[*net.DNSError](err)
	switch {
	case isCertificateError, isDNSError && dnsErr.IsNotFound, strings.Contains(err.Error(), "getting credentials"):
		return &transportError{reason: err.Error(), isPermanent: true}
	case ctx.Err() != nil:
		return &transportError{reason: context.Cause(ctx).Error(), isTimeout: true}
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, syscall.ECONNRESET), errors.Is(err, syscall.EPIPE):
		return &transportError{reason: "the connection was closed unexpectedly"}
	default:
		return &transportError{reason: err.Error()}
	}
}
