package policy

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apiserver/pkg/admission"
	"k8s.io/apiserver/pkg/admission/plugin/policy/validating"
	celconfig "k8s.io/apiserver/pkg/apis/cel"

	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/apiserver"
	"keda-preflight/preflight/internal/collect/extract/inventory"
	"keda-preflight/preflight/internal/input"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/placeholder"
	"keda-preflight/preflight/internal/policy"
	"keda-preflight/preflight/internal/redact"
)

// admissionPolicy is a ValidatingAdmissionPolicy, which is compiled on first use.
type admissionPolicy struct {
	definition
	spec         admissionv1.ValidatingAdmissionPolicySpec
	getValidator func() (validating.Validator, error)
}

// binding is a ValidatingAdmissionPolicyBinding with its policy.
type binding struct {
	definition
	spec   admissionv1.ValidatingAdmissionPolicyBindingSpec
	policy *admissionPolicy
}

func loadPolicies(s *clusterState) []*admissionPolicy {
	objects, _ := s.requireObjects(policy.Policies)
	return lists.Map(objects, func(object definition) *admissionPolicy {
		decoded := policy.Decode[admissionv1.ValidatingAdmissionPolicy](object.JSON)
		compile := sync.OnceValues(func() (validating.Validator, error) { return compileValidator(decoded) })
		return &admissionPolicy{object, decoded.Spec, compile}
	})
}

// checkExpressions fails the policies of the change that do not compile. The server rejects them even if they match no object.
func checkExpressions(policies []*admissionPolicy) (findings []model.Finding) {
	for _, each := range policies {
		if !each.hasKnownSource() {
			continue
		}
		if _, err := each.getValidator(); err != nil {
			findings = append(findings, each.reportCompileError(err))
		}
	}
	return findings
}

// hasKnownSource is true for a policy of the change that has no placeholder.
func (p *admissionPolicy) hasKnownSource() bool { return p.unit != nil && !placeholder.In(p.JSON) }

// loadBindings returns the bindings whose policy exists. The server ignores any other.
func loadBindings(s *clusterState, loaded []*admissionPolicy) []binding {
	bindingObjects, _ := s.requireObjects(policy.Bindings)
	policies := map[string]*admissionPolicy{}
	for _, each := range loaded {
		policies[each.Name] = each
	}
	var bindings []binding
	for _, object := range bindingObjects {
		spec := policy.Decode[admissionv1.ValidatingAdmissionPolicyBinding](object.JSON).Spec
		bound := policies[spec.PolicyName]
		switch {
		case spec.PolicyName == "" && s.isRedacted(object):
			s.pass.RecordMissing(input.PolicyObjects.Name, &model.MissingData{
				Reason: "the snapshot does not contain the specs of admission policies", Kind: model.NotCollected,
			})
		case bound != nil && bound.spec.MatchConstraints != nil:
			bindings = append(bindings, binding{object, spec, bound})
		}
	}
	return bindings
}

func checkBindings(r *request, bindings []binding) []model.Finding {
	object := r.write.Object
	// The server applies no policy to the policies and their bindings.
	isExempt := object.Group() == admissionv1.GroupName && strings.Contains(object.Kind, "AdmissionPolicy")
	if len(bindings) == 0 || isExempt {
		return nil
	}
	if r.pass.RecordMissing(input.LiveObjects, r.write.Live.Missing()) {
		return nil
	}
	a := newAttributes(r)
	var findings []model.Finding
	for _, b := range bindings {
		policyMatch := matchResources(a, b.policy.spec.MatchConstraints)
		if !policyMatch.isMatch {
			continue
		}
		bindingMatch := matchResources(a, b.spec.MatchResources)
		if !bindingMatch.isMatch {
			continue
		}
		// The server receives no request if a client-side tool computes an empty patch.
		if !r.write.Assumed && r.write.SendsNothing() {
			return nil
		}
		policyMatch.isUncertain = policyMatch.isUncertain || bindingMatch.isUncertain
		results := b.evaluate(a, policyMatch)
		if b.unit == nil && b.policy.unit == nil {
			results = r.reconcileWithDryRun(results...)
		}
		findings = append(findings, results...)
	}
	return findings
}

// getStatus returns the status of a failed validation, which is Pass for a binding that only audits.
func (b binding) getStatus() model.Status {
	switch {
	case slices.Contains(b.spec.ValidationActions, admissionv1.Deny):
		return model.Fail
	case slices.Contains(b.spec.ValidationActions, admissionv1.Warn):
		return model.Warn
	}
	return model.Pass
}

func (b binding) ignoresErrors() bool {
	return b.policy.spec.FailurePolicy != nil && *b.policy.spec.FailurePolicy == admissionv1.Ignore
}

func (b binding) describe() policyResult {
	return policyResult{Policy: b.policy.Name, Binding: b.Name, Source: b.policy.Source}
}

func (b binding) newUndecidedFinding(r *request, dependency message.Message) model.Finding {
	result := b.describe()
	result.Detail = dependency
	finding := r.newFinding(model.Unknown, "", policyUndecided.With(result), decidePolicy)
	finding.Cause = model.Cause{Kind: "ValidatingAdmissionPolicy", Name: b.policy.Name}
	return finding
}

