package crd

import (
	"testing"

	"sigs.k8s.io/yaml"

	"keda-preflight/preflight/internal/model"
)

func TestWidens(t *testing.T) {
	for _, c := range []struct {
		old, updated string
		want         bool
	}{
		{`{properties: {a: {type: string}}}`, `{description: new, properties: {a: {type: string, default: x}, b: {type: string}}}`, true},
		{`{properties: {a: {type: string}}}`, `{properties: {b: {type: string}}}`, false},
		{`{properties: {description: {type: string}}}`, `{properties: {description: {type: integer}}}`, false},
		{`{enum: [a]}`, `{enum: [a, b]}`, true},
		{`{enum: [a, b]}`, `{enum: [a]}`, false},
		{`{}`, `{enum: [a]}`, false},
		{`{required: [a, b]}`, `{required: [a]}`, true},
		{`{}`, `{required: [a]}`, false},
		{`{maximum: 5}`, `{}`, true},
		{`{items: {type: integer}}`, `{items: {type: integer, maximum: 5}}`, false},
		{`{additionalProperties: {type: string}}`, `{}`, false},
		{`{nullable: true}`, `{}`, false},
		{`{x-kubernetes-preserve-unknown-fields: true}`, `{}`, false},
		{`{x-kubernetes-preserve-unknown-fields: true}`, `{x-kubernetes-preserve-unknown-fields: true, properties: {a: {type: string}}}`, false},
		{`{}`, `{x-kubernetes-validations: [{rule: "false"}]}`, false},
	} {
		if got := Widens(schemaOf(t, c.old), schemaOf(t, c.updated)); got != c.want {
			t.Errorf("from %s to %s: got %t", c.old, c.updated, got)
		}
	}
}

func schemaOf(t *testing.T, text string) *model.Schema {
	openAPI, err := yaml.YAMLToJSON([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return &model.Schema{OpenAPI: openAPI}
}
