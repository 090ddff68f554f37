package rules

import (
	"fmt"
	"slices"
	"strconv"
	"sync"

	"cel.dev/cel-go/cel"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/inventory"
	"keda-preflight/preflight/internal/jsontree"
)

// Selector evaluates a matrix.Selector. It compiles the condition when an item first passes the field tests, and is safe for concurrent use.
type Selector struct {
	spec    matrix.Selector
	kinds   []string
	pattern string
	tests   []fieldTest
	compile func() (cel.Program, error)
}

type fieldTest struct {
	matrix.FieldTest
	steps []string
}

// NewSelector returns the Selector for spec.
func NewSelector(spec matrix.Selector) *Selector {
	s := &Selector{spec: spec, kinds: spec.Kinds, pattern: spec.ForEach}
	if len(spec.Images) > 0 {
		s.kinds, s.pattern = workloadKinds, containersPattern
	}
	for _, test := range spec.Where {
		s.tests = append(s.tests, fieldTest{test, jsontree.Steps(test.Path)})
	}
	s.compile = sync.OnceValues(func() (cel.Program, error) { return compileCondition(s.spec) })
	return s
}

// FindMatches returns the matches in document, which have no Key.
func (s *Selector) FindMatches(document *Document) []Match {
	isSelected := slices.Contains(s.kinds, document.subject.Kind) || s.spec.Chart != "" && s.spec.Chart == document.chart
	if !isSelected || !s.selectsName(document.subject.Name) {
		return nil
	}
	var matches []Match
	for _, each := range document.listItems(s.pattern) {
		if !s.selectsImage(each.value) || !s.passesFieldTests(each.value) {
			continue
		}
		if isMatch, failure := s.evaluateCondition(document, each.pointer); isMatch || failure != "" {
			matches = append(matches, Match{Subject: document.subject, Pointer: each.pointer, Failure: failure})
		}
	}
	return matches
}

func (s *Selector) selectsName(name string) bool {
	return len(s.spec.Names) == 0 || slices.Contains(s.spec.Names, name)
}

func (s *Selector) selectsImage(container any) bool {
	if len(s.spec.Images) == 0 {
		return true
	}
	image, _ := jsontree.At(container, "/image").(string)
	return inventory.MatchesImage(image, s.spec.Images)
}

func (s *Selector) passesFieldTests(parent any) bool {
	for i := range s.tests {
		if value, _ := jsontree.LookupSteps(parent, s.tests[i].steps); !s.tests[i].accepts(value) {
			return false
		}
	}
	return true
}

func (t *fieldTest) accepts(value any) bool {
	if t.Exists != nil && *t.Exists != (value != nil) {
		return false
	}
	text := formatValue(value)
	if t.Below != nil && !isBelow(text, *t.Below) {
		return false
	}
	return (len(t.In) == 0 || containsValue(t.In, text)) && !containsValue(t.NotIn, text)
}

func isBelow(text string, limit int) bool {
	if text == "" {
		return false // The most common case, for which Atoi would allocate an error.
	}
	number, err := strconv.Atoi(text)
	return err == nil && number < limit
}

// formatValue returns the text that a field test compares.
func formatValue(value any) string {
	switch typed := value.(type) {
	case nil:
		return ""
	case string:
		return typed
	case float64:
		return strconv.FormatFloat(typed, 'f', -1, 64)
	case []any:
		return strconv.Itoa(len(typed))
	case map[string]any:
		return "{}"
	}
	return fmt.Sprint(value)
}

// containsValue lets true and false in values match every spelling that strconv.ParseBool accepts, as Go programs parse their settings.
func containsValue(values []string, text string) bool {
	return slices.ContainsFunc(values, func(value string) bool {
		if value != "true" && value != "false" {
			return value == text
		}
		boolean, err := strconv.ParseBool(text)
		return err == nil && value == strconv.FormatBool(boolean)
	})
}

func (s *Selector) evaluateCondition(document *Document, pointer string) (bool, Failure) {
	if s.spec.Condition == "" {
		return true, ""
	}
	program, err := s.compile()
	if err != nil {
		return false, CompileError
	}
	fields := document.getFieldsWithoutNulls()
	value := jsontree.At(fields, pointer)
	switch {
	case len(s.spec.Images) > 0:
		container, _ := value.(map[string]any)
		return runProgram(program, buildContainerVariables(fields, container))
	case s.spec.Chart != "":
		return runProgram(program, map[string]any{"values": fields, "item": value})
	}
	return runProgram(program, map[string]any{"object": fields, "item": value})
}
