package variant

import (
	"cmp"
	"slices"
	"strings"

	"keda-preflight/preflight/internal/collect/extract/autoscaling"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/placeholder"
)

// AssignNamespaces sets each object's namespace to the one that it will be applied to, and each current object's to the one that it is in.
// An object of an unknown kind is unchanged, unless its unit changes the default namespace and so replaces the object.
func AssignNamespaces(f *model.Facts) {
	for _, unit := range f.Change.Units {
		currentNamespace := unit.Namespace
		if unit.Current != nil && !placeholder.In(unit.Current.Namespace) {
			currentNamespace = cmp.Or(unit.Current.Namespace, unit.Namespace)
		}
		changesNamespace := currentNamespace != unit.Namespace
		assignNamespace(f, unit.Objects, unit.Namespace, changesNamespace)
		if unit.Current != nil {
			assignNamespace(f, unit.Current.Objects, currentNamespace, changesNamespace)
		}
	}
}

func assignNamespace(f *model.Facts, objects []*model.Object, namespace string, includeUnknownKinds bool) {
	for _, object := range objects {
		resource, isKnown := f.ResourceOf(object.APIVersion, object.Kind)
		_, hasFailedDiscovery := f.Cluster.Discovery.Failed[object.APIVersion]
		needsScope := includeUnknownKinds || hasFailedDiscovery || object.Group() == autoscaling.Group
		switch {
		case resource.Namespaced, !isKnown && needsScope && !isLikelyClusterScoped(f, object):
			object.Namespace = cmp.Or(object.Namespace, namespace)
		case isKnown:
			object.Namespace = ""
		}
	}
}

// isLikelyClusterScoped returns the scope of a kind that has no CRD: from the embedded schema, or else by the naming convention.
func isLikelyClusterScoped(f *model.Facts, object *model.Object) bool {
	if group := f.Matrix.GroupSchema(object.Group()); group != nil && group.Kinds[object.Kind] != nil {
		return slices.Contains(group.ClusterScoped, object.Kind)
	}
	return strings.HasPrefix(object.Kind, "Cluster")
}
