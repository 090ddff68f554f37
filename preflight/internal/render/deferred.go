package render

import (
	"context"
	"slices"

	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/render/footprint"
)

// DeferredNode is a node whose Kustomize build or chart has not been rendered or, if it has InertFiles, was rendered without those.
type DeferredNode struct {
	*model.GraphNode
	*footprint.Footprint
	task *task
}

// ListDeferred returns the deferred nodes of the latest graph.
func (b *Builder) ListDeferred() (nodes []DeferredNode) {
	for _, t := range b.scheduler.reachableTasks {
		if t.isDeferred || t.EmptiedFiles != nil {
			nodes = append(nodes, DeferredNode{t.node, t.footprint, t})
		}
	}
	return nodes
}

// DetectsSameTools reports whether the files of both builders indicate the same GitOps tools, which determine how a root is rendered.
func (b *Builder) DetectsSameTools(other *Builder) bool {
	return b.scheduler.isGitOps == other.scheduler.isGitOps && b.scheduler.usesFlux == other.scheduler.usesFlux
}

// Resume renders nodes and returns a new graph, in which the owners that they deploy may be deferred.
// baseline replaces BuildRequest.Baseline.
func (b *Builder) Resume(ctx context.Context, nodes []DeferredNode, baseline *model.Graph) (*model.Graph, error) {
	s := b.scheduler
	tasks := lists.Map(nodes, func(node DeferredNode) *task { return node.task })
	s.Baseline = baseline
	for _, t := range s.tasks {
		if !t.isDeferred && t.baselineState != t.getBaselineState() && !slices.Contains(tasks, t) {
			tasks = append(tasks, t)
		}
	}
	s.resumeTasks(ctx, tasks)
	s.runQueue(ctx)
	s.renderRoots(ctx)
	return s.newGraph(ctx)
}

// baselineState is what rendering an owner reads of its node in the baseline.
type baselineState struct{ isDeployed, hasRelease, isDeferred bool }

func (t *task) getBaselineState() baselineState {
	if t.Baseline == nil || t.Owner == nil {
		return baselineState{}
	}
	release := t.Baseline.FindRelease(t.Key())
	return baselineState{t.Baseline.FindDeployed(t.Key()) != nil, release != nil, release != nil && release.Units[0].IsDeferred}
}

// tryDeferring runs the task without Kustomize and Helm, or else without its inert files. It returns false if it must run in full.
func (t *task) tryDeferring(ctx context.Context) bool {
	t.DefersRendering = true
	t.render(ctx)
	t.DefersRendering = false
	if len(t.DeferredCalls) == 0 {
		return true
	}
	t.footprint = t.scheduler.request.Analyzer.Analyze(ctx, t.Job, taskLookup{task: t})
	if t.footprint.InertFiles != nil {
		t.EmptiedFiles = t.footprint.InertFiles
		t.render(ctx)
		return len(t.Units) == 1 && !t.Units[0].IsUnrendered()
	}
	if !t.footprint.IsBounded {
		return false
	}
	t.isDeferred = true
	for _, unit := range t.Units {
		unit.MissingData, unit.IsDeferred = nil, true
	}
	return true
}

// resumeTasks runs tasks again, without deferring them.
func (s *scheduler) resumeTasks(ctx context.Context, tasks []*task) {
	isResumed, paths := map[*task]bool{}, map[string]bool{}
	for _, t := range tasks {
		t.mayDefer, t.isDeferred, t.children, isResumed[t] = false, false, nil, true
		for _, path := range slices.Concat(t.ReadFiles, t.ReadDirectories) {
			paths[path] = true
		}
	}
	for path := range paths {
		if s.readBy[path] = slices.DeleteFunc(s.readBy[path], func(t *task) bool { return isResumed[t] }); len(s.readBy[path]) == 0 {
			delete(s.readBy, path)
		}
	}
	s.runTasks(ctx, tasks)
}

// resolveQueries resumes the deferred tasks that may define an object which one of tasks looked up, and then runs that one again.
// The output of tasks has not been recorded yet.
func (s *scheduler) resolveQueries(ctx context.Context, tasks []*task) {
	type query struct {
		cluster string
		ref     model.Ref
	}
	for len(s.deferredTasks) > 0 {
		providersOf := map[query][]*task{}
		var providers, consumers []*task
		for _, t := range tasks {
			for _, ref := range t.queries {
				key := query{t.ClusterName, ref}
				if _, isSearched := providersOf[key]; !isSearched {
					providersOf[key] = s.listProviders(t.ClusterName, ref)
					providers = append(providers, providersOf[key]...)
				}
			}
			if slices.ContainsFunc(t.queries, func(ref model.Ref) bool { return len(providersOf[query{t.ClusterName, ref}]) > 0 }) {
				consumers = append(consumers, t)
			}
		}
		if len(providers) == 0 {
			return
		}
		s.resumeTasks(ctx, lists.Filter(s.tasks, func(t *task) bool { return t.isDeferred && slices.Contains(providers, t) }))
		tasks = s.runConcurrently(ctx, consumers)
	}
}

func (s *scheduler) listProviders(cluster string, ref model.Ref) []*task {
	return lists.Filter(s.deferredTasks, func(t *task) bool {
		return t.isDeferred && t.Units[0].Destination == cluster && t.footprint.MayDefine(ref)
	})
}
