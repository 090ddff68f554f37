package report

import (
	"cmp"

	"keda-preflight/preflight/internal/english"
)

// statusCounts counts causes by label. A check that found no problem counts once, as passed or skipped.
type statusCounts struct {
	byLabel   map[string]int
	escalated int
}

func (r *Report) countStatuses() statusCounts {
	counts := statusCounts{byLabel: map[string]int{}}
	for _, c := range r.groupProblems() {
		counts.byLabel[c.primary().label()]++
		if c.primary().Escalated {
			counts.escalated++
		}
	}
	for range r.groupBaselineProblems() {
		counts.byLabel[baselineLabel]++
	}
	worst := map[string]Status{}
	for i := range r.Findings {
		f := &r.Findings[i]
		worst[f.Check] = worstStatus(cmp.Or(worst[f.Check], Skipped), f.Status)
	}
	for _, status := range worst {
		if !status.isProblem() {
			counts.byLabel[status.label()]++
		}
	}
	return counts
}

func (t statusCounts) of(status Status) int { return t.byLabel[status.label()] }

// String counts only problems, as in "1 failed, 2 warnings". With none, it counts the checks that passed.
func (t statusCounts) String() string {
	if len(t.byLabel) == 0 || len(t.byLabel) == 1 && t.of(Skipped) > 0 {
		return "nothing was checked, because no check applies"
	}
	warnings := ""
	if t.of(Warn) > 0 {
		warnings = english.Count(t.of(Warn), "warning") + formatNonZero(t.escalated, " (%d failing by --fail-on)")
	}
	problems := joinNonEmpty(", ",
		formatNonZero(t.of(Fail), "%d failed"),
		formatNonZero(t.of(Unknown), "%d unknown"),
		warnings,
		formatNonZero(t.byLabel[waivedLabel], "%d waived"),
		formatNonZero(t.byLabel[baselineLabel], "%d already in the baseline"))
	return cmp.Or(problems, "no problem in "+english.Count(t.of(Pass), "check"))
}

// summary follows the verdict on a report's last line.
func (f *Fleet) summary() string {
	if f.isSingleReport {
		return joinNonEmpty("; ", f.Clusters[0].countStatuses().String(), f.Clusters[0].Coverage.describe())
	}
	verdicts := map[Status]int{}
	for _, r := range f.Clusters {
		verdicts[r.Verdict.normalize()]++
	}
	return english.Count(len(f.Clusters), "cluster") + ", " + joinNonEmpty(", ",
		formatNonZero(verdicts[Fail], "%d failed"),
		formatNonZero(verdicts[Unknown], "%d unknown"),
		formatNonZero(verdicts[Warn], "%d with warnings"),
		formatNonZero(verdicts[Pass], "%d passed"))
}

var overviewHeader = []string{"CLUSTER", "VERDICT", "KUBERNETES", "KEDA", "FINDINGS"}

// formatOverviewRow formats a cluster's row in the summary table of a fleet.
func (r *Report) formatOverviewRow() []string {
	t := r.countStatuses()
	findings := joinNonEmpty(", ",
		formatNonZero(t.of(Fail), "%d fail"),
		formatNonZero(t.of(Unknown), "%d unknown"),
		formatNonZero(t.of(Warn), "%d warn"),
		formatNonZero(t.byLabel[waivedLabel], "%d waived"))
	if r.Error != "" {
		findings = "not checked"
	}
	return []string{
		escapeText(r.Cluster.Context),
		r.Verdict.label(),
		cmp.Or(escapeText(r.Cluster.Version), "-"),
		cmp.Or(escapeText(r.KEDA.Version), "-"),
		cmp.Or(findings, "-"),
	}
}
