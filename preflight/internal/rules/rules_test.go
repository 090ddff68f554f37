package rules

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"keda-preflight/matrix"
)

const userFile = `rules:
  - id: example
    component: acme
    crosses: 2.0.0
    match: {kinds: [acme.example.com/Widget], condition: "object.spec.size > 3"}
    status: fail
    message: a size above 3 is rejected
    fix: set spec.size to 3
    source: an example
addons:
  - {name: acme, images: [acme/operator], versions: [{version: 2.0, min: 1.30}], source: an example}
`

const widget = "{apiVersion: acme.example.com/v1, kind: Widget, metadata: {name: a}, spec: {size: 4, token: hunter2}}"

func loadUserFile(t *testing.T, replacements ...string) (*matrix.Matrix, error) {
	t.Helper()
	file := filepath.Join(t.TempDir(), "ours.yaml")
	if err := os.WriteFile(file, []byte(strings.NewReplacer(replacements...).Replace(userFile)), 0o600); err != nil {
		t.Fatal(err)
	}
	m, err := matrix.Load(file)
	if err != nil {
		return nil, err
	}
	return m, Validate(m)
}

func loadUserRule(t *testing.T, replacements ...string) matrix.Rule {
	t.Helper()
	m, err := loadUserFile(t, replacements...)
	if err != nil {
		t.Fatal(err)
	}
	return m.Rules("acme")[0]
}

func TestInvalidRuleNamesFileAndLine(t *testing.T) {
	const condition, kind, crosses = "object.spec.size > 3", "acme.example.com/Widget", "crosses: 2.0.0"
	for _, c := range []struct{ old, replacement, want string }{
		{"component: acme", "component: acne", `unknown component "acne"`},
		{crosses, "with: {nginx: [{from: 1.0}]}", `unknown component "nginx"`},
		{crosses, "versions: [{from: 2.1, before: 2.1.0}]", "versions has an empty range"},
		{crosses, "versions: []", "versions is an empty list"},
		{crosses, crosses + "\n    versions: [{before: 2.0}]", "no range of versions contains"},
		{kind, "batch/Deployment", "kind batch/Deployment does not exist: the built-in kind is apps/Deployment"},
		{kind, "Widget", "kind Widget is not built in"},
		{"kinds:", "where: [{path: spec.size, below: 3}], kinds:", `where: path "spec.size" is not a JSON pointer`},
		{"kinds:", "where: [{path: /spec/size}], kinds:", "where: the test of /spec/size needs"},
		{"kinds:", "where: [{path: /spec/size, in: [1], notIn: [1]}], kinds:", "where: no value passes"},
		{"kinds:", "where: [{path: /spec/size, exists: false, below: 1}], kinds:", "where: no value passes"},
		{kind, "acme/Widget", "kind acme/Widget is not built in"},
		{kind, "networking.k8s.io/Widget", "kind networking.k8s.io/Widget is not built in"},
		{kind, "apps/v1/Deployment", `kind "apps/v1/Deployment" must be GROUP/Kind`},
		{"kinds:", "chart: acme, kinds:", "a selector needs exactly one"},
		{condition, "object.spec.size >", "condition does not compile at 1:19"},
		{condition, "values.size > 3", "condition does not compile at 1:1: undeclared reference to 'values'"},
		{condition, "size(object)", "condition has type int"},
		{condition, condition + " && 1 > 2", "condition is false for every input"},
		{condition, "1 / 0 == 1", "condition fails for every input"},
		{"status: fail", "status: error", `status is "error"`},
		{crosses, "edits: [{op: set, path: /spec/size}]", "value is required"},
		{crosses, "edits: [{op: remove, path: spec.size}]", `path "spec.size" is not a JSON pointer`},
	} {
		_, err := loadUserFile(t, c.old, c.replacement)
		if want := "ours.yaml:2: rule example: " + c.want; err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", c.replacement, err, want)
		}
	}
}

