package livefacts

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"keda-preflight/preflight/internal/cluster"
	"keda-preflight/preflight/internal/collect/extract/inventory"
	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/parallel"
)

// excludedKinds contains the kinds that controllers create in large numbers, and those that cannot be listed.
var excludedKinds = []string{
	"Binding", "CertificateSigningRequest", "ComponentStatus", "ControllerRevision", "CSINode", "CSIStorageCapacity",
	"Endpoints", "EndpointSlice", "Event", "IPAddress", "Lease", "Node", "Pod", "ReplicaSet", "ResourceSlice", "VolumeAttachment",
}

// Inventory lists the kinds that a change can contain, and returns their objects redacted for a snapshot.
func (c *Client) Inventory(ctx context.Context, f *model.Facts) model.Inventory {
	kinds := findDeployableKinds(f)
	listed := parallel.MapLimit(cluster.Concurrency, kinds, func(kind model.Ref) model.Fact[[]json.RawMessage] {
		query, _ := cluster.ResolveQuery(f.Cluster.Discovery, model.Ref{APIVersion: kind.APIVersion, Kind: kind.Kind, Namespace: f.Scope})
		query.Namespaced = false // The scope is already the namespace of -n, so there is no fallback.
		if kind.Is("", "Secret") {
			query.Fields = "type!=helm.sh/release.v1"
		}
		return model.Found(cluster.List(ctx, c.Live, *query, func(item *map[string]any) (json.RawMessage, bool) {
			return redactObject(kind, *item), true
		}))
	})
	result := model.Inventory{Namespace: f.Scope, Kinds: map[string]model.Fact[[]json.RawMessage]{}}
	for i, kind := range kinds {
		result.Kinds[model.InventoryKey(kind)] = listed[i]
	}
	return result
}

func redactObject(kind model.Ref, object map[string]any) json.RawMessage {
	object["apiVersion"], object["kind"] = kind.APIVersion, kind.Kind
	return jsontree.Encode(inventory.Redact(kind, object))
}

// findDeployableKinds returns each kind once, in its most stable version.
func findDeployableKinds(f *model.Facts) []model.Ref {
	served := f.Cluster.Discovery.Served
	seen := map[string]bool{}
	var kinds []model.Ref
	for _, apiVersion := range slices.SortedFunc(maps.Keys(served), cluster.CompareByStability) {
		for _, resource := range served[apiVersion] {
			kind := model.Ref{APIVersion: apiVersion, Kind: resource.Kind}
			_, builtIn := f.Matrix.API(apiVersion, resource.Kind)
			isExcluded := builtIn && (slices.Contains(excludedKinds, kind.Kind) || strings.HasSuffix(kind.Kind, "Review"))
			if !isExcluded && !strings.HasSuffix(kind.Group(), "metrics.k8s.io") && !seen[model.InventoryKey(kind)] {
				seen[model.InventoryKey(kind)] = true
				kinds = append(kinds, kind)
			}
		}
	}
	return kinds
}
