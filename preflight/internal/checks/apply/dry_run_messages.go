package apply

import (
	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
)

type validationCounts struct {
	DryRuns, Validated, WithoutSchema int
	IsEmpty                           bool
}

type serverRejection struct {
	Text          message.External
	ChangedFields []message.Pointer `message:"volatile"`
}

type fieldProblem struct {
	Field       message.Pointer
	Description message.Message
	// MergedBy names the tool if the problem exists only after the merge with the live object.
	MergedBy string
}

type removedField struct {
	Field      message.Pointer
	Tool       string
	IsRejected bool
}

type unknownField struct {
	Field               message.Pointer
	IsBuiltIn, IsArgoCD bool
	Kubernetes          matrix.Version
	Tool                string
}

type buildMetadataProblem struct {
	Field       message.Pointer
	Explanation message.Message
}

// dependent is an object or a release that needs a namespace.
type dependent struct{ Kind, Name string }

const (
	fieldText        = "{{if .Field}}{{.Field}}{{else}}the object{{end}}"
	fieldProblemText = fieldText + " {{.Description}}"
	afterMergeText   = "{{with .MergedBy}} after {{.}} merges it with the live object{{end}}: " + fieldProblemText
	unknownFieldText = "has {{.Field}}, which {{if .IsBuiltIn}}Kubernetes {{.Kubernetes}}{{else}}its CRD{{end}} does not define"
)

var (
	objectsValid = message.Reason[validationCounts]("objects-valid",
		`{{if .DryRuns}}a dry run of {{count .DryRuns "object"}} found no error{{else}}no dry run was sent{{end}}`+
			`{{if or .Validated .IsEmpty}}; schema validation of {{count .Validated "object"}} found no error{{end}}`+
			`{{if .WithoutSchema}}; api.schema covers {{count .WithoutSchema "object"}} without a CRD{{end}}`)
	noSchemaKnown = message.FixedReason("no-schema-known",
		"the change has only custom resources whose CRDs are not available, which api.schema covers")

	rejectedByServer = message.Reason[serverRejection]("rejected-by-server",
		"is rejected by the server: {{.Text}}{{with .ChangedFields}} (changed: {{list .}}){{end}}")
	fieldInvalid          = message.Reason[fieldProblem]("field-invalid", "is rejected"+afterMergeText)
	podTemplateInvalid    = message.Reason[fieldProblem]("pod-template-invalid", "is accepted, but its pods are rejected"+afterMergeText)
	claimTemplateInvalid  = message.Reason[fieldProblem]("claim-template-invalid", "cannot create its PersistentVolumeClaims"+afterMergeText)
	patchFailed           = message.Reason[message.External]("patch-failed", "cannot be patched: {{.}}")
	rollingUpdateRetained = message.FixedReason("rolling-update-retained",
		"has the Recreate strategy, which forbids spec.strategy.rollingUpdate, and the updated object still has that field")

	buildMetadataInvalid = message.Reason[buildMetadataProblem]("build-metadata-invalid",
		`is rejected: {{.Field}} has the chart's version with a "+", because Flux appends {{.Explanation}}`)
	fieldProblemEvidence = message.Define[fieldProblem](fieldProblemText)

	unknownFieldRejected = message.Reason[unknownField]("unknown-field-rejected", unknownFieldText+", so {{.Tool}} rejects it")
	unknownFieldDropped  = message.Reason[unknownField]("unknown-field-dropped", unknownFieldText+": the server drops it, "+
		"{{if .IsArgoCD}}so it has no effect{{else}}and a server-side apply, as in Helm 4, rejects it{{end}}")
	fieldRemovedFromCRD = message.Reason[removedField]("field-removed-from-crd",
		"has {{.Field}}, which the current CRD keeps and the new CRD prunes{{if .IsRejected}}, so {{.Tool}} rejects it{{end}}")
	fieldBeyondMatrix = message.Reason[unknownField]("field-beyond-matrix",
		"has {{.Field}}, which no Kubernetes up to {{.Kubernetes}} defines")
	hasField = message.Define[message.Pointer]("has {{.}}")

	duplicateListKey        = message.Reason[message.External]("duplicate-list-key", "is rejected by a server-side apply: {{.}}")
	generateNameUnsupported = message.Reason[string]("generate-name-unsupported", "has no name, and {{.}} cannot apply it by generateName")
	nameEmpty               = message.Reason[string]("name-empty", "has an empty name, so {{.}} does not apply it")

	namespaceMissing     = message.Reason[dependent]("namespace-missing", "does not exist, and {{.Kind}} {{.Name}} needs it")
	namespaceTerminating = message.Reason[dependent]("namespace-terminating",
		"is being deleted, so {{.Kind}} {{.Name}} cannot be created in it")
	namespaceCreatedLate = message.Reason[dependent]("namespace-created-late",
		"comes after {{.Kind}} {{.Name}} in the input, so only a second kubectl apply creates that object")
)

