package scaler

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"keda-preflight/preflight/internal/message"
)

// Edit is one step of a fix: it moves From to To, removes From, or sets To.
type Edit struct {
	From, To string
	// Text is an example of the value to set, and never the user's own.
	Text string
	// IsExact is true if Text is the only value that resolves the problem.
	IsExact bool
	// expected describes the value to set.
	expected message.Message
}

// fixer searches for edits that resolve a rejection and cause no other.
type fixer struct {
	scaler *Scaler
	target *release
	// before is the installed release, or the oldest that is described.
	before *release
	// preservesBehavior is true when the installed release accepts the trigger.
	preservesBehavior bool
}

// maxFixDepth limits a chain of fixes. A fix may cause further rejections, as a mode does that needs credentials.
const maxFixDepth = 3

func (x fixer) findFix(t *Trigger, problem rejection, depth int) []Edit {
	var fallback []Edit
	for _, candidates := range (reading{x.target, t}).listCandidateEdits(problem, x) {
		for _, edit := range candidates {
			edits := x.completeFix(t, problem, edit, depth)
			if edits != nil && isCompatible(x.before, t, edits) {
				return edits
			}
			if fallback == nil {
				fallback = edits
			}
		}
		if fallback != nil {
			break
		}
	}
	return fallback
}

// completeFix returns an edit with those that it makes necessary, or nil if it does not help.
func (x fixer) completeFix(t *Trigger, problem rejection, first Edit, depth int) []Edit {
	edits := []Edit{first}
	known := slices.DeleteFunc(reading{x.target, t}.listRejections(), func(other rejection) bool { return other.id == problem.id })
	for {
		edited := t.With(edits...)
		introduced := excludeRejections(reading{x.target, edited}.listRejections(), known)
		if len(introduced) == 0 {
			return edits
		}
		if depth == maxFixDepth || introduced[0].id == problem.id {
			return nil
		}
		more := x.findFix(edited, introduced[0], depth+1)
		undoes := func(next Edit) bool {
			return slices.ContainsFunc(edits, func(done Edit) bool {
				return done.To != "" && (done.To == next.From || done.To == next.To && done.From == "") ||
					done.From != "" && done.From == next.To
			})
		}
		if more == nil || slices.ContainsFunc(more, undoes) {
			return nil
		}
		edits = append(edits, more...)
	}
}

func excludeRejections(rejections, known []rejection) []rejection {
	return slices.DeleteFunc(rejections, func(r rejection) bool { return containsRejection(r, known) })
}

func containsRejection(r rejection, rejections []rejection) bool {
	return slices.ContainsFunc(rejections, func(other rejection) bool { return other.id == r.id })
}

// isCompatible reports whether a release still reads every value after edits, and rejects nothing more.
func isCompatible(r *release, t *Trigger, edits []Edit) bool {
	hides := func(e Edit) bool { return e.From != "" && e.To != "" && r.reads(e.From) && !r.reads(e.To) }
	return !slices.ContainsFunc(edits, hides) &&
		len(excludeRejections(reading{r, t.With(edits...)}.listRejections(), reading{r, t}.listRejections())) == 0
}

// listCandidateEdits returns the edits that may resolve a rejection, in groups, with the most likely group first.
func (r reading) listCandidateEdits(problem rejection, x fixer) [][]Edit {
	// Removing a key that the installed release does not read preserves its behavior.
	var ineffective, causes []Edit
	for _, t := range append(condition{{name: problem.key}}, problem.when...) {
		f := r.lookUp(t.name)
		switch {
		case f.key == "" || f.key == Identity || f.key == Modifiers:
		case x.preservesBehavior && strings.HasPrefix(Written(f.key), Metadata) && !x.before.reads(f.key):
			ineffective = append(ineffective, Edit{From: f.key})
		default:
			causes = append(causes, Edit{From: f.key})
		}
	}
	var moves []Edit
	settings := []found{problem.found}
	for _, t := range problem.when {
		settings = append(settings, r.lookUp(t.name))
	}
	for _, f := range settings {
		if misplaced, destination := r.findMisplacedValue(f); misplaced != "" {
			for _, key := range append([]string{destination}, r.listKeys(f)...) {
				moves = append(moves, Edit{From: misplaced, To: key})
			}
		}
	}
	return [][]Edit{moves, ineffective, r.settingEdits(problem), causes}
}

