package baseline

import (
	"bytes"
	"cmp"
	"maps"
	"slices"

	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/model"
)

// pairDestinations pairs equal names, and then each added name with the most similar removed one.
func pairDestinations(now, before []*model.Unit) map[string]string {
	added, removed, pairs := model.GroupByDestination(now), model.GroupByDestination(before), map[string]string{}
	for name := range added {
		// With a second cluster's directory, the first gets a name and leaves the rest behind.
		if removed[name] != nil && (name != "" || len(added) == len(removed) || len(added) > 1 && len(removed) > 1) {
			pairs[name] = name
			delete(removed, name)
		}
	}
	type match struct {
		name, old string
		score     int
	}
	var matches []match
	for _, old := range slices.Sorted(maps.Keys(removed)) {
		index := indexObjects(removed[old])
		for _, name := range slices.Sorted(maps.Keys(added)) {
			if _, isPaired := pairs[name]; !isPaired {
				matches = append(matches, match{name, old, index.scoreSimilarity(lists.Filter(added[name], isDeployed))})
			}
		}
	}
	slices.SortStableFunc(matches, func(a, b match) int { return b.score - a.score })
	for _, m := range matches {
		if _, isPaired := pairs[m.name]; !isPaired && removed[m.old] != nil && m.score > 0 {
			pairs[m.name], removed[m.old] = m.old, nil
		}
	}
	if _, isPaired := pairs[""]; !isPaired && added[""] != nil && model.GroupByDestination(before)[""] != nil {
		pairs[""] = ""
	}
	return pairs
}

func isDeployed(unit *model.Unit) bool { return !unit.Unreferenced }

// objectIndex has a set of objects by identity.
type objectIndex map[model.Ref][]*model.Object

func indexObjects(units []*model.Unit) objectIndex {
	index := objectIndex{}
	for _, unit := range units {
		for _, object := range unit.Objects {
			key := model.IdentityIn(unit.Namespace, object)
			index[key] = append(index[key], object)
		}
	}
	return index
}

// findCounterpart returns the most similar object with the same identity, and its score.
func (x objectIndex) findCounterpart(unit *model.Unit, object *model.Object) (best *model.Object, most int) {
	for _, other := range x[model.IdentityIn(unit.Namespace, object)] {
		if score := 1 + 2*lists.CountTrue(bytes.Equal(other.JSON, object.JSON)) +
			4*lists.CountTrue(other.File() == object.File()); score > most {
			best, most = other, score
		}
	}
	return best, most
}

func (x objectIndex) scoreSimilarity(units []*model.Unit) (total int) {
	for _, unit := range units {
		for _, object := range unit.Objects {
			_, score := x.findCounterpart(unit, object)
			total += score
		}
	}
	return total
}

// PairVariants sets the Baseline of each variant, and the current state of its plain objects. destinations is Difference.Destinations.
func PairVariants(destinations map[string]string, variants, atBaseline []*model.Facts) {
	indexes, deployed, unreferenced := map[*model.Facts]objectIndex{}, map[*model.Facts]objectIndex{}, map[*model.Facts]objectIndex{}
	runs := map[model.Ref]bool{}
	for _, old := range atBaseline {
		old.Change.AlreadyChecked, indexes[old] = nil, indexObjects(old.Change.Units)
		deployed[old], unreferenced[old] = indexes[old], objectIndex{}
		if unreferencedUnits := lists.Filter(
			old.Change.Units, func(unit *model.Unit) bool { return unit.Unreferenced },
		); len(unreferencedUnits) > 0 {
			deployed[old], unreferenced[old] = indexObjects(lists.Filter(old.Change.Units, isDeployed)), indexObjects(unreferencedUnits)
		}
		for ref := range deployed[old] {
			runs[ref] = true
		}
	}
	// What nothing in the input deploys may yet run, unless it is a copy or a patch of what does.
	for _, index := range unreferenced {
		maps.DeleteFunc(index, func(ref model.Ref, _ []*model.Object) bool { return runs[ref] })
	}
	for _, variant := range variants {
		if len(variant.Change.Units) == 0 {
			continue
		}
		destination, isOld := destinations[variant.Change.Units[0].Destination]
		most := -1
		for _, old := range atBaseline {
			if !isOld || len(old.Change.Units) == 0 || old.Change.Units[0].Destination != destination {
				continue
			}
			// A speculative variant lacks the deployed objects that an undeployed file also defines.
			isSameKind := old.Change.IsSpeculative == variant.Change.IsSpeculative
			if score := indexes[old].scoreSimilarity(variant.Change.Units) + lists.CountTrue(isSameKind)<<30; score > most {
				variant.Change.Baseline, most = old, score
			}
		}
		for _, unit := range variant.Change.Units {
			switch old := variant.Change.Baseline; {
			case unit.Chart != nil || unit.MissingData != nil || old == nil:
			case unit.Unreferenced:
				unreferenced[old].addCurrentObjects(unit)
			default:
				deployed[old].addCurrentObjects(unit)
			}
		}
	}
}

// addCurrentObjects adds to the unit's current state the changed objects that had no owner or another owner.
func (x objectIndex) addCurrentObjects(unit *model.Unit) {
	current := cmp.Or(unit.Current, &model.CurrentState{Origin: model.BaselineOrigin})
	has := indexObjects([]*model.Unit{{Namespace: unit.Namespace, Objects: current.Objects}})
	objects := slices.Clip(current.Objects)
	for _, object := range unit.Objects {
		old, _ := x.findCounterpart(unit, object)
		if known, _ := has.findCounterpart(unit, object); known == nil && old != nil && !bytes.Equal(old.JSON, object.JSON) {
			objects = append(objects, old)
		}
	}
	if len(objects) > len(current.Objects) {
		unit.Current = new(*current)
		unit.Current.Objects = objects
	}
}
