package affected

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/collect/extract/autoscaling"
	"keda-preflight/preflight/internal/collect/extract/operator"
	"keda-preflight/preflight/internal/collect/extract/platform"
	"keda-preflight/preflight/internal/components"
	"keda-preflight/preflight/internal/inventory"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/render"
	"keda-preflight/preflight/internal/render/footprint"
	"keda-preflight/preflight/internal/rules"
)

// relations derives the criteria by which a check relates objects of one destination that share neither a name nor a namespace.
type relations struct {
	*destinationImpact
	changed []placedObject
	// infrastructure has the rendered Services and the objects whose reach is not Local, of both revisions, with their namespaces set.
	infrastructure model.Unit
	// unrenderedCounts are the numbers of unrendered units in the baseline and in the change, by the kind of their owner.
	unrenderedCounts multiset[string, string]
}

// addRelations adds the criteria of relations for each destination that is affected and not yet complete.
func (c *impact) addRelations(analyzer *footprint.Analyzer, graphs Graphs, changed []placedObject) {
	byDestination := map[string]*relations{}
	for name, destination := range c.destinations {
		if !destination.isComplete && !c.isGlobal {
			byDestination[name] = &relations{destinationImpact: destination, unrenderedCounts: multiset[string, string]{}}
		}
	}
	for _, object := range changed {
		if r := byDestination[object.destination]; r != nil {
			r.changed = append(r.changed, object)
		}
	}
	for side, graph := range []*model.Graph{graphs.Baseline, graphs.Change} {
		for _, node := range graph.Nodes {
			for _, unit := range node.Units {
				if r := byDestination[unit.Destination]; r != nil {
					r.addUnit(analyzer, side, unit)
				}
			}
		}
	}
	for _, r := range byDestination {
		facts := platform.OfChange(&model.Facts{Matrix: analyzer.Matrix(), Change: model.Change{Units: []*model.Unit{&r.infrastructure}}})
		r.addWebhooks(facts)
		r.addJoiningRules(analyzer.Matrix(), facts.Templates.Value)
		r.addKEDA()
		// While a unit is not rendered, no dependency or reference is reported as missing.
		for _, entry := range r.unrenderedCounts {
			r.isComplete = r.isComplete || entry.counts[0] > entry.counts[1]
		}
	}
}

func (r *relations) addUnit(analyzer *footprint.Analyzer, side int, unit *model.Unit) {
	if unit.IsUnrendered() && !unit.IsUndeployed() {
		kind := cmp.Or(unit.Owner, &model.Object{}).Kind
		r.unrenderedCounts.add(side, kind, kind)
	}
	for _, object := range unit.Objects {
		if object.Is("", "Service") || analyzer.GetReach(object) != footprint.Local {
			withNamespace := *object
			withNamespace.Namespace = placedObject{Object: object, defaultNamespace: unit.Namespace}.getNamespace()
			r.infrastructure.Objects = append(r.infrastructure.Objects, &withNamespace)
		}
	}
}

// addWebhooks selects the Service of each webhook. If that Service changes or may be unavailable, any write may be the one that fails.
func (r *relations) addWebhooks(facts model.Platform) {
	for _, hook := range inventory.ListServiceWebhooks(nil, facts.Webhooks.Value) {
		r.serviceNames = append(r.serviceNames, hook.Service.Name)
		isChanged := slices.ContainsFunc(r.changed, func(object placedObject) bool {
			return object.Is("", "Service") && object.Name == hook.Service.Name
		})
		candidates := lists.Filter(facts.Services.Value, func(service model.Service) bool { return service.Name == hook.Service.Name })
		isAvailable := slices.ContainsFunc(candidates, func(service model.Service) bool {
			return service.Namespace == hook.Service.Namespace && slices.Contains(service.Ports, hook.Port)
		})
		r.isComplete = r.isComplete || isChanged || len(candidates) > 0 && !isAvailable
	}
}

// addJoiningRules selects every node if a changed object matches a selector of an upgrade rule that has requires or unless.
func (r *relations) addJoiningRules(m *matrix.Matrix, workloads []model.PodSet) {
	names := []string{components.Kubernetes, components.KEDA}
	for _, installation := range inventory.FindAddOns(m, workloads) {
		names = append(names, installation.AddOn.Name)
	}
	for _, rule := range m.UserRules() {
		names = append(names, rule.Component)
	}
	var joining []matrix.Rule
	for _, name := range lists.Distinct(names) {
		joining = append(joining, lists.Filter(m.Rules(name), func(rule matrix.Rule) bool {
			// The upgrade of an add-on selects every node anyway.
			needsUpgrade := !rule.Crosses.IsZero() && name != components.Kubernetes
			return len(rule.Requires)+len(rule.Unless) > 0 && !needsUpgrade
		})...)
	}
	matcher := rules.NewMatcher(joining)
	r.isComplete = r.isComplete || slices.ContainsFunc(r.changed, func(object placedObject) bool {
		subject := rules.Ref{Kind: path.Join(object.Group(), object.Kind), Name: object.Name}
		return matcher.Selects(subject) && len(matcher.MatchObject(object.Map())) > 0
	})
}

// addKEDA relates KEDA's objects to the custom resources of their namespace, which may create what they reference,
// and to the Secrets of the only namespace that a restricted operator reads.
func (r *relations) addKEDA() {
	for _, object := range r.changed {
		isCustom := strings.Contains(object.Group(), ".") && !strings.HasSuffix(object.Group(), ".k8s.io")
		if isCustom && !render.IsOwner(object.Ref) && object.Group() != model.FluxSourceGroup {
			r.names[qualifiedName{object.getNamespace(), object.Name}] = true
		}
	}
	for _, keda := range operator.FindInUnits([]*model.Unit{&r.infrastructure}) {
		if !keda.RestrictsSecrets {
			continue
		}
		namespace := cmp.Or(keda.ObjectNamespace, keda.Namespace)
		r.names[qualifiedName{namespace: namespace}] = true
		r.isComplete = r.isComplete || slices.ContainsFunc(r.changed, func(object placedObject) bool {
			return object.Is("", autoscaling.SecretKind) && object.getNamespace() == namespace
		})
	}
}

// mayDefineService reports whether node may have a Service that a webhook calls.
func (d *destinationImpact) mayDefineService(node render.DeferredNode) bool {
	return len(d.serviceNames) > 0 && node.MayContain("Service") && slices.ContainsFunc(d.serviceNames, node.Mentions)
}
