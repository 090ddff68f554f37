// Package autoscaling extracts facts from KEDA's objects, from the workloads and HPAs that they scale,
// and from the objects that they reference. It evaluates no rule.
package autoscaling

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"

	autoscalingv1 "k8s.io/api/autoscaling/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kjson "sigs.k8s.io/json"

	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/model"
)

// The kinds of KEDA's API group that are checked.
const (
	Group                 = "keda.sh"
	ScaledObject          = "ScaledObject"
	ScaledJob             = "ScaledJob"
	Authentication        = "TriggerAuthentication"
	ClusterAuthentication = "ClusterTriggerAuthentication"
)

// MetricsAPIName is the one APIService through which HPAs get external metrics.
const MetricsAPIName = "v1beta1.external.metrics.k8s.io"

var (
	// KEDAKinds are read by ReadObject.
	KEDAKinds = []string{ScaledObject, ScaledJob, Authentication, ClusterAuthentication}
	// WorkloadKinds are those of apps/v1 whose requests KEDA's webhook validates.
	WorkloadKinds = []string{"Deployment", "StatefulSet"}

	resourceNames = []string{"cpu", "memory"}
)

// Reader extracts the facts of one object from its JSON. With an error it still returns what it could read.
// An origin that has no name is completed from the object.
type Reader[T any] func(origin model.Origin, data []byte) (T, error)

const (
	transferHPAAnnotation    = "scaledobject.keda.sh/transfer-hpa-ownership"
	hpaOwnershipAnnotation   = "validations.keda.sh/hpa-ownership"
	pausedReplicasAnnotation = "autoscaling.keda.sh/paused-replicas"
)

type metadata struct {
	Name            string                  `json:"name"`
	Namespace       string                  `json:"namespace"`
	Annotations     map[string]string       `json:"annotations"`
	OwnerReferences []metav1.OwnerReference `json:"ownerReferences"`
}

type document[Spec any] struct {
	Metadata metadata `json:"metadata"`
	Spec     Spec     `json:"spec"`
	Status   struct {
		Conditions []struct {
			Type    string `json:"type"`
			Status  string `json:"status"`
			Reason  string `json:"reason"`
			Message string `json:"message"`
		} `json:"conditions"`
	} `json:"status"`
}

func decode[Spec any](origin *model.Origin, data []byte) (document[Spec], error) {
	var decoded document[Spec]
	err := kjson.UnmarshalCaseSensitivePreserveInts(data, &decoded)
	if origin.Name == "" && !origin.InChange {
		origin.Name, origin.Namespace = decoded.Metadata.Name, decoded.Metadata.Namespace
	}
	return decoded, err
}

// ReadObject reads any of KEDAKinds.
func ReadObject(origin model.Origin, data []byte) (model.KEDAObject, error) {
	decoded, err := decode[map[string]any](&origin, data)
	annotations := decoded.Metadata.Annotations
	object := model.KEDAObject{
		Origin:         origin,
		Spec:           readSpecFields(decoded.Spec),
		TransfersHPA:   annotations[transferHPAAnnotation] == "true",
		PausesReplicas: annotations[pausedReplicasAnnotation] != "",
	}
	if replicas, isSet := annotations[pausedReplicasAnnotation]; isSet && err == nil {
		number, parseErr := strconv.ParseInt(replicas, 10, 32)
		object.PauseIsNotNumeric = parseErr != nil
		if parseErr == nil {
			object.PausedReplicas = int(number)
		}
	}
	if origin.Kind == ScaledObject {
		object.Target = readScaleTarget(decoded.Spec, origin.Namespace)
	}
	triggers, _ := decoded.Spec["triggers"].([]any)
	for _, item := range triggers {
		trigger, _ := item.(map[string]any)
		object.Triggers = append(object.Triggers, readTriggerFields(trigger))
		metadata, _ := trigger["metadata"].(map[string]any)
		object.Metadata = append(object.Metadata, metadata)
	}
	if IsAuthentication(origin.Kind) {
		object.KeyRefs, object.IssuesKeyPair = findKeyRefs(decoded.Spec, "/spec"), issuesKeyPair(decoded.Spec)
		object.TokenUses = readTokenUses(decoded.Spec, origin.InChange)
		return object, err
	}
	object.ModifierErrors = validateModifiers(&object, decoded.Spec)
	object.EnvContainer = getString(decoded.Spec, "scaleTargetRef", "envSourceContainerName")
	if origin.Kind == ScaledJob {
		object.EnvContainer, object.Job = getString(decoded.Spec, "envSourceContainerName"), readJobTemplate(data)
	}
	for _, condition := range decoded.Status.Conditions {
		switch {
		case origin.InChange:
		case condition.Type == "Ready" && condition.Status == "True":
			object.Ready = condition.Status
		case condition.Type == "Ready":
			object.Ready, object.NotReadyReason = condition.Status, condition.Reason
		case condition.Type == "Paused":
			object.Paused = condition.Status == "True"
		}
	}
	return object, err
}

func issuesKeyPair(spec map[string]any) bool {
	vault, _ := spec["hashiCorpVault"].(map[string]any)
	secrets, _ := vault["secrets"].([]any)
	keys := map[[2]string][]string{}
	for _, item := range secrets {
		if secret, _ := item.(map[string]any); getString(secret, "type") == "pki" {
			request := [2]string{getString(secret, "path"), getString(secret, "pkiData")}
			keys[request] = append(keys[request], getString(secret, "key"))
			if slices.Contains(keys[request], "certificate") && slices.Contains(keys[request], "private_key") {
				return true
			}
		}
	}
	return false
}

