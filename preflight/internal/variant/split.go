// Package variant splits a change into sets of units that can be applied to one cluster together.
package variant

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"

	"keda-preflight/preflight/internal/collect/extract/operator"
	"keda-preflight/preflight/internal/crd"
	"keda-preflight/preflight/internal/english"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/source/vfs"
)

// maxVariants limits the number of conflicting sets of files that one run evaluates.
const maxVariants = 500

// bundle is what can only be applied together: a file, an overlay, a chart or a GitOps source.
type bundle struct {
	file string
	// conflicting are those that another bundle defines otherwise.
	conflicting []*model.Object
	isSelected  bool
}

// Split splits a change by destination cluster, then into deployed and undeployed units, and then where
// bundles define the same object differently.
func Split(f *model.Facts) (variants []*model.Facts, notes []string) {
	units := model.GroupByDestination(f.Change.Units)
	if hasOmitted := f.Change.Graph != nil && len(f.Change.Graph.UnaffectedDestinations) > 0; len(units) < 2 && !hasOmitted {
		return splitUndeployed(f)
	}
	var names []string
	for _, destination := range slices.Sorted(maps.Keys(units)) {
		part := *f
		part.Change.Units, part.Change.Destination = units[destination], cmp.Or(destination, inClusterName)
		more, split := splitUndeployed(&part)
		variants, notes, names = append(variants, more...), append(notes, split...), append(names, part.Change.Destination)
	}
	if len(names) > 1 {
		notes = append(notes, fmt.Sprintf("each of %d destinations was checked separately: %s", len(names), english.ListFirst(names)))
	}
	return variants, notes
}

// inClusterName is Argo CD's name for the cluster that it runs in, and the default destination.
const inClusterName = "in-cluster"

// splitConflicts splits a change in which bundles define the same object differently, as production and staging do.
// Each variant has one of the definitions, with all bundles that are compatible with it.
func splitConflicts(f *model.Facts) (variants []*model.Facts, notes []string) {
	bundles, bundleOf := groupBundles(f.Change.Units)
	conflicts := lists.Filter(bundles, func(b *bundle) bool { return b.conflicting != nil })
	if len(conflicts) == 0 {
		f.Change.Units = mapUnitObjects(f.Change.Units, func(object *model.Object) *model.Object { return object })
		return []*model.Facts{f}, nil
	}
	var seeds []string
	var firstSetting []*model.Object
	for _, seed := range conflicts {
		if seed.isSelected {
			continue
		}
		if len(variants) == maxVariants {
			reason := fmt.Sprintf("was not checked: more than %d sets of files define the same objects", maxVariants)
			last := &variants[len(variants)-1].Change
			last.Units = append(
				last.Units, &model.Unit{Name: seed.file, MissingData: &model.MissingData{Reason: reason, Kind: model.SeveralClusters}},
			)
			continue
		}
		chosen, setting := selectBundles(seed, conflicts)
		if variants == nil {
			firstSetting = setting
		}
		variant, isSameSetting := *f, variants != nil && slices.Equal(setting, firstSetting)
		variant.Change.AlreadyChecked = map[*model.Object]bool{}
		variant.Change.Units = mapUnitObjects(f.Change.Units, func(object *model.Object) *model.Object {
			switch b := bundleOf[object]; {
			case b.conflicting != nil && !chosen[b]:
				return nil
			case b.conflicting == nil && isSameSetting:
				variant.Change.AlreadyChecked[object] = true
			case variants != nil:
				// Its schema and its dry run may differ here.
				object = new(*object)
			}
			return object
		})
		variants, seeds = append(variants, &variant), append(seeds, seed.file)
	}
	return variants, []string{
		"these define the same objects differently, so each was checked separately: " + english.ListFirst(lists.Distinct(seeds)),
	}
}

