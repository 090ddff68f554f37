package apiserver

import (
	"encoding/json"
	"testing"

	kjson "sigs.k8s.io/json"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/model"
)

var deployment = &model.Object{
	Ref: model.Ref{APIVersion: "apps/v1", Kind: "Deployment", Name: "web"},
	JSON: []byte(`{"apiVersion":"apps/v1","kind":"Deployment","metadata":{"name":"web","labels":{"app.kubernetes.io/name":"web"}},` +
		`"spec":{"replicas":2,"selector":{"matchLabels":{"app":"web"}},"template":{"metadata":{"labels":{"app":"web"}},` +
		`"spec":{"containers":[{"name":"web","image":"web:1","ports":[{"containerPort":80}],"env":[{"name":"A","value":"b"}],` +
		`"resources":{"limits":{"cpu":"500m"}},"livenessProbe":{"httpGet":{"port":80}}}],"volumes":[{"name":"v","emptyDir":{}}]}}}}`),
}

// Each field of a workload gets each JSON value in turn, and the server's own decoder says which are invalid.
func TestValidateAgreesWithTheStrictDecoder(t *testing.T) {
	server := Server{Matrix: matrix.Default(), Version: matrix.Version{Major: 1, Minor: 34}}
	values := []any{nil, "1", true, int64(1), int64(1) << 40, 0.5, []any{}, []any{"a"}, map[string]any{}, map[string]any{"unheard": "of"}}
	root := deployment.Map()
	var visit func(fields map[string]any)
	visit = func(fields map[string]any) {
		for key, original := range fields {
			for _, fields[key] = range values {
				object := &model.Object{Ref: deployment.Ref}
				object.JSON, _ = json.Marshal(root)
				unknown, err := kjson.UnmarshalStrict(object.JSON, KindOf(object.Ref, nil).New())
				problems := server.Validate(object)
				isMismatch := len(problems) == 1 && problems[0].Description == selectorMismatch
				if isRejected := err != nil || len(unknown) > 0; isRejected != (len(problems) > 0 && !isMismatch) {
					t.Errorf("%s = %v: the decoder says %v %v, and reading %v", key, fields[key], err, unknown, problems)
				}
			}
			fields[key] = original
			if items, isList := original.([]any); isList {
				original = items[0]
			}
			if below, isMap := original.(map[string]any); isMap {
				visit(below)
			}
		}
	}
	visit(root)
}

func BenchmarkValidate(b *testing.B) {
	server := Server{Matrix: matrix.Default(), Version: matrix.Version{Major: 1, Minor: 29}}
	b.ReportAllocs()
	for b.Loop() {
		server.Validate(deployment)
	}
}
