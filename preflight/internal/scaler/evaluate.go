package scaler

import (
	"cmp"
	"slices"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/message"
)

// Problem is a setting of a trigger that a release rejects, ignores or interprets differently from the installed release.
type Problem struct {
	// Key is the setting, which may be absent.
	Key string
	// Description follows the object's name. Condition is when the setting has the problem, and is zero if it always has.
	Description, Condition message.Message
	// Effect follows the release's name. It is zero for a rejection.
	Effect message.Message
	// IsUnusedKey is true if the release does not read Key.
	IsUnusedKey bool
	// Installed is the installed release's verdict on a trigger that the target rejects.
	Installed Verdict

	// Fix describes Edits and, if HasAlternativeFix is true, an upgrade of KEDA that makes them unnecessary.
	Fix               message.Message
	Edits             []Edit
	HasAlternativeFix bool
	// FixSince is the first release that accepts Edits, or zero if every described release does.
	FixSince matrix.Version
}

// IsRejection reports whether the release rejects the trigger because of the problem.
func (p Problem) IsRejection() bool { return p.Effect.IsZero() }

// Verdict is what a release does with a trigger.
type Verdict int

// The verdicts. NotKnown is for a release that is not named or not described.
const (
	NotKnown Verdict = iota
	Accepted
	Rejected
)

// Describes reports whether the matrix has the scaler's settings in a release.
func (s *Scaler) Describes(version matrix.Version) bool { return s.at(version) != nil }

// Verdict is Rejected when a release is certain to reject a trigger.
func (s *Scaler) Verdict(t *Trigger, version matrix.Version) Verdict {
	switch r := s.at(version); {
	case r == nil:
		return NotKnown
	case len(reading{r, t}.listRejections()) > 0:
		return Rejected
	}
	return Accepted
}

// Evaluate returns the problems that a trigger has in the target release. installed is zero when it is not known.
// Each cause is one problem, and with all their fixes the target accepts the trigger.
func (s *Scaler) Evaluate(t *Trigger, installed, target matrix.Version) []Problem {
	running, next := s.at(installed), s.at(target)
	if next == nil {
		return nil
	}
	rejections, verdict := reading{next, t}.listRejections(), Accepted
	if running != next {
		verdict = s.Verdict(t, installed)
	} else if len(rejections) > 0 {
		verdict = Rejected
	}
	m := fixer{s, next, cmp.Or(running, s.oldest()), verdict == Accepted}
	// The oldest described release represents those before it.
	if !installed.IsZero() && installed.Compare(FirstDescribed) < 0 {
		m.preservesBehavior = s.Verdict(t, FirstDescribed) == Accepted
	}
	e := evaluation{fixer: m, fixed: t}
	for _, found := range rejections {
		r := reading{m.target, e.fixed}
		if e.fixed != t && !containsRejection(found, r.listRejections()) {
			continue
		}
		edits := m.findFix(e.fixed, found, 0)
		problem := r.describe(found, edits)
		problem.Installed = verdict
		e.addProblem(problem, edits)
	}
	e.reportUnusedKeys()
	if m.preservesBehavior && m.before.since.Compare(m.target.since) < 0 {
		e.reportChangedBehavior(t)
	}
	return e.problems
}

var undescribed, _ = matrix.Default().Quirk("keda-settings-not-described", matrix.Version{})

// FirstDescribed is the oldest KEDA of which the matrix has every scaler's settings.
var FirstDescribed = undescribed.Ended

// evaluation is the problems of one trigger so far, and the trigger with their fixes.
type evaluation struct {
	fixer
	problems []Problem
	fixed    *Trigger
}

// addProblem describes a problem's edits, and applies them. problem.Fix is zero, or an alternative to the edits.
func (e *evaluation) addProblem(problem Problem, edits []Edit) {
	steps := message.Join(", and ", lists.Map(edits, Edit.describe)...)
	problem.Edits, problem.Fix = edits, message.Join(", or ", message.First(steps, correctKey.With(describeKey(problem.Key))), problem.Fix)
	if problem.FixSince.IsZero() && !isCompatible(e.before, e.fixed, edits) {
		problem.FixSince = e.findFirstCompatible(edits)
	}
	e.problems, e.fixed = append(e.problems, problem), e.fixed.With(edits...)
}

