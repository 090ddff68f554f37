package model

import corev1 "k8s.io/api/core/v1"

// Autoscaling is the cluster's state of KEDA objects and their scale targets. Package autoscaling computes the same facts for the
// state after the change.
type Autoscaling struct {
	Objects Fact[[]KEDAObject] `json:"objects,omitzero"`
	HPAs    Fact[[]HPA]        `json:"hpas,omitzero"`
	// Workloads and LimitRanges are read only for a snapshot, or when there is a cpu or memory trigger.
	Workloads   Fact[[]Workload]   `json:"workloads,omitzero"`
	LimitRanges Fact[[]LimitRange] `json:"limitRanges,omitzero"`
	// MetricsAPI is nil when nothing has registered the external metrics API.
	MetricsAPI Fact[*MetricsAPI] `json:"metricsAPI,omitzero"`
	// Traits replaces the values of each autoscaler's triggers in a snapshot, by KEDAObject.ID. A live run does not need it. If it
	// is missing, so is the other data that the earliest snapshots omit: the autoscalers' referenced objects and health.
	Traits Fact[map[string][]TriggerTraits] `json:"triggerTraits,omitzero"`
	// Referents are the workloads, Secrets and ConfigMaps that KEDA objects reference, by identity. A nonexistent object is nil.
	Referents map[Ref]Fact[*Referent] `json:"-"`
}

// TriggerTraits lists, for each key of a trigger, the formats that its value matches.
type TriggerTraits = map[string]map[string]bool

// Referent has the fields that KEDA reads from an object that an autoscaler or an authentication references.
type Referent struct {
	// Data is that of a Secret or ConfigMap, and Environments are those of a workload's containers.
	Data         map[string]string
	Environments []Environment
	// Redacted is true when Data has only keys, and Environments are not known.
	Redacted bool
}

// Environment is the part of a container that KEDA takes values from.
type Environment struct {
	Name    string                 `json:"name"`
	Env     []corev1.EnvVar        `json:"env"`
	EnvFrom []corev1.EnvFromSource `json:"envFrom"`
}

// KeyRef is an authentication's reference to a key of a Secret or ConfigMap.
type KeyRef struct {
	// Path is the JSON pointer of the reference. Parameter is empty for the credentials of a vault.
	Path      string `json:"path"`
	Parameter string `json:"parameter,omitempty"`
	Kind      string `json:"kind"`
	Name      string `json:"name"`
	Key       string `json:"key"`
}

// Origin identifies an object and its source.
type Origin struct {
	Ref
	// InChange is true for an object of the change, which Source then locates.
	InChange bool     `json:"-"`
	Source   Location `json:"-"`
}

// Redacted replaces a value that is set and was not stored.
const Redacted = "*"

// Fields contains every setting by its dotted path, so that any rule can test whether it is set. The value of a list is its length.
// Any value that could be a credential is Redacted.
type Fields map[string]string

// KEDAObject is a ScaledObject, ScaledJob, TriggerAuthentication or ClusterTriggerAuthentication.
type KEDAObject struct {
	Origin
	// Target is the scale target of a ScaledObject, with KEDA's defaults applied.
	Target Ref `json:"target,omitzero"`
	// Spec also has "parameters.NAME" for each parameter that an authentication supplies.
	Spec     Fields   `json:"spec,omitempty"`
	Triggers []Fields `json:"triggers,omitempty"`
	// TransfersHPA and PausesReplicas represent KEDA's annotations.
	TransfersHPA   bool `json:"transfersHPA,omitempty"`
	PausesReplicas bool `json:"pausesReplicas,omitempty"`
	// PausedReplicas is the number in that annotation.
	PausedReplicas int `json:"pausedReplicas,omitempty"`
	// PauseIsNotNumeric marks a paused-replicas annotation that KEDA cannot parse.
	PauseIsNotNumeric bool `json:"pauseIsNoNumber,omitempty"`
	// EnvContainer names the container whose variables the triggers read, if it is not the first.
	EnvContainer string   `json:"envContainer,omitempty"`
	KeyRefs      []KeyRef `json:"keyRefs,omitempty"`
	// TokenUses are the ServiceAccount tokens that an authentication sends.
	TokenUses []TokenUse `json:"tokenUses,omitempty"`
	// IssuesKeyPair is true when an authentication takes a certificate and its key from one request to Vault's PKI.
	IssuesKeyPair bool `json:"issuesKeyPair,omitempty"`
	// ModifierErrors has the error of each field of scalingModifiers that KEDA cannot use.
	ModifierErrors map[string]string `json:"modifierFaults,omitempty"`
	// Ready and NotReadyReason are the status and the reason of its Ready condition. Its message may quote a credential.
	Ready          string `json:"ready,omitempty"`
	NotReadyReason string `json:"notReadyReason,omitempty"`
	Paused         bool   `json:"paused,omitempty"`

	// Metadata is the raw metadata of each trigger, and Job the pod of a ScaledJob. A snapshot has neither.
	Metadata []map[string]any `json:"-"`
	Job      *Referent        `json:"-"`
	// Stored is the live object that this object of the change replaces, or nil.
	Stored *KEDAObject `json:"-"`
}

// ID returns a key that is unique among KEDA objects.
func (o *KEDAObject) ID() string { return o.Kind + "/" + o.Namespace + "/" + o.Name }

// HPA is a HorizontalPodAutoscaler.
type HPA struct {
	Origin
	Target Ref `json:"target"`
	// MinReplicas is zero if unset. The default is 1.
	MinReplicas int `json:"minReplicas,omitempty"`
	// ScaledObject names the one that owns it, if any.
	ScaledObject string `json:"scaledObject,omitempty"`
	// OptsOut is true if an annotation makes KEDA's webhook ignore the HPA.
	OptsOut bool `json:"optsOut,omitempty"`
}

// Workload is a Deployment or StatefulSet.
type Workload struct {
	Origin
	Containers []Container `json:"containers,omitempty"`
	// PodResources names the resources, of cpu and memory, that have a pod-level request or limit above zero.
	PodResources []string `json:"podResources,omitempty"`
}

// Container names the resources, of cpu and memory, that have a request or a limit above zero.
type Container struct {
	Name     string   `json:"name"`
	Requests []string `json:"requests,omitempty"`
	Limits   []string `json:"limits,omitempty"`
}

// LimitRange names the resources, of cpu and memory, for which it sets container defaults.
type LimitRange struct {
	Origin
	Defaults []string `json:"defaults,omitempty"`
}

// MetricsAPI is the APIService v1beta1.external.metrics.k8s.io.
type MetricsAPI struct {
	Origin
	// Service is the Service that serves the API.
	Service Ref `json:"service,omitzero"`
	// Release is the Helm release that created the APIService, if any.
	Release string `json:"release,omitempty"`
	// Available, Reason and Message are those of its Available condition, and empty without one.
	Available string `json:"available,omitempty"`
	Reason    string `json:"reason,omitempty"`
	Message   string `json:"message,omitempty"`
}
