package render

import (
	"context"
	"slices"

	"keda-preflight/preflight/internal/gitops"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/model"
)

// renderWithLateValues reruns each HelmRelease whose valuesFrom names a ConfigMap that was rendered only in or after its own phase,
// as that of another release's chart is.
func (s *scheduler) renderWithLateValues(ctx context.Context) {
	for providers := s.listValuesProviders(); len(providers) > 0; providers = s.listValuesProviders() {
		s.resumeTasks(ctx, providers)
		s.runQueue(ctx)
	}
	var stale []*task
	for _, t := range s.tasks {
		if slices.ContainsFunc(t.listMissingConfigMaps(), func(ref model.Ref) bool { return t.ListRendered(ref) != nil }) {
			t.children, stale = nil, append(stale, t)
		}
	}
	s.runTasks(ctx, stale)
	s.runQueue(ctx)
}

// listValuesProviders returns the deferred tasks that may render a ConfigMap which a rendered HelmRelease did not find.
func (s *scheduler) listValuesProviders() []*task {
	missingByCluster := map[string][]model.Ref{}
	for _, t := range s.tasks {
		if !t.isDeferred {
			missingByCluster[t.ClusterName] = append(missingByCluster[t.ClusterName], t.listMissingConfigMaps()...)
		}
	}
	return lists.Filter(s.tasks, func(t *task) bool {
		return t.isDeferred && slices.ContainsFunc(missingByCluster[t.Units[0].Destination], func(ref model.Ref) bool {
			return t.footprint.MayContain(ref.Kind) && t.footprint.Mentions(ref.Name) && t.footprint.Mentions(ref.Namespace)
		})
	})
}

// listMissingConfigMaps returns the ConfigMaps that a HelmRelease did not find in the input, except those that its own chart renders.
func (t *task) listMissingConfigMaps() []model.Ref {
	if t.Owner == nil || t.Owner.Kind != gitops.HelmRelease.Kind {
		return nil
	}
	return lists.Filter(t.queries, func(ref model.Ref) bool {
		isNamed := func(object *model.Object) bool { return object.Kind == ref.Kind && object.Name == ref.Name }
		return ref.Kind == "ConfigMap" && !slices.ContainsFunc(t.References, isNamed) && !slices.ContainsFunc(t.ListObjects(), isNamed)
	})
}
