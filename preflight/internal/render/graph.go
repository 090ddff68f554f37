package render

import (
	"bytes"
	"context"
	"slices"

	"keda-preflight/preflight/internal/gitops"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/render/argocd"
)

// listReachableTasks returns the tasks of the graph. A root that another root turned out to deploy is superseded by it.
func (s *scheduler) listReachableTasks() []*task {
	superseded := map[*candidate]bool{}
	for _, e := range s.candidates {
		readers := s.listReaders(e.Path)
		at := slices.IndexFunc(readers, func(t *task) bool { return t.root != e && !superseded[t.root] })
		if superseded[e], s.roots[e.Name] = e.task == nil || at >= 0, e; at >= 0 {
			s.roots[e.Name] = readers[at].root
		}
	}
	reached := map[*task]bool{}
	var reach func(t *task, isUnreferenced bool)
	reach = func(t *task, isUnreferenced bool) {
		// An owner that several entries define alike is unreferenced only if they all are.
		if !reached[t] || t.isUnreferenced && !isUnreferenced {
			reached[t], t.isUnreferenced = true, isUnreferenced
			for _, next := range t.children {
				reach(next, isUnreferenced)
			}
		}
	}
	rootTasks := lists.Filter(s.tasks, func(t *task) bool { return t.Owner == nil && !superseded[t.root] })
	deploysEntryPoint := s.indexDeployersOfEntryPoints()
	for _, t := range rootTasks {
		reach(t, s.isUnreferenced(t.root) && !deploysEntryPoint[t.root])
	}
	for {
		isTarget := s.indexUnresolvedTargets(func(t *task) bool { return reached[t] && !t.isUnreferenced })
		targets := lists.Filter(rootTasks, func(t *task) bool { return t.isUnreferenced && t.root.isDeployedAsPartOf(isTarget) })
		if len(targets) == 0 {
			break
		}
		for _, t := range targets {
			reach(t, false)
		}
	}
	return lists.Filter(s.tasks, func(t *task) bool { return reached[t] })
}

// getManifestsUnit returns the merged unit for a plain object. A hook's annotation determines its tool.
func (t *task) getManifestsUnit(graph *model.Graph, object *model.Object, from *model.Unit) *model.Unit {
	name, tool := "manifests", model.Kubectl
	if t.Facts.Change.Applier.Tool == "" && bytes.Contains(object.JSON, []byte(`/hook"`)) {
		if hookOf := gitops.MarkHook(object); hookOf != "" {
			name, tool = "hooks", hookOf
		}
	} else if t.Facts.Change.Applier.Tool != model.Kubectl && t.Facts.Change.Applier.Tool != model.Flux {
		gitops.MarkHook(object)
	}
	applier := t.GetApplier(tool)
	if t.IsOrphan && applier == (model.Applier{Tool: model.Kubectl}) {
		// Something other than the repository's tool applies it, if anything does, so no way of applying is held against it.
		applier.ServerSide, applier.ForceConflicts = true, true
	}
	for _, unit := range graph.Manifests {
		if unit.Destination == t.ClusterName && unit.Applier == applier &&
			unit.Unreferenced == from.Unreferenced && unit.UndeployedPath == from.UndeployedPath {
			return unit
		}
	}
	unit := &model.Unit{Name: name, Destination: t.ClusterName, Namespace: t.Namespace, Applier: applier}
	unit.Unreferenced, unit.UndeployedPath = from.Unreferenced, from.UndeployedPath
	graph.Manifests = append(graph.Manifests, unit)
	return unit
}

// copyUnits gives each task copies of its units, and returns a function that restores the originals.
func (s *scheduler) copyUnits() (restore func()) {
	originals := lists.Map(s.tasks, func(t *task) []*model.Unit { return t.Units })
	for _, t := range s.tasks {
		t.Units = lists.Map(t.Units, func(original *model.Unit) *model.Unit {
			unit := new(*original)
			unit.Problems = slices.Clone(unit.Problems)
			return unit
		})
	}
	return func() {
		for i, units := range originals {
			s.tasks[i].Units = units
		}
	}
}

