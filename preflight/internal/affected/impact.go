package affected

import (
	"bytes"
	"cmp"
	"slices"

	"keda-preflight/preflight/internal/apiserver"
	"keda-preflight/preflight/internal/collect/extract/autoscaling"
	"keda-preflight/preflight/internal/gitops"
	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/policy"
	"keda-preflight/preflight/internal/render"
	"keda-preflight/preflight/internal/render/flux"
	"keda-preflight/preflight/internal/render/footprint"
)

// impact has the criteria by which the difference of two graphs selects deferred nodes.
// A check that relates objects in a new way needs a criterion here.
type impact struct {
	// isGlobal selects every node.
	isGlobal bool
	// needsUserOwners selects the roots that have HelmReleases, because a single user-supplied owner governs the plain manifests.
	needsUserOwners bool
	// destinations has each destination with a changed node or object.
	destinations map[string]*destinationImpact
}

// destinationImpact selects, in one destination, all infrastructure and the nodes that match one of its fields.
type destinationImpact struct {
	// isComplete selects every node. hasDependencyProblem does so if nothing else selects one, since a deferred node may be the cause.
	isComplete, hasDependencyProblem bool
	// names select the nodes that may define or reference an object. An empty namespace or name matches all.
	names map[qualifiedName]bool
	// namespaces are those of the changed objects. They select the nodes that may define the Namespace.
	namespaces map[string]bool
	// dependencies select the nodes that may define an object which an unchanged one references, as in spec.dependsOn.
	dependencies map[model.Ref]bool
	// serviceNames select the nodes that may define a Service which a webhook calls.
	serviceNames []string
}

type qualifiedName struct{ namespace, name string }

func newImpact(analyzer *footprint.Analyzer, facts *model.Facts, graphs Graphs, deferred []render.DeferredNode) *impact {
	changes := &impact{destinations: map[string]*destinationImpact{}}
	d := compareGraphs(analyzer, graphs)
	for _, node := range d.nodes {
		for _, unit := range node.Units {
			// Any unit may have an admission policy that mutates the owner.
			destination := changes.addDestination(unit.Destination)
			isAboutOwner := func(problem model.UnitProblem) bool { return problem.Owner != nil }
			destination.isComplete = destination.isComplete || slices.ContainsFunc(unit.Problems, isAboutOwner)
		}
	}
	for _, object := range d.objects {
		reach, destination := analyzer.GetReach(object.Object), changes.addDestination(object.destination)
		changes.isGlobal = changes.isGlobal || reach == footprint.AllDestinations
		destination.isComplete = destination.isComplete || reach == footprint.OneDestination || render.MayMutateKustomizations(object.Object)
		destination.addChangedObject(facts, object)
	}
	changes.addSelectorChanges(graphs, d.objects)
	changes.addRelations(analyzer, graphs, d.objects)
	for _, graph := range []*model.Graph{graphs.Baseline, graphs.Change} {
		changes.needsUserOwners = changes.needsUserOwners || len(render.ListUserOwners(graph)) == 1
		for _, node := range graph.Nodes {
			changes.addContext(node)
		}
	}
	// KEDA's objects refer to each other, to workloads and to Secrets, all in one namespace.
	for _, node := range deferred {
		destination := changes.destinations[node.Units[0].Destination]
		if destination == nil || !node.IsBounded || !node.Mentions(autoscaling.Group) {
			continue
		}
		for namespace := range destination.namespaces {
			if node.Mentions(namespace) {
				destination.addAutoscaledNamespace(namespace)
			}
		}
	}
	return changes
}

func (c *impact) addDestination(name string) *destinationImpact {
	if c.destinations[name] == nil {
		c.destinations[name] = &destinationImpact{
			names: map[qualifiedName]bool{}, namespaces: map[string]bool{}, dependencies: map[model.Ref]bool{},
		}
	}
	return c.destinations[name]
}

func (o placedObject) getNamespace() string { return cmp.Or(o.Namespace, o.defaultNamespace) }

func (d *destinationImpact) addChangedObject(facts *model.Facts, object placedObject) {
	namespace := object.getNamespace()
	d.namespaces[namespace] = true
	// The API server ignores the namespace of a cluster-scoped object.
	resource, isKnown := facts.ResourceOf(object.APIVersion, object.Kind)
	hasNamespace := object.Namespace != "" && (resource.Namespaced || !isKnown)
	switch {
	case object.Is("", "Namespace"):
		d.names[qualifiedName{namespace: object.Name}] = true
	case object.Group() == autoscaling.Group:
		d.names[qualifiedName{namespace: namespace}] = true
	case apiserver.IsBuiltIn(object.Ref) && (hasNamespace || isNamespacedKind(object.Ref)):
		d.names[qualifiedName{namespace, object.Name}] = true
	default:
		// It may be cluster-scoped, or be referenced from another namespace as a Flux source is.
		d.names[qualifiedName{name: object.Name}] = true
	}
}

func isNamespacedKind(ref model.Ref) bool {
	_, hasPods := policy.FindPodTemplate(ref)
	kind := model.Ref{APIVersion: ref.Group(), Kind: ref.Kind}
	return hasPods || selectorKinds[kind] || slices.Contains([]string{"ConfigMap", "Secret", "ServiceAccount", "Ingress"}, ref.Kind)
}

