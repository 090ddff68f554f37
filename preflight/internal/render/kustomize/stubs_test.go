package kustomize

import (
	"reflect"
	"strings"
	"testing"
)

func newLargeCRD(field string) string {
	return `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: widgets.example.test
spec:
  versions:
  - name: v1
    schema:
      openAPIV3Schema:
        description: ` + strings.Repeat("a", minStubbedSize) + `

        ` + field + `
        type: object
    served: true
`
}

func TestBuildWithSchemaStubsEqualsBuildWithout(t *testing.T) {
	const (
		resources = "resources: [crd.yaml]\n"
		jsonPatch = resources + "patches:\n- target: {kind: CustomResourceDefinition}\n  patch: "
		schema    = "/spec/versions/0/schema/openAPIV3Schema"
		typePath  = "spec.versions.0.schema.openAPIV3Schema.type"
		replace   = resources + "replacements:\n- source: {kind: CustomResourceDefinition, fieldPath: "
		target    = "}\n  targets: [{select: {kind: CustomResourceDefinition}, options: {create: true}, fieldPaths: ["
	)
	for _, c := range []struct {
		field, kustomization string
		usesStubs            bool
	}{
		{"title: a", resources + "namespace: a\nlabels: [{pairs: {a: b}}]", true},
		{"title: >\n          a\n            b", resources, true},
		{"title: a", jsonPatch + "'- {op: add, path: /spec/scope, value: Cluster}'", true},
		{"title: a", resources + "patches: [{target: {kind: CustomResourceDefinition}, patch: '{kind: A, metadata: {name: a}, spec: {a: b}}'}]", true},
		{"title: a", jsonPatch + `'[{"op": "add", "path": "` + schema + `/title", "value": "b"}]'`, false},
		{"title: a", jsonPatch + `'[{"op": "remove", "path": "` + schema + `/title"}]'`, false},
		{"title: a", jsonPatch + `'[{"op": "copy", "from": "` + schema + `", "path": "/spec/copy"}]'`, false},
		{"title: a", resources + "patches: [{path: crd.yaml}]", false},
		{"title: a", replace + typePath + target + "spec.scope]}]", false},
		{"title: a", replace + "metadata.name" + target + typePath + "]}]", false},
		{"title: a", resources + "secretGenerator: [{name: a, files: [crd.yaml]}]", false},
		{"title: a", "configMapGenerator: [{name: a, files: [crd.yaml]}]", false},
		{"title: a\n# comment", resources, false},
		{"title: &a a", resources, false},
		{"default: null", resources, false},
		{"type: string", resources, false},
		{"title: [", resources, false},
	} {
		request := Request{Files: map[string][]byte{"/kustomization.yaml": []byte(c.kustomization), "/crd.yaml": []byte(newLargeCRD(c.field))}}
		d := &disk{Request: request, hasSchema: true, stubs: new(schemaStubs)}
		got, want := d.run(), (&disk{Request: request, hasSchema: true}).run()
		if usesStubs := d.stubs != nil && len(d.stubs.schemas) > 0; !reflect.DeepEqual(got, want) || usesStubs != c.usesStubs {
			t.Errorf("%q in %q: usesStubs is %t\n got %.300s %s\nwant %.300s %s",
				c.field, c.kustomization, usesStubs, got.Objects, got.Error, want.Objects, want.Error)
		}
	}
}
