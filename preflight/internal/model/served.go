package model

import (
	"slices"
	"sync/atomic"

	"keda-preflight/matrix"
)

// Serving specifies whether a cluster serves a kind.
type Serving int

const (
	// ServingUnknown means that the evidence is missing. MissingDiscovery returns the reason.
	ServingUnknown Serving = iota
	// Served means that the kind can be written.
	Served
	// NotServed means that it cannot.
	NotServed
	// UnknownCustomKind is a third-party custom kind in an offline run, which has no data about it.
	UnknownCustomKind
)

// Serves returns whether the cluster serves a kind after the change.
func (f *Facts) Serves(apiVersion, kind string) Serving {
	return f.ServesOn(f.KubeVersion(), apiVersion, kind)
}

// ServesOn returns whether the cluster, with the change's CRDs, serves a kind on Kubernetes v. For the current minor version it uses
// discovery. For another, built-in APIs are predicted and CRDs are unchanged.
func (f *Facts) ServesOn(v matrix.Version, apiVersion, kind string) Serving {
	if hasKind(f.Change.Defined[apiVersion], kind) {
		return Served
	}
	if hasKind(f.Change.Withdrawn[apiVersion], kind) {
		return NotServed
	}
	current := f.servesOnCurrentVersion(apiVersion, kind)
	if v.CompareMinor(f.Cluster.Version) == 0 {
		return current
	}
	api, builtIn := f.Matrix.API(apiVersion, kind)
	_, described := f.Matrix.Kubernetes(v)
	switch {
	case builtIn && api.RemovedBy(v):
		return NotServed
	case !described && (builtIn || f.isBuiltInGroup(GroupOf(apiVersion))):
		return ServingUnknown
	case !builtIn, current == Served, api.ServedOn(f.Cluster.Version) && f.Cluster.Source != Offline:
		// An API that an administrator enabled or disabled retains that setting.
		return current
	case api.ServedOn(v):
		return Served
	default:
		return NotServed
	}
}

func (f *Facts) servesOnCurrentVersion(apiVersion, kind string) Serving {
	discovery := f.Cluster.Discovery
	if hasKind(discovery.Served[apiVersion], kind) || slices.Contains(discovery.KindsUnlisted, apiVersion) {
		return Served
	}
	if _, failed := discovery.Failed[apiVersion]; failed {
		return ServingUnknown
	}
	if f.Cluster.Source != Offline {
		return NotServed
	}
	api, builtIn := f.Matrix.API(apiVersion, kind)
	_, described := f.Matrix.Kubernetes(f.Cluster.Version)
	switch group := GroupOf(apiVersion); {
	case builtIn && api.RemovedBy(f.Cluster.Version):
		return NotServed
	case !builtIn && !f.isBuiltInGroup(group):
		return f.servesCustomKindOffline(group, kind)
	case described:
		return NotServed
	default:
		return ServingUnknown
	}
}

// servesCustomKindOffline evaluates a kind that no CRD defines. The matrix lists all kinds of each KEDA version, so a KEDA group is
// not treated as third-party if the KEDA version is known.
func (f *Facts) servesCustomKindOffline(group, kind string) Serving {
	// The change's CRD lists all versions that will exist.
	for apiVersion, resources := range f.Change.Defined {
		if hasKind(resources, kind) && GroupOf(apiVersion) == group {
			return NotServed
		}
	}
	for _, keda := range f.KEDAAfter().Value {
		if _, known := f.Matrix.KEDA(keda.Version); !known {
			continue
		}
		for _, row := range f.Matrix.KEDAs() {
			if slices.ContainsFunc(row.Kinds, func(k matrix.Kind) bool { return GroupOf(k.APIVersion) == group }) {
				return NotServed
			}
		}
	}
	return UnknownCustomKind
}

type groupSet struct {
	of  *matrix.Matrix
	has map[string]bool
}

// builtInGroups caches the groups of the most recently queried matrix. They are queried for each custom object, and the matrix
// copies its rows on each call.
var builtInGroups atomic.Pointer[groupSet]

func (f *Facts) isBuiltInGroup(group string) bool {
	groups := builtInGroups.Load()
	if groups == nil || groups.of != f.Matrix {
		groups = &groupSet{f.Matrix, map[string]bool{}}
		for _, api := range f.Matrix.APIs() {
			groups.has[GroupOf(api.APIVersion)] = true
		}
		builtInGroups.Store(groups)
	}
	return groups.has[group]
}

// MissingDiscovery returns the missing data that causes ServingUnknown for an apiVersion.
func (f *Facts) MissingDiscovery(apiVersion string) *MissingData {
	if missing := f.Cluster.Discovery.MissingAPIVersion(apiVersion); missing != nil {
		return missing
	}
	return &MissingData{Reason: "the matrix does not describe Kubernetes " + f.KubeVersion().WithoutPatch().String(), Kind: BeyondMatrix}
}

// ResourceOf finds a kind's resource name and scope: in the change's CRDs, on the cluster or in the matrix.
func (f *Facts) ResourceOf(apiVersion, kind string) (Resource, bool) {
	if resource, ok := (Discovery{Served: f.Change.Defined}).Resource(apiVersion, kind); ok {
		return resource, true
	}
	if resource, ok := f.Cluster.Discovery.Resource(apiVersion, kind); ok {
		return resource, true
	}
	api, ok := f.Matrix.API(apiVersion, kind)
	return Resource{Kind: kind, Name: api.Resource, Namespaced: api.Namespaced}, ok
}

func hasKind(resources []Resource, kind string) bool {
	return slices.ContainsFunc(resources, func(r Resource) bool { return r.Kind == kind })
}