// addAutoscaledNamespace selects a namespace that has KEDA's objects, if a built-in object in it has changed.
func (d *destinationImpact) addAutoscaledNamespace(namespace string) {
	for name := range d.names {
		if name.namespace == namespace {
			d.names[qualifiedName{namespace: namespace}] = true
			return
		}
	}
}

// addSelectorChanges selects each namespace in which the change alters a label selector, the labels of pods or their number.
func (c *impact) addSelectorChanges(graphs Graphs, changed []placedObject) {
	type selectorKey struct {
		destination string
		identity    model.Ref
		isDeployed  bool
		fields      string
	}
	isChanged := map[selectorKey]bool{}
	for _, object := range changed {
		isChanged[selectorKey{destination: object.destination, identity: model.IdentityIn(object.defaultNamespace, object.Object)}] = true
	}
	selectors := multiset[selectorKey, selectorKey]{}
	for side, graph := range []*model.Graph{graphs.Baseline, graphs.Change} {
		for _, node := range graph.Nodes {
			for _, unit := range node.Units {
				for _, object := range unit.Objects {
					key := selectorKey{destination: unit.Destination, identity: model.IdentityIn(unit.Namespace, object)}
					if !isChanged[key] {
						continue
					}
					if key.isDeployed, key.fields = !node.Unreferenced, encodeSelectorFields(object); key.fields != "" {
						selectors.add(side, key, key)
					}
				}
			}
		}
	}
	for _, key := range selectors.listUnbalanced() {
		c.destinations[key.destination].names[qualifiedName{namespace: key.identity.Namespace}] = true
	}
}

func isDependencyProblem(problem model.UnitProblem) bool {
	return problem.Kind == model.DependencyCycle || problem.Kind == model.DependencyNotDeployed
}

// addContext adds the criteria that follow from the node's owner and objects, whether or not they have changed.
func (c *impact) addContext(node *model.GraphNode) {
	if cluster := c.destinations[node.Cluster]; cluster != nil && node.Owner != nil && node.Owner.Kind == gitops.HelmRelease.Kind {
		for _, dependency := range flux.ListDependencies(node.Owner) {
			cluster.dependencies[dependency] = true
		}
	}
	for _, unit := range node.Units {
		destination := c.destinations[unit.Destination]
		if destination == nil {
			continue
		}
		if slices.ContainsFunc(unit.Problems, isDependencyProblem) {
			c.addDestination(node.Cluster).hasDependencyProblem, destination.hasDependencyProblem = true, true
		}
		for _, object := range unit.Objects {
			destination.addContextObject(placedObject{object, unit.Destination, unit.Namespace})
		}
	}
}

func (d *destinationImpact) addContextObject(object placedObject) {
	switch {
	case object.Kind == policy.Policies.Kind:
		// Any object may be a parameter.
		d.isComplete = d.isComplete || bytes.Contains(object.JSON, []byte(`"paramKind"`))
	case object.Is(autoscaling.Group, autoscaling.ClusterAuthentication):
		d.addClusterAuthentication(object.Object)
	case object.Group() == autoscaling.Group:
		d.addAutoscaledNamespace(object.getNamespace())
	}
}

// addClusterAuthentication relates the Secrets and ConfigMaps that it reads to the autoscalers of every namespace.
func (d *destinationImpact) addClusterAuthentication(authentication *model.Object) {
	for _, field := range []string{"/spec/secretTargetRef", "/spec/configMapTargetRef"} {
		references, _ := jsontree.At(authentication.Map(), field).([]any)
		for _, reference := range references {
			name, _ := jsontree.At(reference, "/name").(string)
			for changed := range d.names {
				d.isComplete = d.isComplete || changed.namespace != "" && changed.name == name
			}
			d.dependencies[model.Ref{Kind: "Secret", Name: name}], d.dependencies[model.Ref{Kind: "ConfigMap", Name: name}] = true, true
		}
	}
}

// selectNodes returns the deferred nodes that must be rendered.
func (c *impact) selectNodes(nodes []render.DeferredNode) []render.DeferredNode {
	filter := func(predicate func(*destinationImpact, render.DeferredNode) bool) []render.DeferredNode {
		return lists.Filter(nodes, func(node render.DeferredNode) bool {
			destination := c.destinations[node.Units[0].Destination]
			mayHaveUserOwners := node.Owner == nil && node.HasReleases
			return c.isGlobal || c.needsUserOwners && mayHaveUserOwners || destination != nil && predicate(destination, node)
		})
	}
	if selected := filter((*destinationImpact).selects); len(selected) > 0 {
		return selected
	}
	return filter(func(d *destinationImpact, _ render.DeferredNode) bool { return d.hasDependencyProblem })
}

func (d *destinationImpact) selects(node render.DeferredNode) bool {
	if d.isComplete || node.InertFiles != nil || node.MayContainInfrastructure() {
		return true
	}
	for name := range d.names {
		if node.Mentions(name.name) && node.Mentions(name.namespace) {
			return true
		}
	}
	for namespace := range d.namespaces {
		if node.MayDefineNamespace(namespace) {
			return true
		}
	}
	for dependency := range d.dependencies {
		if node.MayDefine(dependency) {
			return true
		}
	}
	return d.mayDefineService(node)
}
