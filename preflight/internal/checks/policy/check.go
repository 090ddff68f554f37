// Package policy has the check apply.policy. It evaluates each write against ValidatingAdmissionPolicies, Pod Security,
// PriorityClasses and StorageClasses, and each Argo CD Application against its AppProject.
package policy

import (
	"slices"

	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/checkid"
	"keda-preflight/preflight/internal/checks/internal/writes"
	"keda-preflight/preflight/internal/input"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/parallel"
)

// Check reports the objects that an admission policy, a built-in admission plugin or an AppProject does not permit.
var Check = analysis.Check{
	ID:           "apply.policy",
	Title:        "Do the admission policies and Argo CD projects permit each object?",
	Reads:        input.Of(writes.Inputs, input.PolicyObjects, input.DryRun),
	NeedsObjects: true,
	// A result that depends on a placeholder is unknown, and is not dropped.
	Placeholders: analysis.IgnoresValues,
	Run:          runCheck,
}

func runCheck(p *analysis.Pass) []model.Finding {
	state := newClusterState(p)
	policies := loadPolicies(state)
	bindings := loadBindings(state, policies)
	findings := checkExpressions(policies)
	for _, unit := range p.Change().Units {
		results := parallel.Map(unit.Objects, func(object *model.Object) []model.Finding {
			if p.IsCancelled() {
				return nil
			}
			r := state.newRequest(unit, object)
			if !writes.IsSent(r.write) {
				return nil
			}
			return slices.Concat(checkBindings(r, bindings), checkPodSecurity(r), checkPriorityClass(r), checkClaimExpansion(r))
		})
		findings = append(findings, slices.Concat(results...)...)
	}
	projectFindings, applicationCount := checkProjects(state)
	findings = append(findings, projectFindings...)

	counts := evaluationCounts{len(bindings), applicationCount, int(state.builtInCount.Load())}
	if len(findings) == 0 && counts == (evaluationCounts{}) && p.Cluster.APIsOnly {
		return analysis.Skip(noPolicyInInput)
	}
	return analysis.PassIfEmpty(findings, analysis.ChangeSubject, objectsPermitted.With(counts))
}

// reconcileWithDryRun lets the server's response override a prediction about a rule that the server already enforces.
func (r *request) reconcileWithDryRun(findings ...model.Finding) []model.Finding {
	dryRun := r.pass.Unrecorded().Get(input.DryRun, r.write.Object)
	if !dryRun.Complete {
		return findings
	}
	var remaining []model.Finding
	for _, finding := range findings {
		switch {
		case finding.Status == model.Warn:
			remaining = append(remaining, finding)
		case finding.Status == model.Fail && dryRun.Value.Rejection != nil:
			remaining = append(remaining, analysis.WithExplanation(checkid.ApplyDryRun, finding))
		}
	}
	return remaining
}
