package gitops

import (
	"cmp"
	"slices"

	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/parallel"
)

// Assigner decides which tool applies a unit that no Application or HelmRelease rendered, and by which rules.
type Assigner struct {
	// LiveState has the live objects, whose labels and annotations name their owners.
	LiveState model.LiveReader
	// Named is the tool that the user named, if any. Another tool's markers are then those of the past.
	Named model.Tool
	// Owners are the files' and then the cluster's. Missing data means that the cluster may have more.
	Owners   model.Fact[[]model.Sync]
	Settings []model.ArgoCDSettings
	// Unresolved collects the owners that a live object names and that were not found.
	Unresolved []string

	byName map[model.Ref][]model.Sync
}

// Markers returns the marker of each of a unit's objects, or nil when none has one.
func (a *Assigner) Markers(unit *model.Unit) []Marker {
	isLive := func(object *model.Object) bool { return a.LiveState.Live(object).Value != nil }
	if a.Named != "" && !IsTool(a.Named) || !slices.ContainsFunc(unit.Objects, isLive) {
		return nil
	}
	var customLabels []string
	for _, settings := range a.Settings {
		if settings.InstanceLabelKey != "" {
			customLabels = append(customLabels, settings.InstanceLabelKey)
		}
	}
	markers := parallel.Map(unit.Objects, func(object *model.Object) Marker {
		if marker := markerOf(object, a.LiveState.Live(object).Value, customLabels); a.Named == "" || a.Named == ToolOf(marker.Owner) {
			return marker
		}
		return Marker{}
	})
	if !slices.ContainsFunc(markers, func(marker Marker) bool { return marker.Owner.Kind != "" }) {
		return nil
	}
	return markers
}

// Assign returns the unit under its owner. Manifests that have several owners become a unit for each.
func (a *Assigner) Assign(unit *model.Unit, markers []Marker) []*model.Unit {
	owners, main, serverSide := a.owners(unit, markers)
	if main.Kind == "" {
		a.doubt(unit, a.markersMissingData(unit))
		return []*model.Unit{unit}
	}
	positions := make([]int, len(unit.Objects))
	for i := range positions {
		positions[i] = i
	}
	parts := lists.GroupBy(positions, func(i int) model.Ref { return owners[i] })
	if len(parts) == 1 || unit.Chart != nil {
		a.own(unit, main, serverSide[main])
		return []*model.Unit{unit}
	}
	var units []*model.Unit
	for _, positions := range parts {
		part, owner := *unit, owners[positions[0]]
		part.Objects = lists.Map(positions, func(i int) *model.Object { return unit.Objects[i] })
		if owner.Kind != "" {
			a.own(&part, owner, serverSide[owner])
		} else {
			a.doubt(&part, a.markersMissingData(&part))
		}
		units = append(units, &part)
	}
	return units
}

// doubt records that a unit has its default applier only because what would name another could not be read.
func (a *Assigner) doubt(unit *model.Unit, missing *model.MissingData) {
	if missing != nil && !missing.Inapplicable && a.Named == "" && !IsTool(unit.Applier.Tool) {
		unit.Sync.MissingData = missing.Wrap("whether a GitOps tool applies it is not known")
	}
}

// markersGap returns why some of a unit's markers were not seen. Any one object speaks for a whole chart.
func (a *Assigner) markersMissingData(unit *model.Unit) *model.MissingData {
	var missing *model.MissingData
	for _, object := range unit.Objects {
		live := a.LiveState.Live(object)
		if unit.Chart != nil && live.Value != nil {
			return nil
		}
		if missing == nil && !live.Complete && !live.Missing().Inapplicable {
			missing = live.Missing()
		}
	}
	return missing
}

