package objectrules

import (
	"maps"
	"slices"

	"keda-preflight/preflight/internal/collect/extract/autoscaling"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
)

// modifierError is a field of scalingModifiers, and its entry in model.KEDAObject.ModifierErrors.
type modifierError struct{ Field, Error string }

var (
	invalidModifier   = message.Define[modifierError]("has a scalingModifiers.{{.Field}} that {{.Error}}")
	unknownVariable   = message.Fixed("has a scalingModifiers.formula with a variable that is not the name of a trigger")
	setPositiveTarget = message.Fixed("set advanced.scalingModifiers.target to a number above 0")
	nameTriggers      = message.Define[[]string]("give each trigger that the formula uses a name of letters, digits and underscores; " +
		`cpu and memory triggers cannot be used{{with .}}; the current names are {{join . ", "}}{{end}}`)
)

func findModifierError(object *model.KEDAObject, field string) []Match {
	text := object.ModifierErrors[field]
	return matchIf(text != "", toPointer(modifiersPath, field), invalidModifier.With(modifierError{field, text}))
}

func findInvalidActivationTarget(object *model.KEDAObject) []Match {
	return findModifierError(object, "activationTarget")
}

func findInvalidModifiers(object *model.KEDAObject) []Match {
	matches := findModifierError(object, "formula")
	if object.ModifierErrors["formula"] == autoscaling.UnknownVariableError {
		matches[0].Description = unknownVariable
		matches[0].Remediation = nameTriggers.With(slices.Sorted(maps.Keys(autoscaling.FormulaVariables(object))))
	}
	for _, match := range findModifierError(object, "target") {
		match.Remediation = setPositiveTarget
		matches = append(matches, match)
	}
	return matches
}

func findModifiersWithoutFormula(object *model.KEDAObject) []Match {
	if object.Spec[autoscaling.ModifiersField+".formula"] != "" {
		return nil
	}
	for _, field := range autoscaling.ModifierFields {
		if object.Spec[field] != "" {
			return []Match{{Path: toPointer("/spec", field), Description: setsField.With(field)}}
		}
	}
	return nil
}
