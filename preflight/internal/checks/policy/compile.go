package policy

import (
	"context"
	"slices"
	"sync"

	celgo "cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apiserver/pkg/admission/plugin/cel"
	"k8s.io/apiserver/pkg/admission/plugin/policy/validating"
	"k8s.io/apiserver/pkg/admission/plugin/webhook/matchconditions"
	"k8s.io/apiserver/pkg/cel/environment"

	"keda-preflight/preflight/internal/placeholder"
)

var getBaseEnvironment = sync.OnceValue(func() *environment.EnvSet {
	return environment.MustBaseEnvSet(environment.DefaultCompatibilityVersion())
})

// compileValidator returns the API server's validator for a policy, with programs that accept unknown values.
// It omits each messageExpression, because the result can contain any value of the object or the parameters.
func compileValidator(policy *admissionv1.ValidatingAdmissionPolicy) (validating.Validator, error) {
	compiler, err := cel.NewCompositedCompiler(getBaseEnvironment())
	if err != nil {
		return nil, err
	}
	partial := &partialCompiler{Compiler: compiler.Compiler}
	compiler.Compiler, compiler.ConditionCompiler = partial, partial

	spec := policy.Spec
	declarations := cel.OptionalVariableDeclarations{HasParams: spec.ParamKind != nil, HasAuthorizer: true}
	for _, each := range spec.Variables {
		compiler.CompileAndStoreVariable(&validating.Variable{Name: each.Name, Expression: each.Expression}, declarations, environment.StoredExpressions)
	}
	var conditions, validations, annotations []cel.ExpressionAccessor
	for _, each := range spec.MatchConditions {
		conditions = append(conditions, new(matchconditions.MatchCondition(each)))
	}
	for _, each := range spec.Validations {
		validations = append(validations, &validating.ValidationCondition{Expression: each.Expression})
	}
	for _, each := range spec.AuditAnnotations {
		annotations = append(annotations, &validating.AuditAnnotationCondition{Key: each.Key, ValueExpression: each.ValueExpression})
	}
	compile := func(expressions []cel.ExpressionAccessor) cel.ConditionEvaluator {
		return compiler.CompileCondition(expressions, declarations, environment.StoredExpressions)
	}
	matcher := matchconditions.NewMatcher(compile(conditions), spec.FailurePolicy, "policy", "validate", policy.Name)
	validator := validating.NewValidator(compile(validations), matcher, compile(annotations), compile(nil), spec.FailurePolicy, nil)
	return validator, partial.firstError
}

// partialCompiler wraps each program of the API server's compiler in a partialProgram.
type partialCompiler struct {
	cel.Compiler
	firstError error
}

func (c *partialCompiler) CompileCELExpression(
	expression cel.ExpressionAccessor, declarations cel.OptionalVariableDeclarations, mode environment.Type,
) cel.CompilationResult {
	result := c.Compiler.CompileCELExpression(expression, declarations, mode)
	if result.Error == nil {
		result.Program = partialProgram{result.Program, expression.GetExpression()}
	} else if c.firstError == nil {
		c.firstError = result.Error
	}
	return result
}

func (c *partialCompiler) CompileCondition(
	expressions []cel.ExpressionAccessor, declarations cel.OptionalVariableDeclarations, mode environment.Type,
) cel.ConditionEvaluator {
	results := make([]cel.CompilationResult, len(expressions))
	for i, expression := range expressions {
		results[i] = c.CompileCELExpression(expression, declarations, mode)
	}
	return cel.NewCondition(results)
}

// unknownValue propagates through CEL's operators, except that false && unknown and true || unknown are definite.
var unknownValue = types.NewUnknown(0, nil)

// evaluation is the state of one call of a validator, which its programs find in the context.
type evaluation struct {
	// variables replace those of the validator, whose types cannot contain an unknown value.
	variables map[string]any
	// undecided has the expressions whose result is unknown.
	undecided map[string]bool
	// unknownVariables has the variables that were read and are unknown as a whole.
	unknownVariables []string
}

type evaluationKey struct{}

type partialProgram struct {
	celgo.Program
	expression string
}

func (p partialProgram) ContextEval(ctx context.Context, variables any) (ref.Val, *celgo.EvalDetails, error) {
	state := ctx.Value(evaluationKey{}).(*evaluation)
	value, details, err := p.Program.ContextEval(ctx, partialActivation{variables.(celgo.Activation), state})
	if types.IsUnknown(value) || placeholder.In(p.expression) {
		state.undecided[p.expression] = true
		return unknownValue, details, nil
	}
	return value, details, err
}

type partialActivation struct {
	celgo.Activation
	state *evaluation
}

func (a partialActivation) ResolveName(name string) (any, bool) {
	value, isReplaced := a.state.variables[name]
	if !isReplaced {
		return a.Activation.ResolveName(name)
	}
	if _, isUnknown := value.(*types.Unknown); isUnknown && !slices.Contains(a.state.unknownVariables, name) {
		a.state.unknownVariables = append(a.state.unknownVariables, name)
	}
	return value, true
}

// maskPlaceholders returns a copy of decoded JSON with unknownValue for each string that contains a placeholder.
// A list with such an item, or a map with such a key, is unknown as a whole, because CEL's `in` does not propagate an unknown item.
func maskPlaceholders(value any) any {
	switch typed := value.(type) {
	case string:
		if placeholder.In(typed) {
			return unknownValue
		}
	case []any:
		masked := make([]any, len(typed))
		for i, item := range typed {
			masked[i] = maskPlaceholders(item)
			if _, isUnknown := masked[i].(*types.Unknown); isUnknown {
				return unknownValue
			}
		}
		return masked
	case map[string]any:
		masked := make(map[string]any, len(typed))
		for key, item := range typed {
			if placeholder.In(key) {
				return unknownValue
			}
			if item != nil {
				masked[key] = maskPlaceholders(item)
			}
		}
		return masked
	}
	return value
}
