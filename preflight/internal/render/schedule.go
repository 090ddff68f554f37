package render

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	"keda-preflight/preflight/internal/crd"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/parallel"
	"keda-preflight/preflight/internal/placeholder"
	"keda-preflight/preflight/internal/render/renderer"
)

const (
	// maxOwners bounds the Applications, Kustomizations, HelmReleases and sets of one run, and maxDepth how they nest.
	maxOwners = 50_000
	maxDepth  = 100
	// maxConcurrentTasks is more than a runner's cores, since a task may wait for a download.
	maxConcurrentTasks = 8
)

// ownerVersion is equal for an owner that several files or units define identically.
type ownerVersion struct {
	cluster string
	model.Ref
	content [sha256.Size]byte
}

// recordOutput indexes what a task read and rendered, and queues the owners among its objects.
func (s *scheduler) recordOutput(t *task) {
	if t.isDeferred {
		s.deferredTasks = append(s.deferredTasks, t)
	}
	for _, path := range slices.Concat(t.ReadFiles, t.ReadDirectories) {
		if t.Owner != nil || path != t.Entry.Path {
			s.readBy[path] = append(s.readBy[path], t)
		}
	}
	for _, unit := range t.Units {
		if t.Owner == nil {
			unit.Destination = t.ClusterName
		}
		for _, object := range unit.Objects {
			s.addObject(t, object, unit.Destination, unit.Namespace)
		}
	}
	for _, object := range t.Generated {
		s.addObject(t, object, t.ClusterName, s.Namespace)
	}
}

func (s *scheduler) addObject(t *task, object *model.Object, cluster, namespace string) {
	s.rendered.Add(renderer.IndexEntry{
		Object: object, EffectiveNamespace: cmp.Or(object.Namespace, namespace), Cluster: cluster, Wave: t.root.wave,
	})
	if !t.IsOrphan {
		s.indexControllers(object, cluster)
	}
	switch {
	case !IsOwner(object.Ref):
	case t.Owner == nil && t.root.findManagedDirectory() != "" && placeholder.In(object.JSON) && !t.root.isDeployedBy(object):
		s.pendingOwners = append(s.pendingOwners, pendingOwner{t, object, cluster, namespace})
	default:
		s.queueOwner(t, object, cluster, namespace)
	}
}

// pendingOwner is an owner with unresolved variables in a root that deploys itself, which may supply them.
type pendingOwner struct {
	parent             *task
	object             *model.Object
	cluster, namespace string
}

// queuePendingOwners queues the pending owners of the roots whose own Kustomization did not render them.
func (s *scheduler) queuePendingOwners() {
	for _, each := range s.pendingOwners {
		isRendered := slices.ContainsFunc(each.parent.children, func(child *task) bool {
			return slices.ContainsFunc(child.ListObjects(), func(object *model.Object) bool {
				return object.Kind == each.object.Kind && object.Source == each.object.Source
			})
		})
		if !isRendered {
			s.queueOwner(each.parent, each.object, each.cluster, each.namespace)
		}
	}
	s.pendingOwners = nil
}

func (s *scheduler) queueOwner(t *task, object *model.Object, cluster, namespace string) {
	owner := *object
	if owner.Group() != model.ArgoCDGroup {
		owner.Namespace = cmp.Or(owner.Namespace, namespace)
	}
	reject := func(missing *model.MissingData) {
		t.Units = append(t.Units, &model.Unit{Name: owner.Describe(), Source: owner.Source, Destination: cluster, MissingData: missing})
	}
	key := ownerVersion{cluster, owner.Identity(), sha256.Sum256(owner.JSON)}
	switch cycle := t.findCycle(owner.Identity(), cluster); {
	case len(cycle) > 1 && owner.Group() == model.ArgoCDGroup:
		reject(&model.MissingData{Reason: "is part of a cycle: " + strings.Join(append(cycle, cycle[0]), " deploys "), Kind: model.Cycle})
	case cycle != nil:
		// Both tools are commonly set up to deploy themselves.
	case s.visited[key] != nil:
		t.children = append(t.children, s.visited[key])
	case len(s.visited) >= maxOwners || t.getDepth() > maxDepth:
		reject(
			&model.MissingData{
				Reason: fmt.Sprintf("is past the limit of %d sources in one run, or of %d within each other", maxOwners, maxDepth),
				Kind:   model.SeveralClusters,
			},
		)
	default:
		next := t.newChildTask(&owner, cluster)
		s.visited[key], t.children = next, append(t.children, next)
		s.tasks, s.queue = append(s.tasks, next), append(s.queue, next)
	}
}

