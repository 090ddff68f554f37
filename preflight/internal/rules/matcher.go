package rules

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/jsontree"
)

// Ref names an object or a Helm release.
type Ref struct {
	// Kind is GROUP/Kind, or Kind for the core group. It is empty for a Helm release.
	Kind      string `json:"kind,omitempty"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name"`
}

// Match records that a selector matched, or that its condition had no result. It contains no value of the subject.
type Match struct {
	// Key is COMPONENT/ID@DIGEST. The digest is of the selector, so a stored match is never used for a selector that has changed.
	Key     string `json:"key"`
	Subject Ref    `json:"subject"`
	// Pointer is the JSON pointer of the container or of the item of forEach.
	Pointer string  `json:"pointer,omitempty"`
	Failure Failure `json:"failure,omitempty"`
}

// Input is what one selector reads: the objects of Kinds, or the values of the releases of Chart.
type Input struct {
	Key   string
	Kinds []string
	// Images is empty unless the selector reads containers.
	Images []string
	Chart  string
	// Names is empty if the selector reads all of them.
	Names []string
}

// Matcher evaluates the selectors of some rules. It compiles a condition on first use, and is safe for concurrent use.
type Matcher struct {
	inputs  []Input
	byKind  map[string][]keyedSelector
	byChart map[string][]keyedSelector
}

type keyedSelector struct {
	*Selector
	key string
}

func buildKey(rule matrix.Rule, selector matrix.Selector) string {
	fields := [][]string{selector.Kinds, selector.Images, selector.Names, {selector.Chart, selector.ForEach, selector.Condition}}
	if len(selector.Where) > 0 {
		fields = append(fields, []string{string(jsontree.Encode(selector.Where))})
	}
	digest := sha256.Sum256(fmt.Appendf(nil, "%q", fields))
	return fmt.Sprintf("%s/%s@%x", rule.Component, rule.ID, digest[:6])
}

// NewMatcher returns a Matcher for the selectors of rules.
func NewMatcher(rules []matrix.Rule) *Matcher {
	m := &Matcher{byKind: map[string][]keyedSelector{}, byChart: map[string][]keyedSelector{}}
	keys := map[string]bool{}
	for _, rule := range rules {
		for _, selector := range rule.Selectors() {
			if input := NewInput(rule, selector); !keys[input.Key] {
				keys[input.Key] = true
				m.addSelector(input, selector)
			}
		}
	}
	return m
}

// NewInput returns what a selector of rule reads.
func NewInput(rule matrix.Rule, selector matrix.Selector) Input {
	kinds := slices.Compact(slices.Sorted(slices.Values(selector.Kinds)))
	if len(selector.Images) > 0 {
		kinds = slices.Clone(workloadKinds)
	}
	return Input{Key: buildKey(rule, selector), Kinds: kinds, Images: selector.Images, Chart: selector.Chart, Names: selector.Names}
}

func (m *Matcher) addSelector(input Input, selector matrix.Selector) {
	keyed := keyedSelector{NewSelector(selector), input.Key}
	for _, kind := range input.Kinds {
		m.byKind[kind] = append(m.byKind[kind], keyed)
	}
	if selector.Chart != "" {
		m.byChart[selector.Chart] = append(m.byChart[selector.Chart], keyed)
	}
	m.inputs = append(m.inputs, input)
}

// Selects reports whether any selector reads the object.
func (m *Matcher) Selects(object Ref) bool {
	return slices.ContainsFunc(m.byKind[object.Kind], func(selector keyedSelector) bool { return selector.selectsName(object.Name) })
}

// Inputs returns what each selector reads.
func (m *Matcher) Inputs() []Input { return slices.Clone(m.inputs) }

// MatchObject evaluates the selectors of the object's kind. The object must have apiVersion and kind.
func (m *Matcher) MatchObject(object map[string]any) []Match {
	document := NewObjectDocument(object)
	return matchSelectors(m.byKind[document.subject.Kind], document)
}

// MatchValues evaluates the selectors of chart on the values that the user gives to a release, without the chart's defaults.
func (m *Matcher) MatchValues(release Ref, chart string, values map[string]any) []Match {
	return matchSelectors(m.byChart[chart], NewValuesDocument(release, chart, values))
}

func matchSelectors(selectors []keyedSelector, document *Document) []Match {
	var matches []Match
	for _, selector := range selectors {
		for _, match := range selector.FindMatches(document) {
			match.Key = selector.key
			matches = append(matches, match)
		}
	}
	return matches
}
