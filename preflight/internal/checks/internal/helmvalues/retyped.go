// Package helmvalues explains failures that are caused by the Helm values of a unit.
package helmvalues

import (
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
)

type typeChange struct{ Key, Expected, Specified string }

var changeType = message.Define[typeChange]("change the value {{.Key}} from {{.Specified}} to {{.Expected}}, its type in the chart's values.yaml")

// SuggestTypeChange returns the remediation for a value whose type differs from that of its default.
func SuggestTypeChange(value model.Retyped) message.Message {
	return changeType.With(typeChange{value.Key.String(), value.Expected, value.Specified})
}

// NewCause returns the cause of the findings about one value of a unit.
func NewCause(unit *model.Unit, key model.Key) model.Cause {
	return model.Cause{Kind: "value", Name: key.String() + " of " + unit.Name}
}

// SuggestTypeChanges returns a remediation for the values whose type may be why a chart does not render,
// or renders a field of the wrong type. Both results are zero if every value has the type of its default.
func SuggestTypeChanges(unit *model.Unit) (remediation message.Message, cause model.Cause) {
	if unit.Chart == nil {
		return remediation, cause
	}
	var steps []message.Message
	for _, value := range unit.Chart.Values.Retyped(unit.Chart.Defaults) {
		hasChanged := value.IsStructural()
		if unit.Current != nil && unit.Current.Chart != nil {
			oldDefault, _ := unit.Current.Chart.Defaults.At(value.Key)
			hasChanged = model.TypeOf(oldDefault) == value.Specified || oldDefault == nil && hasChanged
		}
		if hasChanged {
			steps = append(steps, SuggestTypeChange(value))
			cause = NewCause(unit, value.Key)
		}
	}
	return message.Join("; ", message.Truncate(steps)...), cause
}
