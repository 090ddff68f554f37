package model

import "keda-preflight/matrix"

// Installer identifies the tool that installed a KEDA, and therefore must upgrade it.
type Installer string

// The installers that are recognised. The zero Installer is one that is not known.
const (
	ByHelm      Installer = "helm"
	ByArgoCD    Installer = "argocd"
	ByFlux      Installer = "flux"
	ByManifests Installer = "manifests"
	ByAKS       Installer = "aks-addon"
	// ByOperator is OpenShift's Custom Metrics Autoscaler or KEDA's own OLM operator.
	ByOperator Installer = "operator"
)

// KEDA is one installation, either running or deployed by the change.
type KEDA struct {
	// Version is zero if neither the image nor a label specifies it.
	Version matrix.Version `json:"version,omitzero"`
	// Chart is the version of the KEDA chart, if a chart installed it.
	Chart matrix.Version `json:"chart,omitzero"`
	// Namespace and Name are the operator Deployment's. They are empty if only a version was specified.
	Namespace string    `json:"namespace,omitempty"`
	Name      string    `json:"name,omitempty"`
	Image     string    `json:"image,omitempty"`
	Installer Installer `json:"installer,omitempty"`
	// Owner names the Helm release, Argo CD Application or Flux object that manages it.
	Owner string `json:"owner,omitempty"`
	// Release is the Helm release of that name, or nil when its record was not read.
	Release *Release `json:"-"`
	// WatchNamespaces limits the operator to some namespaces. Empty means all.
	WatchNamespaces []string `json:"watchNamespaces,omitempty"`
	// ObjectNamespace is the namespace of the Secrets of ClusterTriggerAuthentications, if it is not Namespace. With
	// RestrictsSecrets the operator reads only the Secrets in that namespace.
	ObjectNamespace  string `json:"objectNamespace,omitempty"`
	RestrictsSecrets bool   `json:"restrictsSecrets,omitempty"`
	// Tokens is nil when the Deployment was not read, or a snapshot does not have it.
	Tokens *TokenPolicy `json:"tokens,omitempty"`
	// Health is empty until Kubernetes has reported on the operator's Deployment.
	Health Health `json:"health,omitempty"`
}

// Health is the availability of an operator.
type Health string

// The states of an operator.
const (
	Running      Health = "running"
	NotReady     Health = "not-ready"
	ScaledToZero Health = "scaled-to-zero"
)

// Describe names the installation in a finding.
func (k KEDA) Describe() string {
	if k.Version.IsZero() {
		return "KEDA"
	}
	return "KEDA " + k.Version.String()
}

// KEDAAfter returns the KEDA that will run: the one that the change deploys, if any, and otherwise each installed one.
// An empty, complete fact means that there is none.
func (f *Facts) KEDAAfter() Fact[[]KEDA] {
	if f.Change.KEDA != nil {
		return Found([]KEDA{*f.Change.KEDA}, f.Change.OtherKEDA)
	}
	return f.Cluster.KEDA
}

// KEDAChart is the name of KEDA's own chart.
const KEDAChart = "keda"

// Parent is the chart of the Helm release, when that is known to have KEDA's as a dependency.
func (k KEDA) Parent() string {
	if k.Release == nil || k.Release.Chart == KEDAChart {
		return ""
	}
	return k.Release.Chart
}
