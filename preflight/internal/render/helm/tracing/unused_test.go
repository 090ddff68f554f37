package tracing

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"helm.sh/helm/v3/pkg/chart"

	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/render/helm"
)

// traceEachValue is the definition of an unused value: it renders the whole chart for one edit at a time.
func traceEachValue(c *comparison) (unused []string) {
	hasEffect := func(e edit) bool {
		files, err := c.next.render([]edit{e}, nil)
		return err != nil || !maps.Equal(files, c.next.base)
	}
	nextObjects := newObjectIndex(c.next.base, collectObjectNames(c.current.base))
	for key, value := range c.userValues.Leaves() {
		removal := edit{key: key, unset: true}
		if !c.isCurrentOverride(key, value) || hasEffect(removal) || hasEffect(c.next.newMutation(key)) {
			continue
		}
		changed, err := c.current.findChangedFiles([]edit{removal}, nil)
		if err != nil {
			changed, _ = c.current.findChangedFiles([]edit{c.current.newMutation(key)}, nil)
		}
		if len(nextObjects.findUnmet(c.current.listEffects(changed))) > 0 {
			unused = append(unused, key.String())
		}
	}
	return unused
}

func listUnusedKeys(input traceInput) []string {
	return lists.Map(compareValues(input).Unused, func(value model.UnusedValue) string { return value.Key.String() })
}

// valueUses are the ways in which a generated chart reads the value KEY. Each has alternatives that do not read it.
var valueUses = []struct {
	value        any
	use          string
	alternatives []string
}{
	{"text", `KEY: {{ .Values.KEY | quote }}`, []string{`KEY: text`, `KEY: other`, `{{/* .Values.KEY */}}`}},
	{"text", `KEY: {{ required "KEY" .Values.KEY | b64enc }}`, []string{`KEY: dGV4dA==`}},
	{"{{ .Release.Name }}-a", `KEY: {{ tpl (.Values.KEY | default "b") . }}`, []string{`KEY: b`}},
	{"one\ntwo\n", `KEY: {{ toYaml .Values.KEY | nindent 4 }}`, []string{`checksum/KEY: {{ toJson .Values.KEY | sha256sum }}`}},
	{"fast", `KEY: {{ if eq (.Values.KEY | default "") "fast" }}a{{ else }}b{{ end }}`, []string{`KEY: a`, `KEY: b`}},
	{"10Gi", `KEY: {{ if regexMatch "i$" (.Values.KEY | default "1Gi") }}{{ .Values.KEY }}{{ else }}{{ fail "unit" }}{{ end }}`, nil},
	{2.0, `KEY: {{ .Values.KEY | default 1 }}`, []string{`KEY: 2`, `KEY: 1`}},
	{3.0, `KEY: a{{ range until (int .Values.KEY) }}{{ range until (int $.Values.KEY) }}a{{ end }}{{ end }}`, []string{`KEY: a`}},
	{int64(1), `KEY: {{ add .Values.KEY 1 }}`, []string{`KEY: 1`}},
	{true, `{{ if .Values.KEY }}KEY: a{{ end }}`, []string{`KEY: a`}},
	{false, `{{ if ne (toString .Values.KEY) "false" }}KEY: a{{ end }}`, []string{`KEY: a`}},
	{[]any{"a", map[string]any{"b": true}}, `KEY: {{ toJson .Values.KEY }}`, []string{`KEY: []`}},
	{map[string]any{"flag": true, "size": 3.0}, `KEY: {{ toYaml .Values.KEY | nindent 4 }}`, []string{
		`KEY: {size: {{ (.Values.KEY).size }} }`,
	}},
	// The marker of count enables a line that prints name.
	{map[string]any{"count": 1.0, "name": "text"}, `KEY: [{{ (.Values.KEY).name }}, {{ (.Values.KEY).count }}]`, []string{
		`{{ if gt (float64 (.Values.KEY).count) 1.0 }}KEY: {{ (.Values.KEY).name }}{{ end }}`,
	}},
}

