package config

import (
	"fmt"
	"slices"
	"strings"

	"keda-preflight/preflight"
	"keda-preflight/preflight/report"
)

// ValidatePolicy rejects a misspelt check, which would have no effect.
func ValidatePolicy(policy report.Policy) error {
	for _, pattern := range policy.FailOn {
		// "fail" is the default; it overrides a default of "warn".
		if err := ValidateCheckPattern(pattern); err != nil && pattern != string(report.Warn) && pattern != string(report.Fail) {
			return fmt.Errorf("--fail-on takes warn or a check: %w", err)
		}
	}
	for _, pattern := range policy.Ignore {
		if err := ValidateCheckPattern(pattern); err != nil {
			return fmt.Errorf("--ignore takes a check: %w", err)
		}
	}
	return nil
}

// FindChecks returns the checks with this ID or prefix.
func FindChecks(pattern string) []preflight.CheckInfo {
	return slices.DeleteFunc(preflight.Checks(), func(check preflight.CheckInfo) bool {
		return !strings.HasPrefix(check.ID+".", strings.TrimSuffix(pattern, ".")+".")
	})
}

// ValidateCheckPattern returns an error unless pattern is the ID or prefix of a check.
func ValidateCheckPattern(pattern string) error {
	if len(FindChecks(pattern)) == 0 {
		return fmt.Errorf("unknown check %q: the explain command lists them", pattern)
	}
	return nil
}
