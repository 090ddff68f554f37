package apply

import (
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
)

type storageMigration struct {
	Dropped, Storage         string
	NeedsTransitionCRD       bool
	GetCommand, PatchCommand string
}

type instanceCount struct {
	Count   int
	IsKnown bool
}

type locatedName struct {
	Name     string
	Location model.Location
}

var (
	crdsCompatible       = message.Reason[int]("crds-compatible", `no stored object is at risk from {{count . "CRD"}}`)
	storedVersionDropped = message.Reason[string]("stored-version-dropped", "drops version {{.}}, which is still in status.storedVersions")
	instanceInvalid      = message.Reason[fieldProblem]("custom-resource-invalidated",
		"does not match the new CRD's schema: "+fieldProblemText)
	instanceFieldPruned = message.Reason[message.Pointer]("custom-resource-field-pruned", "loses {{.}}, which the new CRD's schema prunes")
	// crdNotUpgraded takes true if the CRD was compared with the current chart, and false if with the cluster.
	crdNotUpgraded = message.Reason[bool]("crd-not-upgraded",
		"differs from the {{if .}}current chart's{{else}}cluster's{{end}} CRD, and Helm never upgrades what is in crds/")
	crdNotInstalled = message.FixedReason("crd-not-installed", "is new in crds/, which Helm installs only with a new release")
	crdDeleted      = message.Reason[instanceCount]("crd-deleted", "is removed from the release, so Helm deletes it, and with it "+
		`{{if .IsKnown}}{{count .Count "live object"}}{{else}}every object of its kind{{end}}`)
	requiredCRDSkipped = message.FixedReason("required-crd-skipped", "needs a CRD that Helm does not install or upgrade in this release")
	crdInTemplates     = message.FixedReason("crd-in-templates",
		"needs a CRD from the same chart's templates, and Helm looks up every kind before it creates anything")
	crdInSameApply = message.FixedReason("crd-in-same-apply", "needs a CRD from the same files, so only a second kubectl apply creates it")

	crdName     = message.Define[string]("CRD {{.}}")
	crdLocation = message.Define[locatedName]("CRD {{.Name}} in {{.Location}}")

	migrateStorage = message.Define[storageMigration]("keep {{.Dropped}} in spec.versions, or migrate: " +
		"{{if .NeedsTransitionCRD}}first apply a CRD that has both versions and stores {{.Storage}}, then {{end}}" +
		"rewrite every object and drop the version from the status: {{.GetCommand}} | kubectl replace -f - && {{.PatchCommand}}")
	updateInstance    = message.Fixed("edit the object to match the new schema first, or the server will reject writes to it")
	moveSetting       = message.Fixed("move the setting to the field that replaces it, or keep the field in the CRD")
	replaceCRDsInFlux = message.Fixed("set spec.upgrade.crds to CreateReplace in the HelmRelease")
	applyChartCRDs    = message.Define[string]("apply the chart's CRDs first, with the chart's reference for CHART: " +
		"helm show crds CHART --version {{quote .}} | kubectl apply --server-side --force-conflicts -f -")
	retainInChart   = message.Define[retention]("keep " + objectPronoun + " in the chart" + orAnnotateText)
	installCRDFirst = message.Fixed("install the CRD first, from crds/ or from a separate release")
	applyCRDsFirst  = message.Fixed("apply the CRDs first, or run the apply twice")
)
