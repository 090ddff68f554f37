package render

import (
	"context"
	"slices"
	"strconv"

	"keda-preflight/preflight/internal/gitops"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/placeholder"
	"keda-preflight/preflight/internal/render/flux"
)

// checkDependencies reports Kustomizations and HelmReleases whose spec.dependsOn has a cycle or a missing object.
func (s *scheduler) checkDependencies(ctx context.Context, tasks []*task) {
	needs, isPartial := map[model.OwnerKey][]model.OwnerKey{}, map[string]bool{}
	for _, t := range tasks {
		if t.Owner == nil {
			continue
		}
		needs[t.Key()] = append(needs[t.Key()], t.listDependencies()...)
		// What was not rendered may contain it.
		isPartial[t.ClusterName] = isPartial[t.ClusterName] || t.Owner.Kind != gitops.HelmRelease.Kind &&
			slices.ContainsFunc(t.Units, (*model.Unit).IsUnrendered) ||
			s.Files.Exclusions.HasMatches()
	}
	isDone := map[model.OwnerKey]bool{}
	for _, t := range tasks {
		if t.Owner == nil || len(t.Units) == 0 || !t.IsCertain() {
			continue
		}
		self := t.Key()
		for i, needed := range t.listDependencies() {
			var problem *model.UnitProblem
			_, exists := needs[needed]
			switch {
			case exists && !isDone[self]:
				if cycle := findDependencyCycle(needs, []model.OwnerKey{self, needed}, isDone); cycle != nil {
					problem = &model.UnitProblem{Kind: model.DependencyCycle, Names: cycle, Certain: true}
				}
			case !exists && !isPartial[t.ClusterName] && !placeholder.In(needed.Name):
				problem = t.checkMissingDependency(ctx, needed.Ref)
			}
			if problem != nil {
				problem.Object, problem.Path = t.Owner, "/spec/dependsOn/"+strconv.Itoa(i)
				t.Units[0].Problems = append(t.Units[0].Problems, *problem)
			}
		}
	}
}

func (t *task) listDependencies() (keys []model.OwnerKey) {
	for _, ref := range flux.ListDependencies(t.Owner) {
		keys = append(keys, model.OwnerKey{Cluster: t.ClusterName, Ref: ref})
	}
	return keys
}

// findDependencyCycle extends path until an element repeats. Each owner is searched once, so each cycle is reported once.
func findDependencyCycle(
	needs map[model.OwnerKey][]model.OwnerKey, path []model.OwnerKey, isDone map[model.OwnerKey]bool,
) (names []string) {
	last := path[len(path)-1]
	if at := slices.Index(path, last); at < len(path)-1 {
		for _, each := range path[at:] {
			names, isDone[each] = append(names, each.Name), true
		}
		return names
	}
	if isDone[last] {
		return nil
	}
	for _, next := range needs[last] {
		if names = findDependencyCycle(needs, append(path, next), isDone); names != nil {
			break
		}
	}
	isDone[last] = true
	return names
}

// checkMissingDependency returns a problem for a dependency that is not in the input, if there is evidence that it does not exist.
func (t *task) checkMissingDependency(ctx context.Context, dependency model.Ref) *model.UnitProblem {
	names := []string{dependency.Describe()}
	dependency.APIVersion += "/"
	if t.Cluster.IsLive() && t.Facts.Cluster.Discovery.HasGroup(dependency.Group()) {
		if object, missing := t.Cluster.Find(ctx, dependency); object != nil || missing != nil {
			return nil
		}
		return &model.UnitProblem{Kind: model.DependencyNotInCluster, Names: names, Certain: true}
	}
	// It may have been applied manually, unless Flux manages itself from this root.
	if t.IsSelfManaged || t.Entry.IsInFullRepository() {
		return &model.UnitProblem{Kind: model.DependencyNotDeployed, Names: names, Certain: t.IsSelfManaged}
	}
	return nil
}
