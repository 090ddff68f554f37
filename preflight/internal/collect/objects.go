package collect

import (
	"maps"

	"keda-preflight/preflight/internal/apply"
	"keda-preflight/preflight/internal/input"
	"keda-preflight/preflight/internal/model"
)

// liveObjects reads the live counterpart and the namespace of each object of the change.
func (c *collection) liveObjects() store {
	f := c.change()
	state := c.readLiveObjects(model.LiveState{Redacted: c.live == nil && !f.Cluster.APIsOnly}, &f.Facts)
	return func(f *model.Facts) { f.LiveState = state }
}

// readLiveObjects returns state with those objects and namespaces of f's change that it does not have yet.
func (c *collection) readLiveObjects(state model.LiveState, f *model.Facts) model.LiveState {
	if f.Cluster.APIsOnly || !c.Inputs.Has(input.LiveObjects) {
		return state
	}
	var refs []model.Ref
	for unit, object := range f.Change.Objects() {
		if _, isRead := state.Objects[object.Ref]; !isRead {
			refs = append(refs, object.Ref, model.NamespaceRef(object.Namespace), model.NamespaceRef(unit.Namespace))
		}
	}
	if len(refs) == 0 {
		return state
	}
	c.progress("reading what is installed")
	state.Objects = mergeMaps(state.Objects, c.objects().Get(c.ctx, refs))
	state.NamespacePhases = indexNamespacePhases(state.Objects)
	return state
}

// mergeMaps returns a new map. For a key that both maps have, it has the value of base.
func mergeMaps[K comparable, V any](base, added map[K]V) map[K]V {
	merged := make(map[K]V, len(base)+len(added))
	maps.Copy(merged, added)
	maps.Copy(merged, base)
	return merged
}

func indexNamespacePhases(objects map[model.Ref]model.Fact[[]byte]) map[string]model.Fact[string] {
	phases := map[string]model.Fact[string]{}
	for ref, object := range objects {
		if ref == model.NamespaceRef(ref.Name) {
			phases[ref.Name] = getNamespacePhase(object)
		}
	}
	// A namespace that cannot be read exists if it contains an object.
	for ref, object := range objects {
		if object.Value != nil && !phases[ref.Namespace].Complete {
			phases[ref.Namespace] = model.Known("Active")
		}
	}
	return phases
}

func getNamespacePhase(namespace model.Fact[[]byte]) model.Fact[string] {
	switch {
	case namespace.Value == nil:
		return model.Found("", namespace.Missing())
	case apply.MetadataOf(namespace.Value).DeletionTimestamp != nil:
		return model.Known("Terminating")
	default:
		return model.Known("Active")
	}
}
