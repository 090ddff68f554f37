package rules

import (
	"errors"
	"fmt"
	"strings"
	"sync"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/interpreter"
	"k8s.io/apimachinery/pkg/util/version"
	"k8s.io/apiserver/pkg/cel/environment"

	"keda-preflight/matrix"
)

// Failure is why a condition has no result. CEL's own error messages can quote values, so none is kept.
type Failure string

// The values of Failure are stored in snapshots.
const (
	CompileError      Failure = "CompileError"
	EvaluationError   Failure = "EvaluationError"
	CostLimitExceeded Failure = "CostLimitExceeded"
)

var (
	objectVariable = cel.Variable("object", cel.DynType)
	valuesVariable = cel.Variable("values", cel.DynType)
	itemVariable   = cel.Variable("item", cel.DynType)

	objectEnvironment     = defineEnvironment(objectVariable)
	objectItemEnvironment = defineEnvironment(objectVariable, itemVariable)
	valuesEnvironment     = defineEnvironment(valuesVariable)
	valuesItemEnvironment = defineEnvironment(valuesVariable, itemVariable)
	containerEnvironment  = defineEnvironment(
		objectVariable,
		cel.Variable("container", cel.DynType),
		cel.Variable("flags", cel.MapType(cel.StringType, cel.StringType)),
		cel.Variable("env", cel.MapType(cel.StringType, cel.StringType)),
		cel.Variable("gates", cel.MapType(cel.StringType, cel.BoolType)),
	)
)

// defineEnvironment lazily adds variables to the API server's CEL environment, which has its libraries and its cost limit.
func defineEnvironment(variables ...cel.EnvOption) func() (*environment.EnvSet, error) {
	return sync.OnceValues(func() (*environment.EnvSet, error) {
		options := environment.VersionedOptions{IntroducedVersion: version.MajorMinor(1, 0), EnvOptions: variables}
		return environment.MustBaseEnvSet(environment.DefaultCompatibilityVersion()).Extend(options)
	})
}

func selectEnvironment(selector matrix.Selector) (*environment.EnvSet, error) {
	switch {
	case len(selector.Images) > 0:
		return containerEnvironment()
	case selector.Chart != "" && selector.ForEach != "":
		return valuesItemEnvironment()
	case selector.Chart != "":
		return valuesEnvironment()
	case selector.ForEach != "":
		return objectItemEnvironment()
	}
	return objectEnvironment()
}

func compileCondition(selector matrix.Selector, options ...cel.ProgramOption) (cel.Program, error) {
	environments, err := selectEnvironment(selector)
	if err != nil {
		return nil, err
	}
	env := environments.StoredExpressionsEnv()
	ast, issues := env.Compile(selector.Condition)
	if issues.Err() != nil {
		first := issues.Errors()[0]
		message := strings.TrimSuffix(first.Message, " (in container '')")
		return nil, fmt.Errorf("condition does not compile at %d:%d: %s", first.Location.Line(), first.Location.Column()+1, message)
	}
	if output := ast.OutputType(); !output.IsExactType(cel.BoolType) && !output.IsExactType(cel.DynType) {
		return nil, fmt.Errorf("condition has type %s, expected bool", output)
	}
	return env.Program(ast, options...)
}

func runProgram(program cel.Program, variables map[string]any) (bool, Failure) {
	value, _, err := program.Eval(variables)
	cancelled, isCancelled := errors.AsType[interpreter.EvalCancelledError](err)
	if isCancelled && cancelled.Cause == interpreter.CostLimitExceeded {
		return false, CostLimitExceeded
	}
	result, isBool := value.(types.Bool)
	if err != nil || !isBool {
		return false, EvaluationError
	}
	return bool(result), ""
}

// Validate returns an error, with file and line, for the first rule of a user's file whose condition does not compile or is never true.
// matrix.Load validates all other fields.
func Validate(m *matrix.Matrix) error {
	return m.VisitUserRules(func(rule matrix.Rule) error {
		for _, selector := range rule.Selectors() {
			if err := validateCondition(selector); err != nil {
				return err
			}
		}
		return nil
	})
}

// validateCondition evaluates the condition with every variable unknown, so any result is a constant.
func validateCondition(selector matrix.Selector) error {
	if selector.Condition == "" {
		return nil
	}
	program, err := compileCondition(selector, cel.EvalOptions(cel.OptPartialEval))
	if err != nil {
		return err
	}
	var patterns []*cel.AttributePatternType
	for _, name := range []string{"object", "values", "item", "container", "flags", "env", "gates"} {
		patterns = append(patterns, cel.AttributePattern(name))
	}
	activation, err := cel.PartialVars(map[string]any{}, patterns...)
	if err != nil {
		return err
	}
	value, _, err := program.Eval(activation)
	if err != nil {
		return fmt.Errorf("condition fails for every input: %w", err)
	}
	if value == types.False {
		return errors.New("condition is false for every input")
	}
	return nil
}
