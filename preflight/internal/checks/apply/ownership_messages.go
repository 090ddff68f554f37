package apply

import (
	"keda-preflight/preflight/internal/apply"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
)

// adoption has the release that owns a live object, and the commands that transfer the object.
type adoption struct {
	Release, Namespace            string
	LabelCommand, AnnotateCommand string `message:"volatile"`
}

type conflictSummary struct {
	FieldCount int
	Managers   []string
}

const adoptCommands = "{{.LabelCommand}} && {{.AnnotateCommand}}"

var (
	noOwnerChange       = message.FixedReason("no-owner-change", "no object needs a change of owner")
	noOwnershipConflict = message.Reason[int]("no-ownership-conflict", `found no ownership conflict in {{count . "object"}}`)

	hookExists               = message.FixedReason("hook-exists", "is a hook that already exists, and Helm never updates a hook")
	ownershipMetadataMissing = message.Reason[string]("ownership-metadata-missing",
		"exists without the ownership metadata of release {{.}}, so Helm rejects it")
	ownedByOtherRelease = message.Reason[adoption]("owned-by-other-release",
		"belongs to release {{.Release}} in namespace {{.Namespace}}, so Helm rejects it")
	fieldManagerConflict = message.Reason[conflictSummary]("field-manager-conflict",
		`changes {{count .FieldCount "field"}} owned by {{join .Managers " and "}}, so the server-side apply conflicts`)
	createdTwice = message.FixedReason("created-twice", "is created twice, and the second request fails because it already exists")

	fieldOwner     = message.Define[apply.Conflict]("{{.Field}} is owned by {{.Manager}}")
	firstCreatedBy = message.Define[model.Location]("first by {{.}}")

	deleteHookFirst   = message.Define[string]("add before-hook-creation to its helm.sh/hook-delete-policy, or delete it first: {{.}}")
	moveCRDOutOfHook  = message.Fixed("move the CRD from the hook to crds/ or to an ordinary template")
	adoptObject       = message.Define[adoption]("let the release adopt it: " + adoptCommands)
	transferOwnership = message.Define[adoption]("if you meant to upgrade that release, use its name and namespace; " +
		"otherwise omit the object from one of the two, or adopt it, though uninstalling {{.Release}} would still delete it: " + adoptCommands)
	forceConflicts         = message.Fixed("take ownership of the fields with --force-conflicts, or omit them from the manifest")
	forceEnforcerConflicts = message.Fixed(
		"apply with --force-conflicts, because AKS writes its expressions into namespaceSelector again after every apply; " +
			"or copy those expressions from the live object to the selector")
	removeDuplicateObject = message.Fixed("remove one of the two, or rename it")
)
