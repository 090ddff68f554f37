package scaler

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"keda-preflight/matrix"
)

// Catalog gives the scalers of a matrix, reading each when it is first asked for. It is not safe for concurrent use.
type Catalog struct {
	matrix  *matrix.Matrix
	scalers map[string]*Scaler
}

// NewCatalog returns the catalog of a matrix.
func NewCatalog(m *matrix.Matrix) *Catalog { return &Catalog{m, map[string]*Scaler{}} }

// Scaler is what every release does with one trigger type.
type Scaler struct {
	notation *notation
	// releases has the first of each run of releases that read a trigger alike, oldest first.
	releases   []*release
	changes    []change
	conditions map[string]condition
}

// release is how some releases read a trigger.
type release struct {
	since    matrix.Version
	settings []*setting
	byName   map[string][]*setting
	// byKey has a setting for each key that a test names on its own.
	byKey map[string]*setting
	rules []rule
	// keys holds all that it reads, and prefixes the beginnings of those that users name.
	keys     map[string]bool
	prefixes []string
	steady   []string
	// overwritten says when the scaler replaces a setting's value.
	overwritten map[string]condition
}

func newRelease(since matrix.Version) *release {
	return &release{since: since, byName: map[string][]*setting{}, byKey: map[string]*setting{}, keys: map[string]bool{}, overwritten: map[string]condition{}}
}

// change is something that a release does differently with a trigger that it accepts.
type change struct {
	since, fixSince matrix.Version
	when            condition
	says, fix       string
}

// Scaler returns the scaler of a trigger type. One that the matrix does not describe has no release.
func (c *Catalog) Scaler(triggerType string) *Scaler {
	if c.scalers[triggerType] == nil {
		c.scalers[triggerType] = newScaler(c.matrix.ScalerParts(triggerType))
	}
	return c.scalers[triggerType]
}

// Err says what could not be understood of the matrix's rules for this scaler.
func (s *Scaler) Err() error {
	if s.notation.err != nil {
		return fmt.Errorf("the matrix has a mistake: %w", s.notation.err)
	}
	return nil
}

func newScaler(parts []matrix.ScalerPart) *Scaler {
	s := &Scaler{notation: newNotation(parts), conditions: map[string]condition{}}
	var starts []matrix.Version
	for _, part := range parts {
		starts = append(starts, part.Since, part.Until)
	}
	slices.SortFunc(starts, matrix.Version.Compare)
	for _, since := range slices.CompactFunc(starts, func(a, b matrix.Version) bool { return a.Compare(b) == 0 }) {
		s.releases = append(s.releases, newRelease(since))
	}
	for _, part := range parts {
		s.add(part)
	}
	return s
}

func (s *Scaler) add(part matrix.ScalerPart) {
	n := s.notation
	when := n.condition(part.When)
	var settings []*setting
	var rules []rule
	for _, names := range slices.Sorted(maps.Keys(part.Settings)) {
		settings = append(settings, n.settings(names, part.Settings[names], part.Typed, when)...)
	}
	for _, text := range part.Rules {
		rules = append(rules, n.rule(text, when))
	}
	for _, c := range part.Changes {
		s.changes = append(s.changes, change{part.Since, c.FixSince, slices.Concat(when, n.condition(c.When)), c.Says, c.Fix})
	}
	for _, r := range s.releases {
		if r.since.Compare(part.Since) >= 0 && (part.Until.IsZero() || r.since.Compare(part.Until) < 0) {
			r.add(settings, rules)
			r.steady = append(r.steady, part.Steady...)
			for _, name := range part.Overwrites {
				r.overwritten[name] = when
			}
		}
	}
}

func (r *release) add(settings []*setting, rules []rule) {
	r.settings, r.rules = append(r.settings, settings...), append(r.rules, rules...)
	for _, rule := range rules {
		for _, t := range slices.Concat(rule.when, rule.needs) {
			r.keys[t.name] = r.keys[t.name] || strings.HasPrefix(t.name, Auth)
		}
	}
	for _, s := range settings {
		for _, name := range s.names {
			r.byName[name] = append(r.byName[name], s)
		}
		for _, key := range s.keys {
			if prefix, open := strings.CutSuffix(key, "*"); open {
				r.prefixes = append(r.prefixes, prefix)
			}
			r.keys[key], r.keys[Written(key)] = true, true
		}
	}
}

func (r *release) reads(key string) bool {
	return r.keys[key] || slices.ContainsFunc(r.prefixes, func(prefix string) bool { return strings.HasPrefix(key, prefix) })
}

// at returns nil for a release whose settings the matrix does not have.
func (s *Scaler) at(version matrix.Version) *release {
	for _, r := range slices.Backward(s.releases) {
		if r.since.Compare(version) <= 0 && len(r.settings) > 0 {
			return r
		} else if r.since.Compare(version) <= 0 {
			break
		}
	}
	return nil
}

// oldest is what represents a release that the matrix does not describe.
func (s *Scaler) oldest() *release {
	return s.releases[slices.IndexFunc(s.releases, func(r *release) bool { return len(r.settings) > 0 })]
}

// Matches reports whether a condition in the matrix's notation is certain to hold, and names the first key in it that is set.
func (s *Scaler) Matches(t *Trigger, text string, version matrix.Version) (key string, holds bool) {
	if s.conditions[text] == nil {
		s.conditions[text] = s.notation.condition(text)
	}
	r := reading{s.at(version), t}
	if r.release == nil {
		r.release = newRelease(version)
	}
	return r.firstKey(s.conditions[text]), r.holds(s.conditions[text]) == yes
}

// Traits returns what every release, and the conditions given, ask of a trigger's values.
// With them a trigger is judged the same when its values are hidden.
func (s *Scaler) Traits(t Trigger, conditions []string) map[string]Traits {
	t.recorded = map[string]Traits{}
	for key := range t.Values {
		t.has(key, nonEmpty, true)
	}
	for _, release := range s.releases {
		r := reading{release, &t}
		r.listRejections()
		r.askAll(s.changes)
		for _, text := range conditions {
			s.Matches(&t, text, release.since)
		}
	}
	return t.recorded
}
