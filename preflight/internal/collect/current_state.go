package collect

import (
	"context"
	"errors"
	"time"

	"keda-preflight/preflight/internal/apply"
	"keda-preflight/preflight/internal/input"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/parallel"
	"keda-preflight/preflight/internal/render/helm"
	"keda-preflight/preflight/internal/render/helm/tracing"
)

// compareWithCurrent adds to each unit its removed objects, and the results that require additional renders. Both depend on the
// unit's tool.
func (c *collection) compareWithCurrent(f *model.Facts) {
	if c.Inputs.Has(input.Instances, input.DeletedInstances, input.Permissions) {
		c.addRemovedObjects(f)
	}
	var repeated, traced []*model.Unit
	for _, unit := range f.Change.Units {
		if unit.MissingData != nil || unit.Chart == nil || len(unit.Chart.RenderErrors) > 0 {
			continue
		}
		if c.Inputs.Has(input.SecondRender) && unit.Applier.Tool == model.ArgoCD {
			repeated = append(repeated, unit)
		}
		if current := unit.Current; c.Inputs.Has(input.UnusedValues) && current != nil && current.MissingData == nil && current.Chart != nil {
			traced = append(traced, unit)
		}
	}
	c.renderEach("rendering the charts again", repeated, func(ctx context.Context, unit *model.Unit) {
		unit.Chart.Nondeterministic = helm.RenderTwice(ctx, unit.Chart)
	})
	c.renderEach("tracing the charts' values", traced, func(ctx context.Context, unit *model.Unit) {
		unit.Chart.UnusedValues = tracing.FindUnusedValues(ctx, unit)
	})
}

var errRenderTimeout = errors.New("it needs more than half of the remaining --timeout")

// renderEach calls render for units concurrently. Only one check reads the results, so the context of render ends after half of the
// remaining time, which leaves the other half to all other checks.
func (c *collection) renderEach(activity string, units []*model.Unit, render func(context.Context, *model.Unit)) {
	if len(units) == 0 {
		return
	}
	deadline, _ := c.ctx.Deadline() // Every run has a timeout.
	ctx, cancel := context.WithTimeoutCause(c.ctx, time.Until(deadline)/2, errRenderTimeout)
	defer cancel()
	c.progress(activity)
	parallel.Map(units, parallel.Counted(ctx, activity, len(units), func(unit *model.Unit) bool { render(ctx, unit); return true }))
}

func (c *collection) addRemovedObjects(f *model.Facts) {
	// An unreferenced file does not adopt a deployed object.
	type deploymentKey struct {
		destination    string
		isUnreferenced bool
	}
	var inChange map[deploymentKey]map[model.Ref]bool
	for _, unit := range f.Change.Units {
		if unit.Current == nil || unit.MissingData != nil || unit.Chart != nil && len(unit.Chart.RenderErrors) > 0 {
			continue
		}
		if inChange == nil {
			inChange = map[deploymentKey]map[model.Ref]bool{}
			for other, object := range f.Change.Objects() {
				key := deploymentKey{other.Destination, other.Unreferenced}
				if inChange[key] == nil {
					inChange[key] = map[model.Ref]bool{}
				}
				inChange[key][object.Identity()] = true
			}
		}
		deployed := inChange[deploymentKey{unit.Destination, unit.Unreferenced}]
		for _, object := range apply.NewPlan(unit, &f.LiveState).FindRemovedObjects(deployed) {
			unit.RemovedObjects = append(unit.RemovedObjects, new(*object))
		}
	}
	f.LiveState = c.readRemovedObjects(f)
}
