package report

import (
	"slices"
	"strings"
	"time"
)

// Policy selects the findings that determine a verdict. The zero Policy fails on fail and unknown.
type Policy struct {
	// FailOn makes warnings fail: all of them with "warn", else those of a check ID or prefix.
	FailOn []string
	// Ignore waives every finding of a check ID or prefix.
	Ignore []string
	// Waivers waive single findings.
	Waivers []Waiver
	// Now is the time that waiver expiry is compared with. Zero means the current time.
	Now time.Time
}

// Judge applies the policy to the report. It marks waived and escalated findings, sets the verdict,
// and returns the exit code: 0 for no fail or unknown, 1 for a fail, 3 for no fail but an unknown.
func (r *Report) Judge(policy Policy) int {
	fleet := r.asFleet()
	code := fleet.Judge(policy)
	r.StaleWaivers = fleet.StaleWaivers
	return code
}

// Judge applies the policy to every cluster, as [Report.Judge] does, and uses the most severe verdict.
func (f *Fleet) Judge(policy Policy) int {
	waivers := newWaiverIndex(policy)
	for _, r := range f.Clusters {
		// A policy cannot waive the error of a cluster that was not checked.
		if r.Error == "" {
			policy.apply(r, waivers)
		}
		r.Verdict = r.computeVerdict()
	}
	f.StaleWaivers = waivers.listStale(f.Clusters)
	f.Verdict = f.computeVerdict()
	return f.Verdict.exitCode()
}

const endOfLifeCheck = "kubernetes.end-of-life"

func (p Policy) apply(r *Report, waivers *waiverIndex) {
	failOnAny := slices.Contains(p.FailOn, string(Warn))
	for i := range r.Findings {
		finding := &r.Findings[i]
		isNamed := slices.ContainsFunc(p.FailOn, finding.matchesCheck)
		// Naming the end-of-life check in FailOn makes its remark a warning.
		if isNamed && finding.Check == endOfLifeCheck && r.Cluster.EndOfLife != "" {
			finding.Status, r.Cluster.EndOfLife = Warn, ""
			defer slices.SortStableFunc(r.Findings, compareFindings)
		}
		finding.Waiver = nil
		if finding.Status.isProblem() {
			finding.Waiver = waivers.findWaiver(r.Cluster.Context, finding)
		}
		finding.Escalated = (failOnAny || isNamed) && finding.Status == Warn && finding.Waiver == nil && !finding.Baseline
	}
	// The most severe explanation is first, so if it is waived they all are. A warning is not waived through its explanation.
	explanations := indexExplanations(selectProblems(r.Findings))
	for i := range r.Findings {
		f := &r.Findings[i]
		if candidates := explanations[explanationKey{f.ExplainedBy, f.Object}]; len(candidates) > 0 && f.Waiver == nil && f.Status != Warn {
			f.Waiver = candidates[0].Waiver
		}
	}
}

// matchesCheck reports whether the finding's check has this ID or prefix.
func (f *Finding) matchesCheck(pattern string) bool {
	rest, found := strings.CutPrefix(f.Check, strings.TrimSuffix(pattern, "."))
	return found && (rest == "" || rest[0] == '.')
}
