package apply

import (
	"slices"
	"strings"

	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/apiserver"
	"keda-preflight/preflight/internal/apply"
	"keda-preflight/preflight/internal/collect/extract/inventory"
	"keda-preflight/preflight/internal/crd"
	"keda-preflight/preflight/internal/input"
	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
)

// deletionImpact is what is lost with an object. Its status is Pass if nothing is.
type deletionImpact struct {
	status      model.Status
	description message.Message
}

var noImpact = deletionImpact{status: model.Pass}

// warningsByKind has the impact of deleting an object that stores no data. Other built-in kinds have none.
var warningsByKind = map[string]message.Message{
	"Secret.":                                   losesData,
	"StatefulSet.apps":                          orphansClaims,
	"Ingress.networking.k8s.io":                 losesHosts,
	"StorageClass.storage.k8s.io":               blocksNewClaims,
	"Application." + model.ArgoCDGroup:          cascadesApplication,
	"ApplicationSet." + model.ArgoCDGroup:       losesApplications,
	"HelmRelease." + model.FluxHelmGroup:        uninstallsRelease,
	"Kustomization." + model.FluxKustomizeGroup: cascadesPrune,
}

// harmlessKinds are the custom kinds that charts often add and remove.
// Any other custom resource may represent something that its operator then deletes.
var harmlessKinds = []string{
	"ServiceMonitor.monitoring.coreos.com", "PodMonitor.monitoring.coreos.com", "PrometheusRule.monitoring.coreos.com",
	"Issuer.cert-manager.io", "Certificate.cert-manager.io", "PodSecurityPolicy.policy", "APIService.apiregistration.k8s.io",
	"VerticalPodAutoscaler.autoscaling.k8s.io", "ScrapeConfig.monitoring.coreos.com", "GrafanaDashboard.grafana.integreatly.org",
}

// statefulKinds are those whose live object decides whether data is lost. For a StatefulSet, its retention policy does.
var statefulKinds = []string{"PersistentVolumeClaim.", "PersistentVolume.", "Namespace.", "StatefulSet.apps"}

func assessDeletion(p *analysis.Pass, plan *apply.Plan, object *model.Object) deletionImpact {
	kind := inventory.Key(object.Ref)
	if !isCRD(object) && !slices.Contains(statefulKinds, kind) {
		p = p.Unrecorded() // The role need not cover every kind that a chart once had.
	}
	fields, live := object.Map(), p.Get(input.Live, object).Value
	if live != nil && (fields == nil || !p.LiveState().IsRedacted()) {
		fields = jsontree.Decode(live)
	}
	const reclaimPolicy = "/spec/persistentVolumeReclaimPolicy"
	hasClaims := jsontree.At(fields, "/spec/volumeClaimTemplates/0") != nil
	switch {
	case isCRD(object):
		return assessCRDDeletion(p, plan, object)
	case kind == "Namespace.":
		return deletionImpact{model.Fail, losesNamespace}
	case kind == "PersistentVolumeClaim.":
		// A volume that could not be read is assumed to be deleted.
		volume := jsontree.Decode(p.Unrecorded().Get(input.BoundVolume, object).Value)
		if jsontree.At(volume, reclaimPolicy) == "Retain" {
			return deletionImpact{model.Warn, releasesVolume}
		}
		return deletionImpact{model.Fail, losesVolumeData}
	case kind == "PersistentVolume." && jsontree.At(fields, reclaimPolicy) == "Delete":
		return deletionImpact{model.Fail, losesData}
	case kind == "PersistentVolume.":
		return deletionImpact{model.Warn, unbindsClaim}
	case kind == "StatefulSet.apps" && hasClaims && jsontree.At(fields, "/spec/persistentVolumeClaimRetentionPolicy/whenDeleted") == "Delete":
		return deletionImpact{model.Fail, losesClaims}
	case kind == "Service." && jsontree.At(fields, "/spec/type") == "LoadBalancer":
		return deletionImpact{model.Warn, losesLoadBalancer}
	case kind == "APIService.apiregistration.k8s.io" && strings.HasSuffix(object.Name, "metrics.k8s.io"):
		return deletionImpact{model.Warn, losesMetrics}
	case kind == "StatefulSet.apps" && fields != nil && !hasClaims,
		kind == "Secret." && fields != nil && jsontree.IsZero(fields["data"]) && jsontree.IsZero(fields["stringData"]),
		kind == "Ingress.networking.k8s.io" && servesSameHosts(plan.Unit, object):
		return noImpact
	case !warningsByKind[kind].IsZero():
		return deletionImpact{model.Warn, warningsByKind[kind]}
	case apiserver.IsBuiltIn(object.Ref) || slices.Contains(harmlessKinds, kind) || object.Group() == model.FluxSourceGroup:
		return noImpact
	default:
		return deletionImpact{model.Warn, losesManagedResource}
	}
}

func assessCRDDeletion(p *analysis.Pass, plan *apply.Plan, definition *model.Object) deletionImpact {
	if plan.PredictRemoval(definition) == apply.Retained {
		return noImpact
	}
	instances := p.Get(input.DeletedInstances, definition)
	if p.Cluster.APIsOnly {
		instances.Value = plan.ListCurrentInstances(crd.Parse(definition.JSON))
	}
	switch {
	case len(instances.Value) > 0:
		return deletionImpact{model.Fail, losesInstances.With(len(instances.Value))}
	case instances.Complete:
		return noImpact
	default:
		return deletionImpact{model.Unknown, mayLoseInstances}
	}
}

// servesSameHosts reports whether the unit's Ingresses have every host of a removed Ingress.
func servesSameHosts(unit *model.Unit, removed *model.Object) bool {
	var hosts []string
	for _, object := range unit.Objects {
		if object.Kind == removed.Kind {
			hosts = append(hosts, listIngressHosts(object)...)
		}
	}
	isUnserved := func(host string) bool { return !slices.Contains(hosts, host) }
	return len(hosts) > 0 && !slices.ContainsFunc(listIngressHosts(removed), isUnserved)
}

func listIngressHosts(ingress *model.Object) []string {
	var hosts []string
	for rule := range jsontree.Maps(jsontree.Map(ingress.Map(), "spec"), "rules") {
		host, _ := rule["host"].(string)
		hosts = append(hosts, host)
	}
	return hosts
}
