package baseline

import (
	"bytes"
	"reflect"
	"slices"

	"keda-preflight/preflight/internal/model"
)

// UnitObject is an object with the unit that deploys it. Both are nil on the side of a pair that lacks the object.
type UnitObject struct {
	Unit   *model.Unit
	Object *model.Object
}

// ObjectPair is one object in the baseline and in the change.
type ObjectPair struct{ Before, After UnitObject }

// ObjectComparison lists the objects that differ between two revisions.
type ObjectComparison struct {
	Pairs []ObjectPair
	// Unrendered and UnrenderedInBaseline are the units that may hide a difference.
	Unrendered, UnrenderedInBaseline []*model.Unit
}

// CompareObjects pairs the objects of two revisions by destination and identity. destinations is Difference.Destinations.
// An object is not reported as added or removed if a unit above it was not rendered on the other side.
func CompareObjects(before, after []*model.Unit, destinations map[string]string) ObjectComparison {
	unpaired := map[objectKey][]UnitObject{}
	for _, old := range listObjects(before) {
		key := objectKey{old.Unit.Destination, model.IdentityIn(old.Unit.Namespace, old.Object), old.Unit.Unreferenced}
		unpaired[key] = append(unpaired[key], old)
	}
	objects := listObjects(after)
	counterparts, isPaired := make([]UnitObject, len(objects)), map[UnitObject]bool{}
	// Where several files define one object, those in the same file pair first.
	for _, requireSameFile := range []bool{true, false} {
		for i, next := range objects {
			destination, isRenamed := destinations[next.Unit.Destination]
			if !isRenamed {
				destination = next.Unit.Destination
			}
			candidates := unpaired[objectKey{destination, model.IdentityIn(next.Unit.Namespace, next.Object), next.Unit.Unreferenced}]
			index := slices.IndexFunc(candidates, func(old UnitObject) bool {
				return !isPaired[old] && (!requireSameFile || old.Object.File() == next.Object.File())
			})
			if index >= 0 && counterparts[i].Object == nil {
				counterparts[i], isPaired[candidates[index]] = candidates[index], true
			}
		}
	}

	var comparison ObjectComparison
	unrenderedBefore, unrenderedAfter := indexUnrendered(before), indexUnrendered(after)
	for i, next := range objects {
		old := counterparts[i]
		if old.Object == nil && !unrenderedBefore.covers(next) || old.Object != nil && !isEqual(old.Object, next.Object) {
			comparison.Pairs = append(comparison.Pairs, ObjectPair{old, next})
		}
	}
	for _, old := range listObjects(before) {
		if !isPaired[old] && !unrenderedAfter.covers(old) {
			comparison.Pairs = append(comparison.Pairs, ObjectPair{Before: old})
		}
	}
	for _, unit := range after {
		if unit.IsUnrendered() && !unit.Unchanged {
			comparison.Unrendered = append(comparison.Unrendered, unit)
		}
	}
	for _, unit := range before {
		if unit.IsUnrendered() && !unrenderedAfter[getOrigin(unit)] {
			comparison.UnrenderedInBaseline = append(comparison.UnrenderedInBaseline, unit)
		}
	}
	return comparison
}

func listObjects(units []*model.Unit) (objects []UnitObject) {
	for _, unit := range units {
		for _, object := range unit.Objects {
			objects = append(objects, UnitObject{unit, object})
		}
	}
	return objects
}

func isEqual(a, b *model.Object) bool {
	return bytes.Equal(a.JSON, b.JSON) || reflect.DeepEqual(a.Map(), b.Map())
}

// origin identifies a unit in both revisions: by its owner or, if it has none, by its file.
type origin struct {
	owner model.Ref
	file  string
}

func getOrigin(unit *model.Unit) origin {
	if unit.Owner != nil {
		return origin{owner: unit.Owner.Identity()}
	}
	return origin{file: unit.Source.File}
}

type originSet map[origin]bool

func indexUnrendered(units []*model.Unit) originSet {
	origins := originSet{}
	for _, unit := range units {
		if unit.IsUnrendered() {
			origins[getOrigin(unit)] = true
		}
	}
	return origins
}

// covers reports whether the set has the object's file, its unit, or a node above that unit.
func (s originSet) covers(each UnitObject) bool {
	if s[origin{file: each.Object.File()}] || s[getOrigin(each.Unit)] && getOrigin(each.Unit) != (origin{}) {
		return true
	}
	for node := each.Unit.Node; node != nil; node = node.Parent {
		if node.Owner != nil && s[origin{owner: node.Owner.Identity()}] || node.Owner == nil && node.Root.Name != "" && s[origin{file: node.Root.Name}] {
			return true
		}
	}
	return false
}