var credential = regexp.MustCompile(`(?i)password|token|secret|key$|connection`)

// listKeys returns the keys that can supply a setting, with the preferred key first.
func (r reading) listKeys(f found) []string {
	if f.key != "" {
		return []string{f.key}
	}
	rank := func(key string) int {
		_, isNamed := r.Values[variableKey(key)]
		switch {
		case isNamed:
			return 0
		case strings.HasPrefix(key, Auth) && credential.MatchString(key):
			return 1
		case strings.HasPrefix(key, Metadata):
			return 2
		case strings.HasPrefix(key, Auth):
			return 3
		}
		return 4
	}
	return slices.SortedStableFunc(slices.Values(f.keys), func(a, b string) int { return rank(a) - rank(b) })
}

// settingEdits returns those that give a setting a value which passes the test.
func (r reading) settingEdits(problem rejection) []Edit {
	need := problem.need
	if need.negated && need.format == nil && need.relation == "" {
		return nil
	}
	formats := r.formatsOf(problem.found)
	if need.format != nil && !need.negated {
		formats = slices.Insert(formats, 0, need.format)
	}
	var edits []Edit
	for _, key := range r.listKeys(problem.found) {
		for _, f := range append(formats, nonEmpty) {
			examples := f.examples
			if need.relation != "" {
				examples = append(slices.Clone(examples), "a"+problem.separator+"b", "a"+problem.separator+"b"+problem.separator+"c")
			}
			for _, example := range examples {
				isExact := need.relation == "" && !need.negated && f.says == example
				edits = append(edits, Edit{To: key, Text: example, IsExact: isExact, expected: r.describeExpected(need, f, example)})
			}
		}
	}
	return edits
}

// formatsOf returns those that the rules ask of a setting, and then its own.
func (r reading) formatsOf(f found) []*format {
	var formats []*format
	for _, rule := range r.rules {
		for _, need := range rule.needs {
			isAboutSetting := slices.Contains(f.names, need.name) || slices.Contains(f.keys, need.name)
			if need.format != nil && !need.negated && isAboutSetting && r.holds(rule.when) == yes {
				formats = append(formats, need.format)
			}
		}
	}
	return append(formats, f.formats...)
}

func (r reading) describeExpected(need *test, f *format, example string) message.Message {
	switch {
	case need.relation != "" || need.negated:
		return r.describeNeed(need, need.negated)
	case f == nonEmpty:
		return message.Message{}
	case strings.Contains(f.says, example) || strings.Contains(f.says, "number") && slices.Contains(numbers, example):
		return message.Verbatim(f.says)
	}
	return withExample.With(pair{message.Verbatim(f.says), message.Verbatim(example)})
}

// findMisplacedValue finds the key, which the release does not read, that was probably meant for an unset setting.
func (r reading) findMisplacedValue(f found) (key, destination string) {
	if f.set != no || len(f.keys) == 0 {
		return "", ""
	}
	best := 0
	for _, candidate := range slices.Sorted(maps.Keys(r.Values)) {
		_, isVariable := r.Values[Env+strings.TrimSuffix(nameOf(candidate), FromEnv)]
		if isVariable && strings.HasSuffix(candidate, FromEnv) {
			continue
		}
		if r.reads(candidate) || strings.HasPrefix(candidate, "trigger.") || r.has(candidate, nonEmpty, true) == no {
			continue
		}
		for _, validKey := range r.listKeys(found{setting: f.setting}) {
			score := likeness(nameOf(candidate), nameOf(validKey)) * 2
			if score > 0 && candidate[0] == validKey[0] {
				score++
			}
			if score > best {
				best, key, destination = score, candidate, validKey
			}
		}
	}
	return key, cmp.Or(destination, f.keys[0])
}
