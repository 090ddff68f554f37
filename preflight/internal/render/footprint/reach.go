package footprint

import (
	"bytes"
	"slices"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/collect/extract/controller"
	"keda-preflight/preflight/internal/collect/extract/operator"
	"keda-preflight/preflight/internal/collect/extract/platform"
	"keda-preflight/preflight/internal/gitops"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/policy"
)

// Reach is the set of objects whose findings an object can affect.
type Reach int

// The values of Reach, in increasing order.
const (
	// Local means the objects that name it, and those of its namespace.
	Local Reach = iota
	OneDestination
	AllDestinations
)

const projectKind = "AppProject"

var (
	// configurationKinds are those of Kubernetes components, which a ConfigMap may embed.
	configurationKinds = []string{
		"ClusterConfiguration", "InitConfiguration", "JoinConfiguration",
		"KubeletConfiguration", "KubeProxyConfiguration", "KubeSchedulerConfiguration",
	}
	// componentPrograms are the Kubernetes components whose feature gates apply to every workload.
	componentPrograms = []string{"kube-apiserver", "kube-controller-manager", "kube-scheduler", platform.KubeProxy}
	// infrastructureKinds are those that checks read as the context of objects in any namespace.
	infrastructureKinds = append([]string{
		"CustomResourceDefinition", "APIService", "ValidatingAdmissionPolicy", "ValidatingAdmissionPolicyBinding",
		"MutatingAdmissionPolicy", "MutatingAdmissionPolicyBinding", "ValidatingWebhookConfiguration", "MutatingWebhookConfiguration",
		"PriorityClass", "StorageClass", "CSIDriver", "Node", "ClusterTriggerAuthentication",
	}, configurationKinds...)
	// toolMarkers identify the configuration and the controllers of Argo CD and Flux.
	toolMarkers = slices.Concat(
		[]string{policy.ArgoCDSecretLabel, gitops.SettingsConfigMap, gitops.ParametersConfigMap, "argoproj/argocd", "clusterCredentials"},
		[]string{"/kustomize-controller", "/helm-controller", "/source-controller"},
	)
	kedaMarkers = []string{"keda-operator", "kedacore/"}
)

// GetReach returns the reach of a rendered object.
func (a *Analyzer) GetReach(object *model.Object) Reach {
	switch _, hasPods := platform.FindPodTemplate(object.Ref); {
	case object.Is(model.ArgoCDGroup, projectKind), gitops.IsSettings(object.Ref), controller.DefinedBy(a.matrix, object) != nil:
		return AllDestinations
	case object.Kind != "CustomResourceDefinition" && containsAny(object.JSON, []string{policy.ArgoCDSecretLabel}):
		return AllDestinations
	case slices.Contains(infrastructureKinds, object.Kind), object.Is("", "ConfigMap") && containsAny(object.JSON, configurationKinds):
		return OneDestination
	case hasPods && setsFeatureGates(object.JSON):
		return OneDestination
	case hasPods && (containsImage(object.JSON, a.images) || operator.FindInUnits([]*model.Unit{{Objects: []*model.Object{object}}}) != nil):
		return OneDestination
	}
	return Local
}

func setsFeatureGates(chunk []byte) bool {
	return bytes.Contains(chunk, []byte("feature-gates")) && containsAny(chunk, componentPrograms)
}

// Matrix returns the version data that the Analyzer was created with.
func (a *Analyzer) Matrix() *matrix.Matrix { return a.matrix }
