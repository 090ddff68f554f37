package platform

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/parallel"
)

// OfChange extracts the facts of the change's own objects.
func OfChange(f *model.Facts) (p model.Platform) {
	change := &f.Change
	byKind := map[string][]*model.Object{}
	for _, object := range change.Objects() {
		key := formatGroupKind(object.Ref)
		switch {
		case strings.HasPrefix(object.Hook, "test") && !strings.Contains(object.Hook, ","):
			continue
		case templatePaths[key] != "" || key == "Pod.":
			key = "pods"
		// These two are many and large, and few of them matter.
		case key == "ConfigMap." && !bytes.Contains(object.JSON, []byte(".k8s.io/v1")) && object.Namespace != metav1.NamespaceSystem:
			continue
		case key == crdKey && !bytes.Contains(object.JSON, []byte(`ReviewVersions"`)):
			p.Webhooks.Value = append(p.Webhooks.Value, model.Webhook{Origin: newOrigin(object)})
			continue
		}
		byKind[key] = append(byKind[key], object)
	}
	p.Nodes.Value = extractAll(byKind["Node."], Node)
	p.Templates.Value = extractAll(byKind["pods"], extractPodManifest)
	p.Budgets.Value = extractAll(byKind["PodDisruptionBudget.policy"], Budget)
	p.Volumes.Value = slices.Concat(extractAll(byKind["PersistentVolume."], Volume), extractAll(byKind["StorageClass.storage.k8s.io"], Class))
	p.CSIDrivers.Value = extractAll(byKind["CSIDriver.storage.k8s.io"], Named)
	p.Namespaces.Value = extractAll(byKind["Namespace."], Namespace)
	p.Configs.Value = append(extractAll(byKind["ConfigMap."], Config), change.Configs...)
	p.Webhooks.Value = slices.Concat(p.Webhooks.Value, extractAll(byKind[crdKey], Conversion),
		extractAll(byKind["ValidatingWebhookConfiguration.admissionregistration.k8s.io"], Validating),
		extractAll(byKind["MutatingWebhookConfiguration.admissionregistration.k8s.io"], Mutating))
	// Services are many, and matter only to a webhook that calls one.
	if f.Cluster.Source != model.Offline || len(p.Webhooks.Value) > 0 {
		p.Services.Value = extractAll(byKind["Service."], Service)
	}
	return p
}

const crdKey = "CustomResourceDefinition.apiextensions.k8s.io"

func newOrigin(object *model.Object) model.Origin {
	return model.Origin{Ref: object.Ref, InChange: true, Source: object.Source}
}

func extractAll[Object, Fact any](objects []*model.Object, take func(model.Origin, *Object) []Fact) []Fact {
	return slices.Concat(parallel.Map(objects, func(object *model.Object) []Fact {
		// A field of the wrong type is reported by the apply checks. The other fields can still be checked.
		return take(newOrigin(object), jsontree.DecodeAs[Object](object.JSON))
	})...)
}

// podManifest is a pod or any controller of pods. It skips what is large in a container, such as the environment.
type podManifest struct {
	Metadata metav1.ObjectMeta `json:"metadata"`
	Spec     struct {
		corev1.PodSpec
		Containers     []containerManifest `json:"containers"`
		InitContainers []containerManifest `json:"initContainers"`

		Replicas     *int32       `json:"replicas"`
		Template     *podManifest `json:"template"`
		JobTemplate  *podManifest `json:"jobTemplate"`
		JobTargetRef struct {
			Template *podManifest `json:"template"`
		} `json:"jobTargetRef"`
	} `json:"spec"`
}

type containerManifest struct {
	Name            string                  `json:"name"`
	Image           string                  `json:"image"`
	Command         []string                `json:"command"`
	Args            []string                `json:"args"`
	SecurityContext *corev1.SecurityContext `json:"securityContext"`
}

func extractPodManifest(origin model.Origin, object *podManifest) []model.PodSet {
	pod := object
	for inner := pod; inner != nil; inner = cmp.Or(pod.Spec.Template, pod.Spec.JobTemplate, pod.Spec.JobTargetRef.Template) {
		pod = inner
	}
	template := corev1.PodTemplateSpec{ObjectMeta: pod.Metadata, Spec: pod.Spec.PodSpec}
	for _, c := range slices.Concat(pod.Spec.Containers, pod.Spec.InitContainers) {
		template.Spec.Containers = append(template.Spec.Containers,
			corev1.Container{Name: c.Name, Image: c.Image, Command: c.Command, Args: c.Args, SecurityContext: c.SecurityContext})
	}
	set := Template(origin, &object.Metadata, object.Spec.Replicas, &template)
	set.Ends = cmp.Or(pod.Spec.RestartPolicy, corev1.RestartPolicyAlways) != corev1.RestartPolicyAlways
	return []model.PodSet{set}
}
