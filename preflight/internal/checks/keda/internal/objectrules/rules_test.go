package objectrules

import (
	"testing"

	"keda-preflight/matrix"
)

func listSelectors() map[string]matrix.ObjectMatch {
	matches := map[string]matrix.ObjectMatch{}
	m := matrix.Default()
	for _, chart := range m.Charts() {
		for _, rule := range m.ObjectRules(chart.AppVersion) {
			matches[rule.ID] = rule.Match
		}
		for _, issue := range m.KnownIssues(chart.AppVersion, chart.Version) {
			if issue.Match != nil {
				matches[issue.ID] = *issue.Match
			}
		}
	}
	return matches
}

func TestEveryRuleCanMatch(t *testing.T) {
	unused := map[string]bool{}
	for name := range conditions {
		unused[name] = true
	}
	for id, match := range listSelectors() {
		if err := Validate(matrix.Default(), match); err != nil {
			t.Errorf("%s: %v", id, err)
		}
		delete(unused, match.Condition)
	}
	for name := range unused {
		t.Errorf("no rule uses the condition %s", name)
	}
}
