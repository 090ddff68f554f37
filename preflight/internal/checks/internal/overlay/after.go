// Package overlay reads platform inputs as they are after the change is applied to the cluster.
package overlay

import (
	"slices"
	"strings"

	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/input"
	"keda-preflight/preflight/internal/inventory"
	"keda-preflight/preflight/internal/model"
)

// Changed returns the facts of an input that come from the change.
func Changed[T any](p *analysis.Pass, in input.OfCluster[[]T]) []T {
	return in.At(&model.Cluster{Platform: p.Change().Platform}).Value
}

// After returns an input as it will be after the change.
func After[T inventory.Located](p *analysis.Pass, in input.OfCluster[[]T]) []T {
	return inventory.Overlay(p.Read(in).Value, Changed(p, in))
}

// InQuestion returns the facts of an input that a run checks: the change's, and in an audit the cluster's too.
// The result is shared with other checks and must not be modified, like that of Workloads or AsAdmitted.
func InQuestion[T inventory.Located](p *analysis.Pass, in input.OfCluster[[]T]) []T {
	if !p.AuditsPlatform() {
		return slices.Clip(Changed(p, in))
	}
	return slices.DeleteFunc(After(p, in), func(fact T) bool { return !fact.Where().InChange && !p.InScope(fact.Where().Namespace) })
}

// ListCheckedClusterWide is InQuestion for nodes and volumes.
func ListCheckedClusterWide[T inventory.Located](p *analysis.Pass, in input.OfCluster[[]T]) []T {
	if !p.AuditsNodes() {
		return slices.Clone(Changed(p, in))
	}
	return After(p, in)
}

// PodInputs are what Workloads and AsAdmitted read.
var PodInputs = input.Of(input.Pods, input.Templates)

// ListWorkloads returns the pods to check: each controller's template, and the pods whose template was not read.
func ListWorkloads(p *analysis.Pass) []model.PodSet {
	templates := InQuestion(p, input.Templates)
	return append(templates, inventory.Without(listLivePods(p, templates), templates)...)
}

// ListAdmittedPods is Workloads with the pods that run in place of their live template, since a webhook may have
// added a container or rewritten an image.
func ListAdmittedPods(p *analysis.Pass) []model.PodSet {
	templates := InQuestion(p, input.Templates)
	pods := inventory.Without(listLivePods(p, templates), Changed(p, input.Templates))
	if len(pods) == 0 {
		return templates
	}
	return append(inventory.Without(templates, pods), pods...)
}

// listLivePods also assigns a ReplicaSet to its Deployment if its pods have no pod-template-hash label.
func listLivePods(p *analysis.Pass, templates []model.PodSet) []model.PodSet {
	pods, deployments := InQuestion(p, input.Pods), map[model.Ref]bool{}
	if len(pods) == 0 {
		return nil
	}
	for _, set := range templates {
		deployments[set.Ref] = set.Kind == "Deployment"
	}
	for i, set := range pods {
		owner := set.Ref
		owner.Kind, owner.Name = "Deployment", set.Name[:max(0, strings.LastIndexByte(set.Name, '-'))]
		if set.Kind == "ReplicaSet" && deployments[owner] {
			pods[i].Ref = owner
		}
	}
	return pods
}

// ListConfigs returns the component configuration to check. The cluster's is in kube-system.
func ListConfigs(p *analysis.Pass) []model.Config {
	if !p.InScope("kube-system") {
		return Changed(p, input.Configs)
	}
	return InQuestion(p, input.Configs)
}
