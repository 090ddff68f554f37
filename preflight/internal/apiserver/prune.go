package apiserver

import (
	"cmp"
	"encoding/json"
	"maps"

	apiextensionsv1 "k8s.io/apiextensions-api/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsconversion "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"

	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/model"
)

// parsedSchema is a CRD's schema in the forms that a server's libraries take.
type parsedSchema struct {
	*schema.Structural
	props *apiextensions.JSONSchemaProps
}

// parse leaves Structural nil when a server neither prunes nor defaults by the schema.
func parse(custom *model.Schema) (parsedSchema, error) {
	return model.Compile(custom, nil, func() (parsed parsedSchema, err error) {
		if custom.OpenAPI == nil {
			return parsed, nil
		}
		var written apiextensionsv1.JSONSchemaProps
		parsed.props = new(apiextensions.JSONSchemaProps)
		if err = json.Unmarshal(custom.OpenAPI, &written); err == nil {
			err = apiextensionsconversion.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(&written, parsed.props, nil)
		}
		if err == nil {
			parsed.Structural, err = schema.NewStructural(parsed.props)
		}
		return parsed, err
	})
}

// prune removes the fields of a custom resource that its schema lacks, and returns them with those that its metadata loses.
func (s Server) prune(custom *model.Schema, object map[string]any) (losses []Loss) {
	parsed, _ := parse(custom)
	// The library's own list of what it pruned cannot tell a dot in a key from one between keys.
	written := jsontree.Clone(object)
	if parsed.Structural != nil && !custom.KeepsUnknown {
		pruning.Prune(object, parsed.Structural, true)
	}
	walkSchema("", written, object, parsed.Structural, func(path string, written, kept map[string]any, node *schema.Structural) {
		for name, value := range written {
			if _, stays := kept[name]; !stays {
				hint := closest(name, maps.Keys(node.Properties))
				losses = append(losses, Loss{Path: jsontree.Join(path, name), Hint: hint, Rejected: len(node.Properties) > 0})
			} else if name == "metadata" && (path == "" || node.XEmbeddedResource) {
				losses = append(losses, s.read(jsontree.Encode(value), TypeOf(objectMeta), jsontree.Steps(path+"/metadata")).losses...)
			}
		}
	})
	return losses
}

// defaultCustom drops nulls and fills defaults, as a server does before it validates a custom resource.
func defaultCustom(custom *model.Schema, object map[string]any) {
	if parsed, _ := parse(custom); parsed.Structural != nil {
		if !custom.KeepsUnknown {
			defaulting.PruneNonNullableNullsWithoutDefaults(object, parsed.Structural)
		}
		defaulting.Default(object, parsed.Structural)
	}
	if custom.HasStatus {
		delete(object, "status")
	}
}

// ForbiddenNulls returns the pointers of the nulls in a custom resource that only a client-side write is rid of.
func (k Kind) ForbiddenNulls(object map[string]any) (pointers []string) {
	if k.Schema == nil {
		return nil
	}
	parsed, _ := parse(k.Schema)
	walkSchema("", object, object, parsed.Structural, func(path string, fields, _ map[string]any, node *schema.Structural) {
		for name, value := range fields {
			if field := fieldSchema(node, name); value == nil && !field.Nullable && field.Type != "" && field.Default.Object == nil {
				pointers = append(pointers, jsontree.Join(path, name))
			}
		}
	})
	return pointers
}

// walkSchema calls visit for each map of a custom resource that pruning kept, as it was written and as it is kept.
func walkSchema(path string, written, kept any, node *schema.Structural, visit func(path string, written, kept map[string]any, node *schema.Structural)) {
	node = cmp.Or(node, anyValue)
	switch kept := kept.(type) {
	case []any:
		for i := range kept {
			walkSchema(jsontree.Item(path, i), written.([]any)[i], kept[i], node.Items, visit)
		}
	case map[string]any:
		written := written.(map[string]any)
		visit(path, written, kept, node)
		for key, value := range kept {
			if key != "metadata" || path != "" && !node.XEmbeddedResource {
				walkSchema(jsontree.Join(path, key), written[key], value, fieldSchema(node, key), visit)
			}
		}
	}
}

var anyValue = new(schema.Structural)

func fieldSchema(node *schema.Structural, key string) *schema.Structural {
	if property, listed := node.Properties[key]; listed {
		return &property
	}
	if node.AdditionalProperties == nil {
		return anyValue
	}
	return cmp.Or(node.AdditionalProperties.Structural, anyValue)
}
