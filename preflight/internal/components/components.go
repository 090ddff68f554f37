// Package components determines which components are installed, their versions before and after a change, and which of their rules
// a run evaluates. The collector and the check addon.upgrade share it, so that the collector reads only what the check needs.
package components

import (
	"cmp"
	"maps"
	"slices"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/inventory"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/rules"
)

// The components that are not detected by an image.
const (
	Kubernetes = "kubernetes"
	KEDA       = "keda"
)

// Coverage is the set of objects on which the rules of an instance are evaluated.
type Coverage int

// The values of Coverage, from narrowest to widest.
const (
	// NoObjects means that only the instance's version is used, by other components' rules.
	NoObjects Coverage = iota
	ChangedObjects
	AllObjects
)

// Instance is one installation of a component.
type Instance struct {
	Name string
	rules.Component
	// AddOn is nil unless the component is an add-on.
	AddOn *matrix.AddOn
	// Workload runs the component. It is zero for Kubernetes, and for a version that only a flag specifies.
	Workload model.Origin
	// IsExtra is true for a matrix.ExtraComponent, of which each workload is an instance.
	IsExtra bool
	// IsRendered is true if the change has the workload as it will run, with its image and its flags.
	IsRendered bool
	Coverage   Coverage
}

// Request is the part of a run's facts that determines the instances.
type Request struct {
	matrix *matrix.Matrix
	change *model.Change
	// currentKubernetes and targetKubernetes are equal without an upgrade.
	currentKubernetes, targetKubernetes matrix.Version
	isAudit                             bool
	scope                               string
	changedAddOns                       []inventory.Installation
	changedExtras                       []inventory.ExtraInstallation
	// userRules are the user's rules that match the kind of an object of the change. They apply even if their component does not change.
	userRules []matrix.Rule
}

// Run is what NewRequest needs of model.Facts and of analysis.Pass.
type Run interface {
	KubeVersion() matrix.Version
	AuditsPlatform() bool
}

// NewRequest detects the components in change. scope is the namespace that the run is limited to, or "".
func NewRequest(run Run, m *matrix.Matrix, change *model.Change, currentKubernetes matrix.Version, scope string) Request {
	workloads := change.Platform.Templates.Value
	var versionCRDs []model.PodSet
	for _, unit := range change.Units {
		versionCRDs = append(versionCRDs, inventory.ListVersionCRDs(m, unit.Objects)...)
	}
	for i := range versionCRDs {
		versionCRDs[i].InChange = true
	}
	return Request{
		matrix: m, change: change, scope: scope,
		currentKubernetes: currentKubernetes, targetKubernetes: run.KubeVersion(), isAudit: run.AuditsPlatform(),
		changedAddOns: inventory.FindAddOns(m, slices.Concat(workloads, versionCRDs)),
		changedExtras: inventory.FindExtraComponents(m, workloads),
		userRules:     listUserRules(m, change),
	}
}

// ChangesAddOns reports whether the change or a flag brings an add-on.
func (r Request) ChangesAddOns() bool { return len(r.changedAddOns)+len(r.change.AddOnTargets) > 0 }

// ChangesAddOn reports whether the change or a flag brings the add-on with name.
func (r Request) ChangesAddOn(name string) bool {
	_, hasTarget := r.change.AddOnTargets[name]
	return hasTarget || slices.ContainsFunc(r.changedAddOns, func(changed inventory.Installation) bool { return changed.AddOn.Name == name })
}

// HasChangedWorkloads reports whether the change has a workload of an add-on or of an extra component.
func (r Request) HasChangedWorkloads() bool { return len(r.changedAddOns)+len(r.changedExtras) > 0 }

// NeedsKEDA reports whether the result depends on the installed KEDA.
func (r Request) NeedsKEDA() bool {
	return r.isAudit || r.ChangesAddOns() || r.change.KEDA != nil || len(r.change.KEDAObjects) > 0 ||
		slices.Contains(r.listUserRuleComponents(), KEDA)
}

