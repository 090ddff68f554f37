// Package policy decodes the objects that decide whether a write is permitted, and names the objects that they refer to.
// The collector and the check apply.policy share it, so that both use the same references.
package policy

import (
	"bytes"
	"cmp"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"

	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/model"
)

// The kinds that are listed. A Ref without a name refers to all objects of its kind, in its namespace if it has one.
var (
	Policies = model.Ref{APIVersion: "admissionregistration.k8s.io/v1", Kind: "ValidatingAdmissionPolicy"}
	Bindings = model.Ref{APIVersion: "admissionregistration.k8s.io/v1", Kind: "ValidatingAdmissionPolicyBinding"}
	Projects = model.Ref{APIVersion: "argoproj.io/v1alpha1", Kind: "AppProject"}
)

// ArgoCDSecretLabel marks the Secrets that define Argo CD's repositories and clusters.
const ArgoCDSecretLabel = "argocd.argoproj.io/secret-type"

// ArgoCDSecretsRef refers to the Secrets in namespace that have ArgoCDSecretLabel.
func ArgoCDSecretsRef(namespace string) model.Ref {
	return model.Ref{APIVersion: "v1", Kind: "Secret", Namespace: namespace, Name: "label " + ArgoCDSecretLabel}
}

// ArgoCDConfigRef refers to the ConfigMap argocd-cm in namespace.
func ArgoCDConfigRef(namespace string) model.Ref {
	return model.Ref{APIVersion: "v1", Kind: "ConfigMap", Namespace: namespace, Name: "argocd-cm"}
}

// PriorityClassRef refers to a PriorityClass.
func PriorityClassRef(name string) model.Ref {
	return model.Ref{APIVersion: "scheduling.k8s.io/v1", Kind: "PriorityClass", Name: name}
}

// StorageClassRef refers to the StorageClass of claim. Its name is "" if the claim has none.
func StorageClassRef(claim *corev1.PersistentVolumeClaim) model.Ref {
	name := claim.Annotations[corev1.BetaStorageClassAnnotation]
	if name == "" && claim.Spec.StorageClassName != nil {
		name = *claim.Spec.StorageClassName
	}
	return model.Ref{APIVersion: "storage.k8s.io/v1", Kind: "StorageClass", Name: name}
}

// ParameterRef refers to the parameters of a binding for a request in requestNamespace. It has no name if the binding has a selector.
func ParameterRef(kind *admissionv1.ParamKind, reference *admissionv1.ParamRef, isNamespaced bool, requestNamespace string) model.Ref {
	ref := model.Ref{APIVersion: kind.APIVersion, Kind: kind.Kind, Name: reference.Name}
	if isNamespaced {
		ref.Namespace = cmp.Or(reference.Namespace, requestNamespace)
	}
	return ref
}

var podTemplatePaths = map[model.Ref]string{
	{Kind: "Pod"}:                             "",
	{Kind: "ReplicationController"}:           "/spec/template",
	{APIVersion: "apps", Kind: "DaemonSet"}:   "/spec/template",
	{APIVersion: "apps", Kind: "Deployment"}:  "/spec/template",
	{APIVersion: "apps", Kind: "ReplicaSet"}:  "/spec/template",
	{APIVersion: "apps", Kind: "StatefulSet"}: "/spec/template",
	{APIVersion: "batch", Kind: "Job"}:        "/spec/template",
	{APIVersion: "batch", Kind: "CronJob"}:    "/spec/jobTemplate/spec/template",
}

// FindPodTemplate returns the JSON pointer of the pod's metadata and spec in a Pod or a built-in workload.
func FindPodTemplate(ref model.Ref) (pointer string, hasPods bool) {
	pointer, hasPods = podTemplatePaths[model.Ref{APIVersion: ref.Group(), Kind: ref.Kind}]
	return pointer, hasPods
}

// GetPriorityClassName returns the priorityClassName of the object's pods, or "".
func GetPriorityClassName(object *model.Object) string {
	pointer, hasPods := FindPodTemplate(object.Ref)
	if !hasPods || !bytes.Contains(object.JSON, []byte(`"priorityClassName"`)) {
		return ""
	}
	name, _ := jsontree.At(object.Map(), pointer+"/spec/priorityClassName").(string)
	return name
}

// ListApplications returns the Argo CD Applications that the change contains, or that own one of its units.
func ListApplications(change *model.Change) []*model.Object {
	var applications []*model.Object
	isListed := map[model.Origin]bool{}
	add := func(object *model.Object) {
		if object == nil || !object.Is(model.ArgoCDGroup, "Application") {
			return
		}
		if origin := (model.Origin{Ref: object.Ref, Source: object.Source}); !isListed[origin] {
			isListed[origin] = true
			applications = append(applications, object)
		}
	}
	for _, unit := range change.Units {
		if !unit.Removed {
			add(unit.Owner)
		}
	}
	for _, object := range change.Objects() {
		add(object)
	}
	return applications
}

// Decode returns the fields of data that T declares. A field of the wrong type keeps its zero value; apply.dry-run reports it.
func Decode[T any](data []byte) *T {
	var value T
	_ = (&model.Object{JSON: data}).Decode(&value)
	return &value
}
