package cluster

import (
	"fmt"
	"maps"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"k8s.io/client-go/discovery"

	"keda-preflight/preflight/internal/model"
)

const versionJSON = `{"major":"1","minor":"29+","gitVersion":"v1.29.3-eks-adc7111"}`

var legacyDiscovery = map[string]string{
	"/version": versionJSON,
	"/api":     `{"versions":["v1"]}`,
	"/api/v1": `{"groupVersion":"v1","resources":[
		{"name":"pods","kind":"Pod","namespaced":true},{"name":"pods/log","kind":"Pod"},{"name":"nodes","kind":"Node"}]}`,
	"/apis": `{"groups":[{"versions":[{"groupVersion":"apps/v1"}]},{"versions":[{"groupVersion":"idle.test/v1"}]},
		{"versions":[{"groupVersion":"down.test/v1"}]}]}`,
	"/apis/apps/v1":      `{"groupVersion":"apps/v1","resources":[{"name":"deployments","kind":"Deployment","namespaced":true}]}`,
	"/apis/idle.test/v1": `{"groupVersion":"idle.test/v1","resources":[]}`,
	"/apis/down.test/v1": `{}`,
}

var aggregatedDiscovery = map[string]string{
	"/version": versionJSON,
	"/api": `{"items":[{"versions":[{"version":"v1","resources":[
		{"resource":"pods","scope":"Namespaced","responseKind":{"kind":"Pod"}},
		{"resource":"nodes","scope":"Cluster","responseKind":{"kind":"Node"}}]}]}]}`,
	"/apis": `{"items":[
		{"metadata":{"name":"apps"},"versions":[{"version":"v1","resources":[
			{"resource":"deployments","scope":"Namespaced","responseKind":{"kind":"Deployment"}}]}]},
		{"metadata":{"name":"idle.test"},"versions":[{"version":"v1","resources":[{"resource":"parents","responseKind":{}}]}]},
		{"metadata":{"name":"down.test"},"versions":[{"version":"v1","freshness":"Stale","resources":[
			{"resource":"olds","responseKind":{"kind":"Old"}}]}]}]}`,
}

func discover(t *testing.T, pages map[string]string) (model.Server, error) {
	return connectToHandler(t, "", func(w http.ResponseWriter, r *http.Request) {
		if page, ok := pages[r.URL.Path]; ok {
			contentType := mediaTypeJSON
			if strings.HasPrefix(page, `{"items"`) {
				contentType = discovery.AcceptV2
			}
			w.Header().Set("Content-Type", contentType)
			fmt.Fprint(w, page)
			return
		}
		writeStatus(w, http.StatusForbidden)
	}).Discover(t.Context())
}

func TestLegacyAndAggregatedDiscoveryAgree(t *testing.T) {
	const want = "map[apps/v1:[Deployment deployments true] idle.test/v1:[] v1:[Node nodes false Pod pods true]]"
	// During an upgrade, a load balancer can send /api and /apis to servers of different versions.
	mixedDiscovery := maps.Clone(legacyDiscovery)
	mixedDiscovery["/apis"] = aggregatedDiscovery["/apis"]
	for _, pages := range []map[string]string{legacyDiscovery, aggregatedDiscovery, mixedDiscovery} {
		found, err := discover(t, pages)
		served := map[string][]any{}
		for apiVersion, resources := range found.Discovery.Served {
			served[apiVersion] = nil
			for _, resource := range resources {
				served[apiVersion] = append(served[apiVersion], resource.Kind, resource.Name, resource.Namespaced)
			}
		}
		failed := found.Discovery.Failed
		if err != nil || fmt.Sprint(served) != want || len(failed) != 1 || failed["down.test/v1"] == "" || found.Version.Minor != 29 {
			t.Errorf("got %+v and %v", found, err)
		}
	}
}

func TestEmptyDiscoveryIsAnError(t *testing.T) {
	emptyDocuments := []string{`{}`, `null`, `[]`, `{"items":[]}`, `{"groups":[],"versions":[]}`}
	for _, server := range []struct {
		pages      map[string]string
		noResource string
	}{
		{legacyDiscovery, `{"versions":["v0"],"groups":[{"versions":[{"groupVersion":"idle.test/v1"}]}]}`},
		{aggregatedDiscovery, `{"items":[{"versions":[{"version":"v1"}]}]}`},
	} {
		for _, path := range []string{"/version", "/api", "/apis"} {
			for _, empty := range append(emptyDocuments, server.noResource) {
				pages := maps.Clone(server.pages)
				pages[path] = empty
				if found, err := discover(t, pages); err == nil {
					t.Errorf("%s at %s gave %+v", empty, path, found.Discovery)
				}
			}
		}
	}
}

func TestFailedCoreDiscoveryIsAnErrorWithItsCause(t *testing.T) {
	pages := maps.Clone(legacyDiscovery)
	delete(pages, "/api/v1")
	if _, err := discover(t, pages); err == nil || !strings.Contains(err.Error(), "may not read API discovery") {
		t.Errorf("got %v", err)
	}
}

// client-go must add no retries to those of the transport.
func TestFailedGroupIsRecordedWithItsStatus(t *testing.T) {
	for code, expectedRequests := range map[int]int32{http.StatusForbidden: 1, http.StatusNotFound: 1, http.StatusServiceUnavailable: 3} {
		var requests atomic.Int32
		server, err := connectToHandler(t, "", func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/apis/down.test/v1" {
				requests.Add(1)
				writeStatus(w, code)
				return
			}
			writeJSON(w, http.StatusOK, legacyDiscovery[r.URL.Path])
		}).Discover(t.Context())
		want := map[string]string{"down.test/v1": httpError(code).Error()}
		if err != nil || !maps.Equal(server.Discovery.Failed, want) || requests.Load() != expectedRequests {
			t.Errorf("status %d: got %v and %v after %d requests", code, server.Discovery.Failed, err, requests.Load())
		}
	}
}
