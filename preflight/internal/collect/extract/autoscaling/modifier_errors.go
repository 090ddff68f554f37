package autoscaling

import (
	"maps"
	"strconv"
	"strings"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/ast"

	"keda-preflight/preflight/internal/model"
)

// ModifierFields are the fields of scalingModifiers, as paths below spec.
var ModifierFields = []string{
	ModifiersField + ".formula", ModifiersField + ".target", ModifiersField + ".activationTarget", ModifiersField + ".metricType",
}

// validateModifiers returns the errors of scalingModifiers by field. It runs during extraction, because the values are not stored.
func validateModifiers(object *model.KEDAObject, spec map[string]any) map[string]string {
	if !UsesModifiers(object) {
		return nil
	}
	problems := map[string]string{}
	text := func(field string) (string, bool) {
		text := getString(spec, "advanced", "scalingModifiers", field)
		return text, text != "" && !IsPlaceholder(object.InChange, text)
	}
	if formula, isSet := text("formula"); isSet {
		problems["formula"] = validateFormula(formula, FormulaVariables(object))
	}
	if target, isSet := text("target"); isSet {
		if number, err := strconv.ParseFloat(target, 64); err != nil || number <= 0 {
			problems["target"] = "is not a number above 0"
		}
	}
	if target, isSet := text("activationTarget"); isSet {
		if _, err := strconv.ParseFloat(target, 64); err != nil {
			problems["activationTarget"] = "is not a number"
		}
	}
	maps.DeleteFunc(problems, func(_, problem string) bool { return problem == "" })
	return problems
}

// FormulaVariables returns the triggers that a formula may name, with the value that KEDA's webhook tries it on.
func FormulaVariables(object *model.KEDAObject) map[string]float64 {
	names := map[string]float64{}
	for _, trigger := range object.Triggers {
		if trigger["name"] != "" && !IsResourceTrigger(trigger) {
			names[trigger["name"]] = -1
		}
	}
	return names
}

// UnknownVariableError is the error of a formula with an undefined variable. Snapshots store it, so its text never changes.
const UnknownVariableError = "names something that is no trigger"

func validateFormula(formula string, names map[string]float64) string {
	if !strings.HasPrefix(formula, "float(") {
		formula = "float(" + formula + ")"
	}
	program, err := expr.Compile(formula, expr.Env(names))
	switch {
	case err != nil && strings.HasPrefix(err.Error(), "unknown name"):
		return UnknownVariableError
	case err != nil:
		return "does not compile to a number"
	}
	// Nested loops may not finish, so a formula with a loop is only compiled.
	loops := ast.Find(program.Node(), func(node ast.Node) bool { _, is := node.(*ast.PredicateNode); return is })
	if loops == nil {
		if _, err := expr.Run(program, names); err != nil {
			return "does not give a number"
		}
	}
	return ""
}
