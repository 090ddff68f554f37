package livefacts

import (
	"context"
	"maps"
	"slices"
	"strings"

	kjson "sigs.k8s.io/json"

	"keda-preflight/preflight/internal/crd"
	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/model"
)

// PublishedSchema reads a custom kind's schema from the server's OpenAPI, which needs no permission.
// It returns nil when the server does not publish it, as before Kubernetes 1.24.
func (c *Client) PublishedSchema(ctx context.Context, kind model.Ref, definition string) *model.Schema {
	body, err := c.GetPath(ctx, "/openapi/v3/apis/"+kind.APIVersion, "application/json")
	var document struct {
		Paths      map[string]struct{} `json:"paths"`
		Components struct {
			Schemas map[string]map[string]any `json:"schemas"`
		} `json:"components"`
	}
	if err != nil || kjson.UnmarshalCaseSensitivePreserveInts(body, &document) != nil {
		return nil
	}
	// A model is named after its group, with the labels reversed.
	labels := strings.Split(kind.Group(), ".")
	slices.Reverse(labels)
	schema := document.Components.Schemas[strings.Join(append(labels, crd.VersionOf(kind.APIVersion), kind.Kind), ".")]
	if schema["properties"] == nil {
		return nil
	}
	inlineMetadata(schema)
	resource, _, _ := strings.Cut(definition, ".")
	hasStatus := slices.ContainsFunc(slices.Collect(maps.Keys(document.Paths)), func(path string) bool {
		return strings.HasSuffix(path, "/"+resource+"/{name}/status")
	})
	return &model.Schema{CRD: definition, OpenAPI: jsontree.Encode(schema), HasStatus: hasStatus}
}

// inlineMetadata replaces the references to ObjectMeta that a server adds to a CRD's schema.
func inlineMetadata(value any) {
	node, _ := value.(map[string]any)
	if metadata, _ := node["metadata"].(map[string]any); metadata["allOf"] != nil || metadata["$ref"] != nil {
		node["metadata"] = map[string]any{"type": "object"}
	}
	for _, child := range node {
		inlineMetadata(child)
	}
}
