package analysis

import (
	"slices"

	"keda-preflight/preflight/internal/model"
)

// dependsOnDestination is false for a finding about the run as a whole.
func dependsOnDestination(finding model.Finding) bool {
	return finding.IsProblem() && (!finding.Source.IsZero() || finding.Object.Kind != "" || finding.Subject.Kind == model.KEDASubject)
}

// mergeFindings deduplicates the findings of one check across variants, and joins their destinations.
// It drops the skip of one variant if the check applies to another.
func mergeFindings(findings []model.Finding, keepPasses bool) []model.Finding {
	type identity struct {
		status                model.Status
		object                model.Ref
		source                model.Location
		subject, path, reason string
		baseline              bool
	}
	applies := slices.ContainsFunc(findings, func(f model.Finding) bool { return f.Status != model.Skipped })
	indexes := map[identity]int{}
	var merged []model.Finding
	for _, f := range findings {
		isRedundantSkip := applies && f.Status == model.Skipped && f.Subject == model.Subject{} && !f.Remark
		if isRedundantSkip || f.Status == model.Pass && !keepPasses {
			continue
		}
		id := identity{f.Status, f.Object, f.Source, f.Subject.Name, f.Path, f.Reason.Key(), f.Baseline}
		index, exists := indexes[id]
		if !exists {
			indexes[id] = len(merged)
			merged = append(merged, f)
		} else if len(f.Destinations) > 0 && !slices.Contains(merged[index].Destinations, f.Destinations[0]) {
			merged[index].Destinations = append(merged[index].Destinations, f.Destinations...)
		}
	}
	return merged
}

// resolveExplanations clears each ExplainedBy whose check reported no problem about that object.
func resolveExplanations(findings []model.Finding) {
	type target struct {
		model.Explanation
		object model.Ref
	}
	isReported, isNew := map[target]bool{}, map[target]bool{}
	for _, f := range findings {
		if !f.IsProblem() || f.ExplainedBy.Check != "" {
			continue
		}
		check := model.Explanation{Check: f.Check}
		isReported[target{Explanation: check}] = true
		isReported[target{check, f.Object}] = true
		isReported[target{model.Explanation{Check: f.Check, Path: f.Path}, f.Object}] = true
		if !f.Baseline {
			isNew[target{check, f.Object}] = true
		}
	}
	for i := range findings {
		f := &findings[i]
		if !isReported[target{f.ExplainedBy, f.Object}] {
			f.ExplainedBy = model.Explanation{}
			continue
		}
		// An edit to an object that was already rejected in the baseline adds no new unknown.
		if f.Object.Kind != "" && f.Status == model.Unknown && !isNew[target{model.Explanation{Check: f.ExplainedBy.Check}, f.Object}] {
			f.Baseline = true
		}
	}
}
