package variant

import (
	"slices"

	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/model"
)

// splitUndeployed splits the units of one destination so that an undeployed file is never evidence about a deployed object.
// The first variants have only the deployed units. The speculative ones after them add the undeployed units.
func splitUndeployed(f *model.Facts) (variants []*model.Facts, notes []string) {
	undeployed := lists.Filter(f.Change.Units, (*model.Unit).IsUndeployed)
	if len(undeployed) == 0 {
		return splitConflicts(f)
	}
	deployed, speculative := *f, *f
	deployed.Change.Units = slices.DeleteFunc(slices.Clone(f.Change.Units), (*model.Unit).IsUndeployed)
	speculative.Change.Units = slices.Concat(omitRedefined(deployed.Change.Units, undeployed), undeployed)
	speculative.Change.IsSpeculative = true
	if len(deployed.Change.Units) > 0 {
		variants, notes = splitConflicts(&deployed)
	}
	speculativeVariants, _ := splitConflicts(&speculative)
	for _, each := range speculativeVariants {
		markDeployedAsChecked(&each.Change)
	}
	return append(variants, speculativeVariants...), notes
}

// omitRedefined returns copies of the deployed units that have one definition of each object, and none that undeployed has.
func omitRedefined(deployed, undeployed []*model.Unit) []*model.Unit {
	isDefined := map[model.Ref]bool{}
	for _, unit := range undeployed {
		for _, object := range unit.Objects {
			isDefined[object.Identity()] = true
		}
	}
	units := mapUnitObjects(deployed, func(object *model.Object) *model.Object {
		if isDefined[object.Identity()] {
			return nil
		}
		isDefined[object.Identity()] = true
		return new(*object)
	})
	// An object that a deployed unit removes may now be in an undeployed file, and is reported by the other variants.
	for _, unit := range units {
		unit.Current, unit.RemovedObjects = nil, nil
	}
	return units
}

func markDeployedAsChecked(change *model.Change) {
	if change.AlreadyChecked == nil {
		change.AlreadyChecked = map[*model.Object]bool{}
	}
	for unit, object := range change.Objects() {
		if !unit.IsUndeployed() {
			change.AlreadyChecked[object] = true
		}
	}
}
