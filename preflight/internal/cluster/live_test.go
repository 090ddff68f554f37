package cluster

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"

	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
)

// connectToHandler serves handler on loopback. fallback is the namespace given with -n.
func connectToHandler(t *testing.T, fallback string, handler http.HandlerFunc) *Live {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	overrides := &clientcmd.ConfigOverrides{ClusterInfo: clientcmdapi.Cluster{Server: server.URL}}
	live, err := Connect(clientcmd.NewDefaultClientConfig(clientcmdapi.Config{}, overrides), time.Minute, fallback)
	if err != nil {
		t.Fatal(err)
	}
	return live
}

func writeJSON(w http.ResponseWriter, code int, body string) {
	w.Header().Set("Content-Type", mediaTypeJSON)
	w.WriteHeader(code)
	fmt.Fprint(w, body)
}

func writeStatus(w http.ResponseWriter, code int) {
	writeJSON(w, code, fmt.Sprintf(`{"kind":"Status","status":"Failure","message":"private text","code":%d}`, code))
}

// roundTripFunc handles one attempt.
type roundTripFunc func(*http.Request) (*http.Response, error)

func (t roundTripFunc) RoundTrip(r *http.Request) (*http.Response, error) { return t(r) }

func respondWith(code int, contentType, body string, retryAfter ...string) roundTripFunc {
	return func(*http.Request) (*http.Response, error) {
		header := http.Header{"Content-Type": {contentType}, "Retry-After": retryAfter}
		return &http.Response{StatusCode: code, Header: header, Body: io.NopCloser(strings.NewReader(body))}, nil
	}
}

func neverRespond(r *http.Request) (*http.Response, error) {
	<-r.Context().Done()
	return nil, r.Context().Err()
}

func closeMidResponse(*http.Request) (*http.Response, error) {
	body := io.MultiReader(strings.NewReader("{"), iotest.ErrReader(io.ErrUnexpectedEOF))
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(body)}, nil
}

// sendToScript posts to a server that uses the handlers in order and then repeats the last. Time is simulated.
func sendToScript(t *testing.T, handlers ...roundTripFunc) (outcome string, attempts int, elapsed time.Duration) {
	synctest.Test(t, func(t *testing.T) {
		script := roundTripFunc(func(r *http.Request) (*http.Response, error) {
			if body, _ := io.ReadAll(r.Body); string(body) != "payload" {
				t.Errorf("attempt %d sent %q", attempts, body)
			}
			attempts++
			return handlers[min(attempts, len(handlers))-1](r)
		})
		ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
		defer cancel()
		request, _ := http.NewRequestWithContext(ctx, http.MethodPost, "http://127.0.0.1/", strings.NewReader("payload"))
		start := time.Now()
		got, err := retryingTransport{next: script, timeout: 10 * time.Second}.send(request)
		outcome, elapsed = fmt.Sprint(got.status), time.Since(start)
		if err != nil {
			outcome = err.Error()
		}
	})
	return outcome, attempts, elapsed
}

