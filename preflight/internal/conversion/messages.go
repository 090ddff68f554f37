package conversion

import "keda-preflight/preflight/internal/message"

type fieldPair struct{ From, To message.Pointer }

type fieldValue struct {
	Path message.Pointer
	// Value is a constant of this package.
	Value string
}

// Changes.
var (
	fieldSet     = message.Define[fieldValue]("set {{.Path}} to {{.Value}}")
	fieldRemoved = message.Define[message.Pointer]("remove {{.}}")
	fieldMoved   = message.Define[fieldPair]("move {{.From}} to {{.To}}")
	fieldCopied  = message.Define[fieldPair]("copy {{.From}} to {{.To}}")
)

// Decisions.
var (
	chooseField   = message.Define[fieldPair]("choose between {{.From}} and {{.To}}, which replaces it")
	correctParent = message.Define[message.Pointer]("correct the type of the field that contains {{.}}, which must be a map")

	addSelector      = message.Define[message.Pointer]("set {{.}} and matching labels in spec.template.metadata.labels")
	replaceRollback  = message.Define[message.Pointer]("remove {{.}}, and use kubectl rollout undo instead")
	correctPort      = message.Define[message.Pointer]("replace {{.}}, which is not a port name or an integer, with service.port.number")
	correctSecret    = message.Define[message.Pointer]("set {{.}} to a valid name of a Secret in the same namespace")
	moveBehavior     = message.Define[message.Pointer]("move the JSON in {{.}} to spec.behavior")
	replaceTopology  = message.Define[message.Pointer]("replace {{.}} with nodeName and zone")
	replaceWildcard  = message.Define[message.Pointer](`replace the user "*" in {{.}} with the group system:authenticated`)
	renameWebhook    = message.Define[message.Pointer]("make {{.}} unique")
	chooseSideEffect = message.Define[message.Pointer](
		"set {{.}} to None if the webhook has no side effects, or to NoneOnDryRun if it skips them in a dry run")
	addApproval = message.Define[message.Pointer]("set {{.}}, which a CRD in a k8s.io or kubernetes.io group requires")
	addVersion  = message.Define[message.Pointer]("list the versions of the CRD in {{.}}")

	correctSchema = message.Define[message.External]("make the schema structural ({{.}})")

	replaceField  = message.Define[message.Pointer]("replace {{.}}, which the new version does not have")
	convertField  = message.Define[message.Pointer]("convert {{.}}, whose schema differs in the new version")
	addField      = message.Define[message.Pointer]("set {{.}}, which the new version requires")
	chooseDefault = message.Define[message.Pointer]("set {{.}}, whose default differs in the new version")
)
