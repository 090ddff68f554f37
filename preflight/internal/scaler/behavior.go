package scaler

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"keda-preflight/preflight/internal/message"
)

// reportUnusedKeys adds the metadata keys that the target does not read.
func (e *evaluation) reportUnusedKeys() {
	var keys []string
	for key, value := range e.fixed.Values {
		if strings.HasPrefix(key, Metadata) && !e.target.reads(key) && (value.Hidden || value.Text != "") {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	for _, key := range keys {
		e.addProblem(e.describeUnusedKey(key))
	}
}

func (e *evaluation) describeUnusedKey(key string) (Problem, []Edit) {
	problem, from := Problem{Key: key, Description: setsKey.With(describeKey(key)), Effect: unknownSetting, IsUnusedKey: true}, key
	if name, namesVariable := strings.CutSuffix(nameOf(key), FromEnv); namesVariable {
		from = Env + name
	}
	removal := []Edit{{From: from}}
	for _, r := range e.scaler.releases {
		if r.reads(key) && r.since.Compare(e.target.since) > 0 {
			problem.Effect = laterSetting.With(r.since)
			problem.Fix, problem.HasAlternativeFix = upgradeKEDA.With(r.since), true
			return problem, removal
		} else if r.reads(key) {
			problem.Effect = removedSetting
		}
	}
	if destination := e.nearestKey(e.fixed, from); destination != "" {
		problem.Effect = readsOtherKey.With(pair{problem.Effect, describeKey(Written(destination))})
		moved := e.completeFix(e.fixed, rejection{}, Edit{From: from, To: destination}, 0)
		if moved != nil && e.fixed.has(from, nonEmpty, true) != no {
			return problem, moved
		}
	}
	if e.before.reads(key) {
		problem.FixSince = e.target.since // An earlier removal would change the behavior of the installed release.
	}
	return problem, removal
}

// nearestKey returns the key, of a setting with no value, that is most like one that is not read.
func (x fixer) nearestKey(t *Trigger, key string) string {
	r := reading{x.target, t}
	name := Nearest(nameOf(key), slices.Sorted(maps.Keys(x.target.byName)))
	f := r.lookUp(name)
	if name == "" || f.set == yes || f.removed {
		return ""
	}
	if sameSource := strings.TrimSuffix(key, nameOf(key)) + name; slices.Contains(f.keys, sameSource) {
		return sameSource
	}
	return r.listKeys(found{setting: f.setting})[0]
}

// reportChangedBehavior adds what the target reads differently from the release before.
func (e *evaluation) reportChangedBehavior(t *Trigger) {
	before, after := reading{e.before, t}, reading{e.target, t}
	for _, c := range e.scaler.changes {
		if c.since.Compare(e.before.since) > 0 && c.since.Compare(e.target.since) <= 0 && after.holds(c.when) == yes {
			problem := Problem{
				Key:         cmp.Or(after.firstKey(c.when), Metadata+c.when[0].name),
				Description: dependsOnBehavior,
				Effect:      message.Verbatim(c.says),
				Fix:         message.Verbatim(c.fix),
				FixSince:    c.fixSince,
			}
			e.problems = append(e.problems, problem)
		}
	}
	for _, s := range e.target.settings {
		problem, edit := findSettingChange(before, after, s)
		isKnown := func(other Problem) bool {
			return other.Key == problem.Key ||
				slices.ContainsFunc(other.Edits, func(edit Edit) bool { return edit.From == problem.Key || edit.To == problem.Key })
		}
		if problem.Key == "" || slices.Contains(e.target.steady, s.names[0]) || slices.ContainsFunc(e.problems, isKnown) {
			continue
		}
		if edits := e.completeFix(e.fixed, rejection{}, edit, maxFixDepth); edits != nil {
			e.addProblem(problem, edits)
		}
	}
}

// findSettingChange compares where two releases get a setting's value, and gives the edit that keeps the old one.
func findSettingChange(before, after reading, s *setting) (Problem, Edit) {
	current := after.find(s)
	previous := before.lookUp(s.names[0])
	switch {
	case current.set == no && previous.set == no && defaultsDiffer(previous.fallback, current.fallback):
		key := after.listKeys(current)[0]
		defaults := pair{message.Verbatim(previous.fallback), message.Verbatim(current.fallback)}
		return Problem{Key: key, Description: usesDefault.With(describeKey(key)), Effect: changesDefault.With(defaults)},
			Edit{To: key, Text: previous.fallback, IsExact: true, expected: defaults.First}
	case current.set != yes || current.contested || previous.contested || current.removed:
	case previous.set == yes && previous.key != current.key && strings.HasPrefix(Written(current.key), Metadata) && after.reads(previous.key):
		keys := pair{describeKey(Written(previous.key)), describeKey(Written(current.key))}
		return Problem{Key: current.key, Description: setsBothKeys.With(keys), Effect: changesPrecedence}, Edit{From: current.key}
	case strings.HasPrefix(Written(current.key), Metadata) && !before.reads(current.key) && !after.isDefault(current):
		description := setsKey.With(describeKey(Written(current.key)))
		return Problem{Key: current.key, Description: description, Effect: startsReading}, Edit{From: current.key}
	}
	return Problem{}, Edit{}
}

// defaultsDiffer compares two defaults, if both are known.
func defaultsDiffer(a, b string) bool {
	return a != "" && b != "" && !strings.EqualFold(a, b) && numberIn(a) != numberIn(b)
}

func (r reading) isDefault(f found) bool {
	return f.fallback != "" && r.has(f.key, withChoices("in", f.fallback), f.trim) == yes
}
