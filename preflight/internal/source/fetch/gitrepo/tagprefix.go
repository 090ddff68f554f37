package gitrepo

import (
	"strings"

	"github.com/Masterminds/semver/v3"
)

// AddTagPrefix returns the revision for Fetch that selects a version, or a version range, among the tags with a prefix.
// A range is written PREFIX[RANGE], which is not a valid Git ref. Any other revision is returned unchanged.
func AddTagPrefix(prefix, revision string) string {
	if _, err := semver.NewVersion(revision); err == nil {
		return prefix + revision
	}
	if _, err := semver.NewConstraint(revision); err == nil && revision != "" && prefix != "" {
		return prefix + "[" + revision + "]"
	}
	return revision
}

// parseRange returns a revision's tag prefix and version range. The range is nil for any other revision.
func parseRange(revision string) (prefix string, constraint *semver.Constraints) {
	prefix, text, hasPrefix := strings.Cut(revision, "[")
	if !hasPrefix {
		prefix, text = "", revision
	}
	constraint, err := semver.NewConstraint(strings.TrimSuffix(text, "]"))
	if err != nil || !hasPrefix && !versionRange.MatchString(text) {
		return "", nil
	}
	return prefix, constraint
}
