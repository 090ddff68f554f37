package model

import (
	"iter"
	"slices"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/redact"
)

// Change is the upgrade or deployment to check.
type Change struct {
	// KubeVersion is the target Kubernetes version, or zero.
	KubeVersion matrix.Version
	// KEDA is the KEDA that the change deploys, by flag, chart or manifest, or nil.
	KEDA *KEDA
	// OtherKEDA is set if the change also deploys a different version.
	OtherKEDA *MissingData
	// Applier is the tool that the user specified, if any. Each unit has its own effective Applier.
	Applier Applier
	Units   []*Unit
	// ToolUnits have, in every variant, the Argo CD and Flux objects that were removed from Units because nothing serves their kinds.
	ToolUnits []*Unit
	// Graph is the deployment graph of the whole change, in every variant. It is nil if the change has no files, chart or owner.
	Graph *Graph
	// UnaffectedUnitCount is the number of units that were omitted from Units because the change cannot affect them.
	UnaffectedUnitCount int
	// Defined contains the kinds, by apiVersion, whose CRDs are in the change.
	Defined map[string][]Resource
	// Withdrawn contains the kinds, by apiVersion, that the change's CRDs declare and do not serve.
	Withdrawn map[string][]Resource
	// KEDAObjects contains the facts of the change's KEDA objects, extracted once for all checks.
	KEDAObjects []KEDAObject
	// Platform contains the facts of the change's pods, disruption budgets, webhooks and volumes. Only each Fact's Value is set.
	Platform Platform
	// Configs are the configuration files of Kubernetes components, which no tool applies.
	Configs []Config
	// AddOn is the workload of the add-on that a step of a plan upgrades, or nil.
	AddOn *PodSet
	// AddOnTargets and InstalledAddOns are the versions that flags or a plan specify, by the name of the add-on.
	AddOnTargets, InstalledAddOns map[string]matrix.Version
	// PlanStep is the component that a step of a plan upgrades, or "". The rules of other components are then not evaluated.
	PlanStep string
	// KEDAUnit represents a KEDA whose objects are unavailable: one specified only by version, or the installed one in an audit. It
	// has an Applier and a Sync, and no objects.
	KEDAUnit *Unit
	// AlreadyChecked contains the objects that an earlier variant of the change has in the same context, so a check that evaluates
	// objects independently may skip them.
	AlreadyChecked map[*Object]bool

	// Destination names the cluster of this variant, where the change has several.
	Destination string
	// IsSpeculative is true for a variant that has undeployed units. Only its findings about those units are reported.
	IsSpeculative bool
	// Baseline is the same variant at --baseline, or nil.
	Baseline *Facts

	// ServerDryRun and CheckPermissions specify the opt-in evidence that the user requested.
	ServerDryRun, CheckPermissions bool
}

// ListAllUnits returns Units, followed by ToolUnits.
func (c *Change) ListAllUnits() []*Unit { return slices.Concat(c.Units, c.ToolUnits) }

// Tool is a program that applies objects.
type Tool string

// The tools that --apply-with takes.
const (
	Helm    Tool = "helm"
	Kubectl Tool = "kubectl"
	ArgoCD  Tool = "argocd"
	Flux    Tool = "flux"
)

// Tools lists the names that --apply-with takes.
var Tools = []Tool{Helm, Kubectl, ArgoCD, Flux}

// Applier is a tool and its mode.
type Applier struct {
	Tool       Tool
	ServerSide bool
	// These correspond to the Helm and kubectl flags of the same names.
	CreateNamespace, ForceConflicts, TakeOwnership bool
}

