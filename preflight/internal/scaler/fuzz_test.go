package scaler

import (
	"maps"
	"slices"
	"testing"

	"keda-preflight/matrix"
)

func TestEveryScalersRulesAreUnderstood(t *testing.T) {
	m := matrix.Default()
	catalog, minors := NewCatalog(m), m.KEDAs()
	newest := minors[len(minors)-1].Newest()
	for name, triggerType := range m.TriggerTypes() {
		s := catalog.Scaler(name)
		if err := s.Err(); err != nil {
			t.Errorf("%s: %v", name, err)
		}
		if triggerType.Removed.IsZero() && !s.Describes(newest) && name != "external-mock" {
			t.Errorf("%s has no settings in %s", name, newest)
		}
	}
}

// FuzzValue puts any text under any key of a valid trigger.
func FuzzValue(f *testing.F) {
	releases, recordings := recorded()
	catalog := NewCatalog(matrix.Default())
	for i, text := range []string{"", "TZ=", "CRON_TZ=x", "1e999", "{a,", "[", "1-", "a=b,a=c", "%zz", "null", "../../etc", "1e-999999999"} {
		f.Add(uint(i*3001), uint(i), text)
	}
	f.Fuzz(func(t *testing.T, which, key uint, text string) {
		trigger := recordings[which%uint(len(recordings))].trigger()
		keys := slices.Sorted(maps.Keys(trigger.Values))
		trigger.Values[keys[key%uint(len(keys))]] = Value{Text: text}
		s, target := catalog.Scaler(trigger.Type), releases[len(releases)-1]
		rejects := slices.ContainsFunc(s.Evaluate(trigger, releases[0], target), Problem.IsRejection)
		if rejects != (s.Verdict(trigger, target) == Rejected) {
			t.Errorf("the problems and the verdict disagree on %v", trigger.Values)
		}
		for _, format := range builtInFormats {
			format.holds(text)
		}
	})
}

// FuzzNotation reads any words that a user's matrix file may hold.
func FuzzNotation(f *testing.F) {
	f.Add("a|b", "each list=; json-int required from=auth|named", "when a~in=x|y !b? needs b>=1 a~as-many-as=b")
	f.Add("*", "from=nowhere no-such-format", "needs a~multiple-of=0 metadata.a*")
	f.Add("", "in= one-of=", "when needs")
	f.Fuzz(func(t *testing.T, names, words, rule string) {
		since := matrix.Version{Major: 2, Minor: 14}
		s := newScaler([]matrix.ScalerPart{{Since: since, Settings: map[string]string{names: words}, Rules: []string{rule}}})
		trigger := &Trigger{Values: map[string]Value{"metadata.a": {Text: "x"}, "auth.b": {Hidden: true}}}
		for _, problem := range s.Evaluate(trigger, since, since) {
			if problem.Description.IsZero() || problem.Fix.IsZero() {
				t.Errorf("a problem has no description or no fix: %+v", problem)
			}
		}
	})
}
