package objectrules

import (
	"slices"
	"strconv"
	"strings"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/collect/extract/autoscaling"
	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/rules"
	"keda-preflight/preflight/internal/scaler"
)

// Match is one field of an object that a rule matches.
type Match struct {
	// Path is a JSON pointer. Value is the field's value, unless that is redacted.
	Path, Value string
	// MissingPath is the pointer of the absent field, if the rule matches because a field is absent.
	MissingPath string
	// Description follows the object's name, as in "sets metadata.type in its cpu trigger".
	Description message.Message
	// Remediation and Patch are set if they are more specific than the rule's fix.
	Remediation message.Message
	Patch       string
	// AboutKey is true if the rule matches every value of the field.
	AboutKey bool
	// IsStored is true if the cluster already has the field with this value.
	IsStored bool
	// IsAvoidable is true if a step before the change can resolve the match.
	IsAvoidable bool
	// IsCausedByChange is true if another object of the change is the cause.
	IsCausedByChange bool
}

// Selector is the translation of a matrix.ObjectMatch for the rule engine.
type Selector struct {
	match  matrix.ObjectMatch
	fields []fieldSelector
	// builtIn is nil unless the match names a built-in condition.
	builtIn condition
}

type fieldSelector struct {
	*rules.Selector
	field    string
	isAbsent bool
}

// NewSelector translates match, which must have passed Validate if it is a user's.
func NewSelector(match matrix.ObjectMatch) *Selector {
	s := &Selector{match: match}
	if match.HasBuiltInCondition() {
		s.builtIn = conditions[match.Condition]
	}
	for _, each := range match.Selectors() {
		s.fields = append(s.fields, fieldSelector{rules.NewSelector(each.Selector), each.Field, each.IsAbsent})
	}
	return s
}

// FindMatches returns the fields of document that selector matches in KEDA version. exemptions apply to a built-in condition.
func (e *Evaluator) FindMatches(document Document, selector *Selector, exemptions []string, version matrix.Version) []Match {
	var matches []Match
	for _, each := range selector.fields {
		for _, found := range each.FindMatches(document.fields) {
			switch {
			case selector.builtIn != nil:
				matches = append(matches, selector.builtIn(e, document.KEDAObject, exemptions)...)
			case found.Pointer == "":
				matches = append(matches, newSpecMatch(document.KEDAObject, each, &selector.match))
			default:
				_, index := jsontree.Cut(found.Pointer)
				triggerIndex, _ := strconv.Atoi(index) // The pointer is that of a list item.
				matches = append(matches, e.matchTrigger(document.KEDAObject, triggerIndex, each.field, &selector.match, version)...)
			}
		}
	}
	return slices.DeleteFunc(matches, func(match Match) bool { return document.IsIndirect && !match.IsCausedByChange })
}

func newSpecMatch(object *model.KEDAObject, selector fieldSelector, rule *matrix.ObjectMatch) Match {
	field := selector.field
	if selector.isAbsent {
		parent, child, _ := strings.CutLast(field, ".")
		return Match{Path: toPointer("/spec", field), Description: setsFieldWithout.With(fieldPair{parent, child}), IsStored: !object.InChange}
	}
	match := newFieldMatch("/spec", field, object.Spec[field], rule)
	match.IsStored = !object.InChange || object.Stored != nil && object.Stored.Spec[field] == object.Spec[field]
	return match
}

// matchTrigger applies the rule's condition on settings to a trigger that the rule engine has matched. field may be empty.
func (e *Evaluator) matchTrigger(
	object *model.KEDAObject, index int, field string, rule *matrix.ObjectMatch, version matrix.Version,
) []Match {
	trigger := object.Triggers[index]
	key, isMatch := "", true
	if rule.HasSettingsCondition() {
		key, isMatch = e.matchSettings(object, index, rule.Condition, version)
	}
	switch {
	case !isMatch:
		return nil
	case field != "":
		match := newFieldMatch(TriggerPath(index), field, trigger[field], rule)
		match.Description, match.IsStored = DescribeInTrigger(match.Description, trigger), !object.InChange
		return []Match{match}
	case strings.HasPrefix(key, scaler.Metadata):
		return []Match{{Path: SettingPath(index, key), Description: DescribeInTrigger(setsField.With(key), trigger)}}
	}
	return []Match{newTriggerMatch(index, trigger, rule)}
}

func newTriggerMatch(index int, trigger model.Fields, rule *matrix.ObjectMatch) Match {
	if len(rule.Without) == 1 && strings.HasPrefix(rule.Without[0], scaler.Metadata) {
		return Match{
			Path:        TriggerPath(index) + "/metadata",
			MissingPath: SettingPath(index, rule.Without[0]),
			Description: usesTrigger.With(triggerUsage{trigger["type"], rule.Without[0]}),
		}
	}
	return Match{Path: TriggerPath(index) + "/type", Description: usesTrigger.With(triggerUsage{Type: trigger["type"]})}
}

func newFieldMatch(parentPath, field, value string, rule *matrix.ObjectMatch) Match {
	comparesValue := len(rule.In) > 0 || len(rule.NotIn) > 0 || rule.Below != nil
	match := Match{
		Path:        toPointer(parentPath, field),
		Description: setsField.With(field),
		AboutKey:    !comparesValue && rule.Condition == "",
	}
	if value == model.Redacted {
		return match
	}
	match.Value = value
	// The value of a list is its length.
	isList := rule.Below != nil && !slices.Contains(autoscaling.StoredSpecFields, field)
	switch {
	case value == "", isList && value == "0":
		match.Description = leavesFieldEmpty.With(field)
	case comparesValue:
		match.Description = setsFieldTo.With(fieldValue{field, value})
	}
	return match
}
