package tracing

import (
	"maps"
	"slices"
	"testing"

	"helm.sh/helm/v3/pkg/chart"

	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/render/helm"
)

func TestPartialRendersEqualFullRenders(t *testing.T) {
	root := &chart.Chart{
		Metadata: &chart.Metadata{APIVersion: "v2", Name: "shop", Version: "1.0.0"},
		Values:   map[string]any{"direct": "a", "included": "a", "computed": "a", "mutated": "a", "branch": false, "unused": "a"},
	}
	for name, text := range map[string]string{
		"_helpers.tpl":  `{{ define "name" }}{{ .Values.included }}{{ end }}`,
		"_hidden.tpl":   `{{ define "hidden" }}x{{ end }}`,
		"direct.yaml":   `a: {{ .Values.direct }}`,
		"included.yaml": `a: {{ include "name" . }}`,
		"computed.yaml": `a: {{ index .Values (print "comp" "uted") }}`,
		"branch.yaml":   `a: {{ if .Values.branch }}{{ $name := "hidden" }}{{ include $name . }}{{ end }}`,
		"a-reader.yaml": `a: {{ .Values.mutated }}`,
		"z-writer.yaml": `a: b{{ $_ := set .Values "mutated" "constant" }}`,
	} {
		root.Templates = append(root.Templates, &chart.File{Name: "templates/" + name, Data: []byte(text)})
	}
	p, err := newProbe(&helm.Job{Chart: helm.ChartTree{Root: root}, Renderer: model.Renderer{Major: 3}})
	if err != nil {
		t.Fatal(err)
	}
	var edits []edit
	var want []model.Key
	for _, name := range slices.Sorted(maps.Keys(root.Values)) {
		mutation := p.newMutation(model.Key{name})
		edits = append(edits, mutation)
		full, err := p.render([]edit{mutation}, nil)
		if err != nil {
			t.Fatal(err)
		}
		if maps.Equal(full, p.base) {
			want = append(want, mutation.key)
		}
		for file := range p.base {
			partial, err := p.findChangedFiles([]edit{mutation}, []string{file})
			text, isChanged := partial[file]
			if err != nil || isChanged != (full[file] != p.base[file]) || isChanged && text != full[file] {
				t.Errorf("%s in %s: got %q and %v, want %q", name, file, text, err, full[file])
			}
		}
	}
	if got := p.findUnreadKeys(edits); len(want) != 2 || !slices.EqualFunc(got, want, slices.Equal) {
		t.Errorf("got unread keys %v, want %v", got, want)
	}
}
