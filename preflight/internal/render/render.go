// Package render builds the deployment graph.
//
// It selects as roots the entries that nothing else reads, renders them, and schedules a job for each owner among the
// resulting objects, until no owner is left. Jobs run concurrently in phases, so that a source or a ConfigMap is rendered
// before the owners that reference it. The packages argocd and flux render the owners.
package render

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"keda-preflight/preflight/internal/english"
	"keda-preflight/preflight/internal/gitops"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/parallel"
	"keda-preflight/preflight/internal/render/footprint"
	"keda-preflight/preflight/internal/render/helm/charts"
	"keda-preflight/preflight/internal/render/renderer"
	"keda-preflight/preflight/internal/source"
	"keda-preflight/preflight/internal/source/fetch"
)

// BuildRequest is the input of Build.
type BuildRequest struct {
	// Facts, Files, Cluster, Namespace, Access, Fetcher, Cache and Baseline are described in renderer.Environment.
	Facts     *model.Facts
	Files     *source.Files
	Cluster   renderer.Cluster
	Namespace string
	Access    charts.Source
	Fetcher   *fetch.Fetcher
	Cache     *renderer.Cache
	Baseline  *model.Graph
	// LiveOwners are the owners that --argocd-app and --flux-release name.
	LiveOwners []*model.Object
	// ChartObjects are the objects of --chart. The owners among them are rendered too.
	ChartObjects []*model.Object
	Overrides    Overrides
	// Plugins is described in renderer.Environment.
	Plugins map[string]model.SourceType
	// Analyzer, if not nil, defers each node whose footprint is bounded, unless another node references one of its objects.
	Analyzer *footprint.Analyzer
}

// Build returns the deployment graph of request.Files. What cannot be rendered is a failed or unresolved node.
// The error is for invalid input that -f names directly.
func Build(ctx context.Context, request BuildRequest) (*model.Graph, error) {
	return new(Builder).Start(ctx, request)
}

// Builder builds a graph incrementally. The zero Builder is ready for Start.
type Builder struct{ scheduler *scheduler }

// Start is Build, after which the deferred nodes can be resumed.
func (b *Builder) Start(ctx context.Context, request BuildRequest) (*model.Graph, error) {
	b.scheduler = newScheduler(request, len(request.Overrides) > 0)
	b.scheduler.renderAll(ctx)
	// An owner's source is overridden only if the user supplied no other owner, which is known only after rendering.
	s := b.scheduler
	owners := lists.Filter(s.listReachableTasks(), func(t *task) bool { return t.IsUserSupplied() && gitops.IsRenderable(t.Owner.Ref) })
	if slices.ContainsFunc(s.tasks, s.isOverridable) && s.useOverrides != (len(owners) <= 1) {
		if request.Analyzer != nil {
			request.Analyzer = nil // A deferred root may have more owners.
			return b.Start(ctx, request)
		}
		b.scheduler = newScheduler(request, !s.useOverrides)
		b.scheduler.renderAll(ctx)
	}
	return b.scheduler.newGraph(ctx)
}

// scheduler is the state of one Builder. It is modified only between phases, while no job runs.
type scheduler struct {
	*renderer.Environment
	request      BuildRequest
	useOverrides bool
	candidates   []*candidate
	// isGitOps is true if the files contain an owner, and usesFlux if Flux applies them.
	isGitOps, usesFlux bool
	// hasEntryPoint is true once a root that declares owners has been opened. entryDirectories are the directories of such files.
	hasEntryPoint         bool
	entryPointDirectories map[string]bool
	tasks                 []*task
	queue                 []*task
	pendingOwners         []pendingOwner
	visited               map[ownerVersion]*task
	// unrendered has the referenceable objects as the files contain them, and applied as they were rendered.
	unrendered, rendered renderer.Index
	// readBy and clusters are keyed by real paths.
	readBy   map[string][]*task
	clusters map[string][]string
	// roots maps the name of each entry to the root through which it is evaluated.
	roots           map[string]*candidate
	controllerIndex controllerIndex
	// waveCount is the number of times that roots have been selected.
	waveCount int
	// deferredTasks have been deferred, and may have been resumed since. reachableTasks are those of the latest graph.
	deferredTasks, reachableTasks []*task
}

