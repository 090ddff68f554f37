package collect

import (
	"slices"

	"keda-preflight/preflight/internal/collect/extract/autoscaling"
	"keda-preflight/preflight/internal/input"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/parallel"
)

// findSingleNamespace returns the one namespace that contains everything that is audited or changed, or "" if there are several.
func (c *collection) findSingleNamespace() string {
	f := c.change()
	var namespaces []string
	if f.AuditsCluster() || f.Change.KEDA != nil {
		namespaces = append(namespaces, f.Scope)
	}
	for _, object := range f.Change.Objects() {
		if object.Namespace != "" && len(namespaces) < 2 && !slices.Contains(namespaces, object.Namespace) {
			namespaces = append(namespaces, object.Namespace)
		}
	}
	if len(namespaces) != 1 {
		return ""
	}
	return namespaces[0]
}

func (c *collection) readKEDAObjects() model.Fact[[]model.KEDAObject] {
	namespace, kinds := c.findSingleNamespace(), autoscaling.KEDAKinds
	objects := inScope(c, input.KEDAObjects, namespace, func() model.Fact[[]model.KEDAObject] {
		lists := parallel.MapLimit(len(kinds), kinds, func(kind string) model.Fact[[]model.KEDAObject] {
			return c.live.KEDAObjects(c.ctx, c.server().Discovery, kind, namespace)
		})
		// An identity that is limited to a namespace cannot list ClusterTriggerAuthentications, which matter only if one is referenced.
		if namespace != "" && !c.hasKEDAObject(model.Join(lists...).Value, autoscaling.UsesClusterAuthentication) {
			lists[slices.Index(kinds, autoscaling.ClusterAuthentication)].Complete = true
		}
		return model.Join(lists...)
	})
	// A snapshot can contain more namespaces than a server would have listed.
	objects.Value = slices.DeleteFunc(slices.Clone(objects.Value), func(object model.KEDAObject) bool {
		return namespace != "" && object.Namespace != "" && object.Namespace != namespace
	})
	return objects
}

func (c *collection) hasKEDAObject(live []model.KEDAObject, matches func(model.KEDAObject) bool) bool {
	return slices.ContainsFunc(live, matches) || slices.ContainsFunc(c.change().Change.KEDAObjects, matches)
}

func (c *collection) readHPAs() model.Fact[[]model.HPA] {
	namespace := c.findSingleNamespace()
	return inScope(c, input.HPAs, namespace, func() model.Fact[[]model.HPA] { return c.live.HPAs(c.ctx, namespace) })
}

// readForResourceTriggers reads an input only when a cpu or memory trigger needs it. A snapshot always includes it.
func readForResourceTriggers[T any](c *collection, in input.OfCluster[T], read func(namespace string) model.Fact[T]) model.Fact[T] {
	namespace := c.findSingleNamespace()
	return inScope(c, in, namespace, func() (unread model.Fact[T]) {
		if !c.AnyChange && !c.hasKEDAObject(c.kedaObjects().Value, autoscaling.NeedsRequests) {
			return unread
		}
		return read(namespace)
	})
}

func (c *collection) readLimitRanges() model.Fact[[]model.LimitRange] {
	return readForResourceTriggers(c, input.LimitRanges, func(namespace string) model.Fact[[]model.LimitRange] {
		return c.live.LimitRanges(c.ctx, namespace)
	})
}

func (c *collection) readWorkloads() model.Fact[[]model.Workload] {
	return readForResourceTriggers(c, input.Workloads, func(namespace string) model.Fact[[]model.Workload] {
		listed := c.listControllers(namespace)
		var workloads []model.Workload
		for _, controller := range listed.Value {
			workloads = append(workloads, controller.Workload)
		}
		return model.Found(workloads, listed.MissingData)
	})
}

func (c *collection) readMetricsAPI() model.Fact[*model.MetricsAPI] {
	return readClusterWide(c, input.MetricsAPI, func() model.Fact[*model.MetricsAPI] { return c.live.MetricsAPI(c.ctx) })
}
