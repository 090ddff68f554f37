// Package plan builds an upgrade runbook. The matrix orders the upgrades; this package adds each one's commands,
// and the findings of the checks that apply to it.
package plan

import (
	"errors"
	"fmt"
	"slices"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/present"
	"keda-preflight/preflight/report"
)

// ErrStartUnknown means that the installed KEDA version could not be read.
var ErrStartUnknown = errors.New("the installed KEDA version is unknown")

// Target has the versions that a plan must reach. A zero or absent version is chosen by the planner.
type Target struct {
	matrix.Pair
	AddOns map[string]matrix.Version
}

// Build returns the plan from the versions in facts to target. checks must be those of CheckIDs.
func Build(facts *model.Facts, target Target, checks []analysis.Check) (*report.Plan, error) {
	installed, notes, err := findOldestKEDA(facts)
	if err != nil {
		return nil, err
	}
	p := newPlanner(facts, installed)
	if err := p.setAddOnTargets(target.AddOns); err != nil {
		return nil, err
	}
	from := matrix.Pair{KEDA: installed.Version, Kubernetes: facts.Cluster.Version.WithoutPatch()}
	route, err := facts.Matrix.Order(from, target.Pair, p.components)
	if err != nil {
		return nil, err
	}
	plan := p.newPlan(from, route, notes)
	for i, problems := range p.assignProblems(route, checks) {
		plan.Steps[i].FixFirst = report.New(report.Cluster{}, present.Findings(problems)).Findings
	}
	plan.Waive(report.Policy{}) // Counts the blockers.
	return plan, nil
}

// findOldestKEDA returns the zero KEDA if none is installed.
func findOldestKEDA(facts *model.Facts) (oldest model.KEDA, notes []string, err error) {
	const remediation = "specify it with --from-keda"
	installations := facts.Cluster.KEDA
	if len(installations.Value) == 0 {
		if missing := installations.Missing(); missing != nil && !missing.Inapplicable {
			return oldest, nil, fmt.Errorf("%w: %s; %s", ErrStartUnknown, missing.Reason, remediation)
		}
		return oldest, nil, nil
	}
	oldest = slices.MinFunc(installations.Value, func(a, b model.KEDA) int { return a.Version.Compare(b.Version) })
	if oldest.Version.IsZero() {
		return oldest, nil, fmt.Errorf("%w: the operator's image tag and labels contain no version; %s", ErrStartUnknown, remediation)
	}
	if len(installations.Value) > 1 {
		notes = append(notes, "KEDA is installed more than once: the plan is for the oldest installation, in namespace "+oldest.Namespace)
	}
	return oldest, notes, nil
}
