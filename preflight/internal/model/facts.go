// Package model is the data that the stages of the pipeline exchange.
package model

import (
	"time"

	"keda-preflight/matrix"
)

// Facts is everything known about one change and one cluster.
type Facts struct {
	Matrix  *matrix.Matrix
	Now     time.Time
	Cluster Cluster
	Change  Change
	// LiveState is the cluster's state of the objects and units of Change.
	LiveState LiveState
	// SuppliedSchemas has, by apiVersion and kind, the result of each lookup in --schema-location.
	SuppliedSchemas map[Ref]Fact[*SuppliedSchema]
	// Scope is the one namespace that the user limited the run to, or "" for all.
	Scope string
}

// KubeVersion returns the target Kubernetes version if there is one, and otherwise the current version.
func (f *Facts) KubeVersion() matrix.Version {
	if !f.Change.KubeVersion.IsZero() {
		return f.Change.KubeVersion
	}
	return f.Cluster.Version
}

// UpgradesKubernetes reports whether the change moves the cluster to another minor.
func (f *Facts) UpgradesKubernetes() bool {
	return f.KubeVersion().CompareMinor(f.Cluster.Version) != 0
}

// AuditsCluster reports whether all installed objects are checked, as they are with no change or with a Kubernetes upgrade.
// Otherwise only the objects that the change affects are checked.
func (f *Facts) AuditsCluster() bool {
	return f.UpgradesKubernetes() || len(f.Change.Units) == 0
}

// InScope reports whether the run covers a namespace. Cluster-scoped objects are always covered.
func (f *Facts) InScope(namespace string) bool {
	return f.Scope == "" || namespace == "" || namespace == f.Scope
}