func (t *task) getDepth() (depth int) {
	for ; t != nil; t = t.parent {
		depth++
	}
	return depth
}

// listReaders returns the tasks that use a path.
func (s *scheduler) listReaders(path string) []*task { return collectAlongPath(s.readBy, path) }

// runQueue runs the queued tasks in phases, so that referenced objects are rendered before the owners that reference them.
func (s *scheduler) runQueue(ctx context.Context) {
	for len(s.queue) > 0 {
		tasksByPhase := map[renderer.Phase][]*task{}
		for _, t := range s.queue {
			phase := findRenderer(t.Owner.Ref).GetPhase(t.Job)
			tasksByPhase[phase] = append(tasksByPhase[phase], t)
		}
		order := slices.Sorted(maps.Keys(tasksByPhase))
		s.queue = nil
		for _, phase := range order[1:] {
			s.queue = append(s.queue, tasksByPhase[phase]...)
		}
		s.runTasks(ctx, tasksByPhase[order[0]])
	}
}

func (s *scheduler) runTasks(ctx context.Context, tasks []*task) {
	s.resolveQueries(ctx, s.runConcurrently(ctx, tasks))
	for _, t := range tasks {
		s.recordOutput(t)
	}
}

// runConcurrently returns tasks.
func (s *scheduler) runConcurrently(ctx context.Context, tasks []*task) []*task {
	return parallel.MapLimit(maxConcurrentTasks, tasks, parallel.Counted(ctx, "rendering GitOps sources", len(tasks), func(t *task) *task {
		t.run(ctx)
		return t
	}))
}

// renderWithOwnCRDs reruns each task whose chart queries an API that a CRD in its destination defines.
// Offline, a chart that fails without a third-party API is also given that API.
func (s *scheduler) renderWithOwnCRDs(ctx context.Context) {
	queryingTasks := lists.Filter(s.tasks, func(t *task) bool { return len(t.QueriedAPIs) > 0 && len(t.Units) > 0 })
	if len(queryingTasks) == 0 {
		return
	}
	var all []*model.Unit
	for _, t := range s.tasks {
		if !t.IsOrphan {
			all = append(all, t.Units...)
		}
	}
	definedIn := map[string]model.Discovery{}
	for destination, units := range model.GroupByDestination(all) {
		definedIn[destination] = listDefinedKinds(units)
	}
	var again []*task
	for _, t := range queryingTasks {
		// A chart that defines the CRD itself mostly asks so as not to define it twice.
		defined, own := definedIn[t.Units[0].Destination], listDefinedKinds(t.Units)
		fails := slices.ContainsFunc(t.Units, (*model.Unit).IsUnrendered)
		knownCount := len(t.ExtraAPIs)
		for _, api := range t.QueriedAPIs {
			if slices.Contains(t.ExtraAPIs[:knownCount], api) {
				continue
			}
			apiVersion, kind := splitAPI(api)
			_, isDefined := defined.Resource(apiVersion, kind)
			isDefined = (isDefined || kind == "" && defined.Served[apiVersion] != nil) && own.Served[apiVersion] == nil
			if isDefined || fails && s.Facts.Serves(apiVersion, kind) == model.UnknownCustomKind {
				t.ExtraAPIs = append(t.ExtraAPIs, api)
			}
		}
		if len(t.ExtraAPIs) > knownCount {
			t.children, again = nil, append(again, t)
		}
	}
	s.runTasks(ctx, again)
	s.runQueue(ctx)
}

func listDefinedKinds(units []*model.Unit) model.Discovery {
	change := model.Change{Units: units}
	crd.DefineKinds(&change)
	return model.Discovery{Served: change.Defined}
}

// splitAPI reads group/version or group/version/Kind.
func splitAPI(api string) (apiVersion, kind string) {
	if strings.Count(api, "/") < 2 {
		return api, ""
	}
	last := strings.LastIndexByte(api, '/')
	return api[:last], api[last+1:]
}
