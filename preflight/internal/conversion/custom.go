package conversion

import (
	"maps"
	"reflect"
	"slices"

	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/model"
)

// ConvertCustom converts a custom resource to apiVersion, if the OpenAPI schemas of its old and its new version agree on the
// fields that it sets, and on the defaults of those that it omits.
func ConvertCustom(object *model.Object, apiVersion string, oldSchema, newSchema map[string]any) Result {
	return runSteps(object, apiVersion, func(root cursor) { compareSchemas(root, oldSchema, newSchema) })
}

// compareSchemas requires a decision for each difference between the schemas that affects the value at the cursor.
func compareSchemas(c cursor, oldSchema, newSchema map[string]any) {
	value := c.get("")
	allowed := jsontree.List(newSchema, "enum")
	isAllowed := allowed == nil || slices.ContainsFunc(allowed, func(item any) bool { return reflect.DeepEqual(item, value) })
	if !isAllowed || !reflect.DeepEqual(oldSchema["type"], newSchema["type"]) {
		c.run(requireDecision("", convertField))
		return
	}
	for _, item := range c.listItems("") {
		compareSchemas(item, jsontree.Map(oldSchema, "items"), jsontree.Map(newSchema, "items"))
	}
	if fields, isMap := value.(map[string]any); isMap {
		compareSetFields(c, fields, oldSchema, newSchema)
		compareOmittedFields(c, fields, oldSchema, newSchema)
	}
}

func compareSetFields(c cursor, fields, oldSchema, newSchema map[string]any) {
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		isCommon := c.pointer == "" && slices.Contains([]string{"apiVersion", "kind", "metadata", "status"}, name)
		if isCommon || fields[name] == nil {
			continue
		}
		field := c.descend(jsontree.Join("", name))
		oldField, newField := findFieldSchema(oldSchema, name), findFieldSchema(newSchema, name)
		switch {
		case oldField != nil && newField == nil:
			field.run(requireDecision("", replaceField))
		case oldField == nil && newField != nil:
			field.run(requireDecision("", convertField))
		case oldField != nil:
			compareSchemas(field, oldField, newField)
		}
	}
}

func compareOmittedFields(c cursor, fields, oldSchema, newSchema map[string]any) {
	oldProperties, newProperties := jsontree.Map(oldSchema, "properties"), jsontree.Map(newSchema, "properties")
	for _, name := range slices.Sorted(maps.Keys(newProperties)) {
		if fields[name] != nil || c.pointer == "" && name == "status" {
			continue
		}
		path := jsontree.Join("", name)
		oldDefault, newDefault := jsontree.Map(oldProperties, name)["default"], jsontree.Map(newProperties, name)["default"]
		switch {
		case oldProperties[name] != nil && !reflect.DeepEqual(oldDefault, newDefault):
			c.run(requireDecision(path, chooseDefault))
		case newDefault == nil && slices.Contains(jsontree.List(newSchema, "required"), any(name)):
			c.run(requireDecision(path, addField))
		}
	}
}

// findFieldSchema returns the schema of a field of an object, which is empty if any value is kept, and nil if the field is pruned.
func findFieldSchema(parent map[string]any, name string) map[string]any {
	if property := jsontree.Map(parent, "properties", name); property != nil {
		return property
	}
	if values := jsontree.Map(parent, "additionalProperties"); values != nil {
		return values
	}
	if parent["x-kubernetes-preserve-unknown-fields"] == true {
		return map[string]any{}
	}
	return nil
}