// owners returns each object's owner, the one that has the most objects, and those that apply all of theirs server-side.
// When there is only one, it also gets the objects that are new or that name only its tool.
func (a *Assigner) owners(unit *model.Unit, markers []Marker) (owners []model.Ref, main model.Ref, serverSide map[model.Ref]bool) {
	counts, serverSide := map[model.Ref]int{}, map[model.Ref]bool{}
	owners = make([]model.Ref, len(markers))
	named := 0
	for i, marker := range markers {
		if _, exists := a.find(marker.Owner); marker.Owner.Kind == "" || marker.Doubtful && !exists {
			continue
		}
		owner := marker.Owner
		if counts[owner] == 0 && owner.Name != "" {
			named++
		}
		serverSide[owner] = marker.ServerSide && (counts[owner] == 0 || serverSide[owner])
		owners[i] = owner
		counts[owner]++
		if main.Name == "" || owner.Name != "" && counts[owner] > counts[main] {
			main = owner
		}
	}
	for i, owner := range owners {
		isNew := a.LiveState.Live(unit.Objects[i]).Value == nil
		if named <= 1 && (isNew || owner.Name == "" && owner.Kind == main.Kind) {
			owners[i] = main
		}
	}
	return owners, main, serverSide
}

// own puts a unit under an owner that the cluster names. serverSide is the guess for one that cannot be found.
func (a *Assigner) own(unit *model.Unit, owner model.Ref, serverSide bool) {
	sync, found := a.find(owner)
	if !found && owner.Name != "" {
		sync = model.Sync{Owner: owner, MissingData: a.Owners.Missing()}
		if sync.MissingData == nil {
			a.Unresolved = append(a.Unresolved, owner.Describe())
		}
	}
	if !found && serverSide {
		sync.ServerSideApply = new(true)
	}
	Govern(unit, ToolOf(owner), sync)
}

// OwnKEDA puts the unit that represents an installed KEDA under what installed it.
func (a *Assigner) OwnKEDA(unit *model.Unit, installed model.Fact[[]model.KEDA]) {
	if len(installed.Value) == 0 {
		a.doubt(unit, installed.Missing())
		return
	}
	candidates := OwnersOfKEDA(installed.Value[0])
	if len(candidates) == 0 || cmp.Or(a.Named, ToolOf(candidates[0])) != ToolOf(candidates[0]) {
		return
	}
	at := slices.IndexFunc(candidates, func(owner model.Ref) bool {
		_, found := a.find(owner)
		return found
	})
	a.own(unit, candidates[max(at, 0)], false)
}

// OwnersOfKEDA returns what an installation's owner may be. Its Deployment gives only the name and the tool.
func OwnersOfKEDA(keda model.KEDA) []model.Ref {
	switch keda.Installer {
	case model.ByArgoCD:
		return []model.Ref{ApplicationNamed(keda.Owner)}
	case model.ByFlux:
		release, kustomization := AnyVersion(HelmRelease.Group, HelmRelease.Kind), AnyVersion(Kustomization.Group, Kustomization.Kind)
		release.Name, kustomization.Name = keda.Owner, keda.Owner
		return []model.Ref{release, kustomization}
	default:
		return nil
	}
}

// find returns the first owner of that name. Where the namespace is not known, one beside an Argo CD comes first.
func (a *Assigner) find(owner model.Ref) (model.Sync, bool) {
	nameOf := func(ref model.Ref) model.Ref { return model.Ref{Kind: ref.Kind, Name: ref.Name} }
	if a.byName == nil {
		a.byName = map[model.Ref][]model.Sync{}
		for _, sync := range a.Owners.Value {
			a.byName[nameOf(sync.Owner)] = append(a.byName[nameOf(sync.Owner)], sync)
		}
	}
	named := a.byName[nameOf(owner)]
	if owner.Namespace != "" || len(named) == 0 {
		return lists.Find(named, func(sync model.Sync) bool { return cmp.Or(sync.Owner.Namespace, owner.Namespace) == owner.Namespace })
	}
	return named[max(0, slices.IndexFunc(named, func(sync model.Sync) bool {
		return slices.ContainsFunc(a.Settings, func(s model.ArgoCDSettings) bool { return s.Namespace == sync.Owner.Namespace })
	}))], true
}
