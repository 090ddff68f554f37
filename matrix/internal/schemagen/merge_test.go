package main

import (
	"encoding/json/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"keda-preflight/matrix"
)

func TestListReleasesSelectsNewestPatchOfEachMinor(t *testing.T) {
	var got []string
	for _, r := range listReleases("v1.10.0\nv1.9.10\nv1.9.2\nv1.8.0\nv1.11.0-rc.1\napi/v1.12.0\n", matrix.Version{Major: 1, Minor: 9}) {
		got = append(got, r.tag)
	}
	if want := []string{"v1.9.10", "v1.10.0"}; !slices.Equal(got, want) {
		t.Errorf("got tags %v, want %v", got, want)
	}
}

func TestMergeReleasesRecordsChangesBetweenReleases(t *testing.T) {
	roots := []string{
		`{required: [old], properties: {old: {type: string}, retyped: {type: string}, size: {type: integer}}`,
		`{required: [size], properties: {retyped: {type: integer}, size: {type: integer}, status: {type: object}}`,
		`{required: [size, mode], properties: {retyped: {type: integer}, size: {type: integer}, mode: {type: string, default: fast},
  ports: {type: array, items: {x-kubernetes-int-or-string: true}}, labels: {type: object, additionalProperties: {type: string}}}`,
	}
	var releases []release
	for minor, root := range roots {
		text := `{kind: CustomResourceDefinition, spec: {group: example.com, names: {kind: Widget}, versions: [{name: v0, served: false},
  {name: v1, served: true, schema: {openAPIV3Schema: ` + root + `, type: object}}}]}}`
		crds, err := parseCRDs(text, []string{"example.com"})
		if err != nil {
			t.Fatal(err)
		}
		releases = append(releases, release{version: matrix.Version{Major: 1, Minor: minor}, crds: crds})
	}
	text, err := formatSchema(mergeReleases(project{Paths: []string{"crds"}}, releases)["example.com"])
	if err != nil {
		t.Fatal(err)
	}
	var schema matrix.GroupSchema
	if err := json.Unmarshal(text, &schema); err != nil {
		t.Fatal(err)
	}
	if versions := schema.Kinds["Widget"]; len(versions) != 1 {
		t.Errorf("got versions %v, want only v1", versions)
	}
	want := map[string]matrix.SchemaField{
		"old":     {Type: "string", In: "1.0-1.0", Required: matrix.AllReleases},
		"retyped": {Type: matrix.AnyType},
		"size":    {Type: "integer", Required: "1.1-"},
		"mode":    {Type: "string", In: "1.2-"},
		"ports":   {Type: "[]int-or-string", In: "1.2-"},
		"labels":  {Type: "{}string", In: "1.2-"},
	}
	if diff := cmp.Diff(want, schema.Structs[schema.Kinds["Widget"]["v1"].Type].Fields); diff != "" {
		t.Errorf("fields (-want +got):\n%s", diff)
	}
	if present, required := schema.FieldReleases(want["size"], schema.AllReleases()); present != 0b111 || required != 0b110 {
		t.Errorf("size is present in %b and required in %b, want 111 and 110", present, required)
	}
}
