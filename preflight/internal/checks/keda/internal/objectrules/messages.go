package objectrules

import (
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
)

type (
	fieldPair    struct{ Field, Other string }
	fieldValue   struct{ Field, Value string }
	triggerUsage struct{ Type, MissingField string }
	objectName   struct{ Kind, Name string }

	inTriggerParameters struct {
		Description message.Message
		Type        string
	}
)

// The descriptions of a match on a field.
var (
	setsField        = message.Define[string]("sets {{.}}")
	setsFieldTo      = message.Define[fieldValue]("sets {{.Field}} to {{.Value}}")
	setsFieldWithout = message.Define[fieldPair]("sets {{.Field}} without {{.Other}}")
	leavesFieldEmpty = message.Define[string]("leaves {{.}} empty")
	usesTrigger      = message.Define[triggerUsage]("uses the {{.Type}} trigger{{with .MissingField}} without {{.}}{{end}}")
	inTrigger        = message.Define[inTriggerParameters]("{{.Description}} in its {{.Type}} trigger")
	kindAndName      = message.Define[objectName]("{{.Kind}} {{.Name}}")
)

// DescribeInTrigger adds the type of trigger to the description of one of its fields.
func DescribeInTrigger(description message.Message, trigger model.Fields) message.Message {
	return inTrigger.With(inTriggerParameters{description, trigger["type"]})
}

func describeRef(ref model.Ref) message.Message {
	return kindAndName.With(objectName{ref.Kind, ref.Name})
}
