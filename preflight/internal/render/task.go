package render

import (
	"context"
	"slices"
	"sync"

	"keda-preflight/preflight/internal/gitops"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/render/footprint"
	"keda-preflight/preflight/internal/render/renderer"
)

// findCycle names the owners from the ancestor with that identity down to the task's. It returns nil if there is no such ancestor.
func (t *task) findCycle(identity model.Ref, cluster string) []string {
	var names []string
	for above := t; above != nil && above.Owner != nil; above = above.parent {
		if names = append(names, above.Owner.Describe()); above.Owner.Identity() == identity && above.ClusterName == cluster {
			slices.Reverse(names)
			return names
		}
	}
	return nil
}

// task is a job with its position in the graph that is being built.
type task struct {
	*renderer.Job
	scheduler *scheduler
	root      *candidate
	// parent is nil for the task of a root.
	parent   *task
	children []*task
	// node is set after rendering.
	node *model.GraphNode
	// isUnreferenced is set after rendering if no deployed root reaches the task.
	isUnreferenced bool
	// isUnusedComponent is true for a Kustomize component that no kustomization includes.
	isUnusedComponent bool
	// isTimedOut is true if --timeout expired before the task was rendered.
	isTimedOut bool
	// mayDefer is true until the task's objects are needed. isDeferred is true if its latest run left them out.
	mayDefer, isDeferred bool
	// footprint is nil for a task that was never considered for deferring, or that calls neither Kustomize nor Helm.
	footprint *footprint.Footprint
	// queries are the named objects that it looked up among the rendered ones.
	queries []model.Ref
	// baselineState and inputDigest are those of its latest run. inputDigest is computed on demand.
	baselineState baselineState
	inputDigest   func() model.Checksum
	// err is an error in a path that -f names, which ends the run.
	err error
}

func (s *scheduler) newRootTask(root *candidate) *task {
	t := &task{scheduler: s, root: root, mayDefer: s.request.Analyzer != nil && !root.IsExplicit}
	t.Job = &renderer.Job{Environment: s.Environment, Lookup: taskLookup{t, true}, Entry: root.Entry, IsOrphan: root.isOrphan}
	return t
}

func (t *task) newChildTask(owner *model.Object, cluster string) *task {
	child := t.scheduler.newRootTask(t.root)
	child.parent, child.Owner, child.ClusterName = t, owner, cluster
	child.HasUnsetValues = t.dependsOnUnsetValues(owner)
	child.mayDefer = t.scheduler.request.Analyzer != nil
	child.HasParentOwner = t.Owner != nil
	child.IsSelfManaged = t.root.findManagedDirectory() != ""
	return child
}

// run renders or defers the task, and discards the output of any earlier run.
func (t *task) run(ctx context.Context) {
	t.isDeferred, t.baselineState, t.inputDigest = false, t.getBaselineState(), sync.OnceValue(t.HashInputs)
	if !t.mayDefer || !t.tryDeferring(ctx) {
		t.EmptiedFiles = nil
		t.render(ctx)
	}
	t.recordTimeout(ctx)
}

func (t *task) render(ctx context.Context) {
	t.Output, t.err, t.queries = renderer.Output{}, nil, nil
	if t.Owner == nil {
		t.renderRoot(ctx)
		return
	}
	if t.scheduler.useOverrides && t.scheduler.isOverridable(t) {
		return
	}
	ownerSync, err := gitops.SyncOf(t.Owner)
	if err == nil {
		err = findRenderer(t.Owner.Ref).Render(ctx, t.Job)
	}
	switch {
	case err != nil && t.IsUserSupplied() && t.Entry.IsExplicit:
		t.err = renderer.NewMalformedError(t.Owner, err)
	case err != nil:
		t.Units = []*model.Unit{{MissingData: &model.MissingData{Reason: "is not valid: " + gitops.Explain(err), Kind: model.Malformed}}}
	}
	t.assignOwner(ownerSync)
}

// assignOwner sets the name, location and sync options that the task's units take from its owner.
func (t *task) assignOwner(ownerSync model.Sync) {
	for _, unit := range t.Units {
		unit.Name, unit.Owner = t.Owner.Describe()+unit.Name, t.Owner
		unit.Source, unit.File = t.Owner.Source, t.Owner.File()
		unit.Applier = t.Facts.Change.Applier
		unitSync := ownerSync
		unitSync.Options = slices.Concat(ownerSync.Options, unit.Sync.Options)
		gitops.Govern(unit, gitops.ToolOf(t.Owner.Ref), unitSync)
	}
}

// recordTimeout makes the units unresolved that were not rendered when ctx ended, whatever error that caused.
func (t *task) recordTimeout(ctx context.Context) {
	if ctx.Err() == nil {
		return
	}
	for _, unit := range t.Units {
		if unit.MissingData != nil {
			unit.MissingData, t.isTimedOut = NewTimeoutData(ctx, "was not rendered"), true
		}
	}
}

// NewTimeoutData returns the missing data for work that the end of ctx interrupted. reason says what was not done.
func NewTimeoutData(ctx context.Context, reason string) *model.MissingData {
	cause := context.Cause(ctx).Error()
	return &model.MissingData{Reason: reason + ": " + cause, Kind: model.TimedOut, Cause: cause}
}
