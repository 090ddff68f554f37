package message

import (
	"slices"
	"testing"
)

type scaleParameters struct {
	Names    []string
	Replicas int `message:"volatile"`
	Hint     Message
}

var (
	scaled    = Reason[scaleParameters]("scaled", `{{list .Names}}: {{count .Replicas "replica"}}{{if set .Hint}} ({{.Hint}}){{end}}`)
	unscaled  = Reason[scaleParameters]("unscaled", "has no replicas")
	removeFix = Define[string]("run rm {{quote .}}")
)

func TestString(t *testing.T) {
	for want, m := range map[string]Message{
		"":                               {},
		"a: 1 replica":                   scaled.With(scaleParameters{Names: []string{"a"}, Replicas: 1}),
		"a, b, c and 1 more: 0 replicas": scaled.With(scaleParameters{Names: []string{"a", "b", "c", "d"}}),
		": 2 replicas (run rm 'a b')":    scaled.With(scaleParameters{Replicas: 2, Hint: removeFix.With("a b")}),
		"{{.}}; run rm a":                Join("; ", Verbatim("{{.}}"), Message{}, removeFix.With("a")),
	} {
		if got := m.String(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestMatchDistinguishesTemplatesOfOneType(t *testing.T) {
	m := scaled.With(scaleParameters{Replicas: 3})
	if parameters, matches := scaled.Match(m); !matches || parameters.Replicas != 3 || m.Code() != "scaled" {
		t.Errorf("got %+v, %t, code %q", parameters, matches, m.Code())
	}
	if _, matches := unscaled.Match(m); matches {
		t.Error("a message matches another template")
	}
}

func TestKey(t *testing.T) {
	base := scaleParameters{Names: []string{"a"}, Replicas: 1, Hint: removeFix.With("a")}
	withoutVolatile := func(parameter Parameter) any {
		if parameter.Volatile {
			return nil
		}
		return parameter.Value
	}
	for name, c := range map[string]struct {
		other                 Message
		equal, equalIfOmitted bool
	}{
		"equal":            {scaled.With(base), true, true},
		"template":         {unscaled.With(base), false, false},
		"list item":        {scaled.With(scaleParameters{[]string{"b"}, 1, base.Hint}), false, false},
		"volatile field":   {scaled.With(scaleParameters{base.Names, 2, base.Hint}), false, true},
		"nested parameter": {scaled.With(scaleParameters{base.Names, 1, removeFix.With("b")}), false, false},
		"nested template":  {scaled.With(scaleParameters{base.Names, 1, Verbatim("a")}), false, false},
	} {
		m := scaled.With(base)
		if got := m.Key() == c.other.Key(); got != c.equal {
			t.Errorf("%s: keys are equal: got %t", name, got)
		}
		if got := m.KeyFunc(withoutVolatile) == c.other.KeyFunc(withoutVolatile); got != c.equalIfOmitted {
			t.Errorf("%s: keys without volatile fields are equal: got %t", name, got)
		}
	}
}

func TestTruncate(t *testing.T) {
	if got := Truncate(slices.Repeat([]Message{Verbatim("a")}, 10)); len(got) != maxLines || got[maxLines-1].String() != "and 3 more" {
		t.Errorf("got %v", got)
	}
}
