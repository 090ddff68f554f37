package pipeline

import (
	"slices"
	"sync"

	"keda-preflight/preflight/internal/affected"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/render"
)

// buildGraph is the graphSource of a revision that has no baseline.
func (r *revision) buildGraph(request render.BuildRequest) (graph, baseGraph *model.Graph, err error) {
	graph, err = render.Build(r.ctx, request)
	return graph, nil, err
}

// isIncremental reports whether the run may omit what the change cannot affect.
// A cluster's missing evidence, and what the flags add to the files, affect the verdict also on an unchanged unit.
func (r *revision) isIncremental() bool {
	hasFlagInput := r.Chart.Ref != "" || r.Chart.Version != "" || r.NamesKEDA() || len(r.AddOns)+len(r.FromAddOns) > 0
	return r.OmitsUnaffected && r.Offline && !hasFlagInput && r.FromKEDA.IsZero()
}

// startBaseline starts rendering base. It returns the graphSource of r, and a function that waits for the baseline.
// An error in the baseline only means that fewer problems count as existing.
func (r *revision) startBaseline(base *revision, awaitInput func() (localInput, error)) (graphSource, func() (renderedChange, error)) {
	awaitBaseInput := start(base.readInput)
	awaitGraphs := sync.OnceValues(func() (affected.Graphs, error) {
		baseRequest, isBaseRead := base.prepareRenderRequest(awaitBaseInput)
		request, isRead := r.prepareRenderRequest(awaitInput)
		if !isBaseRead || !isRead {
			return affected.Graphs{}, nil
		}
		return affected.Build(r.ctx, baseRequest, request)
	})
	// getIncremental returns no graphs and no error if both revisions must be rendered in full.
	getIncremental := func() (affected.Graphs, error) {
		if !r.isIncremental() {
			return affected.Graphs{}, nil
		}
		return awaitGraphs()
	}
	awaitBase := start(func() (renderedChange, error) {
		return base.renderChange(awaitBaseInput, func(request render.BuildRequest) (*model.Graph, *model.Graph, error) {
			if graphs, err := getIncremental(); graphs.Baseline != nil || err != nil {
				return graphs.Baseline, nil, err
			}
			return base.buildGraph(request)
		})
	})
	return func(request render.BuildRequest) (graph, baseGraph *model.Graph, err error) {
		if graphs, err := getIncremental(); graphs.Change != nil || err != nil {
			return graphs.Change, graphs.Baseline, err
		}
		baseChange, _ := awaitBase()
		request.Baseline = baseChange.Change.Graph
		graph, err = render.Build(r.ctx, request)
		return graph, request.Baseline, err
	}, awaitBase
}

// prepareRenderRequest returns the request for the files of an offline run. renderChange reports why isValid is false.
func (r *revision) prepareRenderRequest(awaitInput func() (localInput, error)) (request render.BuildRequest, isValid bool) {
	b := r.newBuilder()
	local, err := awaitInput()
	if err != nil || b.readServer() != nil || b.Cluster.Version.IsZero() {
		return request, false
	}
	return b.newRenderRequest(local.files, nil), true
}

// omitUnaffectedUnits removes the deferred units and those of the unaffected destinations, and counts them.
// Each other destination keeps one empty unit instead, so that the change and the baseline have the same variants.
func omitUnaffectedUnits(change *model.Change) {
	isInUnaffectedDestination := func(unit *model.Unit) bool { return change.Graph.UnaffectedDestinations[unit.Destination] }
	change.ToolUnits = slices.DeleteFunc(change.ToolUnits, isInUnaffectedDestination)
	var kept, placeholders []*model.Unit
	isDeployedTo := map[string]bool{}
	for _, unit := range change.Units {
		if !unit.IsDeferred && !isInUnaffectedDestination(unit) {
			kept = append(kept, unit)
			isDeployedTo[unit.Destination] = isDeployedTo[unit.Destination] || !unit.IsUndeployed()
		}
	}
	change.UnaffectedUnitCount = len(change.Units) - len(kept)
	for _, unit := range change.Units {
		if unit.IsDeferred && !unit.IsUndeployed() && !isInUnaffectedDestination(unit) && !isDeployedTo[unit.Destination] {
			isDeployedTo[unit.Destination] = true
			placeholders = append(placeholders, newPlaceholderUnit(unit.Destination))
		}
	}
	if len(kept)+len(placeholders) == 0 && len(change.Units) > 0 {
		placeholders = append(placeholders, newPlaceholderUnit(change.Units[0].Destination))
	}
	change.Units = append(kept, placeholders...)
}

func newPlaceholderUnit(destination string) *model.Unit {
	return &model.Unit{Name: "manifests", Destination: destination, Applier: model.Applier{Tool: model.Kubectl}, IsDeferred: true}
}
