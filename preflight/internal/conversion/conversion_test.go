package conversion

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"

	"keda-preflight/fixtures/conversions"
	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
)

func newObject(fields map[string]any) *model.Object {
	data := jsontree.Encode(fields)
	return &model.Object{Ref: *jsontree.DecodeAs[model.Ref](data), JSON: data}
}

func assertDecision(t *testing.T, result Result, want string) {
	t.Helper()
	if got := message.Join("; ", result.Decisions...).String(); !strings.Contains(got, want) || result.Edits != nil {
		t.Errorf("got decisions %q and edits %v, want %q and no edits", got, result.Edits, want)
	}
}

func TestConvertBuiltIn(t *testing.T) {
	cases, err := conversions.LoadCases()
	if err != nil {
		t.Fatal(err)
	}
	for _, test := range cases {
		t.Run(test.Name, func(t *testing.T) {
			object := newObject(test.Old)
			result := ConvertBuiltIn(object, test.To)
			if test.Decision != "" {
				assertDecision(t, result, test.Decision)
				return
			}
			got := object.Map()
			for _, edit := range result.Edits {
				if !applyEdit(got, edit) {
					t.Fatalf("cannot apply %+v", edit)
				}
			}
			if diff := cmp.Diff(newObject(test.New).Map(), got); diff != "" {
				t.Errorf("decisions %v, converted object (-want +got):\n%s", result.Decisions, diff)
			}
		})
	}
}

func TestRowsNameReplacedAPIs(t *testing.T) {
	embedded := matrix.Default()
	for _, row := range builtInConversions {
		for _, apiVersion := range row.from {
			for _, kind := range row.kinds {
				if api, _ := embedded.API(apiVersion, kind); api.Replacement == "" {
					t.Errorf("the matrix has no replacement for %s %s", apiVersion, kind)
				}
			}
		}
	}
}

func TestAPIWithoutRowHasNoEdits(t *testing.T) {
	claim := newObject(map[string]any{"apiVersion": "resource.k8s.io/v1beta1", "kind": "ResourceClaim"})
	if result := ConvertBuiltIn(claim, "resource.k8s.io/v1"); result.Edits != nil {
		t.Errorf("got edits %v for a kind whose fields differ", result.Edits)
	}
}

func TestConvertCustom(t *testing.T) {
	const oldSpec = "{properties: {size: {type: integer}, mode: {type: string, default: slow}, color: {type: string}}}"
	tests := []struct{ name, spec, newSpec, decision string }{
		{"same schema", "{size: 1}", oldSpec, ""},
		{"unused field is removed", "{size: 1}", "{properties: {size: {type: integer}}}", ""},
		{"used field is removed", "{color: red}", "{properties: {size: {type: integer}}}", "replace spec.color"},
		{"type differs", "{size: 1}", "{properties: {size: {type: string}}}", "convert spec.size"},
		{"value is not in the enum", "{color: red}", "{properties: {color: {type: string, enum: [Red]}}}", "convert spec.color"},
		{"pruned field takes effect", "{shape: round}", "{properties: {shape: {type: string}}}", "convert spec.shape"},
		{"default differs", "{}", "{properties: {mode: {type: string, default: fast}}}", "set spec.mode"},
		{"default differs and is overridden", "{mode: slow}", "{properties: {mode: {type: string, default: fast}}}", ""},
		{"field is required", "{}", "{required: [size], properties: {size: {type: integer}}}", "set spec.size"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			parse := func(text string) (fields map[string]any) {
				if err := yaml.Unmarshal([]byte(text), &fields); err != nil {
					t.Fatal(err)
				}
				return fields
			}
			object := newObject(parse("{apiVersion: example.com/v1beta1, kind: Widget, spec: " + test.spec + "}"))
			oldSchema, newSchema := parse("properties: {spec: "+oldSpec+"}"), parse("properties: {spec: "+test.newSpec+"}")
			result := ConvertCustom(object, "example.com/v1", oldSchema, newSchema)
			if test.decision != "" {
				assertDecision(t, result, test.decision)
				return
			}
			want := []model.Edit{{Operation: model.SetField, Path: "/apiVersion", Value: "example.com/v1"}}
			if !slices.Equal(result.Edits, want) {
				t.Errorf("got edits %v and decisions %v, want %v", result.Edits, result.Decisions, want)
			}
		})
	}
}