// NeedsWorkloads reports whether the result depends on the cluster's workloads.
func (r Request) NeedsWorkloads() bool {
	return r.isAudit || r.ChangesAddOns() || r.change.KEDA != nil || len(r.changedExtras) > 0 || r.hasUserRuleOfAddOn()
}

// Namespace returns the namespace to read, or "" for all. An add-on or a KEDA affects every namespace.
func (r Request) Namespace() string {
	if r.ChangesAddOns() || r.change.KEDA != nil || r.hasUserRuleOfAddOn() {
		return ""
	}
	return r.scope
}

// ListInstances returns the instances after the change. workloads and keda are what is installed before it.
func (r Request) ListInstances(workloads []model.PodSet, keda []model.KEDA) []Instance {
	kubernetes := Instance{
		Name: Kubernetes, Version: r.targetKubernetes, PreviousVersion: r.currentKubernetes,
		IsUpgraded: r.targetKubernetes.Compare(r.currentKubernetes) > 0,
	}
	instances := slices.Concat([]Instance{kubernetes}, r.listKEDA(keda), r.listAddOns(workloads), r.listExtras(workloads))
	for i := range instances {
		instance := &instances[i]
		isInScope := r.scope == "" || instance.Workload.Namespace == "" || instance.Workload.Namespace == r.scope
		switch step := r.change.PlanStep; {
		case step != "" && step != instance.Name:
			instance.Coverage = NoObjects
		case step == Kubernetes, step == "" && r.isAudit && isInScope:
			instance.Coverage = AllObjects
		case slices.ContainsFunc(r.userRules, func(rule matrix.Rule) bool { return rule.Component == instance.Name }):
			instance.Coverage = max(instance.Coverage, ChangedObjects)
		}
	}
	return instances
}

func (r Request) listKEDA(installed []model.KEDA) []Instance {
	newInstance := func(keda model.KEDA, coverage Coverage) Instance {
		instance := Instance{Name: KEDA, Version: keda.Version, ChartVersion: keda.Chart, Coverage: coverage}
		if keda.Name != "" {
			instance.Workload.Ref = model.Ref{APIVersion: "apps/v1", Kind: "Deployment", Namespace: keda.Namespace, Name: keda.Name}
		}
		return instance
	}
	if r.change.KEDA == nil {
		return lists.Map(installed, func(keda model.KEDA) Instance { return newInstance(keda, ChangedObjects) })
	}
	instance := newInstance(*r.change.KEDA, AllObjects)
	instance.IsRendered = r.change.KEDA.Name != ""
	if len(installed) > 0 {
		oldest := slices.MinFunc(installed, func(a, b model.KEDA) int { return a.Version.Compare(b.Version) })
		instance.PreviousVersion, instance.IsUpgraded = oldest.Version, oldest.Version != instance.Version
	}
	return []Instance{instance}
}

