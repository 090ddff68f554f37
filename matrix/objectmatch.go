package matrix

import (
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// ObjectMatch is the match of a row of object-rules or known-issues. It is a short notation, which Selectors translates for the rule engine.
// Fields are dotted paths below spec, or below a trigger if Triggers is set. There, "auth." is the spec of the trigger's authentication.
type ObjectMatch struct {
	// Kinds defaults to all of KEDA's. TriggerAuthentication includes ClusterTriggerAuthentication.
	Kinds []string `yaml:"kinds"`
	// Triggers are trigger types, or "*" for all.
	Triggers []string `yaml:"triggers"`
	// Each of Fields matches if it is set, and passes In, NotIn and Below.
	Fields []string `yaml:"fields"`
	In     []string `yaml:"in"`
	NotIn  []string `yaml:"notIn"`
	Below  *int     `yaml:"below"`
	// With names fields that must be set, to one of the values if any are listed.
	With map[string][]string `yaml:"with"`
	// Without names fields that must not be set.
	Without []string `yaml:"without"`
	// Each of Lacks matches if it is absent from a parent that is set.
	Lacks []string `yaml:"lacks"`
	// Condition names a built-in test, such as one between two objects.
	// With Triggers it may instead test their settings, in the notation of docs/scalers.md.
	Condition string `yaml:"condition"`
}

// FieldSelector is a Selector for one field of an ObjectMatch.
type FieldSelector struct {
	Selector
	// Field is one of Fields or Lacks. It is empty if the ObjectMatch has neither.
	Field string
	// IsAbsent is true if Field is one of Lacks.
	IsAbsent bool
}

// AuthenticationKey is the key of a trigger under which a FieldSelector expects the spec of the trigger's authentication.
// The value is empty if the trigger has no authentication, and absent if that was not found.
const AuthenticationKey = "auth"

const kedaGroupPrefix = "keda.sh/"

var (
	kedaKinds          = []string{"ScaledObject", "ScaledJob", "TriggerAuthentication", "ClusterTriggerAuthentication"}
	builtInTestSyntax  = regexp.MustCompile(`^[a-z]+(-[a-z]+)+$`)
	dottedPathReplacer = strings.NewReplacer("~", "~0", "/", "~1", ".", "/")
	emptyValue         = []string{""}
)

func (m ObjectMatch) validate() error {
	switch {
	case m.Condition == "" && len(m.Fields)+len(m.Lacks)+len(m.Triggers) == 0:
		return errors.New("match needs fields, lacks, triggers or a condition")
	case len(m.Lacks) > 0 && (m.Condition != "" || len(m.Triggers) > 0):
		return errors.New("lacks is not valid with triggers or a condition")
	}
	return nil
}

// HasSettingsCondition reports whether Condition is in the notation of the scalers.
func (m ObjectMatch) HasSettingsCondition() bool {
	return m.Condition != "" && len(m.Triggers) > 0 && !builtInTestSyntax.MatchString(m.Condition)
}

// HasBuiltInCondition reports whether Condition names a built-in test, which replaces all other keys but Kinds.
func (m ObjectMatch) HasBuiltInCondition() bool {
	return m.Condition != "" && !m.HasSettingsCondition()
}

// Selectors returns the selectors that are equivalent to all keys but Condition. Each match of each selector is a finding.
func (m ObjectMatch) Selectors() []FieldSelector {
	base := Selector{Kinds: m.listKinds()}
	if m.HasBuiltInCondition() {
		return []FieldSelector{{Selector: base}}
	}
	parent := "/spec"
	if len(m.Triggers) > 0 {
		base.ForEach, parent = "/spec/triggers/*", ""
		if !slices.Contains(m.Triggers, "*") {
			base.Where = []FieldTest{{Path: "/type", In: m.Triggers}}
		}
	}
	var selectors []FieldSelector
	otherTests := m.listOtherFieldTests(parent)
	addSelector := func(field string, isAbsent bool, tests ...FieldTest) {
		selector := base
		selector.Where = slices.Concat(base.Where, tests, otherTests)
		selectors = append(selectors, FieldSelector{selector, field, isAbsent})
	}
	for _, field := range m.Fields {
		addSelector(field, false, m.newValueTest(toPointer(parent, field)))
	}
	for _, field := range m.Lacks {
		parentField, _, _ := strings.CutLast(field, ".")
		addSelector(field, true,
			FieldTest{Path: toPointer(parent, parentField), NotIn: emptyValue}, FieldTest{Path: toPointer(parent, field), Exists: new(false)})
	}
	if len(selectors) == 0 {
		addSelector("", false)
	}
	return selectors
}

// listKinds adds the group to KEDA's kinds.
func (m ObjectMatch) listKinds() []string {
	var kinds []string
	for _, kind := range kedaKinds {
		isListed := func(listed string) bool {
			listed = strings.TrimPrefix(listed, kedaGroupPrefix)
			return listed == kind || "Cluster"+listed == kind
		}
		if len(m.Kinds) == 0 || slices.ContainsFunc(m.Kinds, isListed) {
			kinds = append(kinds, kedaGroupPrefix+kind)
		}
	}
	return kinds
}

func (m ObjectMatch) newValueTest(pointer string) FieldTest {
	switch {
	case len(m.In) > 0:
		return FieldTest{Path: pointer, Exists: new(true), In: m.In}
	case m.Below != nil:
		return FieldTest{Path: pointer, Below: m.Below}
	}
	return FieldTest{Path: pointer, NotIn: slices.Concat(emptyValue, m.NotIn)}
}

// listOtherFieldTests translates With and Without.
func (m ObjectMatch) listOtherFieldTests(parent string) []FieldTest {
	var tests []FieldTest
	for _, field := range slices.Sorted(maps.Keys(m.With)) {
		test := FieldTest{Path: toPointer(parent, field), NotIn: emptyValue}
		if len(m.With[field]) > 0 {
			test.In = m.With[field]
		}
		tests = append(tests, test)
	}
	for _, field := range m.Without {
		if strings.HasPrefix(field, AuthenticationKey+".") {
			tests = append(tests, FieldTest{Path: toPointer(parent, AuthenticationKey), Exists: new(true)})
		}
		tests = append(tests, FieldTest{Path: toPointer(parent, field), In: emptyValue})
	}
	return tests
}

// toPointer appends a dotted path to a JSON pointer.
func toPointer(parent, dottedPath string) string {
	return parent + "/" + dottedPathReplacer.Replace(dottedPath)
}
