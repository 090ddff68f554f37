package addon

import (
	"cmp"
	"slices"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/collect/extract/operator"
	"keda-preflight/preflight/internal/collect/extract/platform"
	"keda-preflight/preflight/internal/components"
	"keda-preflight/preflight/internal/crd"
	"keda-preflight/preflight/internal/input"
	"keda-preflight/preflight/internal/inventory"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
)

// UpgradeCheck evaluates the matrix's rules of each component that the change affects.
var UpgradeCheck = analysis.Check{
	ID:    "addon.upgrade",
	Title: "Does the upgrade of an add-on cross a breaking change that affects this cluster?",
	Reads: input.Of(input.ComponentWorkloads, input.RuleMatches, input.KEDA, input.Current, input.LiveObjects, input.Nodes),
	Run:   checkUpgrades,
}

func checkUpgrades(p *analysis.Pass) []model.Finding {
	instances := listInstances(p)
	evaluations := components.ListEvaluations(p.Matrix, instances)
	findings := slices.Concat(checkInstalledVersions(p, instances), checkSkippedVersions(instances),
		evaluateRules(p, instances, evaluations), checkMixedControlPlane(p))
	if len(findings) > 0 {
		return findings
	}
	for _, instance := range instances {
		isEvaluated := slices.ContainsFunc(evaluations, func(e components.Evaluation) bool { return e.Instance.Name == instance.Name })
		if instance.Coverage != components.NoObjects && (isEvaluated || instance.AddOn != nil || instance.IsExtra) {
			findings = append(findings, newInstanceFinding(instance, model.Pass, noRuleFires.With(describeInstance(instance))))
		}
	}
	if len(findings) == 0 {
		return analysis.SkipAbsent(p, "component with an applicable upgrade rule")
	}
	return findings
}

func listInstances(p *analysis.Pass) []components.Instance {
	request := components.NewRequest(p, p.Matrix, p.Change(), p.Cluster.Version, p.Scope)
	var workloads []model.PodSet
	switch {
	case p.Cluster.APIsOnly && request.HasChangedWorkloads():
		current := collectCurrentObjects(p)
		templates := platform.OfChange(&model.Facts{Change: model.Change{Units: []*model.Unit{current}}}).Templates.Value
		workloads = append(templates, inventory.ListVersionCRDs(p.Matrix, current.Objects)...)
	case request.NeedsWorkloads():
		workloads = p.Read(input.ComponentWorkloads).Value
	}
	var keda []model.KEDA
	if request.NeedsKEDA() {
		keda = p.Read(input.KEDA).Value
	}
	isRendered := p.Change().KEDA != nil && p.Change().KEDA.Name != ""
	if p.Cluster.APIsOnly && len(keda) == 0 && isRendered {
		keda = operator.FindInUnits([]*model.Unit{collectCurrentObjects(p)})
	}
	return request.ListInstances(workloads, keda)
}

// collectCurrentObjects returns one unit with the workloads and CRDs of --from-chart and --baseline.
// They replace the cluster's in an offline run.
func collectCurrentObjects(p *analysis.Pass) *model.Unit {
	identifiesComponent := func(object *model.Object) bool { return inventory.IsLongRunning(object.Ref) || crd.Is(object.Ref) }
	var collected model.Unit
	for _, unit := range p.Change().Units {
		if unit.Current == nil || !slices.ContainsFunc(unit.Objects, identifiesComponent) {
			continue
		}
		current := p.Get(input.Current, unit).Value
		if current == nil {
			continue
		}
		for _, object := range lists.Filter(current.Objects, identifiesComponent) {
			copied := *object
			if !crd.Is(object.Ref) {
				copied.Namespace = cmp.Or(object.Namespace, unit.Namespace)
			}
			collected.Objects = append(collected.Objects, &copied)
		}
	}
	return &collected
}

func checkSkippedVersions(instances []components.Instance) (findings []model.Finding) {
	for _, instance := range instances {
		if instance.AddOn == nil || !instance.IsUpgraded || instance.PreviousVersion.IsZero() || instance.Coverage == components.NoObjects {
			continue
		}
		skipped, skipReason := instance.AddOn.FindSkippedVersion(instance.PreviousVersion, instance.Version)
		status, reason := model.Fail, skipsVersion
		switch skipReason {
		case matrix.NotSkipped:
			continue
		case matrix.SkipsRecommended:
			status, reason = model.Warn, skipsRecommendedVersion
		case matrix.SkipsStorageVersion:
			status, reason = model.Warn, skipsStorageVersion
		}
		parameters := skippedVersion{instance.Name, instance.PreviousVersion, instance.Version, skipped}
		finding := newInstanceFinding(instance, status, reason.With(parameters))
		finding.Remediation, finding.Evidence = upgradeInSteps.With(parameters), []message.Message{message.Verbatim(instance.AddOn.Source)}
		finding.Cause = model.Cause{Kind: "skipped version of", Name: instance.Name}
		findings = append(findings, finding)
	}
	return findings
}

func newInstanceFinding(instance components.Instance, status model.Status, reason message.Message) model.Finding {
	finding := analysis.NewOriginFinding(instance.Workload, status, reason)
	finding.Subject = model.SubjectOfVersion(instance.Name, instance.Version)
	if instance.Name == components.KEDA {
		finding.Subject = model.KEDA{Version: instance.Version}.Subject()
	}
	return finding
}

func describeInstance(instance components.Instance) instanceVersions {
	versions := instanceVersions{Name: instance.Name, Version: instance.Version}
	if instance.IsUpgraded {
		versions.Previous = instance.PreviousVersion
	}
	return versions
}

func countInstances(instances []components.Instance, name string) int {
	return len(lists.Filter(instances, func(instance components.Instance) bool { return instance.Name == name }))
}
