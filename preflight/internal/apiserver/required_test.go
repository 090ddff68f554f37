package apiserver

import (
	"os"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/model"
)

// A misspelt type in required.yaml would never apply, and a type that the fixture lacks is not compared with a server.
func TestRequirementsNameFieldsOfTheFixturesTypes(t *testing.T) {
	text, err := os.ReadFile("../../../fixtures/required-fields.yaml")
	if err != nil {
		t.Fatal(err)
	}
	var objects []map[string]any
	if err := yaml.Unmarshal(text, &objects); err != nil {
		t.Fatal(err)
	}
	server := Server{Matrix: matrix.Default(), Version: matrix.Version{Major: 1, Minor: 34}}
	typesByName := map[string]*Type{}
	for _, object := range objects {
		ref := model.Ref{APIVersion: object["apiVersion"].(string), Kind: object["kind"].(string)}
		if problems := server.FindViolations(ref, jsontree.Encode(object), nil, true); len(problems) > 0 || !HasRules(ref) {
			t.Errorf("%s: HasRules = %t, problems = %v", ref.Kind, HasRules(ref), problems)
		}
		TypeOf(KindOf(ref, nil).GoType).Walk(object, func(_ []string, _ map[string]any, described *Type) {
			typesByName[described.name], typesByName[described.versioned] = described, described
		})
	}
	for typeName, rows := range requirementsByType() {
		for _, row := range rows {
			pathLists := [][]string{row.Required, row.AnyOf, row.OneOf, row.Exclusive, row.Example, row.CompleteIf, strings.Fields(row.IfSet)}
			for _, paths := range pathLists {
				for _, path := range paths {
					fieldType := typesByName[typeName]
					if fieldType == nil {
						t.Fatalf("the fixture has no %s", typeName)
					}
					for _, name := range fieldType.splitPath(path) {
						fieldType = fieldType.Field(name).Type
					}
					if fieldType == nil {
						t.Errorf("%s has no field %s", typeName, path)
					}
				}
			}
		}
	}
}
