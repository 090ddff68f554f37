package collect

import (
	"slices"
	"sync"

	"keda-preflight/preflight/internal/collect/livefacts"
	"keda-preflight/preflight/internal/input"
	"keda-preflight/preflight/internal/inventory"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/model"
)

var platformCollectors = []collector{
	newNodeCollector(input.Nodes, livefacts.PlatformReader.Nodes, "list core nodes"),
	newNodeCollector(input.Volumes, livefacts.PlatformReader.Volumes, "list core persistentvolumes", "list storage.k8s.io storageclasses"),
	newCollector(input.CSIDrivers, (*collection).readCSIDrivers, "list storage.k8s.io csidrivers"),
	newCollector(input.Configs, (*collection).readConfigs, "get core configmaps"),
	newCollector(input.Pods, (*collection).readPods, "list core pods"),
	newCollector(input.Templates, (*collection).readTemplates, "list apps deployments,statefulsets,daemonsets", "list batch cronjobs"),
	newCollector(input.Budgets, (*collection).readBudgets, "list policy poddisruptionbudgets"),
	newCollector(input.Webhooks, func(c *collection) model.Fact[[]model.Webhook] { return c.webhooks() },
		"list admissionregistration.k8s.io mutatingwebhookconfigurations,validatingwebhookconfigurations",
		"get,list apiextensions.k8s.io customresourcedefinitions"),
	newCollector(input.Services, (*collection).readServices, "list core services,endpoints", "list discovery.k8s.io endpointslices"),
	newCollector(input.Namespaces, (*collection).readNamespaces, "list core namespaces"),
}

func (c *collection) newPlatformReader() livefacts.PlatformReader {
	return livefacts.PlatformReader{Client: c.live, Context: c.ctx, Discovery: c.server().Discovery}
}

// mayNeed reports whether condition can apply to the run. Any can apply to a snapshot, and to a plan that chooses its target.
func (c *collection) mayNeed(condition func(*model.Facts) bool) bool {
	return c.AnyChange || c.AnyTarget || condition(new(c.change().Facts))
}

// readIfNeeded reads a cluster-wide input. It sends requests only if isNeeded returns true.
func readIfNeeded[T any](
	c *collection, in input.OfCluster[T], isNeeded func() bool, read func(livefacts.PlatformReader) model.Fact[T],
) model.Fact[T] {
	return readClusterWide(c, in, func() (unread model.Fact[T]) {
		if !isNeeded() {
			return unread
		}
		return read(c.newPlatformReader())
	})
}

func newNodeCollector[T any](
	in input.OfCluster[T], read func(livefacts.PlatformReader) model.Fact[T], permissions ...string,
) collector {
	return newCollector(in, func(c *collection) model.Fact[T] {
		return readIfNeeded(c, in, func() bool { return c.mayNeed((*model.Facts).AuditsNodes) }, read)
	}, permissions...)
}

func (c *collection) readCSIDrivers() model.Fact[[]model.Origin] {
	mountsVolumes := func(f *model.Facts) bool {
		changed := f.Change.Platform
		return f.AuditsPlatform() || len(changed.Volumes.Value) > 0 ||
			slices.ContainsFunc(changed.Templates.Value, func(set model.PodSet) bool { return len(set.Volumes) > 0 })
	}
	return readIfNeeded(c, input.CSIDrivers, func() bool { return c.mayNeed(mountsVolumes) }, livefacts.PlatformReader.CSIDrivers)
}

func (c *collection) readConfigs() model.Fact[[]model.Config] {
	isNeeded := func() bool {
		return c.mayNeed((*model.Facts).AuditsPlatform) && (c.scope() == "" || c.scope() == "kube-system")
	}
	return readIfNeeded(c, input.Configs, isNeeded, func(r livefacts.PlatformReader) model.Fact[[]model.Config] {
		return r.Configs(c.server().Version.WithoutPatch().String())
	})
}

func (c *collection) readBudgets() model.Fact[[]model.Budget] {
	return inScope(c, input.Budgets, c.scope(), func() (unread model.Fact[[]model.Budget]) {
		if !c.mayNeed((*model.Facts).ReplacesNodes) {
			return unread
		}
		return c.newPlatformReader().Budgets(c.scope())
	})
}

// readInPodNamespaces reads an input in the audited namespaces, and in those whose pods serve a webhook that the change affects.
func readInPodNamespaces[T any](c *collection, in input.OfCluster[T], read func(namespace string) model.Fact[T]) model.Fact[T] {
	var namespaces []string
	if c.Namespace == "" && !c.namesObjects() && !c.namesKEDA() || c.mayNeed((*model.Facts).AuditsPlatform) {
		namespaces = append(namespaces, c.scope())
	}
	if c.namesObjects() && !slices.Contains(namespaces, "") && c.Inputs.Has(input.Webhooks) {
		for _, hook := range c.getWebhooksAfterChange() {
			if inventory.NeedsPods(hook, c.change().Change.Platform) {
				namespaces = append(namespaces, hook.Service.Namespace)
			}
		}
	}
	namespace := ""
	namespaces = slices.Compact(namespaces)
	switch len(namespaces) {
	case 0:
		return getStoredFact(c, in)
	case 1:
		namespace = namespaces[0]
	}
	return inScope(c, in, namespace, func() model.Fact[T] { return read(namespace) })
}

