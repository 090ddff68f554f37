package crschema

import (
	"math"
	"slices"
	"strings"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/jsontree"
)

// ValidateFields returns the violations of object in release, which is one of those that serve root. It modifies object.
func ValidateFields(group *matrix.GroupSchema, root matrix.SchemaField, release matrix.ReleaseSet, object map[string]any) []Violation {
	for _, name := range serverFields {
		delete(object, name)
	}
	v := fieldValidator{group: group, release: release}
	served, _ := group.FieldReleases(root, group.AllReleases())
	v.validateValue("", object, root.Type, served)
	return sortViolations(v.violations)
}

type fieldValidator struct {
	group      *matrix.GroupSchema
	release    matrix.ReleaseSet
	violations []Violation
}

// validateValue takes the releases that have the field at path. A server drops a null, so that has every type.
func (v *fieldValidator) validateValue(path string, value any, typeName matrix.TypeName, present matrix.ReleaseSet) {
	if value == nil || typeName == matrix.AnyType {
		return
	}
	expected, actual := getJSONType(typeName), getValueType(value)
	if !isAssignable(actual, expected) {
		v.violations = append(v.violations, Violation{Kind: WrongType, Path: path, Expected: expected, Actual: actual})
		return
	}
	switch value := value.(type) {
	case []any:
		for index, item := range value {
			v.validateValue(jsontree.Item(path, index), item, typeName[len(matrix.ListPrefix):], present)
		}
	case map[string]any:
		if structType, isStruct := v.group.Structs[typeName]; isStruct {
			v.validateStruct(path, value, structType, present)
			return
		}
		for key, item := range value {
			v.validateValue(jsontree.Join(path, key), item, typeName[len(matrix.MapPrefix):], present)
		}
	}
}

func (v *fieldValidator) validateStruct(path string, object map[string]any, structType matrix.SchemaStruct, parent matrix.ReleaseSet) {
	for name, value := range object {
		var present matrix.ReleaseSet
		field, isKnown := structType.Fields[name]
		if isKnown {
			present, _ = v.group.FieldReleases(field, parent)
		}
		switch {
		case present&v.release != 0:
			v.validateValue(jsontree.Join(path, name), value, field.Type, present)
		case !structType.Open && value != nil:
			v.violations = append(v.violations, Violation{
				Kind: UnknownField, Path: jsontree.Join(path, name), AcceptedBy: present, Siblings: listUnsetNames(structType.Fields, object),
			})
		}
	}
	for name, field := range structType.Fields {
		if field.Required == "" || object[name] != nil {
			continue
		}
		if _, required := v.group.FieldReleases(field, parent); required&v.release != 0 {
			v.violations = append(v.violations, Violation{Kind: MissingField, Path: jsontree.Join(path, name), AcceptedBy: parent &^ required})
		}
	}
}

func listUnsetNames[T any](known map[string]T, object map[string]any) (names []string) {
	for name := range known {
		if _, isSet := object[name]; !isSet {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

const integerOrString = "integer or string"

func getJSONType(typeName matrix.TypeName) string {
	switch name := string(typeName); {
	case strings.HasPrefix(name, matrix.ListPrefix):
		return "array"
	case strings.HasPrefix(name, matrix.MapPrefix), strings.HasPrefix(name, matrix.StructPrefix):
		return "object"
	case typeName == matrix.IntOrString:
		return integerOrString
	default:
		return name
	}
}

func getValueType(value any) string {
	switch value := value.(type) {
	case []any:
		return "array"
	case map[string]any:
		return "object"
	case string:
		return "string"
	case bool:
		return "boolean"
	case float64:
		if value != math.Trunc(value) {
			return "number"
		}
	}
	return "integer"
}

func isAssignable(actual, expected string) bool {
	return actual == expected || actual == "integer" && expected == "number" ||
		expected == integerOrString && (actual == "integer" || actual == "string")
}
