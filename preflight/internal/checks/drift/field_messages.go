package drift

import (
	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/gitops"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
)

type comparedCounts struct{ Total, Predicted, DryRuns, Rejected int }

var (
	fieldsInSync = message.Reason[comparedCounts]("fields-in-sync", `no field will stay out of sync in {{count .Total "object"}}`+
		"{{if not .DryRuns}}, as predicted from Go types and CRD schemas{{else if not .Predicted}}, by the server's dry run"+
		"{{else}}: {{.DryRuns}} by the server's dry run, {{.Predicted}} predicted{{end}}"+
		"{{with .Rejected}}; skipped {{.}} that the server rejects{{end}}")
	defaultsInSync         = message.FixedReason("chart-defaults-in-sync", "with default values, no field will stay out of sync")
	noComparedObjects      = message.FixedReason("no-compared-objects", "the tool compares none of its objects")
	rejectedObjectsSkipped = message.Reason[int]("rejected-objects-skipped", `skipped {{count . "object"}} that the server rejects`)
	kindWithoutSchema      = message.Reason[model.Ref]("kind-without-schema",
		"skipped {{.APIVersion}} {{.Kind}}, which no CRD and no current Go type describes")
	crdNotInInput = message.Reason[model.Ref]("crd-not-in-input",
		"skipped {{.APIVersion}} {{.Kind}}: add its CRD with -f, or run against a cluster")
)

// driftedField has the parameters of the reason and the remediation of a field that stays out of sync.
type driftedField struct {
	Name   string
	Parent message.Pointer
	// Value is the JSON of a zero value. Hint is the probable name of an unknown field, or the name of a list's key.
	Value, Hint string
	Filled      []filledField
	Kind, Gate  string
	IsCustom    bool
	Mode        gitops.Mode
	// ComparisonFails is true if the tool reports an error instead of a difference.
	ComparisonFails bool
	// Boundary is the version that adds or removes the field. FixedIn is the Kubernetes or chart version without the problem.
	Kubernetes, Boundary, FixedIn matrix.Version
}

// filledField is a field that the server adds. Value is the JSON of its default, or "" if that is not known.
type filledField struct{ Name, Value string }

const (
	outOfSyncText = ", so {{.Mode}} {{if .ComparisonFails}}cannot compare it{{else}}never finds it in sync{{end}}"
	noEffectText  = "sets {{.Name}}, which has no effect: "
)

