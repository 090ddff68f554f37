package livefacts

import (
	"context"
	"slices"
	"strings"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/cluster"
	"keda-preflight/preflight/internal/collect/extract/apiclients"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/parallel"
)

const apiUseConcurrency = 8

// APIUse finds the clients of apis, from a metadata list of each resource and from the server's metrics.
// The metrics have no namespace label, so they are read only for the full cluster.
func (c *Client) APIUse(ctx context.Context, f *model.Facts, apis []matrix.API) model.APIUse {
	use := model.APIUse{Writes: map[matrix.Kind]model.Fact[[]model.APIWrite]{}}
	if len(apis) == 0 {
		return use
	}
	var metrics sync.WaitGroup
	if f.Scope == "" {
		metrics.Go(func() { use.Requested = c.getRequestedAPIs(ctx) })
	}

	var queries []cluster.Query
	for _, api := range apis {
		if query, shouldList := buildWritesQuery(f, api); shouldList && !slices.Contains(queries, query) {
			queries = append(queries, query)
		}
	}
	lists := parallel.MapLimit(apiUseConcurrency, queries, func(query cluster.Query) model.Fact[[]apiclients.Write] {
		writes, missing := cluster.ListTyped[metav1.PartialObjectMetadataList](ctx, c.Live, query, getWrites)
		return model.Found(slices.Concat(writes...), missing)
	})
	for _, api := range apis {
		list := model.Known[[]apiclients.Write](nil)
		if query, shouldList := buildWritesQuery(f, api); shouldList {
			list = lists[slices.Index(queries, query)]
		}
		kind := matrix.Kind{APIVersion: api.APIVersion, Kind: api.Kind}
		use.Writes[kind] = model.Found(apiclients.Through(api.APIVersion, list.Value), list.MissingData)
	}
	metrics.Wait()
	return use
}

func getWrites(object *metav1.PartialObjectMetadata) ([]apiclients.Write, bool) {
	return apiclients.Writes(&object.ObjectMeta), true
}

// buildWritesQuery lists through the newest apiVersion, so that our own request does not
// appear in the metric as a client of the old one.
func buildWritesQuery(f *model.Facts, api matrix.API) (query cluster.Query, shouldList bool) {
	query = cluster.Query{APIVersion: api.APIVersion, Resource: api.Resource, Namespaced: api.Namespaced, Labels: apiclients.Selector}
	if newer, ok := f.Matrix.Successor(api, f.Cluster.Version); ok {
		if _, served := f.Cluster.Discovery.Resource(newer.APIVersion, newer.Kind); served {
			query.APIVersion = newer.APIVersion
		}
	}
	if api.Namespaced {
		query.Namespace = f.Scope
	}
	// Reviews are not stored, and events are numerous and expire within an hour. The metric covers both.
	transient := strings.HasSuffix(api.Kind, "Review") || api.Kind == "Event"
	return query, !transient && (api.Namespaced || f.Scope == "")
}

func (c *Client) getRequestedAPIs(ctx context.Context) model.Fact[[]model.APIResource] {
	var requested []model.APIResource
	metrics, err := c.GetPath(ctx, "/metrics", "text/plain")
	if err == nil {
		requested, err = apiclients.Requested(metrics)
	}
	return model.Found(requested, cluster.Query{Resource: "/metrics"}.MissingData("get", err))
}
