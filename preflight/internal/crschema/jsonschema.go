package crschema

import (
	"bytes"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"

	"keda-preflight/preflight/internal/jsontree"
)

// JSONSchema is a compiled schema of one kind.
type JSONSchema struct{ compiled *jsonschema.Schema }

// CompileJSONSchema compiles a self-contained schema. Its errors quote nothing from text.
func CompileJSONSchema(text []byte) (JSONSchema, error) {
	const address = "file:///schema.json"
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
	if err != nil {
		return JSONSchema{}, errors.New("is not JSON")
	}
	unrequireDefaulted(document)
	compiler := jsonschema.NewCompiler()
	compiler.DefaultDraft(jsonschema.Draft4)         // The draft that CRDs are based on.
	compiler.UseLoader(jsonschema.SchemeURLLoader{}) // The default loader reads any file that a $ref names.
	if err := compiler.AddResource(address, document); err != nil {
		return JSONSchema{}, err
	}
	compiled, err := compiler.Compile(address)
	if _, isExternal := errors.AsType[*jsonschema.LoadURLError](err); isExternal {
		return JSONSchema{}, errors.New("refers to another document, which is not read")
	} else if err != nil {
		return JSONSchema{}, errors.New("is not a valid JSON schema")
	}
	return JSONSchema{compiled}, nil
}

// unrequireDefaulted removes the properties that have a default from each required list: a server sets defaults before it validates.
func unrequireDefaulted(document any) {
	switch node := document.(type) {
	case []any:
		for _, item := range node {
			unrequireDefaulted(item)
		}
	case map[string]any:
		if required, isList := node["required"].([]any); isList {
			required = slices.DeleteFunc(required, func(item any) bool {
				name, _ := item.(string)
				return jsontree.At(node, jsontree.Join("/properties", name, "default")) != nil
			})
			node["required"] = required
			if len(required) == 0 {
				delete(node, "required")
			}
		}
		for _, value := range node {
			unrequireDefaulted(value)
		}
	}
}

// Validate returns the violations of object. It modifies object.
func (s JSONSchema) Validate(object map[string]any) []Violation {
	dropNulls(object)
	failure, isInvalid := errors.AsType[*jsonschema.ValidationError](s.compiled.Validate(object))
	if !isInvalid {
		return nil
	}
	return sortViolations(slices.DeleteFunc(convertError(failure), func(violation Violation) bool {
		return violation.Path != "" && slices.Contains(serverFields, jsontree.Steps(violation.Path)[0])
	}))
}

// dropNulls removes the null fields, as a server does.
func dropNulls(value any) {
	switch node := value.(type) {
	case []any:
		for _, item := range node {
			dropNulls(item)
		}
	case map[string]any:
		maps.DeleteFunc(node, func(_ string, field any) bool { return field == nil })
		for _, field := range node {
			dropNulls(field)
		}
	}
}

func convertError(failure *jsonschema.ValidationError) (violations []Violation) {
	path := jsontree.Join("", failure.InstanceLocation...)
	switch cause := failure.ErrorKind.(type) {
	case *kind.Schema, *kind.Group, *kind.Reference, *kind.AllOf:
		for _, nested := range failure.Causes {
			violations = append(violations, convertError(nested)...)
		}
	case *kind.AdditionalProperties:
		for _, name := range cause.Properties {
			violations = append(violations, Violation{Kind: UnknownField, Path: jsontree.Join(path, name)})
		}
	case *kind.Required:
		for _, name := range cause.Missing {
			violations = append(violations, Violation{Kind: MissingField, Path: jsontree.Join(path, name)})
		}
	case *kind.Type:
		violations = append(violations, Violation{Kind: WrongType, Path: path, Expected: strings.Join(cause.Want, " or "), Actual: cause.Got})
	case *kind.Format:
		// Kubernetes defines formats, such as duration, differently from JSON Schema.
	default:
		keyword := "not"
		if keywords := cause.KeywordPath(); len(keywords) > 0 {
			keyword = keywords[0]
		}
		violations = append(violations, Violation{Kind: InvalidValue, Path: path, Expected: keyword})
	}
	return violations
}