// newGraph converts the finished tasks to a graph. It may be called again after more tasks have run.
func (s *scheduler) newGraph(ctx context.Context) (*model.Graph, error) {
	defer s.copyUnits()()
	tasks := s.listReachableTasks()
	s.reachableTasks = tasks
	s.checkDependencies(ctx, tasks)
	s.applyKustomizationMutators(tasks)
	s.checkClusterLists(tasks)
	for _, t := range tasks {
		if t.err != nil && !s.Files.FS.IsBaseline() {
			return nil, t.err
		}
	}
	s.createNodes()
	graph := model.NewGraph(lists.Map(tasks, func(t *task) *model.GraphNode { return t.node }))
	graph.Controllers = s.FindControllers("", "")
	graph.RootOf, graph.RegisteredClusters = map[string]*model.Root{}, map[string]bool{}
	for name, root := range s.roots {
		graph.RootOf[name] = s.newRoot(root)
	}
	graph.Notes = append(s.listNotes(tasks), s.markUndeployed(graph, tasks)...)
	for _, t := range tasks {
		t.addUnits(graph)
	}
	return graph, s.checkVersionHasOneChart(ListUserOwners(graph))
}

func (s *scheduler) newRoot(c *candidate) *model.Root {
	return &model.Root{
		Name: c.Name, Path: s.Files.FS.ToWorkingPath(c.Path),
		DeclaresOwners: c.declaresOwners, IsSelfManaged: c.findManagedDirectory() != "", IsOrphan: c.isOrphan,
		IsInvalid: c.Err != nil,
	}
}

// createNodes creates the node of every task. That of a superseded task is reachable only as a Parent.
func (s *scheduler) createNodes() {
	toWorkingPath := s.Files.FS.ToWorkingPath
	for _, t := range s.tasks {
		node := &model.GraphNode{
			Owner: t.Owner, IsUserSupplied: t.IsUserSupplied(), Cluster: t.ClusterName, Units: t.Units, Unreferenced: t.isUnreferenced,
			Files: lists.Map(t.ReadFiles, toWorkingPath), Directories: lists.Map(t.ReadDirectories, toWorkingPath),
			Sources: lists.Distinct(t.RemoteSources), References: t.References,
		}
		t.node = node
		if t.parent == nil {
			node.Root = s.newRoot(t.root)
		} else {
			node.Parent, node.Root = t.parent.node, t.parent.node.Root
		}
		if !s.HasBaseline() {
			continue
		}
		// A task that timed out may not have read all its inputs, so it never counts as unchanged.
		timedOutInBaseline := t.isTimedOut && s.Files.FS.IsBaseline()
		if node.State() != model.Rendered && !timedOutInBaseline {
			node.InputDigest = t.inputDigest()
		}
		if t.footprint != nil {
			node.FootprintDigest = t.footprint.Digest
		}
		if t.Owner != nil && t.Owner.Kind == gitops.HelmRelease.Kind && len(t.Units) > 0 {
			node.ReleaseDigest = t.HashObjects()
		}
	}
	for _, t := range s.tasks {
		t.node.Children = lists.Map(t.children, func(child *task) *model.GraphNode { return child.node })
	}
}

// addUnits adds the task's units to graph.Units, or their objects to graph.Manifests.
func (t *task) addUnits(graph *model.Graph) {
	for _, unit := range t.Units {
		unit.Node = t.node
		unit.Unreferenced = t.isUnreferenced && t.HasBaseline()
		if t.Owner != nil {
			unit.Controllers = t.GetControllers()
		}
		for _, secret := range lists.Filter(unit.Objects, argocd.IsClusterSecret) {
			graph.RegisteredClusters[argocd.ParseClusterSecret(secret).Name] = true
		}
		switch {
		case t.Owner != nil || unit.MissingData != nil || unit.Chart != nil || unit.IsDeferred:
			graph.Units = append(graph.Units, unit)
		case graph.IsReadByOwner(t.node.Root.Path):
			// The root deploys itself, so the owner's unit has its objects.
		default:
			for _, object := range unit.Objects {
				manifests := t.getManifestsUnit(graph, object, unit)
				manifests.Objects = append(manifests.Objects, object)
			}
		}
	}
}
