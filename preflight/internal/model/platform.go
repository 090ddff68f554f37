package model

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// Platform has the objects that a Kubernetes upgrade affects: nodes, their workloads and the API's admission webhooks. Package
// platform extracts these facts from objects, and merges the change's facts over the cluster's.
type Platform struct {
	Nodes Fact[[]Node] `json:"nodes,omitzero"`
	// Pods are the existing pods, and Templates the pods that controllers would create.
	Pods       Fact[[]PodSet]    `json:"pods,omitzero"`
	Templates  Fact[[]PodSet]    `json:"templates,omitzero"`
	Budgets    Fact[[]Budget]    `json:"budgets,omitzero"`
	Volumes    Fact[[]Volume]    `json:"volumes,omitzero"`
	CSIDrivers Fact[[]Origin]    `json:"csiDrivers,omitzero"`
	Webhooks   Fact[[]Webhook]   `json:"webhooks,omitzero"`
	Namespaces Fact[[]Namespace] `json:"namespaces,omitzero"`
	// Services cover at least the namespaces that webhooks reference.
	Services Fact[[]Service] `json:"services,omitzero"`
	Configs  Fact[[]Config]  `json:"configs,omitzero"`
}

// Where returns the origin of a fact that embeds one.
func (o Origin) Where() Origin { return o }

// Node is a machine and what its kubelet reports.
type Node struct {
	Origin
	// Pool is the value of the label PoolLabel, which identifies the pool's manager.
	Pool      string `json:"pool,omitempty"`
	PoolLabel string `json:"poolLabel,omitempty"`
	// Roles are the keys of its node-role labels.
	Roles   []string `json:"roles,omitempty"`
	Kubelet string   `json:"kubelet,omitempty"`
	Runtime string   `json:"runtime,omitempty"`
	OSImage string   `json:"osImage,omitempty"`
	// CRIDockerd is true when Docker is known to be reached through cri-dockerd.
	CRIDockerd bool `json:"criDockerd,omitempty"`
	NotReady   bool `json:"notReady,omitempty"`
}

// The labels by which a provider's CLI identifies a node pool.
const (
	AKSPool = "kubernetes.azure.com/agentpool"
	EKSPool = "eks.amazonaws.com/nodegroup"
	GKEPool = "cloud.google.com/gke-nodepool"
)

// PodSet is a group of equivalent pods: a controller's template, or its existing pods.
// Its origin is the controller, or the pod itself when it has none.
type PodSet struct {
	Origin
	// Path is the JSON pointer of the pod within the origin, such as /spec/template.
	Path   string            `json:"path,omitempty"`
	Labels map[string]string `json:"labels,omitempty"`
	// Annotations contains only the keys.
	Annotations []string `json:"annotations,omitempty"`
	Images      []string `json:"images,omitempty"`
	// Volumes are the plugins that it mounts, such as glusterfs, and Sockets the host's sockets.
	Volumes []string `json:"volumes,omitempty"`
	Sockets []string `json:"sockets,omitempty"`
	// NodeLabels are the keys that a node must have. Tolerates has "" for every taint.
	NodeLabels []string `json:"nodeLabels,omitempty"`
	Tolerates  []string `json:"tolerates,omitempty"`
	// Program is set for a Kubernetes component, such as kube-proxy, with its image's Tag and its Settings.
	Program  string    `json:"program,omitempty"`
	Tag      string    `json:"tag,omitempty"`
	Settings []Setting `json:"settings,omitempty"`

	// Replicas is a controller's desired replica count, if specified.
	Replicas *int32 `json:"replicas,omitempty"`
	// Version is a controller's app.kubernetes.io/version, and Manager what installed it.
	Version string  `json:"version,omitempty"`
	Manager Manager `json:"manager,omitzero"`

	// Count is the number of pods that have not terminated. Running is the subset whose eviction is subject to a disruption budget.
	Count   int `json:"count,omitempty"`
	Running int `json:"running,omitempty"`
	Ready   int `json:"ready,omitempty"`
	// Static marks the mirror of a pod that a kubelet runs from a file.
	Static bool `json:"static,omitempty"`
	// Ends marks a pod of the change that is not restarted after it completes.
	Ends bool `json:"-"`
}

// Manager is what installed an object.
type Manager struct {
	Installer Installer `json:"installer,omitempty"`
	// Name is that of the Helm release, Argo CD Application or Flux object. Namespace is a release's.
	Name      string `json:"name,omitempty"`
	Namespace string `json:"namespace,omitempty"`
}

// ByPlatform manages the components that a distribution bundles and upgrades with the cluster.
const ByPlatform Installer = "platform"

// Setting is one configuration option of a Kubernetes component. Its kind and name are those of a matrix.Feature. It contains no
// value except a feature gate's, as in the name SidecarContainers=true.
type Setting struct {
	Program string `json:"program"`
	Kind    string `json:"kind"`
	Name    string `json:"name"`
}

