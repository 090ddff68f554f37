package rules

import (
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/jsontree"
)

// The rules are read from the source tree, so that a test binary also tests YAML that is newer than itself.
const dataDirectory = "../../../matrix/data"

// ruleCase is an input for which a rule fires. docs/rules.md has the format.
type ruleCase struct {
	Versions  string `json:"versions"`
	Objects   string `json:"objects"`
	Container string `json:"container"`
	Values    string `json:"values"`
	// Twins maps a text of the input to a replacement with which the rule does not fire.
	Twins map[string]string `json:"twins"`
}

type caseInput struct {
	components map[string]Component
	objects    []map[string]any
	values     map[string]any
}

func TestRules(t *testing.T) {
	files, _ := filepath.Glob(dataDirectory + "/rules/*.yaml")
	caseFiles, _ := filepath.Glob("testdata/*.yaml")
	if len(files) == 0 || len(files) != len(caseFiles) {
		t.Errorf("%d files of rules and %d files of cases, expected one of each for every component", len(files), len(caseFiles))
	}
	for _, file := range files {
		component := strings.TrimSuffix(filepath.Base(file), ".yaml")
		t.Run(component, func(t *testing.T) {
			cases := readCases(t, "testdata/"+component+".yaml")
			for _, rule := range loadRules(t, file) {
				t.Run(rule.ID, func(t *testing.T) {
					if rule.Component != component || len(cases[rule.ID]) == 0 {
						t.Fatalf("expected component %s and a case in testdata/%[1]s.yaml", component)
					}
					checkEmptyInput(t, rule)
					for _, each := range cases[rule.ID] {
						checkCase(t, rule, each)
					}
				})
				delete(cases, rule.ID)
			}
			if len(cases) > 0 {
				t.Errorf("cases without a rule: %v", slices.Sorted(maps.Keys(cases)))
			}
		})
	}
}

func loadRules(t *testing.T, file string) []matrix.Rule {
	t.Helper()
	m, err := matrix.Load(dataDirectory+"/addons.yaml", dataDirectory+"/components.yaml", file)
	if err != nil {
		t.Fatal(err)
	}
	if err := Validate(m); err != nil {
		t.Fatal(err)
	}
	var rules []matrix.Rule
	_ = m.VisitUserRules(func(rule matrix.Rule) error {
		rules = append(rules, rule)
		return nil
	})
	return rules
}

func readCases(t *testing.T, file string) map[string][]ruleCase {
	t.Helper()
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	var cases map[string][]ruleCase
	if err := yaml.UnmarshalStrict(text, &cases); err != nil {
		t.Fatalf("%s: %v", file, err)
	}
	return cases
}

// checkEmptyInput fails for a condition that reads an optional field unguarded, and for a rule that fires on default Helm values.
func checkEmptyInput(t *testing.T, rule matrix.Rule) {
	matcher := NewMatcher([]matrix.Rule{rule})
	for _, selector := range rule.Selectors() {
		name := append(slices.Clone(selector.Names), "example")[0]
		matches := matcher.MatchValues(Ref{Name: name}, selector.Chart, nil)
		if len(matches) > 0 && rule.Match != nil && rule.Match.Chart != "" && len(rule.Selectors()) == 1 {
			t.Errorf("default values match: %+v", matches)
		}
		for _, groupKind := range selector.Kinds {
			group, kind := path.Split(groupKind)
			object := map[string]any{"apiVersion": group + "v1", "kind": kind, "metadata": map[string]any{"name": name}}
			matches = append(matches, matcher.MatchObject(object)...)
		}
		for _, image := range selector.Images {
			matches = append(matches, matcher.MatchObject(buildDeployment(t, name, "{image: "+image+"}"))...)
		}
		for _, match := range matches {
			if match.Failure != "" {
				t.Errorf("%s on an input with no optional field: %s", match.Failure, selector.Condition)
			}
		}
	}
}

func checkCase(t *testing.T, rule matrix.Rule, c ruleCase) {
	input := parseCase(t, c)
	findings := evaluateCase(rule, input)
	if len(findings) == 0 {
		t.Errorf("no finding for %+v", c)
	}
	for _, finding := range findings {
		if finding.Unknown != nil {
			t.Errorf("unknown %+v for %+v", *finding.Unknown, c)
		}
		applyEdits(finding, input)
	}
	if len(rule.Edits) > 0 && len(evaluateCase(rule, input)) > 0 {
		t.Errorf("the rule fires after its edits for %+v", c)
	}
	if len(c.Twins) == 0 {
		t.Errorf("no twins for %+v", c)
	}
	for old, replacement := range c.Twins {
		replace := strings.NewReplacer(old, replacement).Replace
		twin := ruleCase{Versions: replace(c.Versions), Objects: replace(c.Objects), Container: replace(c.Container), Values: replace(c.Values)}
		for _, finding := range evaluateCase(rule, parseCase(t, twin)) {
			t.Errorf("the twin with %q in place of %q has a finding for %+v (unknown: %+v)", replacement, old, finding.Subject, finding.Unknown)
		}
	}
}

