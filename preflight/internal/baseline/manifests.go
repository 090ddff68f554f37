package baseline

import (
	"keda-preflight/preflight/internal/model"
)

// addRemovedManifests adds an empty unit for the plain objects that the change removes from each merged unit of the baseline.
// What applies them is not in the input, as when -f names only a directory that a Kustomization deploys.
func (c *comparison) addRemovedManifests() {
	isUnknown := c.indexObjectsOfUnrenderedRoots()
	for _, old := range c.baseline.Manifests {
		destination, isManaged := c.findCurrentName(old.Destination)
		if old.Unreferenced || !isManaged && old.Destination != "" {
			continue
		}
		var objects []*model.Object
		for _, object := range old.Objects {
			remains := c.remaining[objectKey{old.Destination, model.IdentityIn(old.Namespace, object), false}] != nil
			if isUnknown[object] || remains && !c.isRemovedFromOverlay(old.Destination, old.Namespace, object) {
				continue
			}
			removed := *object
			removed.IsInOtherOverlay = remains
			objects = append(objects, &removed)
		}
		if len(objects) == 0 {
			continue
		}
		c.Graph.Units = append(c.Graph.Units, &model.Unit{
			Name: old.Name, Destination: destination, Namespace: old.Namespace, Applier: old.Applier,
			// A Kustomization that is not in the input nearly always prunes.
			Sync:     model.Sync{Prunes: old.Applier.Tool == model.Flux},
			MayPrune: old.Applier.Tool != model.Flux && old.Applier.Tool != model.ArgoCD,
			MayMove:  c.isPartial[destination],
			Current:  &model.CurrentState{Origin: model.BaselineOrigin, Objects: objects},
		})
	}
}

// indexObjectsOfUnrenderedRoots returns the baseline's objects from the roots that the change has and could not render.
func (c *comparison) indexObjectsOfUnrenderedRoots() map[*model.Object]bool {
	isUnrendered := map[string]bool{}
	for _, node := range c.Graph.ListRoots() {
		isUnrendered[node.Root.Name] = node.State() != model.Rendered
	}
	objects := map[*model.Object]bool{}
	for _, node := range c.baseline.ListRoots() {
		if !isUnrendered[node.Root.Name] {
			continue
		}
		for _, unit := range node.Units {
			for _, object := range unit.Objects {
				objects[object] = true
			}
		}
	}
	return objects
}
