package cluster

import (
	"testing"

	"keda-preflight/preflight/internal/model"
)

// An object that the change writes in a new version exists already if an older one serves it.
func TestObjectIsAbsentOnlyIfDiscoveryOfItsGroupSucceeded(t *testing.T) {
	widget := model.Ref{APIVersion: "example.test/v2", Kind: "Widget", Namespace: "shop", Name: "a"}
	for failed, isKnown := range map[string]bool{"example.test/v1": false, "example.test/v2": false, "other.test/v1": true} {
		objects := NewObjects(model.Discovery{Failed: map[string]string{failed: "no response"}}, NewStored(model.Cluster{}))
		one, all := objects.Get(t.Context(), []model.Ref{widget})[widget], objects.List(t.Context(), widget)
		if one.Complete != isKnown || all.Complete != isKnown {
			t.Errorf("with no response from %s, got %+v and %+v", failed, one, all)
		}
	}
}