// generateUpgrade returns two versions of a chart with one or several templates. The next one no longer reads some values.
func generateUpgrade(random *rand.Rand) traceInput {
	values, fileCount, changedPercent := map[string]any{}, 1+random.IntN(2)*3, random.IntN(3)*20
	var current, next [4]string
	for i := range 10 {
		key, file, use := fmt.Sprint("key", i), random.IntN(fileCount), valueUses[random.IntN(len(valueUses))]
		nextUse := use.use
		if random.IntN(100) < changedPercent {
			nextUse = append(use.alternatives, "")[random.IntN(len(use.alternatives)+1)]
		}
		values[key] = use.value
		current[file] += "\n  " + strings.ReplaceAll(use.use, "KEY", key)
		next[file] += "\n  " + strings.ReplaceAll(nextUse, "KEY", key)
	}
	renderer := model.Renderer{Major: 3 + random.IntN(2)}
	newJob := func(version string, bodies []string) *helm.Job {
		root := &chart.Chart{Metadata: &chart.Metadata{APIVersion: "v2", Name: "shop", Version: version}}
		for i, body := range bodies {
			const format = "apiVersion: v1\nkind: Widget\nmetadata: {name: w%d, labels: {helm.sh/chart: shop-%s}}\nspec:%s\n"
			text := fmt.Sprintf(format, i, version, body)
			root.Templates = append(root.Templates, &chart.File{Name: fmt.Sprintf("templates/%d.yaml", i), Data: []byte(text)})
		}
		return &helm.Job{Chart: helm.ChartTree{Root: root}, Values: values, Renderer: renderer}
	}
	return traceInput{Current: newJob("1.0.0", current[:fileCount]), Next: newJob("2.0.0", next[:fileCount])}
}

func TestTracingEqualsOneValueAtATime(t *testing.T) {
	var unusedCount, equalCount, printedCount int
	for seed := range uint64(30) {
		input := generateUpgrade(rand.New(rand.NewPCG(seed, 0)))
		c, renderErrors := newComparison(input)
		if len(renderErrors) > 0 {
			t.Fatalf("seed %d: %v", seed, renderErrors)
		}
		want := traceEachValue(c)
		if got := listUnusedKeys(input); !slices.Equal(got, want) {
			t.Errorf("seed %d: got unused values %v, want %v", seed, got, want)
		}
		var edits []edit
		for key := range c.userValues.Leaves() {
			edits = append(edits, edit{key: key})
		}
		unusedCount += len(want)
		equalCount += lists.CountTrue(equalOutputs(c.current, c.next))
		printedCount += len(edits) - len(c.next.omitPrintedValues(edits))
	}
	if min(unusedCount, equalCount, printedCount) < 10 {
		t.Errorf("too few cases: %d unused values, %d equal outputs, %d printed values", unusedCount, equalCount, printedCount)
	}
}

func TestMarkerIgnoresLineThatAnotherMarkerEnabled(t *testing.T) {
	values := map[string]any{"count": 1.0, "name": "text", "first": "text", "second": "other"}
	text := "a: {{ .Values.first }}\nb: {{ .Values.second }}\n{{ if gt .Values.count 1.0 }}a: {{ .Values.name }}{{ end }}"
	root := &chart.Chart{Metadata: &chart.Metadata{Name: "shop"}, Templates: []*chart.File{{Name: "templates/a.yaml", Data: []byte(text)}}}
	p, err := newProbe(&helm.Job{Chart: helm.ChartTree{Root: root}, Values: values})
	if err != nil {
		t.Fatal(err)
	}
	edits := lists.Map(slices.Sorted(maps.Keys(values)), func(name string) edit { return edit{key: model.Key{name}} })
	got := lists.Map(p.omitPrintedValues(edits), func(e edit) string { return e.key.String() })
	if want := []string{"count", "first", "name"}; !slices.Equal(got, want) {
		t.Errorf("got undecided values %v, want %v", got, want)
	}
}
