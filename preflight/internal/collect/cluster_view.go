package collect

import (
	"context"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/cluster"
	"keda-preflight/preflight/internal/input"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/render/helm"
	"keda-preflight/preflight/internal/render/helm/storage"
)

// ClusterView is the read-only access to the cluster that rendering needs. It does not depend on the change.
type ClusterView struct{ c *collection }

// Cluster returns the view of the session's cluster.
func (s *Session) Cluster() ClusterView { return ClusterView{s.c} }

// IsLive is false offline and with a snapshot.
func (v ClusterView) IsLive() bool { return v.c.live != nil }

// GetServer returns the server's version and APIs. It is zero if they cannot be read, which ends the run.
func (v ClusterView) GetServer() model.Server { return v.c.server() }

// GetTargetVersion returns the Kubernetes version to upgrade to, or zero.
func (v ClusterView) GetTargetVersion() (matrix.Version, error) { return v.c.target(v.c.server()) }

// GetDefaultNamespace returns the namespace of objects that specify none.
func (v ClusterView) GetDefaultNamespace() string { return v.c.namespace() }

// GetSnapshotScope returns the namespace that the snapshot is limited to, or "".
func (v ClusterView) GetSnapshotScope() string { return v.c.storedScope }

// ListControllers returns the installed Argo CD and Flux controllers.
func (v ClusterView) ListControllers() []model.Controller { return v.c.installedControllers() }

// ListKEDA returns the installations of KEDA.
func (v ClusterView) ListKEDA() []model.KEDA { return v.c.foundKEDA().Value }

// FindRelease returns the last record of a Helm release. Its value is nil if the release is not installed.
func (v ClusterView) FindRelease(ctx context.Context, namespace, name string) model.Fact[*storage.Record] {
	if v.IsLive() {
		return v.c.live.Release(ctx, namespace, name)
	}
	releases := inScope(v.c, input.Releases, namespace, nil)
	for _, release := range releases.Value {
		if release.Name == name && release.Namespace == namespace {
			return model.Known(&storage.Record{Release: release})
		}
	}
	return model.Found[*storage.Record](nil, releases.Missing())
}

// NewHelmLookup returns the backend of Helm's lookup function, or nil without a live cluster.
func (v ClusterView) NewHelmLookup() helm.Lookup {
	if !v.IsLive() {
		return nil
	}
	return v.c.live.Lookup(v.c.server().Discovery)
}

// Find returns the object of a group and kind in any served version, or nil. It requires a live cluster.
func (v ClusterView) Find(ctx context.Context, ref model.Ref) (*model.Object, *model.MissingData) {
	return v.c.live.Find(ctx, v.c.server().Discovery, ref)
}

// Search returns the objects that match ref, in all namespaces if it has none. It requires a live cluster.
func (v ClusterView) Search(ctx context.Context, ref model.Ref) ([]*model.Object, *model.MissingData) {
	return cluster.Search(ctx, v.c.live.Live, v.c.server().Discovery, ref, func(object *model.Object) *model.Object { return object })
}

// ClusterSecrets returns Argo CD's cluster Secrets in namespace. It requires a live cluster.
func (v ClusterView) ClusterSecrets(ctx context.Context, namespace string) ([]*model.Object, *model.MissingData) {
	return v.c.live.ClusterSecrets(ctx, namespace)
}

// IsAt reports whether destination is the URL of the live cluster.
func (v ClusterView) IsAt(destination string) bool { return v.IsLive() && v.c.live.IsAt(destination) }