func newScheduler(request BuildRequest, useOverrides bool) *scheduler {
	s := &scheduler{
		request: request, useOverrides: useOverrides, usesFlux: request.Facts.Change.Applier.Tool == model.Flux,
		entryPointDirectories: map[string]bool{}, visited: map[ownerVersion]*task{}, unrendered: renderer.Index{},
		rendered: renderer.Index{},
		readBy:   map[string][]*task{}, clusters: map[string][]string{}, roots: map[string]*candidate{},
	}
	s.Environment = &renderer.Environment{
		Facts: request.Facts, Files: request.Files, Cluster: request.Cluster, Namespace: request.Namespace,
		Access: request.Access, Fetcher: request.Fetcher, Cache: request.Cache, Baseline: request.Baseline, Plugins: request.Plugins,
	}
	for _, original := range slices.Concat(request.Files.Entries, listSubmoduleEntries(request.Files, request.Fetcher)) {
		e := new(*original)
		e.Objects = model.CopyObjects(e.Objects)
		s.candidates = append(s.candidates, &candidate{Entry: e})
		for _, object := range e.Objects {
			s.isGitOps = s.isGitOps || IsOwner(object.Ref)
			s.usesFlux = s.usesFlux || isFluxObject(object)
		}
	}
	s.initControllerIndex()
	return s
}

func (s *scheduler) renderAll(ctx context.Context) {
	s.analyzeCandidates()
	s.addObjectRoot(&source.Entry{Kind: source.File, IsExplicit: true}, s.request.LiveOwners)
	s.addObjectRoot(&source.Entry{Kind: source.Chart, Input: s.Files.NewInput(ctx, ".")}, s.request.ChartObjects)
	s.renderRoots(ctx)
}

// renderRoots opens the candidates that no task has read, in waves, and renders all that they deploy.
func (s *scheduler) renderRoots(ctx context.Context) {
	for {
		roots := s.selectRoots()
		s.openRoots(ctx, roots)
		s.runQueue(ctx)
		s.queuePendingOwners()
		s.runQueue(ctx)
		if len(roots) == 0 {
			break
		}
	}
	s.renderWithLateValues(ctx)
	s.renderWithDeployedControllers(ctx)
	s.renderWithOwnCRDs(ctx)
}

func (s *scheduler) openRoots(ctx context.Context, roots []*candidate) {
	opened := parallel.Map(roots, parallel.Counted(ctx, "building files, kustomizations and charts", len(roots), func(root *candidate) *task {
		root.task, root.wave = s.newRootTask(root), s.waveCount
		root.task.run(ctx)
		return root.task
	}))
	s.waveCount++
	s.markOrphans(roots)
	s.assignClusters(roots)
	s.tasks = append(s.tasks, opened...)
	for _, t := range opened {
		s.recordOutput(t)
	}
}

// addObjectRoot adds a root for objects that are not in the files.
func (s *scheduler) addObjectRoot(e *source.Entry, objects []*model.Object) {
	root := &candidate{Entry: e}
	root.task = s.newRootTask(root)
	root.task.Generated = objects
	s.tasks = append(s.tasks, root.task)
	s.recordOutput(root.task)
}

func (s *scheduler) isOverridable(t *task) bool {
	return t.IsUserSupplied() && gitops.IsRenderable(t.Owner.Ref) && s.request.Overrides.Replaces(t.Owner)
}

func (s *scheduler) checkVersionHasOneChart(owners []*model.Object) error {
	if s.Access.Version == "" {
		return nil
	}
	var charts []string
	for _, owner := range owners {
		charts = append(charts, ListCharts(owner)...)
	}
	switch len(charts) {
	case 1:
		return nil
	case 0:
		return errors.New("--chart-version needs a source that is a chart in a repository, and there is none")
	default:
		return fmt.Errorf("--chart-version needs one chart, and there are %d: %s", len(charts), english.ListFirst(charts))
	}
}
