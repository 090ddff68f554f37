package charts

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chartutil"
)

// serveChart returns the URL of an archive. The handler first serves the first request. Helm's configuration is isolated.
func serveChart(t *testing.T, first http.HandlerFunc) (address string, requests *atomic.Int32) {
	t.Setenv("HELM_CONFIG_HOME", t.TempDir())
	t.Setenv("HELM_CACHE_HOME", t.TempDir())
	archive, err := chartutil.Save(&chart.Chart{Metadata: &chart.Metadata{APIVersion: "v2", Name: "shop", Version: "1.0.0"}}, t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	requests = new(atomic.Int32)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if requests.Add(1) == 1 {
			first(w, r)
			return
		}
		http.ServeFile(w, r, archive)
	}))
	t.Cleanup(server.Close)
	return server.URL + "/shop-1.0.0.tgz", requests
}

func TestDownloadRetriesOnlyTransientFailures(t *testing.T) {
	status := func(code int) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(code) }
	}
	for name, test := range map[string]struct {
		first     http.HandlerFunc
		wantError string
	}{
		"503":  {status(503), ""},
		"cut":  {func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }, ""},
		"page": {func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html>Sign in</html>") }, ""},
		"401":  {status(401), "give credentials"},
		"404":  {status(404), "check the name"},
	} {
		address, requests := serveChart(t, test.first)
		_, err := Load(t.Context(), Source{Ref: address})
		if (err == nil) != (test.wantError == "") || !strings.Contains(fmt.Sprint(err), test.wantError) {
			t.Errorf("%s: got %v after %d requests", name, err, requests.Load())
		}
	}
}

func TestCanceledDownloadRemovesItsDirectory(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	released := make(chan struct{})
	defer close(released)
	address, _ := serveChart(t, func(w http.ResponseWriter, _ *http.Request) {
		interrupt()
		<-released
		w.WriteHeader(http.StatusNotFound)
	})
	temporary := t.TempDir()
	t.Setenv("TMPDIR", temporary)
	_, err := Load(ctx, Source{Ref: address})
	if left, _ := os.ReadDir(temporary); err == nil || len(left) > 0 {
		t.Errorf("got %v, and %v was left", err, left)
	}
}

func TestParsingAnIndexHasALimit(t *testing.T) {
	defaultLimits := indexLimits
	t.Cleanup(func() { indexLimits = defaultLimits })
	content := []byte("{apiVersion: v1, entries: {shop: [" + strings.Repeat("{name: shop, version: 1.0.0, urls: [a.tgz]},", 2000) + "]}}")
	if parsed, err := parseIndexWithinLimits(t.Context(), t.TempDir(), content); err != nil || len(parsed.Entries["shop"]) != 2000 {
		t.Errorf("got %d versions and %v", len(parsed.Entries["shop"]), err)
	}
	indexLimits.Time = 1
	if _, err := parseIndexWithinLimits(t.Context(), t.TempDir(), content); !strings.Contains(fmt.Sprint(err), "more than the limit") {
		t.Errorf("got %v", err)
	}
}
