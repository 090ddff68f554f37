package affected

import (
	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/render"
)

// listWithStaleSources returns the nodes whose footprint has the chart of a Flux source that the cluster defines differently.
// A footprint may have read the source from a file that an overlay patches, or that another cluster uses.
func listWithStaleSources(graph *model.Graph, nodes []render.DeferredNode) []render.DeferredNode {
	type sourceKey struct{ cluster, kind, name string }
	definitions := map[sourceKey][]*model.Object{}
	addDefinitions := func(cluster string, objects []*model.Object) {
		for _, object := range objects {
			if object.Group() == model.FluxSourceGroup {
				key := sourceKey{cluster, object.Kind, object.Name}
				definitions[key] = append(definitions[key], object)
			}
		}
	}
	for _, node := range graph.Nodes {
		for _, unit := range node.Units {
			if !node.Unreferenced {
				addDefinitions(unit.Destination, unit.Objects)
			}
		}
	}
	for _, node := range nodes {
		if !node.Unreferenced {
			addDefinitions(node.Units[0].Destination, node.DefinedSources)
		}
	}
	specs := map[*model.Object]string{}
	getSpec := func(source *model.Object) string {
		if _, isEncoded := specs[source]; !isEncoded {
			specs[source] = string(jsontree.Encode(source.Map()["spec"]))
		}
		return specs[source]
	}
	return lists.Filter(nodes, func(node render.DeferredNode) bool {
		for _, used := range node.UsedSources {
			for _, defined := range definitions[sourceKey{node.Units[0].Destination, used.Kind, used.Name}] {
				if getSpec(defined) != getSpec(used) {
					return true
				}
			}
		}
		return false
	})
}
