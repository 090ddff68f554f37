package drift

import (
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/structured-merge-diff/v7/fieldpath"
	"sigs.k8s.io/structured-merge-diff/v7/merge"
	"sigs.k8s.io/structured-merge-diff/v7/typed"

	"keda-preflight/preflight/internal/jsontree"
)

// structuredMerge returns live as Argo CD expects a server-side apply to leave it. Argo CD owns
// every field of the manifest as written, so each zero value that config lacks reads as a deletion.
func (c comparison) structuredMerge(written, config, live map[string]any) (map[string]any, error) {
	if !c.kind.InClientGo {
		merged := overlay(live, config, c.kind.Schema.DecodeOpenAPI()).(map[string]any)
		merged["metadata"] = overlay(live["metadata"], config["metadata"], metadataSchema())
		return merged, nil
	}
	converter, err := c.kind.TypeConverter()
	if err != nil {
		return nil, err
	}
	var values [3]*typed.TypedValue
	for i, object := range []map[string]any{written, config, live} {
		if values[i], err = converter.ObjectToTyped(&unstructured.Unstructured{Object: object}); err != nil {
			return nil, err
		}
	}
	owned, err := values[0].ToFieldSet()
	if err != nil {
		return nil, err
	}
	const manager, version = "argocd-controller", "only"
	managers := fieldpath.ManagedFields{manager: fieldpath.NewVersionedSet(owned, version, true)}
	updater := (&merge.UpdaterBuilder{Converter: oneVersion{}}).BuildUpdater()
	merged, _, err := updater.Apply(values[2], values[1], version, managers, manager, true)
	if merged == nil {
		return live, err
	}
	expected := jsontree.Decode(jsontree.Encode(merged.AsValue().Unstructured()))
	expected["apiVersion"] = live["apiVersion"] // The converter may have stood another version in for it.
	return expected, err
}

func metadataSchema() map[string]any {
	return map[string]any{"properties": map[string]any{
		"finalizers":      map[string]any{"x-kubernetes-list-type": "set"},
		"ownerReferences": map[string]any{"x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": []any{"uid"}},
	}}
}

// oneVersion is the converter for a merge in which every side has the same apiVersion.
type oneVersion struct{}

func (oneVersion) Convert(value *typed.TypedValue, _ fieldpath.APIVersion) (*typed.TypedValue, error) {
	return value, nil
}

func (oneVersion) IsMissingVersionError(error) bool { return false }

// overlay is that merge for a kind without a Go type, where config is the manifest as written
// and nothing is deleted. Maps merge and lists are replaced, unless the schema says otherwise.
func overlay(live, config any, schema map[string]any) any {
	switch stored := live.(type) {
	case map[string]any:
		fields, isMap := config.(map[string]any)
		if schema["x-kubernetes-map-type"] == "atomic" || !isMap && (config != nil || len(stored) == 0) {
			return config
		}
		merged := maps.Clone(stored)
		for key, value := range fields {
			merged[key] = overlay(stored[key], value, fieldSchema(schema, key))
		}
		return merged
	case []any:
		if listType := schema["x-kubernetes-list-type"]; len(stored) > 0 && (listType == "map" || listType == "set") {
			items, _ := config.([]any)
			return overlayItems(stored, items, schema)
		}
	}
	return config
}

func overlayItems(stored, items []any, schema map[string]any) []any {
	position := map[string]int{}
	for i, value := range stored {
		position[getItemKey(value, schema)] = i
	}
	merged := append([]any{}, stored...)
	for _, value := range items {
		i, found := position[getItemKey(value, schema)]
		switch {
		case !found:
			merged = append(merged, value)
		// The schema that Argo CD reads has no defaults, so it takes such an item for another one.
		case lacksKey(value, schema):
			merged[i] = value
		default:
			merged[i] = overlay(stored[i], value, jsontree.Map(schema, "items"))
		}
	}
	return merged
}

func lacksKey(value any, list map[string]any) bool {
	fields, _ := value.(map[string]any)
	return slices.ContainsFunc(jsontree.List(list, "x-kubernetes-list-map-keys"), func(key any) bool {
		name, _ := key.(string)
		return fields[name] == nil
	})
}

// getItemKey is an item's keys, with their defaults, or in a set the item itself.
func getItemKey(value any, list map[string]any) string {
	fields, _ := value.(map[string]any)
	keys := map[string]any{}
	for _, key := range jsontree.List(list, "x-kubernetes-list-map-keys") {
		name, _ := key.(string)
		jsontree.Fill(keys, name, fields[name])
		jsontree.Fill(keys, name, jsontree.Map(list, "items", "properties", name)["default"])
	}
	if len(keys) == 0 {
		return string(jsontree.Encode(value))
	}
	return string(jsontree.Encode(keys))
}

func fieldSchema(schema map[string]any, key string) map[string]any {
	if property := jsontree.Map(schema, "properties", key); property != nil {
		return property
	}
	return jsontree.Map(schema, "additionalProperties")
}
