package download

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
)

func TestTheLimitCountsAllResponsesOfADownload(t *testing.T) {
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(make([]byte, 50)) }))
	defer server.Close()
	tlsConfig := server.Client().Transport.(*http.Transport).TLSClientConfig
	client := &http.Client{Transport: NewTransport(100, tlsConfig).AsHTTPTransport()}
	for index, want := range []error{nil, nil, LimitError{100}} {
		response, err := client.Get(server.URL)
		if err != nil {
			t.Fatal(err)
		}
		_, err = io.ReadAll(response.Body)
		_ = response.Body.Close()
		if !errors.Is(err, want) {
			t.Errorf("response %d: got %v, want %v", index, err, want)
		}
	}
}

func TestCredentialsFollowARedirectOnlyWithinTheOrigin(t *testing.T) {
	const source = "https://charts.example.test/a?token=1"
	for _, test := range []struct {
		source, target string
		isShared       bool
	}{
		{source, "https://charts.example.test/b", true},
		{source, "https://charts.example.test:8443/b", false},
		{source, "http://charts.example.test/b", false},
		{source, "https://cdn.charts.example.test/b", false},
		{"http://charts.example.test/a", source, true},
	} {
		parsed, _ := url.Parse(test.source)
		redirected := httptest.NewRequest(http.MethodGet, test.target, strings.NewReader(""))
		redirected.Header = http.Header{"Authorization": {"Basic secret"}, "Referer": {test.source}}
		redirected.Response = &http.Response{Request: &http.Request{URL: parsed}}
		if sent, err := applyRedirectPolicy(redirected); err != nil || (len(sent.Header) > 0) != test.isShared {
			t.Errorf("GET %+v: got %v, %v", test, sent, err)
		}
		redirected.Method = http.MethodPost
		if _, err := applyRedirectPolicy(redirected); (err == nil) != test.isShared {
			t.Errorf("POST %+v: got %v", test, err)
		}
	}
}
