package locate

import (
	"io/fs"
	"testing"

	"keda-preflight/preflight/internal/model"
)

const (
	baseText = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 1
  paused: true
`
	patchText = `apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec: {replicas: 3}
`
	renderedJSON = `{"apiVersion":"apps/v1","kind":"Deployment","metadata":{"name":"web"},"spec":{"replicas":3,"paused":true}}`
)

func TestFindingsLocatesFieldWithoutModifyingInput(t *testing.T) {
	files := map[string]string{"base.yaml": baseText, "patch.yaml": patchText}
	read := func(path string) ([]byte, error) {
		if text, exists := files[path]; exists {
			return []byte(text), nil
		}
		return nil, fs.ErrNotExist
	}
	for name, test := range map[string]struct {
		file, path string
		status     model.Status
		want       model.Location
	}{
		"field in the base":   {"base.yaml", "/spec/paused", model.Fail, model.Location{File: "base.yaml", Line: 7, Column: 3}},
		"field in a patch":    {"base.yaml", "/spec/replicas", model.Fail, model.Location{File: "patch.yaml", Line: 4, Column: 8}},
		"parent of unset":     {"base.yaml", "/spec/selector", model.Warn, model.Location{File: "base.yaml", Line: 5, Column: 1}},
		"unreadable file":     {"missing.yaml", "/spec/paused", model.Fail, model.Location{}},
		"pass is not located": {"base.yaml", "/spec/paused", model.Pass, model.Location{}},
	} {
		t.Run(name, func(t *testing.T) {
			object := &model.Object{
				Ref:    model.Ref{APIVersion: "apps/v1", Kind: "Deployment", Name: "web"},
				Source: model.Location{File: test.file, Line: 1},
				Inputs: []string{"patch.yaml"},
				JSON:   []byte(renderedJSON),
			}
			facts := &model.Facts{}
			facts.Change.Units = []*model.Unit{{Objects: []*model.Object{object}}}
			findings := []model.Finding{{Status: test.status, Object: object.Ref, Source: object.Source, Path: test.path}}

			if got := Findings(findings, []*model.Facts{facts}, read)[0].FieldSource; got != test.want {
				t.Errorf("FieldSource = %#v, want %#v", got, test.want)
			}
			if !findings[0].FieldSource.IsZero() {
				t.Error("Findings modified its argument")
			}
		})
	}
}

func TestFindingsLocatesValueKeys(t *testing.T) {
	const releaseText = "kind: HelmRelease\nspec:\n  values:\n    image:\n      tag: v1\n"
	read := func(string) ([]byte, error) { return []byte(releaseText), nil }
	source := model.Location{File: "release.yaml", Line: 1}
	owner := &model.Object{Ref: model.Ref{Kind: "HelmRelease", Name: "web"}, Source: source, JSON: []byte("{}")}
	unit := &model.Unit{Name: "web", Source: source, Owner: owner, Chart: &model.Chart{}}
	facts := &model.Facts{}
	facts.Change.Units = []*model.Unit{unit}
	findings := Findings([]model.Finding{
		{Status: model.Fail, Subject: unit.Subject(), Source: source, ValueKeys: []model.Key{{"image", "tag"}}},
		{Status: model.Fail, Subject: unit.Subject(), Source: source, ValueKeys: []model.Key{{"image", "digest"}}},
	}, []*model.Facts{facts}, read)

	for i, want := range []model.Location{{File: "release.yaml", Line: 5, Column: 7}, source} {
		if got := findings[i].FieldSource; got != want {
			t.Errorf("FieldSource for %v = %#v, want %#v", findings[i].ValueKeys, got, want)
		}
	}
}
