package checks

import (
	"fmt"
	"slices"
	"strings"

	"keda-preflight/preflight/internal/analysis"
)

// Select returns the checks that the IDs or prefixes name, or all of them when none is given.
func Select(patterns []string) ([]analysis.Check, error) {
	if len(patterns) == 0 {
		return All(), nil
	}
	for _, pattern := range patterns {
		if !slices.ContainsFunc(All(), func(c analysis.Check) bool { return matchesPattern(c, pattern) }) {
			return nil, fmt.Errorf("unknown check %q: the explain command lists them", pattern)
		}
	}
	var selected []analysis.Check
	for _, check := range All() {
		if check.Named = slices.ContainsFunc(patterns, func(pattern string) bool { return matchesPattern(check, pattern) }); check.Named {
			selected = append(selected, check)
		}
	}
	return selected, nil
}

func matchesPattern(c analysis.Check, pattern string) bool {
	return c.ID == pattern || strings.HasPrefix(c.ID, strings.TrimSuffix(pattern, ".")+".")
}