// Config is the configuration of kubeadm, the kubelet, kube-proxy or the scheduler, in a ConfigMap or a file.
type Config struct {
	Origin
	Settings []Setting `json:"settings,omitempty"`
	// Unreadable names a key whose text is such a configuration, and not valid.
	Unreadable string `json:"unreadable,omitempty"`
}

// Budget is a PodDisruptionBudget.
type Budget struct {
	Origin
	// Selector is nil when it selects no pod.
	Selector       *metav1.LabelSelector `json:"selector,omitempty"`
	MinAvailable   *intstr.IntOrString   `json:"minAvailable,omitempty"`
	MaxUnavailable *intstr.IntOrString   `json:"maxUnavailable,omitempty"`
	// EvictsUnready represents unhealthyPodEvictionPolicy: AlwaysAllow.
	EvictsUnready bool `json:"evictsUnready,omitempty"`
	// Operator is the kind and name of the object that owns it, if any.
	Operator string `json:"operator,omitempty"`
	// Status is nil until the controller has observed this generation.
	Status *BudgetStatus `json:"status,omitempty"`
}

// BudgetStatus has the status fields that the eviction API evaluates.
type BudgetStatus struct {
	Expected int `json:"expected"`
	Healthy  int `json:"healthy"`
	Desired  int `json:"desired"`
	Allowed  int `json:"allowed"`
}

// Volume is a PersistentVolume, or a StorageClass with its provisioner as the plugin.
type Volume struct {
	Origin
	Plugin string `json:"plugin"`
	// Claim is the namespace and name of the claim that it is bound to, if any.
	Claim Ref `json:"claim,omitzero"`
	// Released is true if its claim was deleted, so that no pod will mount it.
	Released bool `json:"released,omitempty"`
}

// Webhook is one admission webhook of a configuration, or the conversion webhook of a CRD.
// A configuration or CRD that calls no Service has one with no Service, so that a change can remove a webhook.
type Webhook struct {
	Origin
	// Hook is its name, and Path its JSON pointer.
	Hook    string `json:"hook,omitempty"`
	Path    string `json:"path,omitempty"`
	Service Ref    `json:"service,omitzero"`
	Port    int32  `json:"port,omitempty"`
	// Converts is set for a conversion webhook, whose one rule names the CRD's resource.
	Converts  bool          `json:"converts,omitempty"`
	FailsOpen bool          `json:"failsOpen,omitempty"`
	Rules     []WebhookRule `json:"rules,omitempty"`
	// Exact represents matchPolicy: Exact.
	Exact      bool                  `json:"exact,omitempty"`
	Namespaces *metav1.LabelSelector `json:"namespaces,omitempty"`
	Objects    *metav1.LabelSelector `json:"objects,omitempty"`
	// Conditional is true when it has matchConditions. Snapshots of earlier releases have it without Conditions.
	Conditional bool             `json:"conditional,omitempty"`
	Conditions  []MatchCondition `json:"conditions,omitempty"`
}

// MatchCondition is one of a webhook's matchConditions.
type MatchCondition struct {
	Name       string `json:"name"`
	Expression string `json:"expression"`
}

// WebhookRule has the same fields as a rule in a webhook configuration.
type WebhookRule struct {
	Operations  []string `json:"operations,omitempty"`
	APIGroups   []string `json:"apiGroups,omitempty"`
	APIVersions []string `json:"apiVersions,omitempty"`
	Resources   []string `json:"resources,omitempty"`
	Scope       string   `json:"scope,omitempty"`
}

// Service is a Service with the state of its endpoints.
type Service struct {
	Origin
	Selector map[string]string `json:"selector,omitempty"`
	// External marks an ExternalName, which has neither ports nor endpoints.
	External bool    `json:"external,omitempty"`
	Ports    []int32 `json:"ports,omitempty"`
	// Ready is true if at least one endpoint is ready.
	Ready bool `json:"ready,omitempty"`
}

// Namespace has the fields that a namespaceSelector matches.
type Namespace struct {
	Origin
	Labels map[string]string `json:"labels,omitempty"`
}

// IsEmpty reports whether the change contains nothing except, optionally, a target Kubernetes version.
func (c *Change) IsEmpty() bool {
	return len(c.Units)+len(c.Configs)+len(c.AddOnTargets) == 0 && c.KEDA == nil && c.AddOn == nil
}

// ReplacesNodes reports whether the change targets another minor or a later patch of Kubernetes.
func (f *Facts) ReplacesNodes() bool {
	return f.UpgradesKubernetes() || f.KubeVersion().Compare(f.Cluster.Version) > 0
}

// AuditsPlatform reports whether all workloads of the cluster are checked. It is false for an upgrade of only KEDA or an add-on.
func (f *Facts) AuditsPlatform() bool { return f.ReplacesNodes() || f.Change.IsEmpty() }

// AuditsNodes is AuditsPlatform for cluster-scoped objects, which an audit of one namespace excludes.
func (f *Facts) AuditsNodes() bool { return f.ReplacesNodes() || f.Change.IsEmpty() && f.Scope == "" }