// Remediations.
var (
	followServerMessage = message.Fixed("correct the field that the server's message names")
	repairWebhook       = message.Fixed("repair the webhook's server, or delete its configuration if that was uninstalled")
	raiseQuota          = message.Define[string]("request fewer resources, or raise the quota: {{.}}")
	meetPolicy          = message.Fixed("change the object to meet that policy, or ask the policy's owner for an exception")

	correctField    = message.Define[fieldProblem]("correct " + fieldText)
	setField        = message.Define[message.Pointer]("set {{.}}")
	replacePlusSign = message.Define[message.Message](`in the chart's template, write .Chart.Version | replace "+" "_"; or {{.}}`)
	// quoteValue takes true if a Flux Kustomization substitutes variables in the object.
	quoteValue = message.Define[bool]("put the value in quotes" +
		`{{if .}}; if it is a variable, define quote: '"' in postBuild.substitute and write ${quote}${NAME}${quote}{{end}}`)
	correctFieldName = message.Fixed("check the field's spelling and indentation, or remove it")
	upgradeForField  = message.Define[matrix.Version]("remove the field, or upgrade Kubernetes to ≥{{.}}")
	dryRunOrUpgrade  = message.Fixed("run with --server-dry-run, or upgrade keda-preflight")

	renameLivePort  = message.Define[string]("ports are merged by number, so revert the edit of the live port, or rename it: {{.}}")
	removeLiveField = message.Define[message.Pointer](
		"another client set a part of {{.}} in the live object, and the merge retains it: remove that part first")
	removeRetainedField = message.Define[message.Pointer](
		"the merge retains a part of {{.}} from the previous manifest or the server's defaults: " +
			"remove that part from the live object, and waive this finding")
	ownRollingUpdateFirst = message.Define[string]("first deploy spec.strategy.rollingUpdate.maxSurge: 25%, so that {{.}} owns the field; " +
		"in a second change, remove rollingUpdate and set type: Recreate")
	makeListKeysUnique = message.Fixed("give each entry of the list a unique name or key, in the live object too")
	patchLiveStrategy  = message.Define[string]("omit rollingUpdate, and change the live strategy first: {{.}}")

	removeDuplicateEntry = message.Fixed("remove the duplicate entry")
	setName              = message.Fixed("set metadata.name")
	setNameVariable      = message.Fixed("give the variable in metadata.name a value")

	createNamespace          = message.Define[string]("create it: {{.}}")
	passCreateNamespace      = message.Define[message.Message]("pass --create-namespace to Helm and to this check, or {{.}}")
	moveNamespaceFirst       = message.Fixed("put the Namespace first, or run the apply twice")
	waitForNamespaceDeletion = message.Define[string](
		"wait until it is deleted and create it again; to see what blocks the deletion, run: {{.}}")
)

// buildMetadataOrigins has what Flux appends to a chart's version, and how to avoid that without a change to the chart.
var buildMetadataOrigins = map[model.BuildMetadata]struct{ explanation, alternative message.Message }{
	model.GenerationMetadata: {
		message.Fixed("+N, the HelmChart's generation, when valuesFiles is set"),
		message.Fixed("replace valuesFiles with spec.values or spec.valuesFrom in the HelmRelease"),
	},
	model.RevisionMetadata: {
		message.Fixed("+REVISION, the source's revision, when reconcileStrategy is Revision"),
		message.Fixed("set reconcileStrategy: ChartVersion, without valuesFiles"),
	},
	model.DigestMetadata: {
		message.Fixed("+DIGEST, the artifact's digest, to the version of an OCIRepository's chart"),
		message.Fixed("take the chart from a HelmRepository of type oci"),
	},
}
