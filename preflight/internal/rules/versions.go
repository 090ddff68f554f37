// Package rules evaluates the matrix's rules in three independent steps:
//
//  1. Activate compares the components' versions with the rules' version conditions, and compiles nothing.
//  2. A Matcher evaluates the rules' selectors on objects and Helm values. It knows no version, and a Match contains no value,
//     so a snapshot can store the matches of all rules.
//  3. Evaluate joins the active rules and the matches into findings, in three-valued logic: missing evidence gives an unknown.
//
// The checks of KEDA's objects and defects use a Selector directly, on the translation of a matrix.ObjectMatch.
package rules

import (
	"maps"
	"slices"

	"keda-preflight/matrix"
)

// Component is the state of an installed component after the change. A zero version is not known.
type Component struct {
	Version, ChartVersion matrix.Version
	// IsUpgraded means that the change replaces PreviousVersion. It is false for a new or unchanged installation.
	IsUpgraded      bool
	PreviousVersion matrix.Version
}

// ActiveRule is a rule whose version conditions are not false.
type ActiveRule struct {
	matrix.Rule
	// UndecidedComponents are the components whose version, or its patch, is needed and not known.
	UndecidedComponents []string
}

// truth is a value of three-valued logic, ordered so that min is conjunction and max is disjunction.
type truth int

const (
	no truth = iota - 1
	undecided
	yes
)

func negate(value truth) truth { return -value }

func toTruth(value bool) truth {
	if value {
		return yes
	}
	return no
}

// MayContain is false if none of ranges contains version.
func MayContain(ranges []matrix.VersionRange, version matrix.Version) bool {
	return matchRanges(ranges, version) != no
}

// Activate returns false if rule cannot fire. A component that is not in components is not installed.
func Activate(rule matrix.Rule, components map[string]Component) (ActiveRule, bool) {
	results := map[string]truth{rule.Component: matchOwnVersions(rule, components[rule.Component])}
	for name, ranges := range rule.With {
		other, isInstalled := components[name]
		results[name] = min(toTruth(isInstalled), matchRanges(ranges, other.Version))
	}
	active := ActiveRule{Rule: rule}
	for _, name := range slices.Sorted(maps.Keys(results)) {
		if results[name] == no {
			return ActiveRule{}, false
		}
		if results[name] == undecided {
			active.UndecidedComponents = append(active.UndecidedComponents, name)
		}
	}
	return active, true
}

func matchOwnVersions(rule matrix.Rule, component Component) truth {
	result := min(matchRanges(rule.Versions, component.Version), matchRanges(rule.ChartVersions, component.ChartVersion))
	previous, next := component.PreviousVersion, component.Version
	if !rule.Crosses.IsZero() {
		result = min(result, toTruth(component.IsUpgraded), negate(isAtLeast(previous, rule.Crosses)), isAtLeast(next, rule.Crosses))
	}
	if rule.CrossesMajor {
		changesMajor := toTruth(previous.Major != next.Major)
		if previous.IsZero() || next.IsZero() {
			changesMajor = undecided
		}
		result = min(result, toTruth(component.IsUpgraded), changesMajor)
	}
	return result
}

// matchRanges is yes if ranges is empty, which is no condition.
func matchRanges(ranges []matrix.VersionRange, version matrix.Version) truth {
	result := toTruth(len(ranges) == 0)
	for _, each := range ranges {
		contains := yes
		if !each.From.IsZero() {
			contains = isAtLeast(version, each.From)
		}
		if !each.Before.IsZero() {
			contains = min(contains, negate(isAtLeast(version, each.Before)))
		}
		result = max(result, contains)
	}
	return result
}

func isAtLeast(version, bound matrix.Version) truth {
	needsPatch := version.CompareMinor(bound) == 0 && bound.Patch > 0
	if version.IsZero() || needsPatch && !version.HasPatch {
		return undecided
	}
	return toTruth(version.Compare(bound) >= 0)
}
