package livefacts

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"path"
	"strconv"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/runtime/serializer/protobuf"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/cluster"
	"keda-preflight/preflight/internal/model"
)

// connectToLists returns a client of a loopback server that responds with the result of getList, as protobuf.
func connectToLists(t *testing.T, getList func(*http.Request) runtime.Object) *Client {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !strings.HasPrefix(r.Header.Get("Accept"), runtime.ContentTypeProtobuf) {
			t.Errorf("%s was not requested as protobuf", r.URL.Path)
		}
		w.Header().Set("Content-Type", runtime.ContentTypeProtobuf)
		if err := protobuf.NewSerializer(nil, nil).Encode(getList(r), w); err != nil {
			t.Error(err)
		}
	}))
	t.Cleanup(server.Close)
	overrides := &clientcmd.ConfigOverrides{ClusterInfo: clientcmdapi.Cluster{Server: server.URL}}
	live, err := cluster.Connect(clientcmd.NewDefaultClientConfig(clientcmdapi.Config{}, overrides), time.Minute, "")
	if err != nil {
		t.Fatal(err)
	}
	return &Client{Live: live}
}

// newListOfOne returns a list of the kind with one empty item.
func newListOfOne(t *testing.T, types *runtime.Scheme, kind schema.GroupVersionKind) runtime.Object {
	listKind := kind.GroupVersion().WithKind(kind.Kind + "List")
	list, listErr := types.New(listKind)
	item, itemErr := types.New(kind)
	if listErr != nil || itemErr != nil || meta.SetList(list, []runtime.Object{item}) != nil {
		t.Errorf("cannot create a list of %s: %v, %v", kind, listErr, itemErr)
	}
	list.GetObjectKind().SetGroupVersionKind(listKind)
	return list
}

// The compiler cannot verify that the list type of a cluster.ListTyped call matches its item type.
func TestEveryTypedListDecodesItsItems(t *testing.T) {
	types := runtime.NewScheme()
	builder := runtime.NewSchemeBuilder(scheme.AddToScheme, apiextensionsv1.AddToScheme, metav1.AddMetaToScheme)
	if err := builder.AddToScheme(types); err != nil {
		t.Fatal(err)
	}
	discovery := cluster.Stock(matrix.Default(), matrix.Version{Major: 1, Minor: 34}, "v1.34.0").Discovery
	client := connectToLists(t, func(r *http.Request) runtime.Object {
		if strings.Contains(r.Header.Get("Accept"), "as=PartialObjectMetadataList") {
			return newListOfOne(t, types, metav1.SchemeGroupVersion.WithKind("PartialObjectMetadata"))
		}
		_, apiVersion, _ := strings.Cut(path.Dir(r.URL.Path)[1:], "/")
		for _, resource := range discovery.Served[apiVersion] {
			if resource.Name == path.Base(r.URL.Path) {
				return newListOfOne(t, types, schema.FromAPIVersionAndKind(apiVersion, resource.Kind))
			}
		}
		t.Errorf("unexpected request for %s", r.URL.Path)
		return new(metav1.Status)
	})
	ctx := t.Context()
	reader := PlatformReader{Client: client, Context: ctx, Discovery: discovery}
	for name, missing := range map[string]*model.MissingData{
		"Budgets":          reader.Budgets("").Missing(),
		"CSIDrivers":       reader.CSIDrivers().Missing(),
		"Deployments":      client.Deployments(ctx, "").Missing(),
		"HPAs":             client.HPAs(ctx, "").Missing(),
		"Namespaces":       reader.Namespaces().Missing(),
		"NodeDistribution": client.NodeDistribution(ctx).Missing(),
		"Nodes":            reader.Nodes().Missing(),
		"OtherTemplates":   reader.OtherTemplates("").Missing(),
		"Pods":             client.Pods(ctx, "").Missing(),
		"Releases":         client.Releases(ctx, "").Missing(),
		"Services":         reader.Services([]string{""}).Missing(),
		"StatefulSets":     client.StatefulSets(ctx, "").Missing(),
		"Volumes":          reader.Volumes().Missing(),
		"Webhooks":         reader.Webhooks(true, nil).Missing(),
	} {
		if missing != nil {
			t.Errorf("%s: %s", name, missing.Reason)
		}
	}
}

func TestPodsOfOneControllerAreMergedAcrossPages(t *testing.T) {
	const pageCount, podsPerPage = 3, 4
	client := connectToLists(t, func(r *http.Request) runtime.Object {
		page, _ := strconv.Atoi(r.URL.Query().Get("continue"))
		list := &corev1.PodList{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "PodList"}}
		if page+1 < pageCount {
			list.Continue = strconv.Itoa(page + 1)
		}
		for i := range podsPerPage {
			owner := metav1.OwnerReference{APIVersion: "apps/v1", Kind: "StatefulSet", Name: fmt.Sprint("app-", i%2), Controller: new(true)}
			list.Items = append(list.Items, corev1.Pod{
				ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: fmt.Sprint("pod-", page, i), OwnerReferences: []metav1.OwnerReference{owner}},
				Status:     corev1.PodStatus{Phase: corev1.PodRunning},
			})
		}
		return list
	})
	pods := client.Pods(t.Context(), "")
	var got []string
	for _, set := range pods.Value {
		got = append(got, fmt.Sprint(set.Name, "=", set.Count))
	}
	if want := "[app-0=6 app-1=6]"; fmt.Sprint(got) != want || !pods.Complete {
		t.Errorf("got %v and %v, want %s", got, pods.MissingData, want)
	}
}