// findFirstCompatible returns the oldest release from which every release up to the target accepts edits.
func (e *evaluation) findFirstCompatible(edits []Edit) matrix.Version {
	first := e.target.since
	for _, r := range slices.Backward(e.scaler.releases) {
		if r.since.Compare(e.target.since) < 0 {
			if len(r.settings) == 0 || !isCompatible(r, e.fixed, edits) {
				break
			}
			first = r.since
		}
	}
	return first
}

const maxConditions = 3

func (r reading) describe(problem rejection, edits []Edit) Problem {
	need, key := problem.need, problem.key
	if keys := r.listKeys(problem.found); len(keys) > 0 {
		key = keys[0]
	}
	described := Problem{Key: key}
	misplaced, destination := "", ""
	if len(edits) > 0 && edits[0].To != "" {
		misplaced, destination = edits[0].From, edits[0].To
	}
	_, namesVariable := r.Values[variableKey(key)]
	switch {
	case misplaced != "" && nameOf(misplaced) == nameOf(destination):
		described.Key = misplaced
		described.Description = wrongSource.With(pair{message.Verbatim(nameOf(destination)), describeKey(Written(misplaced))})
	case misplaced != "":
		names := pair{message.Verbatim(nameOf(Written(destination))), message.Verbatim(nameOf(Written(misplaced)))}
		described.Key, described.Description = misplaced, misspelledKey.With(names)
	case key == Identity && r.Values[key].Text == "none":
		described.Description = noPodIdentity
	case problem.set == no && namesVariable:
		described.Description = emptyVariable.With(variableKey(key))
	case problem.set == no && problem.exists == yes:
		described.Description = emptyKey.With(describeKey(key))
	case problem.set == no:
		described.Description = missingKey.With(describeKey(key))
	case need.format == nil && need.relation == "":
		described.Description = setsKey.With(describeKey(key))
	default:
		described.Description = setsKeyTo.With(pair{describeKey(key), r.describeNeed(need, !need.negated)})
	}
	var reasons []message.Message
	for i := range problem.when {
		if reason := r.describeReason(&problem.when[i], need.name); !reason.IsZero() {
			reasons = append(reasons, reason)
		}
	}
	if len(reasons) > 0 && misplaced == "" {
		described.Condition = message.Join(" and ", reasons[:min(len(reasons), maxConditions)]...)
	}
	return described
}

// describeNeed describes the values that have a test's format or relation or, if others is true, all other values.
func (r reading) describeNeed(t *test, others bool) message.Message {
	says := relations[t.relation].says + t.other
	if t.format != nil {
		says = t.format.says
	}
	if others {
		return otherValues.With(says)
	}
	return message.Verbatim(says)
}

// describeReason describes a test that passes. It returns zero if the test is not about a value that the user set.
func (r reading) describeReason(t *test, needed string) message.Message {
	f := r.lookUp(t.name)
	name := describeKey(t.name)
	isBare := t.format == nil && t.relation == ""
	switch {
	case t.name == needed, t.name == Modifiers, len(f.keys) == 0 && f.key == "":
		return message.Message{}
	case t.name == Identity && !t.negated && t.format != nil && t.format.says == "none":
		return identityAbsent
	case t.name == Identity && t.negated && t.format != nil:
		return identityDiffers.With(t.format.says)
	case isBare && t.negated:
		return keyIsUnset.With(name)
	case isBare:
		return keyIsSet.With(name)
	case f.set == no:
		return message.Message{}
	case t.negated:
		return keyDiffers.With(pair{name, r.describeNeed(t, false)})
	}
	return keyEquals.With(pair{name, r.describeNeed(t, false)})
}