func parseCase(t *testing.T, c ruleCase) caseInput {
	t.Helper()
	input := caseInput{components: parseComponents(t, c.Versions)}
	if c.Objects != "" {
		for document := range strings.SplitSeq(c.Objects, "\n---\n") {
			input.objects = append(input.objects, parseYAML(t, document))
		}
	}
	if c.Container != "" {
		input.objects = append(input.objects, buildDeployment(t, "example", c.Container))
	}
	if c.Values != "" {
		input.values = parseYAML(t, c.Values)
	}
	return input
}

// parseComponents reads words of the form NAME=[PREVIOUS..]VERSION[,CHART]. An empty version is not known.
func parseComponents(t *testing.T, text string) map[string]Component {
	t.Helper()
	parseVersion := func(text string) (version matrix.Version) {
		if err := version.UnmarshalText([]byte(text)); err != nil {
			t.Fatal(err)
		}
		return version
	}
	components := map[string]Component{}
	for word := range strings.FieldsSeq(text) {
		name, versions, _ := strings.Cut(word, "=")
		versions, chart, _ := strings.Cut(versions, ",")
		component := Component{ChartVersion: parseVersion(chart)}
		if previous, next, isUpgraded := strings.Cut(versions, ".."); isUpgraded {
			component.IsUpgraded, component.PreviousVersion, versions = true, parseVersion(previous), next
		}
		component.Version = parseVersion(versions)
		components[name] = component
	}
	return components
}

func parseYAML(t *testing.T, text string) map[string]any {
	t.Helper()
	data, err := yaml.YAMLToJSONStrict([]byte(text))
	if err != nil {
		t.Fatalf("%v in %s", err, text)
	}
	return jsontree.Decode(data)
}

func buildDeployment(t *testing.T, name, container string) map[string]any {
	t.Helper()
	deployment := parseYAML(t, "{apiVersion: apps/v1, kind: Deployment, metadata: {name: "+name+"}, spec: {template: {spec: {}}}}")
	jsontree.Map(deployment, "spec", "template", "spec")["containers"] = []any{parseYAML(t, container)}
	return deployment
}

func evaluateCase(rule matrix.Rule, input caseInput) []Finding {
	active, isActive := Activate(rule, input.components)
	if _, isInstalled := input.components[rule.Component]; !isInstalled || !isActive {
		return nil
	}
	return Evaluate([]ActiveRule{active}, collectEvidence(rule, input))
}

func collectEvidence(rule matrix.Rule, input caseInput) Evidence {
	matcher := NewMatcher([]matrix.Rule{rule})
	var evidence Evidence
	charts := map[string]bool{}
	for _, each := range matcher.Inputs() {
		evidence.CompleteKeys = append(evidence.CompleteKeys, each.Key)
		if input.values != nil && !charts[each.Chart] {
			charts[each.Chart] = true
			evidence.Matches = append(evidence.Matches, matcher.MatchValues(Ref{Name: "example"}, each.Chart, input.values)...)
		}
	}
	for _, object := range input.objects {
		evidence.Matches = append(evidence.Matches, matcher.MatchObject(object)...)
	}
	return evidence
}

func applyEdits(finding Finding, input caseInput) {
	document := input.values
	for _, object := range input.objects {
		if object["kind"] == path.Base(finding.Subject.Kind) && jsontree.At(object, "/metadata/name") == finding.Subject.Name {
			document = object
		}
	}
	for _, edit := range finding.Edits {
		if edit.Op == "set" {
			setValue(document, edit.Path, edit.Value)
			continue
		}
		if edit.Op == "move" {
			setValue(document, edit.To, jsontree.At(document, edit.Path))
		}
		jsontree.Remove(document, edit.Path)
	}
}

func setValue(document map[string]any, pointer string, value any) {
	parent, name := jsontree.Cut(pointer)
	if jsontree.At(document, parent) == nil {
		setValue(document, parent, map[string]any{})
	}
	jsontree.At(document, parent).(map[string]any)[name] = value
}