var (
	unknownFieldPruned = message.Reason[driftedField]("drift-unknown-field", noEffectText+
		"{{if .IsCustom}}the CRD's schema lacks it and the server prunes it{{else}}{{.Kind}} has no such field there{{end}}"+outOfSyncText)
	featureGateDisabled = message.Reason[driftedField]("drift-feature-gate-disabled",
		noEffectText+"Kubernetes {{.Kubernetes}} drops it while the feature gate {{.Gate}} is off"+outOfSyncText)
	fieldNotIntroduced = message.Reason[driftedField]("drift-field-not-introduced",
		noEffectText+"Kubernetes {{.Kubernetes}} drops it, because it was added in {{.Boundary}}"+outOfSyncText)
	fieldRemoved = message.Reason[driftedField]("drift-field-removed",
		noEffectText+"Kubernetes {{.Kubernetes}} drops it, because it was removed in {{.Boundary}}"+outOfSyncText)
	fieldDropped     = message.Reason[driftedField]("drift-field-dropped", noEffectText+"the server drops it"+outOfSyncText)
	zeroValueOmitted = message.Reason[driftedField]("drift-zero-value-omitted",
		"sets {{.Name}}: {{.Value}}, which the server omits"+outOfSyncText)
	zeroValueReplaced = message.Reason[driftedField]("drift-zero-value-replaced",
		"sets {{.Name}}: {{.Value}}, which the server replaces with another value"+outOfSyncText)
	fieldDefaulted = message.Reason[driftedField]("drift-field-defaulted",
		"lacks {{range $i, $f := .Filled}}{{if $i}} and {{end}}{{$f.Name}}{{end}} in {{.Parent}}, which the server adds"+outOfSyncText)
	listKeyInvalid = message.Reason[driftedField]("drift-list-key-invalid",
		"has an item in {{.Parent}} whose {{.Hint}} is empty or duplicated"+outOfSyncText)
	nullForbidden = message.Reason[driftedField]("drift-null-forbidden",
		"sets {{.Name}}: null, which its CRD rejects in a server-side dry run"+outOfSyncText)
	hpaMetricsReordered = message.Reason[driftedField]("drift-hpa-metrics-reordered",
		"lists metrics that Kubernetes {{.Kubernetes}} stores differently: it keeps one metric for CPU utilization, and puts it last"+
			outOfSyncText)
	listReordered = message.Reason[driftedField]("drift-list-reordered",
		"lists {{.Name}} in a different order than the server stores"+outOfSyncText)
	valueRewritten = message.Reason[driftedField]("drift-value-rewritten",
		"sets {{.Name}} to a value that the server changes"+outOfSyncText)

	correctUnknownField = message.Define[driftedField]("{{if .Hint}}rename {{.Name}} to {{.Hint}}{{else}}" +
		"remove {{.Name}}, or correct its name or its indentation{{if .IsCustom}}, or install a CRD that has it{{end}}{{end}}")
	removeUnsupportedField = message.Define[driftedField]("remove {{.Name}}" +
		"{{if set .FixedIn}}, or upgrade Kubernetes to ≥{{.FixedIn}}{{end}}{{with .Gate}}, or enable the feature gate {{.}}{{end}}")
	removeDroppedField = message.Define[driftedField](
		"remove {{.Name}}, or find what drops it: a feature gate that is off, or a mutating webhook")
	removeZeroValue    = message.Define[driftedField]("remove {{.Name}}: {{.Value}} from the manifest, which stores the same object")
	upgradeKEDAChart   = message.Define[driftedField]("upgrade KEDA's chart to ≥{{.FixedIn}}")
	removeOrSetValue   = message.Define[driftedField]("remove {{.Name}}: {{.Value}} from the manifest, or give it a value")
	addDefaultedFields = message.Define[driftedField](
		`add {{range $i, $f := .Filled}}{{if $i}} and {{end}}{{$f.Name}}: {{or $f.Value "<the live value>"}}{{end}} ` +
			"to {{.Parent}} in the manifest")
	makeListKeysUnique = message.Define[driftedField]("give each item of {{.Parent}} a unique {{.Hint}}, or remove the item")
	removeNull         = message.Define[driftedField]("remove {{.Name}}: null from the manifest")
	moveCPUMetric      = message.Define[driftedField](
		"move the metric for CPU utilization to the end of spec.metrics, or upgrade Kubernetes to ≥{{.FixedIn}}")
	useLiveOrder = message.Define[driftedField]("list {{.Name}} in the order of the live object")
	useLiveValue = message.Define[driftedField]("set {{.Name}} to the value that the live object has")
)

type uncoveredField struct {
	Name    string
	Missing message.External
}

type predictionSource struct {
	CRD             string
	Kubernetes      matrix.Version
	DryRunRequested bool
}

type delayedPatch struct{ Because, Then message.Message }

var (
	fieldMayBeNew   = message.Reason[uncoveredField]("field-may-be-new", "sets {{.Name}}, which may be new: {{.Missing}}")
	runServerDryRun = message.Fixed("run with --server-dry-run")

	observedInDryRun    = message.Fixed("from the server's response to a dry run")
	predictedFromSchema = message.Define[predictionSource](
		"predicted from {{if .CRD}}the schema in CRD {{.CRD}}{{else}}the Go types for Kubernetes {{.Kubernetes}}{{end}}" +
			"{{if .DryRunRequested}}, because no dry run returned the stored object{{else}}; --server-dry-run asks the server{{end}}")
	predictedFromDefaults = message.Fixed("predicted from what this chart renders with default values; --chart checks it with yours")
	onlyWithLabelTracking = message.Fixed(
		"this applies while Argo CD tracks objects by label, the default before 3.0; its tracking annotation hides the difference")

	overwritesLiveValue = message.Fixed("the live object has a value there that this one overwrites")
	syncBeforeIgnoring  = message.Define[delayedPatch]("first sync once without the patch, because {{.Because}}, and only then {{.Then}}")
)

type hpaVersions struct {
	Sent, Preferred string
	Kubernetes      matrix.Version
}

var (
	hpaVersionMismatch = message.Reason[hpaVersions]("hpa-version-mismatch",
		"is sent as {{.Sent}} and the cluster returns {{.Preferred}}, which Argo CD has failed to compare")
	preferredHPAVersion = message.Define[hpaVersions](
		"Kubernetes {{.Kubernetes}} serves both versions and prefers {{.Preferred}}, so Argo CD watches that version")
	useHPAVersion = message.Define[hpaVersions]("write the HPA as {{.Preferred}}, or use a version of the chart that does")

	aggregatedRulesOverwritten = message.Reason[gitops.Mode]("aggregated-rules-overwritten",
		"sets both aggregationRule and rules, which a controller overwrites, so {{.}} never finds it in sync")
	rulesWrittenByController = message.Fixed(aggregationManager + " wrote the live object's rules")
	removeRules              = message.Fixed("remove rules from the manifest, even an empty list")
)