// selectBundles returns seed and the bundles that are compatible with it, preferring the nearest.
// setting has their conflicting CRDs and KEDA operators, which can affect the result for any other object.
func selectBundles(seed *bundle, conflicts []*bundle) (chosen map[*bundle]bool, setting []*model.Object) {
	rank := func(b *bundle) int {
		switch {
		case b == seed:
			return 1 << 30
		case b.isSelected:
			return 2 * vfs.GetProximity(b.file, seed.file)
		}
		return 2*vfs.GetProximity(b.file, seed.file) + 1
	}
	chosen = map[*bundle]bool{}
	taken := map[model.Ref][]byte{}
	for _, b := range slices.SortedStableFunc(slices.Values(conflicts), func(a, b *bundle) int { return rank(b) - rank(a) }) {
		if slices.ContainsFunc(b.conflicting, func(object *model.Object) bool {
			other := taken[object.Identity()]
			return other != nil && !bytes.Equal(other, object.JSON)
		}) {
			continue
		}
		chosen[b], b.isSelected = true, true
		for _, object := range b.conflicting {
			if taken[object.Identity()] = object.JSON; crd.Is(object.Ref) || operator.MayBeOperator(object) {
				setting = append(setting, object)
			}
		}
	}
	return chosen, setting
}

func groupBundles(units []*model.Unit) (bundles []*bundle, bundleOf map[*model.Object]*bundle) {
	first, isConflicting := map[model.Ref]*model.Object{}, map[model.Ref]bool{}
	for _, unit := range units {
		for _, object := range unit.Objects {
			// Any number of units may define the same namespace.
			if other, seen := first[object.Identity()]; !seen {
				first[object.Identity()] = object
			} else if object.Name != "" && !object.Is("", "Namespace") && !bytes.Equal(other.JSON, object.JSON) {
				isConflicting[object.Identity()] = true
			}
		}
	}
	if len(isConflicting) == 0 {
		return nil, nil
	}
	type key struct {
		unit *model.Unit
		file string
		// A stream that has an object twice is two bundles.
		repeat int
	}
	type place struct {
		key
		model.Ref
	}
	byKey, repeats, holders := map[key]*bundle{}, map[place]int{}, map[model.Ref][]*bundle{}
	bundleOf = map[*model.Object]*bundle{}
	for _, unit := range units {
		for _, object := range unit.Objects {
			k := key{unit: unit, file: cmp.Or(unit.File, unit.Name)}
			if unit.Chart == nil && unit.File == "" {
				k.file = object.File()
				if at := (place{k, object.Identity()}); isConflicting[at.Ref] {
					k.repeat = repeats[at]
					repeats[at]++
				}
			}
			if byKey[k] == nil {
				byKey[k] = &bundle{file: k.file}
				bundles = append(bundles, byKey[k])
			}
			bundleOf[object] = byKey[k]
			if isConflicting[object.Identity()] {
				holders[object.Identity()] = slices.Compact(append(holders[object.Identity()], byKey[k]))
			}
		}
	}
	for _, unit := range units {
		for _, object := range unit.Objects {
			// What one chart has twice is that chart's error, and a check reports it.
			if b := bundleOf[object]; len(holders[object.Identity()]) > 1 {
				b.conflicting = append(b.conflicting, object)
			}
		}
	}
	return bundles, bundleOf
}

// mapUnitObjects returns copies of units with their objects mapped; nil omits an object. It omits units that become empty,
// and duplicates of an object that several overlays take unchanged from one base.
func mapUnitObjects(units []*model.Unit, keep func(*model.Object) *model.Object) []*model.Unit {
	var kept []*model.Unit
	for _, unit := range units {
		part, seen := *unit, map[[2]string]bool{}
		part.Objects = make([]*model.Object, 0, len(unit.Objects))
		for _, object := range unit.Objects {
			if object = keep(object); object == nil {
				continue
			}
			if object.Overlay != "" {
				copyOf := [2]string{object.Source.String(), string(object.JSON)}
				if seen[copyOf] {
					continue
				}
				seen[copyOf] = true
			}
			part.Objects = append(part.Objects, object)
		}
		if len(part.Objects) > 0 || len(unit.Objects) == 0 {
			kept = append(kept, &part)
		}
	}
	return kept
}
