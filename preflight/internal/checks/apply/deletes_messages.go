package apply

import "keda-preflight/preflight/internal/message"

type deletion struct {
	Tool   string
	Impact message.Message
	// MayMove is true if a unit that was not rendered may deploy the object.
	MayMove bool
	// Owner is the object's deleted owner. MovesTo is the unit that deploys the object from now on.
	Owner, MovesTo string
}

type objectList struct {
	Count       int
	Names       []message.Message
	AwaitsPrune bool
}

// retention has the parameters of a remediation that prevents a deletion.
type retention struct {
	Unit, Owner, Tool string
	// Command adds the annotation that makes Tool retain the objects.
	Command  string
	IsPlural bool
}

const (
	impactText     = "{{.Impact}}{{if .MayMove}}, unless a source that could not be rendered now deploys it{{end}}"
	objectPronoun  = "{{if .IsPlural}}them{{else}}it{{end}}"
	orAnnotateText = ", or make {{.Tool}} retain " + objectPronoun + ": {{.Command}}"
)

var (
	noUpgradedUnit = message.FixedReason("no-upgraded-unit",
		"the change upgrades nothing that Helm, Argo CD or Flux is known to deploy")
	nothingDeleted    = message.Reason[int]("nothing-deleted", `deletes none of the {{count . "current object"}}`)
	harmlessDeletions = message.Reason[objectList]("deletions-without-data",
		`{{if .AwaitsPrune}}the next sync that prunes {{end}}deletes {{count .Count "object"}} without data: {{join .Names ", "}}`)

	objectDeleted     = message.Reason[deletion]("object-deleted", "is no longer rendered, so {{.Tool}} deletes it"+impactText)
	objectAwaitsPrune = message.Reason[deletion]("object-awaits-prune",
		"is no longer rendered, so the first sync that prunes deletes it"+impactText)
	objectMayBePruned = message.Reason[deletion]("object-may-be-pruned",
		"is no longer in the input, so a tool that prunes deletes it"+impactText)
	ownerMayBePruned = message.Reason[deletion]("owner-may-be-pruned",
		"belongs to {{.Owner}}, which is no longer in the input, so a tool that prunes deletes it"+impactText)
	ownerReplaced = message.Reason[deletion]("deleted-by-owner-rename",
		"moves to {{.MovesTo}}, but the deletion of {{.Owner}} can come first and deletes it{{.Impact}}")
	releaseRenamed = message.Reason[deletion]("deleted-by-release-rename",
		"is deleted{{.Impact}}: the release's name or namespace changes, so Flux uninstalls it first")
	chartRenamed = message.Reason[deletion]("deleted-by-chart-rename",
		"is deleted{{.Impact}}: the chart's name changes, so Flux uninstalls the release first")
	deletionAwaitsConfirmation = message.Reason[deletion]("deletion-awaits-confirmation",
		"belongs to a deleted Application, so Argo CD deletes it after a confirmation{{.Impact}}")
	hookRecreated = message.Reason[deletion]("hook-recreated", "is a hook, so {{.Tool}} deletes it before each recreation{{.Impact}}")

	retainInUnit      = message.Define[retention]("keep " + objectPronoun + " in {{.Unit}}" + orAnnotateText)
	retainReleaseName = message.Define[retention](
		"keep releaseName, targetNamespace and storageNamespace unchanged in {{.Owner}}" + orAnnotateText)
	updateChartInPlace = message.Define[retention](
		"set spec.upgrade.chartNameChangeStrategy to InPlaceUpdate in {{.Owner}}, or keep the chart's name")
	restoreOrNameTool = message.Fixed(
		"restore it, add the Kustomization or Application that deploys it to -f, or name its tool with --apply-with; kubectl prunes nothing")
	removeHookAnnotation = message.Fixed("remove its hook annotation, so that it is updated like any other object")
)

// The impacts of a deletion. Each one continues a clause such as "Helm deletes it".
var (
	losesData            = message.Fixed(", with its data")
	losesNamespace       = message.Fixed(", with every object in it")
	losesVolumeData      = message.Fixed(", with the data on its volume")
	releasesVolume       = message.Fixed("; its volume is retained, and must be bound again manually")
	unbindsClaim         = message.Fixed(", and its claim becomes unbound")
	losesClaims          = message.Fixed(", with its claims and their data")
	orphansClaims        = message.Fixed(", and no pod uses its claims any more")
	losesLoadBalancer    = message.Fixed(", with its load balancer and its IP address")
	losesMetrics         = message.Fixed(", and autoscalers get no metrics from that API any more")
	losesHosts           = message.Fixed(", and its hosts are no longer served")
	blocksNewClaims      = message.Fixed(", and new claims of that class stay pending")
	cascadesApplication  = message.Fixed(", and all its resources if it has Argo CD's finalizer")
	losesApplications    = message.Fixed(", with its Applications")
	uninstallsRelease    = message.Fixed(", which uninstalls its release")
	cascadesPrune        = message.Fixed(", and all its resources if it has spec.prune")
	losesManagedResource = message.Fixed(", and its controller then deletes the resources that it manages")
	losesInstances       = message.Define[int](`, and with it {{count . "object"}} of its kind`)
	mayLoseInstances     = message.Fixed(", and with it every object of its kind; this run cannot list those objects")
)
