package cluster

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer/protobuf"
)

var configMaps = Query{APIVersion: "v1", Resource: "configmaps", Namespaced: true}

// listNames returns the listed names, and the reason of the missing data.
func listNames(t *testing.T, live *Live) (names, reason string) {
	found, missing := ListTyped[corev1.ConfigMapList](t.Context(), live, configMaps, getName)
	if missing != nil {
		reason = missing.Reason
	}
	return strings.Join(found, " "), reason
}

func getName(configMap *corev1.ConfigMap) (string, bool) { return configMap.Name, true }

func writePage(w http.ResponseWriter, name, next string) {
	writeJSON(w, 200, fmt.Sprintf(`{"kind":"ConfigMapList","metadata":{"continue":%q},"items":[{"metadata":{"name":%q}}]}`, next, name))
}

func TestListRestartsAfterContinueTokenExpires(t *testing.T) {
	for expiries, want := range map[int32][2]string{
		0: {"a b", ""},
		2: {"a b", ""},
		3: {"a", "could not list configmaps in all namespaces: the server responded with 410 Gone"},
	} {
		var laterPages atomic.Int32
		live := connectToHandler(t, "", func(w http.ResponseWriter, r *http.Request) {
			switch {
			case !r.URL.Query().Has("continue"):
				writePage(w, "a", "token")
			case laterPages.Add(1) <= expiries:
				writeStatus(w, http.StatusGone)
			default:
				writePage(w, "b", "")
			}
		})
		if names, reason := listNames(t, live); [2]string{names, reason} != want {
			t.Errorf("%d expiries: got %q and %q, want %q", expiries, names, reason, want)
		}
	}
}

// The result must equal the pager's, whether the cache is current, stale or failing.
func TestWatchCacheListEqualsPagedList(t *testing.T) {
	for cached, expectedLaterPages := range map[string]int32{
		`{"items":[{"metadata":{"name":"a"}},{"metadata":{"name":"b"}}]}`: 0,
		`{"items":[{"metadata":{"name":"a"}}]}`:                           1,
		`{"message":"not a list"}`:                                        1,
	} {
		var laterPages atomic.Int32
		live := connectToHandler(t, "", func(w http.ResponseWriter, r *http.Request) {
			switch query := r.URL.Query(); {
			case query.Get("resourceVersion") == "0":
				writeJSON(w, 200, cached)
			case query.Has("continue"):
				laterPages.Add(1)
				writePage(w, "b", "")
			default:
				writeJSON(w, 200, `{"metadata":{"continue":"token","remainingItemCount":1},"items":[{"metadata":{"name":"a"}}]}`)
			}
		})
		query := configMaps
		query.FromCache = true
		got, missing := List(t.Context(), live, query, getName)
		if missing != nil || laterPages.Load() != expectedLaterPages {
			t.Errorf("with %s in the cache: got %v after %d later pages", cached, missing, laterPages.Load())
		}
		if want, _ := List(t.Context(), live, configMaps, getName); !slices.Equal(got, want) || len(want) != 2 {
			t.Errorf("with %s in the cache: got %q, want %q", cached, got, want)
		}
	}
}

func TestListReportsTheCauseOfItsTimeout(t *testing.T) {
	live := connectToHandler(t, "", func(w http.ResponseWriter, _ *http.Request) { writePage(w, "a", "") })
	ctx, cancel := context.WithCancelCause(t.Context())
	cancel(errors.New("timed out after 2m"))
	_, missing := List(ctx, live, configMaps, getName)
	if missing == nil || !strings.HasSuffix(missing.Reason, "timed out after 2m") {
		t.Errorf("got %+v", missing)
	}
}

func TestFailedListIsMissingData(t *testing.T) {
	for want, handler := range map[string]http.HandlerFunc{
		"forbidden to list":    func(w http.ResponseWriter, _ *http.Request) { writeStatus(w, http.StatusForbidden) },
		"404 Not Found":        http.NotFound,
		"is not a list":        func(w http.ResponseWriter, _ *http.Request) { writeJSON(w, 200, `{"message":"ok"}`) },
		"could not be decoded": func(w http.ResponseWriter, _ *http.Request) { writeJSON(w, 200, `{"items":[{"data":1}]}`) },
		"repeats the previous": func(w http.ResponseWriter, _ *http.Request) { writePage(w, "a", "token") },
	} {
		_, reason := listNames(t, connectToHandler(t, "", handler))
		if !strings.Contains(reason, want) || strings.Contains(reason, "private text") {
			t.Errorf("got %q, want %q", reason, want)
		}
	}
	empty := connectToHandler(t, "", func(w http.ResponseWriter, _ *http.Request) { writeJSON(w, 200, `{"items":[]}`) })
	if names, reason := listNames(t, empty); names != "" || reason != "" {
		t.Errorf("an empty list gave %q and %q", names, reason)
	}
}

func TestForbiddenListFallsBackToOneNamespace(t *testing.T) {
	live := connectToHandler(t, "shop", func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/api/v1/namespaces/shop/configmaps" {
			writePage(w, "a", "")
			return
		}
		writeStatus(w, http.StatusForbidden)
	})
	if names, reason := listNames(t, live); names != "a" || reason != "forbidden to list configmaps in all namespaces" {
		t.Errorf("got %q and %q", names, reason)
	}
}

func TestTruncatedProtobufListIsDetected(t *testing.T) {
	list := &corev1.ConfigMapList{
		TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "ConfigMapList"}, ListMeta: metav1.ListMeta{Continue: "token"},
		Items: []corev1.ConfigMap{{ObjectMeta: metav1.ObjectMeta{Name: "a"}}, {ObjectMeta: metav1.ObjectMeta{Name: "b"}}},
	}
	var encoded bytes.Buffer
	if err := protobuf.NewSerializer(runtime.NewScheme(), runtime.NewScheme()).Encode(list, &encoded); err != nil {
		t.Fatal(err)
	}
	format := listFormat{newProtobufPage: func() protobufPage { return new(corev1.ConfigMapList) }}
	for size := range encoded.Len() + 1 {
		got := response{status: 200, header: http.Header{"Content-Type": {mediaTypeProtobuf}}, body: encoded.Bytes()[:size]}
		if got.validate() != nil && size < encoded.Len() {
			continue
		}
		page, err := format.decodePage(got.body)
		if err != nil || meta.LenList(page) != 2 || page.GetContinue() != "token" {
			t.Errorf("%d of %d bytes gave %v and %v", size, encoded.Len(), page, err)
		}
	}
}

func TestOnlyAPIServerStatusMeansNotFound(t *testing.T) {
	for name, test := range map[string]struct {
		handler               http.HandlerFunc
		found, hasMissingData bool
	}{
		"there":          {func(w http.ResponseWriter, _ *http.Request) { writeJSON(w, 200, `{"metadata":{"name":"a"}}`) }, true, false},
		"absent":         {func(w http.ResponseWriter, _ *http.Request) { writeStatus(w, http.StatusNotFound) }, false, false},
		"a proxy's 404":  {http.NotFound, false, true},
		"a proxy's JSON": {func(w http.ResponseWriter, _ *http.Request) { writeJSON(w, 200, `{"message":"sign in"}`) }, false, true},
	} {
		object, missing := connectToHandler(t, "", test.handler).Get(t.Context(), configMaps, "a")
		if (object != nil) != test.found || (missing != nil) != test.hasMissingData {
			t.Errorf("%s: got %s and %v", name, object, missing)
		}
	}
}
