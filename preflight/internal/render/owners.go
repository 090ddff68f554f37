package render

import (
	"bytes"
	"slices"

	"keda-preflight/preflight/internal/gitops"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/render/argocd"
	"keda-preflight/preflight/internal/render/flux"
	"keda-preflight/preflight/internal/render/renderer"
)

// renderers has one element for each GitOps tool.
var renderers = []renderer.Renderer{argocd.ArgoRenderer{}, flux.FluxRenderer{}}

// findRenderer returns nil for a kind that makes no controller deploy other objects.
func findRenderer(kind model.Ref) renderer.Renderer {
	for _, each := range renderers {
		if each.Handles(kind) {
			return each
		}
	}
	return nil
}

// IsOwner reports whether objects of that kind make a GitOps tool deploy other objects.
func IsOwner(kind model.Ref) bool { return findRenderer(kind) != nil }

// ListCharts returns the names of the charts that owner pulls from a repository.
func ListCharts(owner *model.Object) []string { return findRenderer(owner.Ref).ListCharts(owner) }

// HasSource reports whether an Application or a HelmRelease specifies what to apply, and not only how to compare.
func HasSource(owner *model.Object) bool { return findRenderer(owner.Ref).HasSource(owner) }

// GetDestination names the cluster that owner deploys to. It is "" for the cluster in which its tool runs.
func GetDestination(owner *model.Object) string { return findRenderer(owner.Ref).GetDestination(owner) }

// ListUserOwners returns the Applications and HelmReleases that the user supplied, without those that others deploy.
func ListUserOwners(graph *model.Graph) (owners []*model.Object) {
	for _, node := range graph.Nodes {
		if node.IsUserSupplied && gitops.IsRenderable(node.Owner.Ref) {
			owners = append(owners, node.Owner)
		}
	}
	return owners
}

// Overrides are the charts that the flags supply. They replace the source of an owner that the user supplied alone.
type Overrides []string

// Replaces reports whether owner has no source, or installs only one of the charts.
func (o Overrides) Replaces(owner *model.Object) bool {
	names := ListCharts(owner)
	return !HasSource(owner) || len(names) == 1 && slices.Contains(o, names[0])
}

// GetToolGroup returns the API group of the GitOps tool that object configures, or "".
func GetToolGroup(object *model.Object) string {
	switch group := object.Group(); {
	case IsOwner(object.Ref), group == model.FluxSourceGroup, group == model.FluxExtensionsGroup, group == model.FluxOperatorGroup:
		return group
	case gitops.IsSettings(object.Ref), object.Is("", "Secret") && bytes.Contains(object.JSON, []byte(argocd.SecretTypeLabel)):
		return model.ArgoCDGroup
	}
	return ""
}
