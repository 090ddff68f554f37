package report

import (
	"slices"

	"keda-preflight/preflight/internal/lists"
)

// causeGroup contains the problems that one remediation resolves.
type causeGroup struct {
	// findings differ in their object, message or remediation. The most severe is first.
	findings []*Finding
	// duplicates repeat one of findings, or are explained by one.
	duplicates []*Finding
}

func (g *causeGroup) primary() *Finding { return g.findings[0] }

// explanationKey identifies the findings that ExplainedBy refers to. With a zero object, it matches all findings of the check.
type explanationKey struct {
	check  string
	object Object
}

// indexExplanations indexes the problems that can explain others, the most severe first.
func indexExplanations(problems []*Finding) map[explanationKey][]*Finding {
	if !slices.ContainsFunc(problems, func(f *Finding) bool { return f.ExplainedBy != "" }) {
		return nil
	}
	index := map[explanationKey][]*Finding{}
	for _, f := range problems {
		if f.ExplainedBy != "" {
			continue
		}
		for _, key := range slices.Compact([]explanationKey{{f.Check, f.Object}, {check: f.Check}}) {
			index[key] = append(index[key], f)
		}
	}
	for _, findings := range index {
		slices.SortStableFunc(findings, compareEffectiveStatus)
	}
	return index
}

func compareEffectiveStatus(a, b *Finding) int {
	return a.effectiveStatus().rank() - b.effectiveStatus().rank()
}

// selectProblems returns pointers to the failures, warnings and unknowns among findings.
func selectProblems(findings []Finding) (problems []*Finding) {
	for i := range findings {
		if findings[i].Status.isProblem() {
			problems = append(problems, &findings[i])
		}
	}
	return problems
}

// groupProblems groups the problems that the baseline does not have.
func (r *Report) groupProblems() []*causeGroup {
	return groupByCause(lists.Filter(selectProblems(r.Findings), func(f *Finding) bool { return !f.Baseline }))
}

// groupBaselineProblems groups the problems that the baseline has too.
func (r *Report) groupBaselineProblems() []*causeGroup {
	return groupByCause(lists.Filter(selectProblems(r.Findings), func(f *Finding) bool { return f.Baseline }))
}

// groupByCause groups problems for every report and plan format, the most severe first.
// No finding is grouped under a less severe one, so the primary findings determine the verdict.
func groupByCause(problems []*Finding) []*causeGroup {
	type groupKey struct {
		cause  string
		waiver *Waiver
	}
	type contentKey struct {
		group                *causeGroup
		object               Object
		message, remediation string
	}
	type explained struct{ finding, explanation *Finding }
	var (
		groups       []*causeGroup
		deferred     []explained
		explanations = indexExplanations(problems)
		groupByKey   = map[groupKey]*causeGroup{}
		groupOf      = map[*Finding]*causeGroup{}
		seen         = map[contentKey]bool{}
	)
	for _, f := range slices.SortedStableFunc(slices.Values(problems), compareEffectiveStatus) {
		candidates := explanations[explanationKey{f.ExplainedBy, f.Object}]
		if len(candidates) > 0 && compareEffectiveStatus(candidates[0], f) <= 0 {
			deferred = append(deferred, explained{f, candidates[0]})
			continue
		}
		group := groupByKey[groupKey{f.Cause, f.Waiver}]
		if group == nil || f.Cause == "" {
			group = &causeGroup{}
			groups = append(groups, group)
			groupByKey[groupKey{f.Cause, f.Waiver}] = group
		}
		groupOf[f] = group
		content := contentKey{group, f.Object, f.Message, f.Remediation}
		if f.CausedByMissingData {
			content = contentKey{group: group}
		}
		if seen[content] {
			group.duplicates = append(group.duplicates, f)
		} else {
			group.findings = append(group.findings, f)
			seen[content] = true
		}
	}
	for _, each := range deferred {
		group := groupOf[each.explanation]
		group.duplicates = append(group.duplicates, each.finding)
	}
	return groups
}

// listProblems returns the problems without duplicates, for formats that have one entry for each.
func (r *Report) listProblems() []*Finding { return flattenGroups(r.groupProblems()) }

func flattenGroups(groups []*causeGroup) (findings []*Finding) {
	for _, group := range groups {
		findings = append(findings, group.findings...)
	}
	return findings
}