// Unit is what one tool applies in one operation: a release of a chart, or a set of manifests.
type Unit struct {
	// Name identifies the unit in a finding, such as "chart keda 2.12.0".
	Name string
	// Source is the location of its owner, or the file or directory that was not read. File is the file of that source, as in
	// Object.File. Both are empty for a unit that flags specify.
	Source Location
	File   string
	// Owner is the Application, HelmRelease, Kustomization or set that deploys it, as rendered, or nil.
	Owner *Object
	// Node rendered it. It is nil for merged manifests, for the unit of --chart and for a removed unit.
	Node *GraphNode
	// Destination names the target cluster, if the change has several. Each cluster is evaluated separately.
	Destination string
	// Namespace is the default for objects that specify no namespace.
	Namespace string
	// Chart is nil for manifests.
	Chart   *Chart
	Objects []*Object
	// Current is nil if the unit's currently deployed state has no source.
	Current *CurrentState
	Applier Applier
	Sync    Sync
	// Controllers are the Argo CD or Flux that apply it.
	Controllers Controllers
	// RemovedObjects are the objects of Current that the unit no longer has.
	RemovedObjects []*Object
	// MissingData is set if the unit's objects are unavailable, or depend on evidence that could not be collected.
	MissingData *MissingData
	// Problems are the errors that its GitOps tool reports for a unit that was rendered.
	Problems []UnitProblem
	// Unchanged marks a unit that was not rendered, and whose input is identical in the baseline.
	Unchanged bool
	// IsDeferred marks a unit that was not rendered because the change cannot affect it. It has no objects.
	IsDeferred bool
	// Unreferenced marks a unit whose files nothing deploys. Removed marks a unit whose owner the change deletes, together with all
	// objects that it deployed.
	Unreferenced, Removed bool
	// UndeployedPath is set if the input has Kustomizations or Applications, and none reaches the unit.
	// It is the largest file or directory around the unit's root that has nothing deployed, as --exclude takes it.
	UndeployedPath string
	// DefaultsOnly is set for a chart that nothing gives values.
	DefaultsOnly *DefaultsOnly
	// MayMove is true if an unrendered unit may adopt the objects that are removed from this unit.
	MayMove bool
	// MayPrune marks removed raw manifests, or the objects of a removed Application, whose tool is unknown. It deletes them only if it prunes.
	MayPrune bool
	// RemovedFrom is the closest ancestor of a Removed unit's owner that the change keeps. It is zero if there is none.
	RemovedFrom Ref
}

// DefaultsOnly describes a chart that was rendered with only its default values. It is immutable.
type DefaultsOnly struct {
	// Directory is the chart's, as the user would write it.
	Directory string
	// ProbeObjects are what the chart renders if its null and empty defaults are set.
	ProbeObjects []*Object
}

// IsUndeployed reports whether the unit is not known to be deployed, so that it cannot fail.
func (u *Unit) IsUndeployed() bool { return u.UndeployedPath != "" }

// OnlyRemovesObjects reports whether the comparison with the baseline added the unit, for objects that the change no longer has.
func (u *Unit) OnlyRemovesObjects() bool {
	return u.Node == nil && u.Chart == nil && len(u.Objects) == 0 && u.Current != nil
}

// HasRenderErrors reports whether the unit is a chart that Helm cannot render.
func (u *Unit) HasRenderErrors() bool { return u.Chart != nil && len(u.Chart.RenderErrors) > 0 }

// IsUnrendered reports whether the unit's objects are unavailable, for any reason.
func (u *Unit) IsUnrendered() bool { return u.MissingData != nil || u.HasRenderErrors() }

