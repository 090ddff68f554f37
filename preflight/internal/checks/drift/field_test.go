package drift

import (
	"strings"
	"testing"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/model"
)

// checkAPIService runs FieldCheck on an APIService that Argo CD applies client-side.
func checkAPIService(fields map[string]any) []model.Finding {
	ref := model.Ref{APIVersion: "apiregistration.k8s.io/v1", Kind: "APIService", Name: "v1.example.com"}
	object := &model.Object{Ref: ref, JSON: jsontree.Encode(fields)}
	unit := &model.Unit{Applier: model.Applier{Tool: model.ArgoCD}, Objects: []*model.Object{object}}
	unit.Sync.Settings = model.Known(model.ArgoCDSettings{})
	f := &model.Facts{Matrix: matrix.Default(), Change: model.Change{Units: []*model.Unit{unit}}}
	f.Cluster.APIsOnly, f.Cluster.Version = true, matrix.Version{Major: 1, Minor: 34}
	f.Cluster.Discovery.Served = map[string][]model.Resource{ref.APIVersion: {{Name: "apiservices", Kind: ref.Kind}}}
	return analysis.Run([]analysis.Check{FieldCheck}, f)
}

func applyEdit(fields map[string]any, edit model.Edit) {
	parent, name := jsontree.Cut(edit.Path)
	siblings := jsontree.At(fields, parent).(map[string]any)
	switch edit.Operation {
	case model.RemoveField:
		delete(siblings, name)
	case model.SetField:
		siblings[name] = edit.Value
	case model.MoveField:
		siblings[name] = jsontree.At(fields, edit.From)
		applyEdit(fields, model.Edit{Operation: model.RemoveField, Path: edit.From})
	}
}

func TestEditsResolveTheDrift(t *testing.T) {
	const manifest = `{"apiVersion":"apiregistration.k8s.io/v1","kind":"APIService","metadata":{"name":"v1.example.com"},` +
		`"spec":{FIELDS,"group":"example.com","version":"v1","groupPriorityMinimum":100,"versionPriority":100}}`
	for specFields, want := range map[string]model.EditOperation{
		`"insecureSkipTLSVerify":false`:                             model.RemoveField,
		`"insecureSkipTlsVerify":true`:                              model.MoveField,
		`"insecureSkipTlsVerify":true,"insecureSkipTLSVerify":true`: "",
		`"unrelatedName":true`:                                      "",
	} {
		fields := jsontree.Decode([]byte(strings.Replace(manifest, "FIELDS", specFields, 1)))
		findings := checkAPIService(fields)
		if len(findings) != 1 || findings[0].Status != model.Warn {
			t.Errorf("%s: want one warning, got %v", specFields, findings)
			continue
		}
		edits := findings[0].Edits
		if want == "" && len(edits) == 0 {
			continue
		}
		if len(edits) != 1 || edits[0].Operation != want {
			t.Errorf("%s: want the operation %q, got %v", specFields, want, edits)
			continue
		}
		applyEdit(fields, edits[0])
		if after := checkAPIService(fields); len(after) != 1 || after[0].Status != model.Pass {
			t.Errorf("%s: want a pass after the edit, got %v", specFields, after)
		}
	}
}
