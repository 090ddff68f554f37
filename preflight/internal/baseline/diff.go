// Package baseline compares the deployment graph of a change with that of its baseline.
// It pairs destinations and units, sets the current state of changed units, and adds the units that the change removes.
package baseline

import (
	"bytes"
	"slices"

	"keda-preflight/preflight/internal/gitops"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/render/flux"
)

// Difference is the result of comparing the graph of a change with that of its baseline.
type Difference struct {
	// Graph is a clone of the change's graph. Each changed unit has its Current state, and Units includes the removed ones.
	Graph *model.Graph
	// Destinations maps each destination that the baseline also has to its name there.
	Destinations map[string]string
}

// comparison is the state of one call of Diff.
type comparison struct {
	Difference
	baseline *model.Graph
	// remaining has the unit of each object of the change, under the baseline's destination names.
	remaining map[objectKey]*model.Unit
	// isPartial is true for a destination in which a changed unit was not rendered.
	isPartial map[string]bool
	isPaired  map[*model.Unit]bool
	// pairedByKey has a paired unit of the change for each key.
	pairedByKey map[unitKey]*model.Unit
	// oldFiles and newFiles are nil until isRemovedFromOverlay needs them.
	oldFiles, newFiles fileIndex
}

// Diff compares change with baseline, and modifies neither.
func Diff(change, baseline *model.Graph) Difference {
	c := &comparison{
		baseline: baseline, remaining: map[objectKey]*model.Unit{}, isPartial: map[string]bool{},
		isPaired: map[*model.Unit]bool{}, pairedByKey: map[unitKey]*model.Unit{},
	}
	c.Graph = change.Clone()
	c.Destinations = pairDestinations(listUnits(c.Graph), listUnits(baseline))
	c.indexChange()
	c.pairUnits()
	c.propagateUnrendered()
	c.addRemovedUnits()
	c.addRemovedManifests()
	if len(listUnits(baseline)) == 0 {
		c.Graph.Notes = append(c.Graph.Notes, "the baseline has nothing at these paths, so all objects were checked as new")
	}
	return c.Difference
}

func listUnits(graph *model.Graph) []*model.Unit { return slices.Concat(graph.Manifests, graph.Units) }

// indexChange fills remaining and isPartial, and marks the unrendered units whose inputs are unchanged.
func (c *comparison) indexChange() {
	unrenderedInputs := map[model.Checksum]bool{}
	for _, node := range c.baseline.ListUnrendered() {
		unrenderedInputs[node.InputDigest] = true
	}
	for _, unit := range listUnits(c.Graph) {
		if destination, exists := c.Destinations[unit.Destination]; exists {
			for _, object := range unit.Objects {
				c.remaining[objectKey{destination, model.IdentityIn(unit.Namespace, object), unit.Unreferenced}] = unit
			}
		}
		if !unit.IsUnrendered() {
			continue
		}
		unit.Unchanged = unrenderedInputs[unit.Node.InputDigest]
		if !unit.Unchanged && !unit.Unreferenced && !isExternallyDeployed(unit) {
			c.isPartial[unit.Destination] = true
		}
	}
}

// pairUnits sets the current state of each unit that the baseline also has.
// Units in the same file are paired first, so that a production unit is never paired with a staging one.
func (c *comparison) pairUnits() {
	oldUnits := map[unitKey][]*model.Unit{}
	for _, old := range c.baseline.Units {
		key := newUnitKey(old, old.Destination)
		oldUnits[key] = append(oldUnits[key], old)
	}
	delete(oldUnits, unitKey{})
	for _, allowMove := range []bool{false, true} {
		for _, unit := range c.Graph.Units {
			destination, exists := c.Destinations[unit.Destination]
			key := newUnitKey(unit, destination)
			index := slices.IndexFunc(oldUnits[key], func(old *model.Unit) bool {
				mayHaveMoved := old.Owner != nil || c.Graph.RootOf[old.Node.Root.Name] == nil
				return !c.isPaired[old] && (old.File == unit.File || allowMove && mayHaveMoved)
			})
			if !exists || c.isPaired[unit] || index < 0 {
				continue
			}
			old := oldUnits[key][index]
			c.isPaired[unit], c.isPaired[old], c.pairedByKey[key] = true, true, unit
			c.setCurrentState(unit, old)
		}
	}
}

