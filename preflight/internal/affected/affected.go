// Package affected renders, of a change and of its baseline, only the units whose findings can differ, and the context of those.
//
// Both graphs start with every bounded build and chart deferred (see package footprint). Two steps then repeat until neither
// selects a deferred node:
//
//  1. A node is resumed if the other graph has no deferred node with the same inputs. These are the nodes that the changed files reach.
//     So is a node whose footprint has read a Flux source that its cluster defines differently.
//  2. The rendered objects of the two graphs are compared. A node is resumed if its footprint may have an object that a check
//     relates to a changed one.
package affected

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/render"
	"keda-preflight/preflight/internal/render/footprint"
)

// Graphs are the graphs of a change and of its baseline. They have the same deferred nodes and UnaffectedDestinations.
type Graphs struct{ Baseline, Change *model.Graph }

// Build returns the graphs of two revisions of the same paths.
func Build(ctx context.Context, baseRequest, request render.BuildRequest) (graphs Graphs, err error) {
	analyzer := footprint.NewAnalyzer(request.Facts.Matrix)
	baseRequest.Analyzer, request.Analyzer = analyzer, analyzer
	var base, change render.Builder
	if graphs.Baseline, err = base.Start(ctx, baseRequest); err != nil {
		return Graphs{}, err
	}
	request.Baseline = graphs.Baseline
	graphs.Change, err = change.Start(ctx, request)
	for err == nil {
		baseNodes, nodes := base.ListDeferred(), change.ListDeferred()
		baseSelected, selected := listUnmatched(baseNodes, nodes), listUnmatched(nodes, baseNodes)
		if len(baseSelected)+len(selected) == 0 {
			baseSelected, selected = listWithStaleSources(graphs.Baseline, baseNodes), listWithStaleSources(graphs.Change, nodes)
		}
		if len(baseSelected)+len(selected) == 0 {
			changes := newImpact(analyzer, request.Facts, graphs, nodes)
			// The configuration of a Kubernetes component in a file of its own is in no node, and applies to every destination.
			changes.isGlobal = changes.isGlobal || !reflect.DeepEqual(baseRequest.Files.Configs, request.Files.Configs)
			changes.isGlobal = changes.isGlobal || !change.DetectsSameTools(&base)
			baseSelected, selected = changes.selectNodes(baseNodes), changes.selectNodes(nodes)
			if len(baseSelected)+len(selected) == 0 {
				setUnaffectedDestinations(graphs, changes)
				return graphs, nil
			}
		}
		if graphs.Baseline, err = base.Resume(ctx, baseSelected, nil); err == nil {
			graphs.Change, err = change.Resume(ctx, selected, graphs.Baseline)
		}
	}
	return Graphs{}, err
}

// listUnmatched returns the nodes whose key does not occur equally often in others.
func listUnmatched(nodes, others []render.DeferredNode) []render.DeferredNode {
	balance := map[model.Checksum]int{}
	keys := lists.Map(nodes, func(node render.DeferredNode) model.Checksum { return hashNode(node.GraphNode) })
	for _, key := range keys {
		balance[key]++
	}
	for _, other := range others {
		balance[hashNode(other.GraphNode)]--
	}
	var unmatched []render.DeferredNode
	for i, node := range nodes {
		if balance[keys[i]] != 0 {
			unmatched = append(unmatched, node)
		}
	}
	return unmatched
}

// hashNode covers the inputs and the state of a node.
func hashNode(node *model.GraphNode) model.Checksum {
	sum := sha256.New()
	_, _ = fmt.Fprintln(sum, hashContext(node), node.FootprintDigest, node.InputDigest, node.ReleaseDigest)
	return model.Checksum(sum.Sum(nil))
}

// hashContext covers how and where the objects of a node are applied.
func hashContext(node *model.GraphNode) model.Checksum {
	sum := sha256.New()
	_, _ = fmt.Fprintln(sum, node.Cluster, node.Unreferenced)
	if node.Owner == nil {
		_, _ = fmt.Fprintln(sum, node.Root.Name, node.Root.IsOrphan)
	} else {
		_, _ = fmt.Fprintln(sum, node.Owner.Ref, node.Owner.File())
		sum.Write(node.Owner.JSON)
	}
	for _, unit := range node.Units {
		_, _ = fmt.Fprintln(sum, unit.Destination, unit.Namespace, unit.IsUndeployed(), unit.State(), unit.Sync.Options)
		for _, controller := range unit.Controllers.Detected {
			_, _ = fmt.Fprintln(sum, controller)
		}
		for _, problem := range unit.Problems {
			_, _ = fmt.Fprintln(sum, problem.Kind, problem.Names, problem.Certain)
		}
	}
	return model.Checksum(sum.Sum(nil))
}

// setUnaffectedDestinations keeps one destination if none is affected, so that the checks of the run as a whole have a variant.
func setUnaffectedDestinations(graphs Graphs, changes *impact) {
	isUnaffected, units := map[string]bool{}, slices.Concat(graphs.Change.Manifests, graphs.Change.Units)
	for _, unit := range units {
		if !changes.isGlobal && changes.destinations[unit.Destination] == nil {
			isUnaffected[unit.Destination] = true
		}
	}
	if names := slices.Sorted(maps.Keys(isUnaffected)); len(names) > 0 && len(names) == len(model.GroupByDestination(units)) {
		delete(isUnaffected, names[0])
	}
	graphs.Baseline.UnaffectedDestinations, graphs.Change.UnaffectedDestinations = isUnaffected, isUnaffected
}
