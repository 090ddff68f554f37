package model

import "cmp"

// The API groups of the Flux Operator and of source-watcher, and the kind of Argo CD's sets.
const (
	FluxOperatorGroup   = "fluxcd.controlplane.io"
	FluxExtensionsGroup = "source.extensions.fluxcd.io"
	ApplicationSetKind  = "ApplicationSet"
)

// BaselineOrigin is the Origin of a CurrentState that comes from --baseline.
const BaselineOrigin = "the baseline"

// IdentityIn returns the identity of object, with namespace if the object has none.
func IdentityIn(namespace string, object *Object) Ref {
	identity := object.Identity()
	identity.Namespace = cmp.Or(identity.Namespace, namespace)
	return identity
}

// CopyObjects returns shallow copies of objects.
func CopyObjects(objects []*Object) []*Object {
	return cloneEach(objects, func(object *Object) *Object { return new(*object) })
}

// GroupByDestination indexes units by their Destination.
func GroupByDestination(units []*Unit) map[string][]*Unit {
	groups := map[string][]*Unit{}
	for _, unit := range units {
		groups[unit.Destination] = append(groups[unit.Destination], unit)
	}
	return groups
}