// Chart is a chart as rendered for one release.
type Chart struct {
	Name, Version, AppVersion string
	// BuildMetadata says what Flux appends to Version, after a "+", before it renders the chart.
	BuildMetadata BuildMetadata
	// Release is the release's name.
	Release string
	// KubeVersion is the chart's constraint, and RenderedFor the version that Helm checks against it.
	KubeVersion, RenderedFor string
	// IsKEDA marks KEDA's own chart.
	IsKEDA bool
	// ValuePaths are the keys that the user set for KEDA's chart, such as "image.keda.tag", and never their values.
	ValuePaths []string
	// BlankValuePaths are those of ValuePaths that are set to null, false or something empty.
	BlankValuePaths []string
	// Redactor removes the values that the chart was rendered with from external error messages.
	Redactor redact.Redactor
	// Secrets has the values that came from a Secret: through valuesFrom, lookup or the record of the installed release.
	Secrets redact.Redactor
	// RenderErrors are the reasons that Helm cannot render the chart, with Helm values redacted. If there are any, the unit has no
	// objects.
	RenderErrors []RenderError
	// Fetched are the URLs that were fetched to resolve its values.schema.json.
	Fetched []string
	// StoredSize is the number of bytes that Helm would store under the release's Secret key.
	StoredSize int
	// Installed is the release of that name, or nil when this is a first install.
	Installed Fact[*Release]
	// Deprecated is the deprecated field of Chart.yaml.
	Deprecated bool
	// Renderer is the Helm that rendered the chart. OtherMajorRenders is true if the chart has RenderErrors and the other major
	// version has none.
	Renderer          Renderer
	OtherMajorRenders bool
	// Helm4Error is the first error of Helm 4 for a chart that Helm 3 rendered by default, or nil.
	Helm4Error *RenderError
	// ExternalRefs are the HTTP URLs that a $ref in its values.schema.json names.
	ExternalRefs []string
	// Values are the user-supplied or reused values, and Defaults the defaults of the chart and its subcharts. KeepsDefaults is true
	// if Defaults are those of the installed chart.
	Values, Defaults Values
	KeepsDefaults    bool
	// DiscardedValues are the current values, if Helm discards them because others are specified and no flag reuses them.
	DiscardedValues Values
	// NeedsDefaults marks a chart that fails to render only because of that.
	NeedsDefaults bool
	// SuppressedObjects are the objects that the chart renders with its own defaults, and not with the old chart's.
	SuppressedObjects []Ref
	// Subcharts are the chart itself and its enabled subcharts.
	Subcharts []Subchart
	// UnusedValues has the values that the current chart uses and this chart does not. Nondeterministic has what differs in a second
	// render.
	UnusedValues     Fact[[]UnusedValue]
	Nondeterministic Fact[[]RenderDifference]
	// ValueFiles are the user's values files, and PinnedBy the Flux source that specifies the chart version, if any.
	ValueFiles []string
	PinnedBy   *Object
	// Job lets package helm render the chart again.
	Job any
}

// BuildMetadata is the origin of the suffix that Flux appends to a chart's version.
type BuildMetadata int

// The origins are a HelmChart's generation, the revision of its source, and the digest of an OCI artifact.
const (
	NoBuildMetadata BuildMetadata = iota
	GenerationMetadata
	RevisionMetadata
	DigestMetadata
)

// RenderError is one reason that Helm cannot render a chart.
type RenderError struct {
	// Source is the template or file that has the error, and Path the JSON pointer of an invalid value.
	Source  Location
	Path    string
	Message string
	Stage   Stage
}

// DependsOnValues reports whether other values could avoid the error.
func (r RenderError) DependsOnValues() bool {
	return !slices.Contains([]Stage{ExternalSchemaRef, ChartAPIVersion, ChartDefaults, ReleaseName, MissingFunction}, r.Stage)
}

// Stage is the step of rendering at which a chart fails.
type Stage int

// The stages of rendering.
const (
	Templates Stage = iota
	Dependencies
	ValuesSchema
	PostRenderers
	ExternalSchemaRef
	ChartAPIVersion
	ChartDefaults
	ReleaseName
	MissingFunction
)

// Objects yields every object of the change with its unit.
func (c *Change) Objects() iter.Seq2[*Unit, *Object] {
	return func(yield func(*Unit, *Object) bool) {
		for _, unit := range c.Units {
			for _, object := range unit.Objects {
				if !yield(unit, object) {
					return
				}
			}
		}
	}
}
