package autoscaling

import (
	autoscalingv1 "k8s.io/api/autoscaling/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/model"
)

// A cluster's HPAs and workloads are many and large, so they come as protobuf, in Kubernetes' own types.

func newLiveOrigin(apiVersion, kind string, meta *metav1.ObjectMeta) model.Origin {
	return model.Origin{Ref: model.Ref{APIVersion: apiVersion, Kind: kind, Namespace: meta.Namespace, Name: meta.Name}}
}

// LiveHPA is ReadHPA for a decoded object.
func LiveHPA(live *autoscalingv1.HorizontalPodAutoscaler) model.HPA {
	origin := newLiveOrigin("autoscaling/v1", "HorizontalPodAutoscaler", &live.ObjectMeta)
	return newHPA(origin, metadata{Annotations: live.Annotations, OwnerReferences: live.OwnerReferences}, live.Spec)
}

// LiveWorkload is ReadWorkload for a decoded object.
func LiveWorkload(kind string, meta *metav1.ObjectMeta, pod *corev1.PodSpec) model.Workload {
	workload := model.Workload{Origin: newLiveOrigin("apps/v1", kind, meta)}
	if pod.Resources != nil {
		requests, limits := listLivePositiveResources(pod.Resources.Requests), listLivePositiveResources(pod.Resources.Limits)
		workload.PodResources = lists.Distinct(append(requests, limits...))
	}
	for _, container := range pod.Containers {
		workload.Containers = append(workload.Containers, model.Container{
			Name:     container.Name,
			Requests: listLivePositiveResources(container.Resources.Requests),
			Limits:   listLivePositiveResources(container.Resources.Limits),
		})
	}
	return workload
}

// LiveEnvironments returns the part of a decoded workload that ReadReferent reads.
func LiveEnvironments(containers []corev1.Container) []model.Environment {
	environments := make([]model.Environment, len(containers))
	for i, container := range containers {
		environments[i] = model.Environment{Name: container.Name, Env: container.Env, EnvFrom: container.EnvFrom}
	}
	return environments
}

func listLivePositiveResources(amounts corev1.ResourceList) []string {
	return lists.Filter(resourceNames, func(name string) bool { return new(amounts[corev1.ResourceName(name)]).Sign() > 0 })
}