func (c *collection) readPods() model.Fact[[]model.PodSet] {
	return readInPodNamespaces(c, input.Pods, func(namespace string) model.Fact[[]model.PodSet] { return c.live.Pods(c.ctx, namespace) })
}

// listControllers returns the Deployments and StatefulSets of a namespace, or of all, and lists them once for every input.
func (c *collection) listControllers(namespace string) model.Fact[[]livefacts.Deployment] {
	once, _ := c.controllersIn.LoadOrStore(namespace, sync.OnceValue(func() model.Fact[[]livefacts.Deployment] {
		statefulSets := make(chan model.Fact[[]livefacts.Deployment], 1)
		go func() { statefulSets <- c.live.StatefulSets(c.ctx, namespace) }()
		listed := c.deployments()
		if !listed.Complete && namespace != "" {
			listed = c.live.Deployments(c.ctx, namespace)
		}
		all := model.Join(listed, <-statefulSets)
		all.Value = slices.DeleteFunc(all.Value, func(d livefacts.Deployment) bool { return namespace != "" && d.Namespace != namespace })
		return all
	}))
	return once.(func() model.Fact[[]livefacts.Deployment])()
}

func (c *collection) readTemplates() model.Fact[[]model.PodSet] {
	return readInPodNamespaces(c, input.Templates, c.listTemplates)
}

// listTemplates returns the pod templates of a namespace, or of all, and lists them once for every input.
func (c *collection) listTemplates(namespace string) model.Fact[[]model.PodSet] {
	all, _ := c.templatesIn.Do(namespace, func() (model.Fact[[]model.PodSet], error) {
		others := make(chan model.Fact[[]model.PodSet], 1)
		go func() { others <- c.newPlatformReader().OtherTemplates(namespace) }()
		listed := c.listControllers(namespace)
		var templates []model.PodSet
		for _, controller := range listed.Value {
			templates = append(templates, controller.Template)
		}
		return model.Join(model.Found(templates, listed.MissingData), <-others), nil
	})
	return all
}

// readWebhooks lists every CRD only in an audit. A change needs those of its own kinds that have several versions.
func (c *collection) readWebhooks() model.Fact[[]model.Webhook] {
	return readClusterWide(c, input.Webhooks, func() model.Fact[[]model.Webhook] {
		f, crds := c.change().Facts, map[model.Ref]string{}
		for _, object := range f.Change.Objects() {
			kind := model.Ref{APIVersion: object.APIVersion, Kind: object.Kind}
			if _, seen := crds[kind]; !seen {
				crds[kind] = findMultiVersionCRD(&f, kind)
			}
		}
		var names []string
		for _, name := range crds {
			if name != "" {
				names = append(names, name)
			}
		}
		return c.newPlatformReader().Webhooks(c.mayNeed((*model.Facts).AuditsNodes), lists.Distinct(names))
	})
}

// findMultiVersionCRD names the CRD of a kind that is served in another version too, and is "" for any other kind.
func findMultiVersionCRD(f *model.Facts, kind model.Ref) string {
	if _, builtIn := f.Matrix.API(kind.APIVersion, kind.Kind); builtIn {
		return ""
	}
	for apiVersion := range f.Cluster.Discovery.Served {
		resource, served := f.Cluster.Discovery.Resource(apiVersion, kind.Kind)
		if served && apiVersion != kind.APIVersion && model.GroupOf(apiVersion) == kind.Group() {
			return resource.Name + "." + kind.Group()
		}
	}
	return ""
}

func (c *collection) getWebhooksAfterChange() []model.Webhook {
	return inventory.ListServiceWebhooks(c.webhooks().Value, c.change().Change.Platform.Webhooks.Value)
}

// readServices reads the Services in the namespaces that webhooks refer to, and for a snapshot those in its full scope.
func (c *collection) readServices() model.Fact[[]model.Service] {
	var namespaces []string
	for _, hook := range c.getWebhooksAfterChange() {
		namespaces = append(namespaces, hook.Service.Namespace)
	}
	if c.live == nil {
		// A snapshot of one namespace also has those of the webhooks that it contains.
		for _, namespace := range namespaces {
			isStored := slices.ContainsFunc(c.webhooks().Value, func(hook model.Webhook) bool { return hook.Service.Namespace == namespace })
			if !isStored && namespace != c.storedScope {
				return inScope(c, input.Services, namespace, nil)
			}
		}
		return getStoredFact(c, input.Services)
	}
	if c.AnyChange {
		namespaces = append(namespaces, c.scope())
	}
	if slices.Contains(namespaces, "") {
		namespaces = []string{""}
	}
	return c.newPlatformReader().Services(lists.Distinct(namespaces))
}

func (c *collection) readNamespaces() model.Fact[[]model.Namespace] {
	isNeeded := func() bool {
		return c.AnyChange || slices.ContainsFunc(c.getWebhooksAfterChange(), inventory.NeedsNamespaces)
	}
	return readIfNeeded(c, input.Namespaces, isNeeded, livefacts.PlatformReader.Namespaces)
}
