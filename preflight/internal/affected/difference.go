package affected

import (
	"hash/maphash"

	"keda-preflight/preflight/internal/collect/extract/platform"
	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/render"
	"keda-preflight/preflight/internal/render/footprint"
)

// placedObject is an object with the destination and the default namespace of its unit.
type placedObject struct {
	*model.Object
	destination, defaultNamespace string
}

// difference has what occurs in only one of two graphs.
type difference struct {
	nodes   []*model.GraphNode
	objects []placedObject
}

// objectKey is equal for an object that the same node applies with the same content in both revisions.
type objectKey struct {
	node              model.Checksum
	content           [2]uint64
	destination, file string
}

func compareGraphs(analyzer *footprint.Analyzer, graphs Graphs) difference {
	seeds := [2]maphash.Seed{maphash.MakeSeed(), maphash.MakeSeed()}
	nodes, objects := multiset[model.Checksum, *model.GraphNode]{}, multiset[objectKey, placedObject]{}
	for side, graph := range []*model.Graph{graphs.Baseline, graphs.Change} {
		addObject := func(node model.Checksum, object placedObject) {
			content := [2]uint64{maphash.Bytes(seeds[0], object.JSON), maphash.Bytes(seeds[1], object.JSON)}
			objects.add(side, objectKey{node, content, object.destination, object.File()}, object)
		}
		for _, node := range graph.Nodes {
			nodeKey, contextKey := hashNode(node), hashContext(node)
			nodes.add(side, nodeKey, node)
			if node.Owner != nil {
				addObject(model.Checksum{}, placedObject{node.Owner, node.Cluster, ""})
			}
			for _, unit := range node.Units {
				for _, object := range unit.Objects {
					placed := placedObject{object, unit.Destination, unit.Namespace}
					switch {
					case render.IsOwner(object.Ref):
						addObject(model.Checksum{}, placed)
					case unit.Chart != nil && analyzer.GetReach(object) != footprint.Local:
						// The version and the values of an add-on's chart matter even if its objects are the same.
						addObject(nodeKey, placed)
					default:
						addObject(contextKey, placed)
					}
				}
			}
		}
	}
	return difference{nodes.listUnbalanced(), objects.listUnbalanced()}
}

// multiset counts the occurrences of each key in the baseline (side 0) and in the change (side 1).
type multiset[K comparable, V any] map[K]*multisetEntry[V]

type multisetEntry[V any] struct {
	value  V
	counts [2]int
}

func (m multiset[K, V]) add(side int, key K, value V) {
	if m[key] == nil {
		m[key] = &multisetEntry[V]{value: value}
	}
	m[key].counts[side]++
}

// listUnbalanced returns, in no particular order, a value of each key whose counts differ.
func (m multiset[K, V]) listUnbalanced() (values []V) {
	for _, entry := range m {
		if entry.counts[0] != entry.counts[1] {
			values = append(values, entry.value)
		}
	}
	return values
}

// selectorKinds are the kinds that checks relate to workloads by label selectors or by the number of replicas.
var selectorKinds = map[model.Ref]bool{
	{Kind: "Service"}: true, {Kind: "LimitRange"}: true, {Kind: "ResourceQuota"}: true,
	{APIVersion: "policy", Kind: "PodDisruptionBudget"}: true, {APIVersion: "autoscaling", Kind: "HorizontalPodAutoscaler"}: true,
}

// encodeSelectorFields returns the fields of object through which it selects pods or is selected, or "" if it has none.
func encodeSelectorFields(object *model.Object) string {
	if selectorKinds[model.Ref{APIVersion: object.Group(), Kind: object.Kind}] {
		return string(jsontree.Encode(jsontree.At(object.Map(), "/spec")))
	}
	template, hasPods := platform.FindPodTemplate(object.Ref)
	if !hasPods {
		return ""
	}
	fields := object.Map()
	return string(jsontree.Encode([]any{jsontree.At(fields, "/spec/replicas"), jsontree.At(fields, template+"/metadata/labels")}))
}
