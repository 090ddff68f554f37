package apiclients

import (
	"fmt"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
)

func entry(manager, apiVersion string, day int, annotation string) metav1.ManagedFieldsEntry {
	return metav1.ManagedFieldsEntry{
		Manager:    manager,
		APIVersion: apiVersion,
		Time:       &metav1.Time{Time: time.Date(2026, 1, day, 0, 0, 0, 0, time.UTC)},
		FieldsV1:   metav1.NewFieldsV1(`{"f:metadata":{"f:annotations":{"f:` + annotation + `":{}}}}`),
	}
}

func asApply(entry metav1.ManagedFieldsEntry) metav1.ManagedFieldsEntry {
	entry.Operation = metav1.ManagedFieldsOperationApply
	return entry
}

func TestWrites(t *testing.T) {
	const old, current = "batch/v1beta1", "batch/v1"
	type entries = []metav1.ManagedFieldsEntry
	appliedAs := func(apiVersion string) map[string]string {
		return map[string]string{corev1.LastAppliedConfigAnnotation: `{"apiVersion":"` + apiVersion + `"}`}
	}
	release := map[string]string{helmReleaseAnnotation: "shop"}
	for name, c := range map[string]struct {
		object metav1.ObjectMeta
		want   string
	}{
		"each client":      {metav1.ObjectMeta{ManagedFields: entries{entry("a", old, 1, ""), entry("b", current, 2, "")}}, "a:batch/v1beta1 b:batch/v1"},
		"moved on":         {metav1.ObjectMeta{ManagedFields: entries{entry("a", current, 2, ""), entry("a", old, 1, "")}}, "a:batch/v1"},
		"moved at once":    {metav1.ObjectMeta{ManagedFields: entries{entry("a", current, 1, ""), entry("a", old, 1, "")}}, "a:batch/v1"},
		"moved back":       {metav1.ObjectMeta{ManagedFields: entries{entry("a", current, 1, ""), entry("a", old, 2, "")}}, "a:batch/v1beta1"},
		"control plane":    {metav1.ObjectMeta{ManagedFields: entries{entry("kube-controller-manager", old, 1, "")}}, ""},
		"annotation alone": {metav1.ObjectMeta{Annotations: appliedAs(old)}, ":batch/v1beta1"},
		"annotation beats its manager's entry": {
			metav1.ObjectMeta{Annotations: appliedAs(current), ManagedFields: entries{entry("argocd", old, 1, corev1.LastAppliedConfigAnnotation)}}, "argocd:batch/v1",
		},
		"server-side apply overrules the annotation that kubectl retained": {
			metav1.ObjectMeta{Annotations: appliedAs(old), ManagedFields: entries{
				asApply(entry("ci", current, 2, "")), asApply(entry(annotationHolder, old, 1, corev1.LastAppliedConfigAnnotation)),
			}}, "ci:batch/v1",
		},
		"server-side apply overrules an annotation without an owner": {
			metav1.ObjectMeta{Annotations: appliedAs(old), ManagedFields: entries{asApply(entry("ci", current, 2, ""))}}, "ci:batch/v1",
		},
		"server-side apply in the old version": {
			metav1.ObjectMeta{Annotations: appliedAs(current), ManagedFields: entries{asApply(entry("ci", old, 2, ""))}}, "ci:batch/v1beta1",
		},
		"client-side applier next to a server-side one": {
			metav1.ObjectMeta{Annotations: appliedAs(old), ManagedFields: entries{
				entry("argocd", old, 1, corev1.LastAppliedConfigAnnotation), asApply(entry("ci", current, 2, "")),
			}}, "argocd:batch/v1beta1 ci:batch/v1",
		},
		"broken annotation": {
			metav1.ObjectMeta{Annotations: map[string]string{corev1.LastAppliedConfigAnnotation: "{"}, ManagedFields: entries{entry("a", old, 1, corev1.LastAppliedConfigAnnotation)}}, "a:batch/v1beta1",
		},
		"Helm under any name": {
			metav1.ObjectMeta{Annotations: release, ManagedFields: entries{entry("deployer", old, 1, helmReleaseAnnotation), entry("helm", old, 2, ""), entry("a", old, 3, "")}}, "a:batch/v1beta1",
		},
		"KEDA's own": {
			metav1.ObjectMeta{OwnerReferences: []metav1.OwnerReference{{APIVersion: "keda.sh/v1alpha1"}}, ManagedFields: entries{entry("keda", old, 1, "")}}, "",
		},
	} {
		var got []string
		for _, write := range Writes(&c.object) {
			got = append(got, write.Manager+":"+write.APIVersion)
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestSelectorKeepsOrdinaryObjects(t *testing.T) {
	selector, err := labels.Parse(Selector)
	if err != nil {
		t.Fatal(err)
	}
	const managedBy = "endpointslice.kubernetes.io/managed-by"
	if !selector.Matches(labels.Set{}) || !selector.Matches(labels.Set{managedBy: "mesh"}) || selector.Matches(labels.Set{managedBy: "endpointslice-controller.k8s.io"}) {
		t.Errorf("%s selects the wrong objects", selector)
	}
}

func TestRequested(t *testing.T) {
	const metrics = `# TYPE apiserver_request_total counter
apiserver_request_total{group="apps",resource="deployments",version="v1"} 3
apiserver_requested_deprecated_apis{group="",removed_release="",resource="componentstatuses",subresource="",version="v1"} 1
apiserver_requested_deprecated_apis{group="batch",removed_release="1.25",resource="cronjobs",subresource="",version="v1beta1"} 1
apiserver_requested_deprecated_apis{group="batch",removed_release="1.25",resource="cronjobs",subresource="status",version="v1beta1"} 1
`
	got, err := Requested([]byte(metrics))
	if want := "[{v1 componentstatuses} {batch/v1beta1 cronjobs}]"; err != nil || fmt.Sprint(got) != want {
		t.Errorf("got %v, %v; want %s", got, err, want)
	}
	for _, other := range []string{"", "<html>Sign in</html>\n", metrics[:100]} {
		if _, err := Requested([]byte(other)); err == nil {
			t.Errorf("%q was taken for metrics", other)
		}
	}
}