func (r Request) listAddOns(workloads []model.PodSet) []Instance {
	installed := inventory.FindAddOns(r.matrix, workloads)
	var instances []Instance
	for _, changed := range r.changedAddOns {
		instances = append(instances, r.newChangedAddOn(changed, installed))
	}
	for _, each := range installed {
		if !slices.ContainsFunc(r.changedAddOns, func(changed inventory.Installation) bool { return isSameInstallation(each, changed) }) {
			instances = append(instances, Instance{Name: each.AddOn.Name, AddOn: &each.AddOn, Workload: each.Workload.Origin, Version: each.Version})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(lists.MergeMaps(r.change.InstalledAddOns, r.change.AddOnTargets))) {
		if !slices.ContainsFunc(instances, func(instance Instance) bool { return instance.Name == name }) {
			addOn, _ := r.matrix.AddOn(name) // The flags were validated.
			instances = append(instances, Instance{Name: name, AddOn: &addOn})
		}
	}
	return lists.Map(instances, r.applyFlags)
}

func isSameInstallation(a, b inventory.Installation) bool {
	return a.AddOn.Name == b.AddOn.Name && a.Workload.Namespace == b.Workload.Namespace
}

func (r Request) newChangedAddOn(changed inventory.Installation, installed []inventory.Installation) Instance {
	instance := Instance{
		Name: changed.AddOn.Name, AddOn: &changed.AddOn, Workload: changed.Workload.Origin,
		Version: changed.Version, ChartVersion: r.findChartVersion(changed), IsRendered: true, Coverage: AllObjects,
	}
	// A namespace can have several versions. The same workload, or else the same version, is the predecessor.
	candidates := lists.Filter(installed, func(each inventory.Installation) bool { return isSameInstallation(each, changed) })
	index := slices.IndexFunc(candidates, func(each inventory.Installation) bool { return each.Workload.Name == changed.Workload.Name })
	if index < 0 {
		index = slices.IndexFunc(candidates, func(each inventory.Installation) bool { return each.Version == changed.Version })
	}
	if len(candidates) > 0 {
		instance.PreviousVersion = candidates[max(0, index)].Version
		instance.IsUpgraded = instance.PreviousVersion != instance.Version
	}
	return instance
}

// findChartVersion returns the version of the add-on's own chart in the unit that has its workload, or zero.
func (r Request) findChartVersion(installation inventory.Installation) (version matrix.Version) {
	isWorkload := func(object *model.Object) bool { return object.Ref == installation.Workload.Ref }
	for _, unit := range r.change.Units {
		if unit.Chart == nil || !slices.ContainsFunc(unit.Objects, isWorkload) {
			continue
		}
		for _, chart := range unit.Chart.Subcharts {
			if chart.Name == installation.AddOn.Chart {
				version, _ = matrix.ParseVersion(chart.Version) // The zero version is unknown.
			}
		}
	}
	return version
}

// applyFlags gives --from-addon and --addon precedence over the detected versions.
func (r Request) applyFlags(instance Instance) Instance {
	if stated, isStated := r.change.InstalledAddOns[instance.Name]; isStated {
		if !instance.IsRendered {
			instance.Version = stated
		}
		instance.PreviousVersion, instance.IsUpgraded = stated, !instance.Version.IsZero() && stated != instance.Version
		instance.Version, instance.Coverage = cmp.Or(instance.Version, stated), max(instance.Coverage, ChangedObjects)
	}
	target, hasTarget := r.change.AddOnTargets[instance.Name]
	isOtherInstallation := r.change.AddOn != nil && r.change.AddOn.Ref != instance.Workload.Ref
	if !hasTarget || isOtherInstallation {
		return instance
	}
	instance.Coverage = AllObjects
	if target == instance.Version || !target.HasPatch && target.CompareMinor(instance.Version) == 0 {
		return instance
	}
	if !instance.IsUpgraded {
		instance.PreviousVersion = instance.Version
	}
	instance.IsUpgraded = !instance.PreviousVersion.IsZero() || instance.Workload.Name != ""
	instance.Version, instance.ChartVersion, instance.IsRendered = instance.AddOn.ResolveRelease(target), matrix.Version{}, false
	if row, _ := instance.AddOn.Row(instance.Version); row.Release == instance.Version {
		instance.ChartVersion = row.Chart
	}
	return instance
}

func (r Request) listExtras(workloads []model.PodSet) []Instance {
	type extraKey struct {
		name     string
		workload model.Ref
	}
	newInstance := func(extra inventory.ExtraInstallation) Instance {
		return Instance{Name: extra.Name, Workload: extra.Workload.Origin, Version: extra.Version, IsExtra: true}
	}
	installed := map[extraKey]inventory.ExtraInstallation{}
	for _, extra := range inventory.FindExtraComponents(r.matrix, workloads) {
		installed[extraKey{extra.Name, extra.Workload.Identity()}] = extra
	}
	var instances []Instance
	for _, extra := range r.changedExtras {
		instance := newInstance(extra)
		instance.IsRendered, instance.Coverage = true, ChangedObjects
		if previous, exists := installed[extraKey{extra.Name, extra.Workload.Identity()}]; exists {
			instance.PreviousVersion, instance.IsUpgraded = previous.Version, previous.Image != extra.Image
		}
		instances = append(instances, instance)
	}
	unchanged := inventory.Without(workloads, r.change.Platform.Templates.Value)
	return append(instances, lists.Map(inventory.FindExtraComponents(r.matrix, unchanged), newInstance)...)
}
