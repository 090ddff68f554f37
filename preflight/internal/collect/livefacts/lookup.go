package livefacts

import (
	"context"

	"keda-preflight/preflight/internal/cluster"
	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/render/helm"
)

// Lookup returns the implementation of a chart's lookup function.
func (c *Client) Lookup(discovery model.Discovery) helm.Lookup {
	return func(ctx context.Context, ref model.Ref) ([]map[string]any, *model.MissingData) {
		query, missing := cluster.ResolveQuery(discovery, ref)
		if query == nil {
			return nil, missing
		}
		query.Namespaced = false // A template must not receive one namespace's objects as the full list.
		if ref.Name == "" {
			return cluster.List(ctx, c.Live, *query, func(item *map[string]any) (map[string]any, bool) { return *item, true })
		}
		data, missing := c.Get(ctx, *query, ref.Name)
		if object := jsontree.Decode(data); object != nil {
			return []map[string]any{object}, nil
		}
		return nil, missing
	}
}
