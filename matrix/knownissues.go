package matrix

import (
	"fmt"
	"slices"
)

// KnownIssue is a defect of some releases of KEDA or its chart.
type KnownIssue struct {
	ID string `yaml:"id"`
	// KEDA and Chart give the affected releases. With both, the chart decides when its version is known.
	KEDA  Affected `yaml:"keda"`
	Chart Affected `yaml:"chart"`
	// Breaks is true if something is rejected or stops working, and false if it only degrades.
	Breaks bool `yaml:"breaks"`
	// StopsRendering is true when the defect is that Helm cannot render the chart.
	StopsRendering bool `yaml:"stopsRendering"`
	// SparesStored is true when an object that is already stored keeps working, and can be updated.
	SparesStored bool   `yaml:"sparesStored"`
	Summary      string `yaml:"summary"`
	// Match limits the issue to some objects.
	Match *ObjectMatch `yaml:"match"`
	// Values limits it to releases that set one of these chart values, all of WithValues and none of UnlessValues.
	WithValues   []string `yaml:"withValues"`
	Values       []string `yaml:"values"`
	UnlessValues []string `yaml:"unlessValues"`
	Workaround   string   `yaml:"workaround"`
	// WorkaroundSince is the first KEDA that accepts the workaround, if older ones do not.
	WorkaroundSince Version `yaml:"workaroundSince"`
	Source          string  `yaml:"source"`

	location
}

// ValueSelectors returns a selector for each of Values, on Helm values from which the empty ones were removed. One match is sufficient.
func (k KnownIssue) ValueSelectors() []Selector {
	newTests := func(exists bool, paths ...string) (tests []FieldTest) {
		for _, path := range paths {
			tests = append(tests, FieldTest{Path: toPointer("", path), Exists: &exists})
		}
		return tests
	}
	var selectors []Selector
	for _, path := range k.Values {
		tests := slices.Concat(newTests(true, path), newTests(true, k.WithValues...), newTests(false, k.UnlessValues...))
		selectors = append(selectors, Selector{Chart: "keda", Where: tests})
	}
	return selectors
}

// Affected is a range of releases, from the first with a defect up to the first without.
type Affected struct {
	From  Version `yaml:"from"`
	Fixed Version `yaml:"fixed"`
	// Through replaces Fixed while no release has the fix. It is the last release that is known to have the defect.
	Through Version `yaml:"through"`
}

func (a Affected) includes(v Version) bool {
	return !v.IsZero() && a.From.Compare(v) <= 0 && (v.Compare(a.Fixed) < 0 || v.Compare(a.Through) <= 0)
}

var knownIssues = newTable[KnownIssue]("known-issues")

func (k KnownIssue) key() string { return k.ID }

func (k KnownIssue) validate() error {
	if k.ID == "" || k.Summary == "" || k.Source == "" || k.KEDA == (Affected{}) && k.Chart == (Affected{}) {
		return fmt.Errorf("known issue %q needs id, summary, source, and keda or chart", k.ID)
	}
	for _, releases := range []Affected{k.KEDA, k.Chart} {
		switch {
		case !releases.Through.IsZero():
			if !releases.Fixed.IsZero() || releases.From.Compare(releases.Through) > 0 || k.Workaround == "" {
				return fmt.Errorf("known issue %s: through must not come before from, and needs a workaround and no fixed", k.ID)
			}
		case releases != (Affected{}) && releases.From.Compare(releases.Fixed) >= 0:
			return fmt.Errorf("known issue %s: fixed must come after from", k.ID)
		}
	}
	if k.Match != nil {
		return k.Match.validate()
	}
	return nil
}

// KnownIssues returns the defects of a KEDA release installed by a chart, whose version may be zero.
// In each, the one of KEDA and Chart that did not decide is zero.
func (m *Matrix) KnownIssues(keda, chart Version) []KnownIssue {
	var issues []KnownIssue
	for _, issue := range knownIssues.rows(m) {
		if chart.IsZero() || issue.Chart == (Affected{}) {
			issue.Chart = Affected{}
		} else {
			issue.KEDA = Affected{}
		}
		if issue.KEDA.includes(keda) || issue.Chart.includes(chart) {
			issues = append(issues, issue)
		}
	}
	return issues
}

// FindPatchedDefect reports whether a KEDA release has a defect that a later patch of the same minor fixes.
func (m *Matrix) FindPatchedDefect(keda Version) (reason string, isDefective bool) {
	for _, issue := range m.KnownIssues(keda, Version{}) {
		if issue.KEDA.Fixed.CompareMinor(keda) == 0 {
			return fmt.Sprintf("%s (fixed in %s)", issue.Summary, issue.KEDA.Fixed), true
		}
	}
	return "", false
}
