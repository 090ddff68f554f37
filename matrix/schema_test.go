package matrix

import (
	"slices"
	"strings"
	"testing"
)

func TestGroupSchemasReferToDefinedTypesAndReleases(t *testing.T) {
	scalars := []TypeName{"string", "integer", "number", "boolean", IntOrString, AnyType}
	for _, name := range Default().SchemaGroups() {
		group := Default().GroupSchema(name)
		checkFields := func(fields map[string]SchemaField) {
			for key, field := range fields {
				element := TypeName(strings.TrimLeft(string(field.Type), ListPrefix+MapPrefix))
				if _, isStruct := group.Structs[element]; !isStruct && !slices.Contains(scalars, element) {
					t.Errorf("%s: %s has the undefined type %s", name, key, field.Type)
				}
				if present, _ := group.FieldReleases(field, group.AllReleases()); present == 0 {
					t.Errorf("%s: no release is in the ranges %q of %s", name, field.In, key)
				}
			}
		}
		for _, versions := range group.Kinds {
			checkFields(versions)
		}
		for _, structType := range group.Structs {
			checkFields(structType.Fields)
		}
	}
}
