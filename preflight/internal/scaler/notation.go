package scaler

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/lists"
)

// setting says where one value comes from and what it may be.
type setting struct {
	names []string
	// keys are in the order in which KEDA looks.
	keys    []string
	formats []*format
	when    condition
	// fallback is the default.
	fallback, separator string

	// A required setting has a value, a present one may be empty, and a target is required unless a formula stands in.
	required, present, target bool
	// named counts a variable as given even when it is empty.
	removed, trim, orEmpty, named bool
}

// test is one word of a condition.
type test struct {
	text string
	// name is that of a setting, or a key if it has a dot.
	name    string
	negated bool
	// A test with none of the following asks whether there is a value.
	exists bool
	format *format
	// compares is true when an absent value is tested too, as its default.
	compares        bool
	relation, other string
}

// condition holds when each of its tests does.
type condition []test

type rule struct {
	when, needs condition
}

// notation reads the matrix's words. It keeps the first error, and goes on with what accepts anything.
type notation struct {
	defined []matrix.ScalerPart
	formats map[string]*format
	err     error
}

func newNotation(parts []matrix.ScalerPart) *notation {
	n := &notation{defined: parts, formats: map[string]*format{}}
	for _, f := range builtInFormats {
		n.formats[f.name] = f
	}
	return n
}

func (n *notation) fail(message string, about ...any) {
	n.err = cmp.Or(n.err, fmt.Errorf(message, about...))
}

var anything = newFormat("anything", "a value", func(string) bool { return true })

func (n *notation) format(name string) *format {
	if f := n.formats[name]; f != nil {
		return f
	}
	n.formats[name] = anything // So a format that is defined by itself ends here.
	if kind, choices, ok := strings.Cut(name, "="); ok && withChoices(kind, choices) != nil {
		n.formats[name] = withChoices(kind, choices)
		return n.formats[name]
	}
	for _, part := range slices.Backward(n.defined) {
		row, defined := part.Formats[name]
		if !defined {
			continue
		}
		base := n.format(cmp.Or(row.Of, nonEmpty.name))
		patterns := lists.Map(row.Patterns, regexp.MustCompile) // The matrix has compiled them once.
		examples := base.examples
		if row.Example != "" {
			examples = []string{row.Example}
		}
		n.formats[name] = newFormat(name, cmp.Or(row.Says, base.says), func(text string) bool {
			return base.holds(text) && all(patterns, func(p *regexp.Regexp) bool { return p.MatchString(text) })
		}, examples...)
		return n.formats[name]
	}
	n.fail("the format %q is not defined", name)
	return anything
}

var places = map[string]string{"metadata": Metadata, "auth": Auth, "env": Env, "named": Env}

// settings reads one line of a part: one setting with its aliases, or with "each" one for each name.
func (n *notation) settings(names, words string, typed bool, when condition) []*setting {
	s := setting{names: strings.Split(names, "|"), when: when, trim: typed, orEmpty: typed, separator: ","}
	each, isList, from := false, false, []string{"metadata"}
	flags := map[string]*bool{
		"each": &each, "required": &s.required, "present": &s.present, "target": &s.target,
		"removed": &s.removed, "trim": &s.trim, "or-empty": &s.orEmpty,
	}
	for word := range strings.FieldsSeq(words) {
		switch kind, argument, _ := strings.Cut(word, "="); {
		case flags[word] != nil:
			*flags[word] = true
		case kind == "from":
			from = strings.Split(argument, "|")
		case kind == "default":
			s.fallback = argument
		case kind == "list":
			isList, s.separator = true, cmp.Or(argument, ",")
		case kind != "one-of" && isList:
			s.formats = append(s.formats, listOf(n.format(word), s.separator))
		case kind == "in" && typed:
			// TypedConfig splits any value before it looks among the choices.
			f := *listOf(n.format(word), s.separator)
			f.says = n.format(word).says
			s.formats = append(s.formats, &f)
		default:
			s.formats = append(s.formats, n.format(word))
		}
	}
	s.named = slices.Contains(from, "named")
	groups := [][]string{s.names}
	if each {
		groups = slices.Collect(slices.Chunk(s.names, 1))
	}
	var settings []*setting
	for _, names := range groups {
		one := s
		one.names = names
		for _, place := range from {
			for _, name := range names {
				one.keys = append(one.keys, places[place]+name)
			}
		}
		settings = append(settings, &one)
	}
	return settings
}

var testSyntax = regexp.MustCompile(`^(?:(!?)([\w.*]+)(\??)|([\w.]+)(?:(==|<>|[<>]=?)(-?[\d.]+)|(!?)([=~])(\S+)))$`)

func (n *notation) condition(text string) condition {
	var tests condition
	for word := range strings.FieldsSeq(text) {
		m := testSyntax.FindStringSubmatch(word)
		if m == nil {
			n.fail("%q is not a test such as tls=enable or !cert", word)
			continue
		}
		t := test{text: word, name: m[2] + m[4], negated: m[1]+m[7] != "", exists: m[3] != "", compares: m[5] != "" || m[8] == "="}
		switch kind, other, _ := strings.Cut(m[9], "="); {
		case m[5] != "":
			t.format = compared(m[5], m[6])
		case m[8] == "=":
			t.format = n.format("in=" + m[9])
		case relations[kind].holds != nil:
			t.relation, t.other = kind, other
		case m[8] == "~":
			t.format = n.format(m[9])
		}
		tests = append(tests, t)
	}
	return tests
}

func (n *notation) rule(text string, when condition) rule {
	limit, needs, _ := strings.Cut(text, "needs ")
	return rule{slices.Concat(when, n.condition(strings.TrimPrefix(limit, "when "))), n.condition(needs)}
}
