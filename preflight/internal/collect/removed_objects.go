package collect

import (
	"keda-preflight/preflight/internal/crd"
	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/model"
)

// readRemovedObjects returns f's live state with the objects that the change removes, and the data that is deleted with them.
func (c *collection) readRemovedObjects(f *model.Facts) model.LiveState {
	var removed []*model.Object
	for _, unit := range f.Change.Units {
		removed = append(removed, unit.RemovedObjects...)
	}
	state := f.LiveState
	if f.Cluster.APIsOnly || len(removed) == 0 {
		return state
	}
	reader := c.objects()
	refs := lists.Map(removed, func(object *model.Object) model.Ref { return object.Ref })
	state.Objects = mergeMaps(state.Objects, reader.Get(c.ctx, refs))
	state.DeletedInstances = map[*model.Object]model.Fact[[]*model.Object]{}
	state.Volumes = map[*model.Object]model.Fact[[]byte]{}
	for _, object := range removed {
		live := state.Live(object).Value
		switch {
		case live == nil:
		case crd.Is(object.Ref):
			installed := crd.Parse(live)
			state.DeletedInstances[object] = reader.List(c.ctx, installed.KindAt(installed.Storage()))
		case object.Is("", "PersistentVolumeClaim"):
			volume := model.Ref{APIVersion: "v1", Kind: "PersistentVolume"}
			volume.Name, _ = jsontree.At(jsontree.Decode(live), "/spec/volumeName").(string)
			// Without the volume, its data is assumed to be deleted, so a failed read is not missing data.
			if found := reader.Get(c.ctx, []model.Ref{volume})[volume]; found.Value != nil {
				state.Volumes[object] = found
			}
		}
	}
	return state
}
