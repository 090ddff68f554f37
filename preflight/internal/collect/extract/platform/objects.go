// Package platform extracts facts from nodes, pods, budgets, webhooks and the configuration of
// Kubernetes components, in the same way for live objects and for those of a change.
package platform

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"keda-preflight/preflight/internal/model"
)

var poolLabels = []string{
	"karpenter.sh/nodepool", "karpenter.sh/provisioner-name", model.AKSPool, model.EKSPool, model.GKEPool, "agentpool",
	"alpha.eksctl.io/nodegroup-name", "eks.amazonaws.com/compute-type", "kops.k8s.io/instancegroup",
	"doks.digitalocean.com/node-pool", "lke.linode.com/pool-id", "worker.gardener.cloud/pool",
}

// RolePrefix starts the labels that give a node's roles.
const RolePrefix = "node-role.kubernetes.io/"

// criSocket is the annotation in which kubeadm notes a node's runtime.
const criSocket = "kubeadm.alpha.kubernetes.io/cri-socket"

// Node omits a virtual node, whose version is not that of a kubelet.
func Node(origin model.Origin, node *corev1.Node) []model.Node {
	if node.Labels["type"] == "virtual-kubelet" {
		return nil
	}
	info := node.Status.NodeInfo
	kept := model.Node{
		Origin: origin, Kubelet: info.KubeletVersion, Runtime: info.ContainerRuntimeVersion, OSImage: info.OSImage,
		CRIDockerd: strings.Contains(node.Annotations[criSocket], "cri-dockerd"),
		NotReady: slices.ContainsFunc(node.Status.Conditions, func(c corev1.NodeCondition) bool {
			return c.Type == corev1.NodeReady && c.Status != corev1.ConditionTrue
		}),
	}
	// A manifest that only labels or taints a node has no kubelet version.
	if origin.InChange && kept.Kubelet == "" {
		return nil
	}
	if at := slices.IndexFunc(poolLabels, func(label string) bool { return node.Labels[label] != "" }); at >= 0 {
		kept.PoolLabel, kept.Pool = poolLabels[at], node.Labels[poolLabels[at]]
	}
	kept.Roles = slices.DeleteFunc(slices.Sorted(maps.Keys(node.Labels)), func(key string) bool { return !strings.HasPrefix(key, RolePrefix) })
	return []model.Node{kept}
}

// Budget reads policy/v1 and policy/v1beta1, which differ only in what an empty selector means.
func Budget(origin model.Origin, budget *policyv1.PodDisruptionBudget) []model.Budget {
	spec, status := budget.Spec, budget.Status
	kept := model.Budget{
		Origin: origin, Selector: spec.Selector, MinAvailable: spec.MinAvailable, MaxUnavailable: spec.MaxUnavailable,
		EvictsUnready: spec.UnhealthyPodEvictionPolicy != nil && *spec.UnhealthyPodEvictionPolicy == policyv1.AlwaysAllow,
	}
	if origin.APIVersion == "policy/v1beta1" && nilIfEmpty(spec.Selector) == nil {
		kept.Selector = nil
	}
	if owner := metav1.GetControllerOfNoCopy(budget); owner != nil {
		kept.Operator = owner.Kind + " " + owner.Name
	}
	// A controller that cannot count the pods allows no disruption, and does not note the generation.
	gaveUp := slices.ContainsFunc(status.Conditions, func(c metav1.Condition) bool { return c.Reason == policyv1.SyncFailedReason })
	if !origin.InChange && (gaveUp || status.ObservedGeneration >= budget.Generation) {
		kept.Status = &model.BudgetStatus{
			Expected: int(status.ExpectedPods), Healthy: int(status.CurrentHealthy),
			Desired: int(status.DesiredHealthy), Allowed: int(status.DisruptionsAllowed),
		}
	}
	return []model.Budget{kept}
}

func nilIfEmpty(selector *metav1.LabelSelector) *metav1.LabelSelector {
	if selector == nil || len(selector.MatchLabels)+len(selector.MatchExpressions) == 0 {
		return nil
	}
	return selector
}

// Volume reads a PersistentVolume.
func Volume(origin model.Origin, volume *corev1.PersistentVolume) []model.Volume {
	kept := model.Volume{
		Origin: origin, Plugin: getPluginName(&volume.Spec.PersistentVolumeSource),
		Released: volume.Status.Phase == corev1.VolumeReleased || volume.Status.Phase == corev1.VolumeFailed,
	}
	if claim := volume.Spec.ClaimRef; claim != nil {
		kept.Claim = model.Ref{Namespace: claim.Namespace, Name: claim.Name}
	}
	return []model.Volume{kept}
}

// Class reads a StorageClass.
func Class(origin model.Origin, class *storagev1.StorageClass) []model.Volume {
	return []model.Volume{{Origin: origin, Plugin: class.Provisioner}}
}

// getPluginName names the one field of a volume source that is set, as a manifest spells it.
func getPluginName(source any) string {
	fields := reflect.ValueOf(source).Elem()
	for i := range fields.NumField() {
		if !fields.Field(i).IsZero() {
			name, _, _ := strings.Cut(fields.Type().Field(i).Tag.Get("json"), ",")
			return name
		}
	}
	return ""
}

// Service reads a Service. The caller sets the state of its endpoints.
func Service(origin model.Origin, service *corev1.Service) []model.Service {
	kept := model.Service{Origin: origin, Selector: service.Spec.Selector, External: service.Spec.Type == corev1.ServiceTypeExternalName}
	for _, port := range service.Spec.Ports {
		kept.Ports = append(kept.Ports, port.Port)
	}
	return []model.Service{kept}
}

// Namespace reads a namespace's labels.
func Namespace(origin model.Origin, namespace *metav1.PartialObjectMetadata) []model.Namespace {
	return []model.Namespace{{Origin: origin, Labels: namespace.Labels}}
}

// Named reads an object of which only the name matters.
func Named(origin model.Origin, _ *metav1.PartialObjectMetadata) []model.Origin {
	return []model.Origin{origin}
}