func getString(tree map[string]any, path ...string) string {
	value, _, _ := unstructured.NestedFieldNoCopy(tree, path...)
	if value == nil {
		return ""
	}
	return fmt.Sprint(value)
}

func readScaleTarget(spec map[string]any, namespace string) model.Ref {
	target, _ := spec["scaleTargetRef"].(map[string]any)
	apiVersion, _ := target["apiVersion"].(string)
	kind, _ := target["kind"].(string)
	name, _ := target["name"].(string)
	return applyTargetDefaults(model.Ref{APIVersion: apiVersion, Kind: kind, Namespace: namespace, Name: name})
}

// applyTargetDefaults sets the defaults of KEDA's webhook, for ScaledObjects and HPAs alike.
func applyTargetDefaults(target model.Ref) model.Ref {
	target.APIVersion, target.Kind = cmp.Or(target.APIVersion, "apps/v1"), cmp.Or(target.Kind, "Deployment")
	return target
}

// ReadHPA reads a HorizontalPodAutoscaler of any version, since all have the fields of v1 that matter here.
func ReadHPA(origin model.Origin, data []byte) (model.HPA, error) {
	decoded, err := decode[autoscalingv1.HorizontalPodAutoscalerSpec](&origin, data)
	return newHPA(origin, decoded.Metadata, decoded.Spec), err
}

func newHPA(origin model.Origin, meta metadata, spec autoscalingv1.HorizontalPodAutoscalerSpec) model.HPA {
	ref := spec.ScaleTargetRef
	target := model.Ref{APIVersion: ref.APIVersion, Kind: ref.Kind, Namespace: origin.Namespace, Name: ref.Name}
	hpa := model.HPA{
		Origin:  origin,
		Target:  applyTargetDefaults(target),
		OptsOut: meta.Annotations[hpaOwnershipAnnotation] == "false",
	}
	if spec.MinReplicas != nil {
		hpa.MinReplicas = int(*spec.MinReplicas)
	}
	for _, owner := range meta.OwnerReferences {
		if owner.Kind == ScaledObject {
			hpa.ScaledObject = owner.Name
		}
	}
	return hpa
}

type quantities map[string]any

// listPositiveResources returns the resources that have a positive quantity in any of the lists.
func listPositiveResources(all ...quantities) []string {
	return lists.Filter(resourceNames, func(name string) bool {
		return slices.ContainsFunc(all, func(amounts quantities) bool { return isPositive(amounts[name]) })
	})
}

// positiveQuantity needs only the digits before a unit or an exponent.
var positiveQuantity = regexp.MustCompile(`^\+?[0.]*[1-9]`)

func isPositive(amount any) bool { return positiveQuantity.MatchString(fmt.Sprint(amount)) }

// ReadWorkload reads any of workloadKinds.
func ReadWorkload(origin model.Origin, data []byte) (model.Workload, error) {
	type resources struct {
		Requests quantities `json:"requests"`
		Limits   quantities `json:"limits"`
	}
	decoded, err := decode[struct {
		Template struct {
			Spec struct {
				Resources  resources `json:"resources"`
				Containers []struct {
					Name      string    `json:"name"`
					Resources resources `json:"resources"`
				} `json:"containers"`
			} `json:"spec"`
		} `json:"template"`
	}](&origin, data)
	pod := decoded.Spec.Template.Spec
	workload := model.Workload{Origin: origin, PodResources: listPositiveResources(pod.Resources.Requests, pod.Resources.Limits)}
	for _, container := range pod.Containers {
		workload.Containers = append(workload.Containers, model.Container{
			Name:     container.Name,
			Requests: listPositiveResources(container.Resources.Requests),
			Limits:   listPositiveResources(container.Resources.Limits),
		})
	}
	return workload, err
}

// ReadLimitRange reads a LimitRange.
func ReadLimitRange(origin model.Origin, data []byte) (model.LimitRange, error) {
	decoded, err := decode[struct {
		Limits []struct {
			Type           string     `json:"type"`
			Default        quantities `json:"default"`
			DefaultRequest quantities `json:"defaultRequest"`
			Max            quantities `json:"max"`
			Min            quantities `json:"min"`
		} `json:"limits"`
	}](&origin, data)
	var defaults []quantities
	for _, limit := range decoded.Spec.Limits {
		if limit.Type == "Container" {
			// The server fills in missing defaults from max and min.
			defaults = append(defaults, limit.Default, limit.DefaultRequest, limit.Max, limit.Min)
		}
	}
	return model.LimitRange{Origin: origin, Defaults: listPositiveResources(defaults...)}, err
}

// ReadMetricsAPI reads an APIService.
func ReadMetricsAPI(origin model.Origin, data []byte) (model.MetricsAPI, error) {
	var decoded document[struct {
		Service model.Ref `json:"service"`
	}]
	err := kjson.UnmarshalCaseSensitivePreserveInts(data, &decoded)
	origin.Name = decoded.Metadata.Name
	api := model.MetricsAPI{Origin: origin, Service: decoded.Spec.Service, Release: decoded.Metadata.Annotations["meta.helm.sh/release-name"]}
	for _, condition := range decoded.Status.Conditions {
		if condition.Type == "Available" {
			api.Available, api.Reason, api.Message = condition.Status, condition.Reason, condition.Message
		}
	}
	return api, err
}