func TestKindWithoutGroupIsResolved(t *testing.T) {
	got := loadUserRule(t, "acme.example.com/Widget", "Deployment, Ingress, Event, ScaledJob").Match.Kinds
	if want := []string{"apps/Deployment", "networking.k8s.io/Ingress", "Event", "keda.sh/ScaledJob"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestFieldTests(t *testing.T) {
	object := parseYAML(t, `{apiVersion: acme.example.com/v1, kind: Widget, metadata: {name: a},
  spec: {size: 4, large: 10000000, tls: "True", blank: "", absent: null, ports: [80], labels: {}}}`)
	for test, want := range map[string]bool{
		"{path: /spec/size, in: [3, 4]}":      true,
		"{path: /spec/size, notIn: [4]}":      false,
		"{path: /spec/size, below: 5}":        true,
		"{path: /spec/size, below: 4}":        false,
		"{path: /spec/large, in: [10000000]}": true,
		"{path: /spec/tls, in: [true]}":       true,
		"{path: /spec/tls, in: [false]}":      false,
		"{path: /spec/blank, exists: true}":   true,
		"{path: /spec/blank, notIn: ['']}":    false,
		"{path: /spec/absent, exists: false}": true,
		"{path: /spec/absent, below: 1}":      false,
		"{path: /spec/ports, below: 1}":       false,
		"{path: /spec/ports/0, in: [80]}":     true,
		"{path: /spec/labels, notIn: ['']}":   true,
	} {
		rule := loadUserRule(t, "kinds:", "where: ["+test+"], kinds:")
		if got := NewMatcher([]matrix.Rule{rule}).MatchObject(object); (len(got) == 1) != want {
			t.Errorf("%s: got %+v, want a match: %t", test, got, want)
		}
	}
}

func TestConditionIsCompiledOnlyAfterTheFieldTestsPass(t *testing.T) {
	for size, want := range map[string]int{"4": 1, "5": 0} {
		where := []matrix.FieldTest{{Path: "/spec/size", In: []string{size}}}
		selector := NewSelector(matrix.Selector{Kinds: []string{"acme.example.com/Widget"}, Where: where, Condition: "("})
		got := selector.FindMatches(NewObjectDocument(parseYAML(t, widget)))
		if len(got) != want || want > 0 && got[0].Failure != CompileError {
			t.Errorf("size %s: got %+v, want %d compile errors", size, got, want)
		}
	}
}

func TestUserRuleReplacesEmbeddedRule(t *testing.T) {
	embedded := matrix.Default().Rules("postgresql")
	m, err := loadUserFile(t, "id: example", "id: "+embedded[0].ID, "component: acme", "component: postgresql")
	if err != nil {
		t.Fatal(err)
	}
	if got := m.Rules("postgresql"); len(got) != len(embedded) || got[0].Source != "an example" {
		t.Errorf("got %+v", got)
	}
}

func TestActivate(t *testing.T) {
	const crosses, patches, with = "crosses: 2.0.0", "versions: [{from: 2.0, before: 2.0.3}]", "with: {keda: [{from: 2.17}]}"
	for _, c := range []struct {
		condition, versions string
		want                truth
	}{
		{crosses, "acme=1.9.0..2.0.0", yes},
		{crosses, "acme=1.9..2.4", yes},
		{crosses, "acme=2.0.0..2.1.0", no},
		{crosses, "acme=2.1.0..1.9.0", no},
		{crosses, "acme=2.0.0", no},
		{crosses, "acme=..2.0.0", undecided},
		{crosses, "acme=..1.9.0", no},
		{crosses, "keda=1.9.0..2.0.0", no},
		{"crossesMajor: true", "acme=..2.0", undecided},
		{patches, "acme=2.0.2", yes},
		{patches, "acme=2.0.3", no},
		{patches, "acme=2.0", undecided},
		{patches, "acme=2.1", no},
		{with, "acme=2.0 keda=2.17", yes},
		{with, "acme=2.0 keda=", undecided},
		{with, "acme=2.0", no},
	} {
		m, err := loadUserFile(t, crosses, c.condition)
		if err != nil {
			t.Fatal(err)
		}
		got := no
		for _, active := range findActive(m, parseComponents(t, c.versions)) {
			if active.Component == "acme" {
				got = max(undecided, toTruth(len(active.UndecidedComponents) == 0))
			}
		}
		if got != c.want {
			t.Errorf("%s for %s: got %d, want %d", c.condition, c.versions, got, c.want)
		}
	}
}

func TestFailedEvaluationIsUnknown(t *testing.T) {
	for condition, want := range map[string]Failure{
		"object.spec.missing > 3": EvaluationError,
		"object.spec.token":       EvaluationError,
		"lists.range(object.spec.size * 500).all(a, lists.range(2000).size() > a)": CostLimitExceeded,
	} {
		rule := loadUserRule(t, "object.spec.size > 3", condition)
		findings := evaluateCase(rule, parseCase(t, ruleCase{Versions: "acme=1.0..2.0", Objects: widget}))
		if len(findings) != 1 || findings[0].Unknown == nil || findings[0].Unknown.Failures[0].Failure != want {
			t.Errorf("%s: got %+v, want %s", condition, findings, want)
		}
	}
}

func TestStoredEvidence(t *testing.T) {
	rule := loadUserRule(t)
	stored, _ := json.Marshal(collectEvidence(rule, parseCase(t, ruleCase{Objects: widget})))
	var evidence Evidence
	if err := json.Unmarshal(stored, &evidence); err != nil || strings.Contains(string(stored), "hunter2") {
		t.Fatalf("stored %s: %v", stored, err)
	}
	if got := Evaluate([]ActiveRule{{Rule: rule}}, evidence); len(got) != 1 || got[0].Subject.Name != "a" || got[0].Unknown != nil {
		t.Errorf("the same rule: got %+v", got)
	}
	changed := loadUserRule(t, "> 3", "> 5")
	if got := Evaluate([]ActiveRule{{Rule: changed}}, evidence); len(got) != 1 || got[0].Unknown == nil {
		t.Errorf("a changed condition: got %+v, want an unknown", got)
	}
}

func TestUnreadInputIsUnknown(t *testing.T) {
	for _, field := range []string{"requires", "unless"} {
		rule := loadUserRule(t, "crosses: 2.0.0", field+": [{kinds: [Service]}]")
		if inputs := NewMatcher([]matrix.Rule{rule}).Inputs(); len(inputs) != 2 || !slices.Equal(inputs[1].Kinds, []string{"Service"}) {
			t.Errorf("%s: got inputs %v", field, inputs)
		}
		evidence := collectEvidence(rule, parseCase(t, ruleCase{Objects: widget}))
		evidence.CompleteKeys = evidence.CompleteKeys[:1]
		if got := Evaluate([]ActiveRule{{Rule: rule}}, evidence); len(got) != 1 || got[0].Unknown == nil {
			t.Errorf("%s: got %+v, want an unknown", field, got)
		}
		evidence.Matches = nil
		if got := Evaluate([]ActiveRule{{Rule: rule}}, evidence); len(got) != 0 {
			t.Errorf("%s with no subject: got %+v", field, got)
		}
	}
}

func TestContainerVariables(t *testing.T) {
	const fromSecret = "env: [{name: A, valueFrom: {secretKeyRef: {name: s, key: k}}}]"
	for _, c := range []struct {
		fields, condition string
		want              Failure
	}{
		{"command: [run, -a=1], args: [--b, x, --c]", "flags == {'a': '1', 'b': 'x', 'c': 'true'}", ""},
		{"command: [/bin/sh, -c], args: ['exec run --a=1']", "flags.a == '1'", ""},
		{"args: ['--feature-gates=A=true,B=true', --feature-gates=B=false]", "gates.A && !gates.B", ""},
		{"args: [--a=$(A)], env: [{name: A, value: x}]", "flags.a == 'x' && env.A == 'x'", ""},
		{"args: [--a=$(A)], " + fromSecret, "'a' in flags && 'A' in env", ""},
		{"args: [--a=$(A)], " + fromSecret, "flags.?a.orValue('') == 'x'", EvaluationError},
		{"args: [--feature-gates=$(A)], " + fromSecret, "gates.?A.orValue(false)", EvaluationError},
		{fromSecret, "env.?A.orValue('') == 'x'", EvaluationError},
		{"envFrom: [{configMapRef: {name: c}}]", "'A' in env", EvaluationError},
	} {
		matcher := NewMatcher([]matrix.Rule{{Match: &matrix.Selector{Images: []string{"acme/operator"}, Condition: c.condition}}})
		got := matcher.MatchObject(buildDeployment(t, "a", "{image: 'mirror:5000/acme-operator:1', "+c.fields+"}"))
		if len(got) != 1 || got[0].Failure != c.want {
			t.Errorf("%s on %s: got %+v, want failure %q", c.condition, c.fields, got, c.want)
		}
		if got := matcher.MatchObject(buildDeployment(t, "a", "{image: acme/operator-ui, "+c.fields+"}")); len(got) != 0 {
			t.Errorf("another image: got %+v", got)
		}
	}
}

func BenchmarkActivate(b *testing.B) {
	for b.Loop() {
		findActive(&matrix.Matrix{}, map[string]Component{"keda": {}, "kubernetes": {}})
	}
}

// findActive returns the rules that can fire, ordered by component.
func findActive(m *matrix.Matrix, components map[string]Component) (active []ActiveRule) {
	for _, name := range slices.Sorted(maps.Keys(components)) {
		for _, rule := range m.Rules(name) {
			if activeRule, isActive := Activate(rule, components); isActive {
				active = append(active, activeRule)
			}
		}
	}
	return active
}
