package matrix

import "errors"

// kedaField is a field of the spec of one of KEDA's kinds.
type kedaField struct {
	Kind  string `yaml:"kind"`
	Field string `yaml:"field"`
	// Shape is an OpenAPI type or "any", a list of one shape, or a mapping of names to shapes in which "*" is any name.
	Shape  any    `yaml:"shape"`
	Source string `yaml:"source"`
}

var kedaFields = newTable[kedaField]("keda-fields")

func (f kedaField) key() string { return f.Kind + " " + f.Field }

func (f kedaField) validate() error {
	if f.Kind == "" || f.Field == "" || convertToOpenAPI(f.Shape) == nil {
		return errors.New("kind, field and shape must be given, and a shape is string, integer, number, boolean, any, a list of one shape or a mapping of shapes")
	}
	return validateSource(f.Source)
}

// KEDASchema returns an OpenAPI schema for a kind of keda.sh, with the names and types that any release's CRD has.
// It is nil for another kind.
func (m *Matrix) KEDASchema(kind string) map[string]any {
	spec := map[string]any{}
	for _, field := range kedaFields.rows(m) {
		if field.Kind == kind {
			spec[field.Field] = field.Shape
		}
	}
	if len(spec) == 0 {
		return nil
	}
	return convertToOpenAPI(map[string]any{"spec": spec, "status": "any"})
}

// convertToOpenAPI returns nil if shape is invalid.
func convertToOpenAPI(shape any) map[string]any {
	switch shape {
	case "any":
		return map[string]any{"x-kubernetes-preserve-unknown-fields": true}
	case "string", "integer", "number", "boolean":
		return map[string]any{"type": shape}
	}
	if list, _ := shape.([]any); len(list) == 1 && convertToOpenAPI(list[0]) != nil {
		return map[string]any{"type": "array", "items": convertToOpenAPI(list[0])}
	}
	fields, _ := shape.(map[string]any)
	properties := map[string]any{}
	for name, field := range fields {
		schema := convertToOpenAPI(field)
		if schema == nil {
			return nil
		}
		properties[name] = schema
	}
	switch {
	case len(properties) == 0:
		return nil
	case properties["*"] != nil:
		return map[string]any{"type": "object", "additionalProperties": properties["*"]}
	}
	return map[string]any{"type": "object", "properties": properties}
}