func (b binding) evaluate(a attributes, m match) []model.Finding {
	r := a.request
	parameters, problem, isDecided := b.findParameters(r)
	switch {
	case !problem.IsZero() && isDecided && b.ignoresErrors():
		return nil
	case !problem.IsZero() && isDecided && !m.isUncertain:
		// The server denies the request for an invalid configuration whatever validationActions has.
		result := b.describe()
		result.Detail = problem
		return []model.Finding{r.newFinding(model.Fail, "", bindingInvalid.With(result), correctBinding.With(result))}
	case b.getStatus() == model.Pass:
		return nil
	case !problem.IsZero():
		return []model.Finding{b.newUndecidedFinding(r, problem)}
	case len(b.policy.spec.Validations)+len(b.policy.spec.AuditAnnotations) == 0 && r.isRedacted(b.policy.definition):
		missing := inventory.Withheld("the expressions of " + b.policy.Describe())
		return []model.Finding{analysis.NewMissingFinding(model.Topic(string(input.PolicyObjects.Name)), missing)}
	}
	validator, err := b.policy.getValidator()
	switch {
	case err != nil && b.policy.hasKnownSource():
		return nil // checkExpressions reports it.
	case err != nil:
		return []model.Finding{b.policy.reportCompileError(err)}
	}
	var findings []model.Finding
	for _, parameter := range parameters {
		state := &evaluation{variables: buildVariables(a, m, parameter), undecided: map[string]bool{}}
		ctx := context.WithValue(context.Background(), evaluationKey{}, state)
		versioned := &admission.VersionedAttributes{Attributes: a, VersionedKind: m.kind}
		result := validator.Validate(ctx, m.resource, versioned, nil, nil, celconfig.RuntimeCELCostBudget, nil)
		findings = append(findings, b.reportResult(r, m, state, result)...)
	}
	return findings
}

// reportResult never includes the validator's messages, which can quote the object's values.
func (b binding) reportResult(r *request, m match, state *evaluation, result validating.ValidateResult) []model.Finding {
	spec := b.policy.spec
	isUncertain := m.isUncertain || slices.ContainsFunc(spec.MatchConditions, func(condition admissionv1.MatchCondition) bool {
		return state.undecided[condition.Expression]
	})
	// Without the schema, a field that the expression cannot find may have a default.
	lacksDefaults := !apiserver.IsBuiltIn(r.write.Object.Ref) && r.pass.Get(input.Schema, r.write.Object).Value == nil
	_, objectError := r.getObject()

	var findings []model.Finding
	var dependency message.Message
	for i, decision := range result.Decisions {
		if decision.Action != validating.ActionDeny {
			continue
		}
		isError := decision.Evaluation == validating.EvalError
		description := b.describe()
		switch {
		case isUncertain || !isError && state.undecided[spec.Validations[i].Expression]:
			dependency = describeUnknownData(m, state)
		case isError && (lacksDefaults || objectError != nil):
			dependency = unknownDefaults
		case isError:
			findings = append(findings, r.newFinding(b.getStatus(), "", policyErrored.With(description), correctExpression.With(description)))
		default:
			description.Validation, description.Text = fmt.Sprintf("spec.validations[%d]", i), b.policy.redact(spec.Validations[i].Message)
			findings = append(findings, r.newFinding(b.getStatus(), "", policyViolated.With(description), satisfyPolicy.With(description)))
		}
	}
	for i, annotation := range result.AuditAnnotations {
		isDefinite := !isUncertain && !lacksDefaults && !state.undecided[spec.AuditAnnotations[i].ValueExpression]
		if annotation.Action == validating.AuditAnnotationActionError && isDefinite {
			findings = append(findings, r.newFinding(model.Fail, "", policyErrored.With(b.describe()), correctExpression.With(b.describe())))
		}
	}
	if len(findings) == 0 && !dependency.IsZero() {
		return []model.Finding{b.newUndecidedFinding(r, dependency)}
	}
	return findings
}

func describeUnknownData(m match, state *evaluation) message.Message {
	switch {
	case m.isUncertain:
		return unknownLabels
	case len(state.unknownVariables) > 0:
		return unknownVariables.With(state.unknownVariables)
	}
	return unknownUserOrValue
}

// redact removes the Helm values of the chart that rendered the policy from text.
func (p *admissionPolicy) redact(text string) message.External {
	if p.unit != nil && p.unit.Chart != nil {
		text = p.unit.Chart.Redactor.Redact(text)
	}
	return message.External(redact.JoinLines(text))
}

// reportCompileError fails a policy of the change, which the server rejects. One that a server has accepted is unknown.
func (p *admissionPolicy) reportCompileError(err error) model.Finding {
	firstLine, _, _ := strings.Cut(err.Error(), "\n")
	finding := analysis.NewObjectFinding(p.Object, model.Fail, policyNotCompiled.With(p.redact(firstLine)))
	finding.Remediation = correctSyntax
	if !p.hasKnownSource() {
		finding.Status, finding.Remediation = model.Unknown, decidePolicy
	}
	return finding
}
