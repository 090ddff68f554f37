package apply

import "keda-preflight/preflight/internal/message"

type immutableField struct {
	Field message.Pointer
	// ChangedFields are the leaves below Field that differ. It is empty if Field is a leaf.
	ChangedFields []message.Pointer `message:"volatile"`
	// ForcedBy names the tool if it is configured to recreate an object whose update is rejected.
	ForcedBy string
}

type recreation struct {
	Field   message.Pointer
	Effect  message.Message
	Command string
}

const forcedText = "{{with .ForcedBy}}; {{.}} is configured to force the update, so it deletes the object and creates an empty one{{end}}"

var (
	immutableFieldsUnchanged = message.Reason[int]("immutable-fields-unchanged",
		`no immutable field changes in {{count . "object"}} of kinds that have one`)
	fieldImmutable = message.Reason[immutableField]("field-immutable",
		"changes {{if .ChangedFields}}{{list .ChangedFields}}, but {{.Field}}{{else}}{{.Field}}, which{{end}} is immutable"+forcedText)
	claimShrinks = message.Reason[immutableField]("claim-shrinks", "decreases {{.Field}}, and a claim cannot shrink"+forcedText)
	fieldDiffers = message.Define[message.Pointer]("{{.}} differs from the live object")

	revertOrRecreate = message.Define[recreation]("keep {{.Field}} unchanged, or delete the object first, which {{.Effect}}: {{.Command}}")
	revertOrMoveData = message.Define[message.Pointer]("keep {{.}} unchanged, or move the data first")

	orphansPods        = message.Fixed("leaves its pods running and its claims unchanged")
	deletesNothingElse = message.Fixed("deletes nothing else")
	stopsPods          = message.Fixed("stops its pods until the new ones start")
	revokesAccess      = message.Fixed("revokes its subjects' access until the change is applied")
	deletesConfig      = message.Fixed("deletes its data; running pods keep what they have until they restart")
)

// deletionEffects has, by kind, the side effect of deleting an object.
var deletionEffects = map[string]message.Message{
	"Deployment":               stopsPods,
	"DaemonSet":                stopsPods,
	"ReplicaSet":               stopsPods,
	"StatefulSet":              message.Fixed("stops its pods, and retains their claims unless its retention policy is Delete"),
	"Job":                      message.Fixed("deletes its pods and their logs, and the new Job runs again"),
	"Pod":                      message.Fixed("stops its containers"),
	"Service":                  message.Fixed("releases its IP addresses, and any load balancer, until the new one is ready"),
	"RoleBinding":              revokesAccess,
	"ClusterRoleBinding":       revokesAccess,
	"Secret":                   deletesConfig,
	"ConfigMap":                deletesConfig,
	"PersistentVolumeClaim":    message.Fixed("deletes the volume and its data, unless the volume's reclaim policy is Retain"),
	"PersistentVolume":         message.Fixed("deletes its data, unless its reclaim policy is Retain"),
	"StorageClass":             message.Fixed("leaves existing volumes unchanged"),
	"CustomResourceDefinition": message.Fixed("deletes every object of that kind, so back them up"),
}
