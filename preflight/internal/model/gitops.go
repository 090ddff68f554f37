package model

import "encoding/json"

// The API groups of Argo CD's and Flux's own objects.
const (
	ArgoCDGroup        = "argoproj.io"
	FluxHelmGroup      = "helm.toolkit.fluxcd.io"
	FluxSourceGroup    = "source.toolkit.fluxcd.io"
	FluxKustomizeGroup = "kustomize.toolkit.fluxcd.io"
)

// GitOps is the cluster's Argo CD and Flux configuration. It has no sources and no values.
type GitOps struct {
	// Owners has an entry for each Application, HelmRelease and Kustomization, without Argo CD's settings.
	Owners Fact[[]Sync] `json:"owners,omitzero"`
	// Settings has an entry for each namespace that contains an Argo CD.
	Settings Fact[[]ArgoCDSettings] `json:"settings,omitzero"`
	// Controllers has an entry for each Deployment of Argo CD or of a Flux controller that could be read.
	Controllers []Controller `json:"controllers,omitempty"`
	// KEDAWebhooks is the installed KEDA's webhook configuration, or nil when there is none.
	// It contains only the tools' markers, the field managers and each webhook's name and namespaceSelector.
	KEDAWebhooks Fact[json.RawMessage] `json:"kedaWebhooks,omitzero"`
}

// ArgoCDSettings has the diff settings of argocd-cm and argocd-cmd-params-cm.
type ArgoCDSettings struct {
	Namespace        string       `json:"namespace,omitempty"`
	Ignore           []IgnoreRule `json:"ignore,omitempty"`
	ServerSideDiff   bool         `json:"serverSideDiff,omitempty"`
	InstanceLabelKey string       `json:"instanceLabelKey,omitempty"`
	// TrackingMethod is label, annotation or annotation+label, or empty for the default of the release.
	TrackingMethod string `json:"trackingMethod,omitempty"`
	// IgnoreAggregatedRoles excludes the rules of aggregated ClusterRoles from the comparison.
	IgnoreAggregatedRoles bool `json:"ignoreAggregatedRoles,omitempty"`
}

// Sync is how a GitOps tool compares one unit with the cluster. The zero Sync is the tool's default,
// except that Flux is assumed to detect drift. Package gitops interprets it.
type Sync struct {
	// Owner is the Application, HelmRelease or Kustomization, when one is known.
	Owner Ref `json:"owner,omitzero"`
	// ServerSideApply is the owner's setting, if specified. Unit.Applier has the effective mode of this run.
	ServerSideApply *bool `json:"serverSideApply,omitempty"`
	CreateNamespace bool  `json:"createNamespace,omitempty"`
	// ServerSideDiff enables Argo CD's comparison by dry run. If it is nil, Argo CD's settings apply.
	ServerSideDiff *bool `json:"serverSideDiff,omitempty"`
	// Options are an Application's sync options, such as "Replace=true", or a HelmRelease's "CreateReplace" for CRDs.
	Options []string `json:"options,omitempty"`
	// NoDriftDetection marks a HelmRelease that never compares.
	NoDriftDetection bool `json:"noDriftDetection,omitempty"`
	// Prunes is true if the tool automatically deletes objects that are removed from the source.
	Prunes bool `json:"prunes,omitempty"`
	// Reverts is true if the tool automatically reverts a difference: selfHeal, or drift correction.
	Reverts bool         `json:"reverts,omitempty"`
	Ignore  []IgnoreRule `json:"ignore,omitempty"`
	// Settings are those of the Argo CD that runs the Application.
	Settings Fact[ArgoCDSettings] `json:"-"`
	// MissingData is set if the owner could not be read or identified.
	MissingData *MissingData `json:"gap,omitempty"`
}

// IgnoreRule is an entry of Argo CD's ignoreDifferences or of Flux's ignore.
// Argo CD reads Group and Kind as globs. Flux reads the first five as regular expressions.
type IgnoreRule struct {
	Group     string `json:"group,omitempty"`
	Version   string `json:"version,omitempty"`
	Kind      string `json:"kind,omitempty"`
	Name      string `json:"name,omitempty"`
	Namespace string `json:"namespace,omitempty"`

	LabelSelector      string `json:"labelSelector,omitempty"`
	AnnotationSelector string `json:"annotationSelector,omitempty"`

	JSONPointers          []string `json:"jsonPointers,omitempty"`
	JQPathExpressions     []string `json:"jqPathExpressions,omitempty"`
	ManagedFieldsManagers []string `json:"managedFieldsManagers,omitempty"`
}
