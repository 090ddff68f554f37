package main

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-api/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"
)

type schemaRow struct {
	Kind   string `yaml:"kind"`
	Field  string `yaml:"field"`
	Shape  any    `yaml:"shape"`
	Source string `yaml:"source"`
}

const (
	crdDirectory = "config/crd/bases"
	anyShape     = "any"
)

// listSpecFields returns each field that the spec of one of KEDA's kinds has had in any release.
func listSpecFields(repository string) ([]schemaRow, error) {
	tags, err := git(repository, "tag", "--sort=version:refname")
	if err != nil {
		return nil, err
	}
	rows := map[string]schemaRow{}
	for _, tag := range releaseTag.FindAllString(tags, -1) {
		files, err := git(repository, "grep", "-l", "^  group: keda.sh$", tag, "--", crdDirectory)
		if err != nil {
			return nil, err
		}
		for file := range strings.FieldsSeq(files) {
			var definition apiextensionsv1.CustomResourceDefinition
			text, err := git(repository, "show", file)
			if err = cmp.Or(err, yaml.Unmarshal([]byte(text), &definition)); err != nil {
				return nil, fmt.Errorf("%s: %w", file, err)
			}
			kind := definition.Spec.Names.Kind
			for field, schema := range definition.Spec.Versions[0].Schema.OpenAPIV3Schema.Properties["spec"].Properties {
				// That is Kubernetes' own JobSpec, which grows with Kubernetes.
				if field == "jobTargetRef" {
					schema = apiextensionsv1.JSONSchemaProps{}
				}
				before := rows[kind+" "+field]
				rows[kind+" "+field] = schemaRow{kind, field, union(before.Shape, convertToShape(schema)), cmp.Or(before.Source, "kedacore/keda "+crdDirectory+" from "+tag)}
			}
		}
	}
	return slices.SortedFunc(maps.Values(rows), func(a, b schemaRow) int { return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Field, b.Field)) }), nil
}

// convertToShape keeps the names and types of a schema, in the notation of matrix.KEDASchema.
func convertToShape(schema apiextensionsv1.JSONSchemaProps) any {
	switch {
	case schema.Items != nil:
		return []any{convertToShape(*schema.Items.Schema)}
	case schema.AdditionalProperties != nil:
		return map[string]any{"*": convertToShape(*schema.AdditionalProperties.Schema)}
	case len(schema.Properties) > 0:
		fields := map[string]any{}
		for name, property := range schema.Properties {
			fields[name] = convertToShape(property)
		}
		return fields
	case schema.Type == "" || schema.Type == "object":
		return anyShape
	}
	return schema.Type
}

// union returns a shape that admits all that either does.
func union(a, b any) any {
	switch b := b.(type) {
	case []any:
		if a, isList := a.([]any); isList {
			return []any{union(a[0], b[0])}
		}
	case map[string]any:
		if a, isMap := a.(map[string]any); isMap {
			for name, shape := range b {
				a[name] = union(a[name], shape)
			}
			return a
		}
	default:
		if a == b {
			return b
		}
	}
	if a == nil {
		return b
	}
	return anyShape
}