func TestTransientErrorsAreRetriedAndPersistentErrorsReported(t *testing.T) {
	const unexpectedHTML = "unexpected HTML response, for example from a proxy or a login portal"
	const truncated, totalDelay = "the response is truncated", 220 * time.Millisecond
	for name, test := range map[string]struct {
		fault    roundTripFunc
		outcome  string
		attempts int
		elapsed  time.Duration
	}{
		"401":               {respondWith(401, mediaTypeJSON, "{}"), "401", 3, totalDelay},
		"429":               {respondWith(429, "text/plain", "slow down"), "429", 3, totalDelay},
		"429 with a delay":  {respondWith(429, "text/plain", "slow down", "2"), "429", 6, 10 * time.Second},
		"429 with a date":   {respondWith(429, "text/plain", "slow down", "Fri, 01 Jan 2100 00:00:00 GMT"), "429", 3, totalDelay},
		"500":               {respondWith(500, mediaTypeJSON, "{}"), "500", 3, totalDelay},
		"502 page":          {respondWith(502, "text/html", "<html>"), "502", 3, totalDelay},
		"503 with no body":  {respondWith(503, mediaTypeJSON, ""), "503", 3, totalDelay},
		"hang":              {neverRespond, "no response within 10s", 2, 20 * time.Second},
		"cut":               {closeMidResponse, "the connection was closed unexpectedly", 3, totalDelay},
		"empty":             {respondWith(200, mediaTypeJSON, ""), truncated, 3, totalDelay},
		"half of JSON":      {respondWith(200, mediaTypeJSON, `{"items":[`), truncated, 3, totalDelay},
		"half of a 404":     {respondWith(404, mediaTypeJSON, `{"kind":"Sta`), truncated, 3, totalDelay},
		"half of protobuf":  {respondWith(200, mediaTypeProtobuf, "k8s\x00\x12\x09abc"), truncated, 3, totalDelay},
		"half of its magic": {respondWith(200, mediaTypeProtobuf, "k8"), truncated, 3, totalDelay},
		"half of metrics":   {respondWith(200, "text/plain; version=0.0.4", "a 1\nb"), truncated, 3, totalDelay},
		"page":              {respondWith(200, mediaTypeJSON, "\n<html>"), unexpectedHTML, 3, totalDelay},
	} {
		t.Run(name, func(t *testing.T) {
			outcome, attempts, _ := sendToScript(t, test.fault, respondWith(200, mediaTypeJSON, "{}"))
			if outcome != "200" || attempts != 2 {
				t.Errorf("once: got %q after %d attempts", outcome, attempts)
			}
			outcome, attempts, elapsed := sendToScript(t, test.fault)
			if outcome != test.outcome || attempts != test.attempts || elapsed != test.elapsed {
				t.Errorf("persistent: got %q after %d attempts and %s, want %+v", outcome, attempts, elapsed, test)
			}
		})
	}
}

func TestFinalResponsesAreNotRetried(t *testing.T) {
	for want, final := range map[string]roundTripFunc{
		"302": respondWith(302, "text/html", "<a>"),
		"403": respondWith(403, mediaTypeJSON, "{}"),
		"404": respondWith(404, "text/plain", "404 page not found"),
		"429": respondWith(429, "text/plain", "come back tomorrow", "86400"),
	} {
		if outcome, attempts, elapsed := sendToScript(t, final); outcome != want || attempts != 1 || elapsed != 0 {
			t.Errorf("%s: got %q after %d attempts and %s", want, outcome, attempts, elapsed)
		}
	}
}

// A kubeconfig's exec plugin runs inside the transport and ignores the context.
func TestBlockedTransportTimesOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		released := make(chan struct{})
		defer close(released)
		blocked := roundTripFunc(func(*http.Request) (*http.Response, error) {
			<-released
			return nil, io.EOF
		})
		ctx, cancel := context.WithTimeoutCause(t.Context(), time.Minute, io.ErrNoProgress)
		defer cancel()
		request, _ := http.NewRequestWithContext(ctx, http.MethodGet, "http://127.0.0.1/", nil)
		_, err := retryingTransport{next: blocked, timeout: time.Second}.send(request)
		if err == nil || err.Error() != io.ErrNoProgress.Error() {
			t.Errorf("got %v", err)
		}
	})
}

func TestRedirectIsNotFollowed(t *testing.T) {
	var requests atomic.Int32
	live := connectToHandler(t, "", func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/login" {
			requests.Add(1)
		}
		http.Redirect(w, r, "/login", http.StatusFound)
	})
	if _, err := live.Discover(t.Context()); err == nil || !strings.Contains(err.Error(), "302 Found") || requests.Load() != 0 {
		t.Errorf("got %v and %d requests for the redirect target", err, requests.Load())
	}
}