func (c *comparison) setCurrentState(unit, old *model.Unit) {
	switch {
	case unit.IsUnrendered(), hasSameObjects(unit, old) && !slices.Contains(unit.Sync.Options, gitops.Reinstall):
		return
	case old.IsUnrendered() && old.Unreferenced:
		return
	case old.State() == model.Failed:
		setUnknownState(unit, describeUnrendered(old))
		return
	}
	unit.SetCurrent(omitMovedObjects(old, unit, c.remaining), model.BaselineOrigin)
	isRelease := unit.Chart != nil && old.Chart != nil && unit.Sync.Owner.Kind == gitops.HelmRelease.Kind
	if isRelease && flux.RequiresReinstall(unit.Owner, old.Owner, old.Chart.Name, unit.Chart.Name) {
		unit.Sync.Options = append(slices.Clip(unit.Sync.Options), gitops.Reinstall)
	}
}

func (c *comparison) addRemovedUnits() {
	for _, old := range c.baseline.Units {
		if c.isPaired[old] || old.Owner == nil || old.Unreferenced {
			continue
		}
		removed := c.newRemovedUnit(old)
		switch {
		case removed == nil:
			continue
		case old.IsUnrendered():
			setUnknownState(removed, describeUnrendered(old))
		case removed.Removed:
			removed.SetCurrent(c.markMovedObjects(old), model.BaselineOrigin)
		default:
			removed.SetCurrent(omitMovedObjects(old, removed, c.remaining), model.BaselineOrigin)
		}
		c.Graph.Units = append(c.Graph.Units, removed)
	}
}

// unitKey is equal for a unit in the change and in the baseline, even if its files moved.
type unitKey struct {
	destination string
	owner       model.Ref
	// chart names one that nothing refers to.
	chart          string
	isUnreferenced bool
}

func newUnitKey(unit *model.Unit, destination string) unitKey {
	switch {
	case unit.Owner != nil:
		return unitKey{destination: destination, owner: unit.Owner.Identity(), isUnreferenced: unit.Unreferenced}
	case unit.Chart != nil:
		return unitKey{destination: destination, chart: unit.Chart.Name}
	}
	return unitKey{}
}

// objectKey has the name that the baseline uses for the destination.
type objectKey struct {
	destination string
	model.Ref
	// isUnreferenced distinguishes a deployed object from one in a file that nothing deploys.
	isUnreferenced bool
}

func hasSameObjects(a, b *model.Unit) bool {
	sameChart := a.Chart == nil && b.Chart == nil || a.Chart != nil && b.Chart != nil && a.Chart.Name == b.Chart.Name &&
		a.Chart.Version == b.Chart.Version
	return sameChart && !b.IsUnrendered() && a.Namespace == b.Namespace &&
		slices.EqualFunc(a.Objects, b.Objects, func(a, b *model.Object) bool { return bytes.Equal(a.JSON, b.JSON) })
}

// omitMovedObjects returns a copy of old without the objects that another unit now deploys. A Helm release still deletes those.
func omitMovedObjects(old, now *model.Unit, remaining map[objectKey]*model.Unit) *model.Unit {
	current, own := *old, map[model.Ref]bool{}
	for _, object := range now.Objects {
		own[model.IdentityIn(now.Namespace, object)] = true
	}
	current.Objects = slices.DeleteFunc(model.CopyObjects(old.Objects), func(object *model.Object) bool {
		identity := model.IdentityIn(old.Namespace, object)
		return !isHelmRelease(old) && remaining[objectKey{old.Destination, identity, old.Unreferenced}] != nil && !own[identity]
	})
	return &current
}

func isHelmRelease(unit *model.Unit) bool {
	return unit.Chart != nil && unit.Applier.Tool != model.ArgoCD
}

// markMovedObjects returns a copy of old, whose owner is deleted, with MovesTo set in the objects that another unit now deploys.
// The deletion races with that unit's first sync.
func (c *comparison) markMovedObjects(old *model.Unit) *model.Unit {
	current := *old
	current.Objects = model.CopyObjects(old.Objects)
	for _, object := range current.Objects {
		successor := c.remaining[objectKey{old.Destination, model.IdentityIn(old.Namespace, object), false}]
		if successor != nil && !isHelmRelease(old) {
			object.MovesTo = successor.Name
		}
	}
	return &current
}
