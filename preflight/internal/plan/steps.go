package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"time"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/collect/extract/platform"
	"keda-preflight/preflight/internal/crd"
	"keda-preflight/preflight/internal/inventory"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/upgrade"
	"keda-preflight/preflight/report"
)

// planner turns the moves that the matrix orders into the steps of one cluster.
type planner struct {
	*model.Facts
	keda         model.KEDA
	distribution string
	// components are the nodes and the add-ons that can be planned. An add-on's Instance is its key in addOns.
	components []matrix.Component
	addOns     map[string]upgrade.AddOn
	// hasNodeSteps is true if components includes the nodes.
	hasNodeSteps bool
	// notes are about the add-ons, and are shown only if Kubernetes is upgraded.
	notes []string
	// upgraded contains the releases of the steps that are described so far.
	upgraded map[model.Ref]bool
}

func newPlanner(f *model.Facts, keda model.KEDA) *planner {
	p := &planner{Facts: f, keda: keda, addOns: map[string]upgrade.AddOn{}, upgraded: map[model.Ref]bool{}}
	p.distribution = inventory.DetectDistribution(f.Cluster.Distribution.Value, f.Cluster.Platform.Configs.Value)
	// AKS's KEDA add-on identifies the distribution without permission to list nodes.
	if p.distribution == "" && keda.Installer == model.ByAKS {
		p.distribution = model.AKS
	}
	p.findNodes()
	p.findAddOns()
	return p
}

func (p *planner) findNodes() {
	var versions []matrix.Version
	add := func(text string) {
		if version, err := matrix.ParseVersion(text); err == nil {
			versions = append(versions, version.WithoutPatch())
		}
	}
	for _, node := range p.Cluster.Platform.Nodes.Value {
		add(node.Kubelet)
	}
	for _, set := range slices.Concat(p.Cluster.Platform.Templates.Value, p.Cluster.Platform.Pods.Value) {
		if set.Program == platform.KubeProxy {
			add(set.Tag)
		}
	}
	// OpenShift and kind upgrade the nodes with the control plane.
	if len(versions) > 0 && p.distribution != model.OpenShift && p.distribution != model.Kind {
		oldest := slices.MinFunc(versions, matrix.Version.Compare)
		p.components = append(p.components, matrix.Component{Name: report.ComponentNodes, Instance: p.distribution, Version: oldest})
		p.hasNodeSteps = true
	}
}

func (p *planner) findAddOns() {
	versionCRDs := lists.Filter(p.Cluster.ComponentWorkloads.Value, func(set model.PodSet) bool { return crd.Is(set.Ref) })
	installed := inventory.FindAddOns(p.Matrix, slices.Concat(p.Cluster.Platform.Templates.Value, versionCRDs))
	for i, found := range inventory.OverrideVersions(p.Matrix, installed, p.Change.InstalledAddOns) {
		name, manager := found.AddOn.Name, found.Workload.Manager
		if retired := found.AddOn.Retired; retired != "" && retired <= p.Now.Format(time.DateOnly) {
			p.notes = append(p.notes, fmt.Sprintf("%s was retired in %s, and gets no more fixes: plan a move to another project", name, retired))
		}
		if _, known := found.AddOn.Row(found.Version); !known {
			if !found.Version.IsZero() {
				note := fmt.Sprintf("%s %s is not in the matrix, so no step upgrades it; --matrix adds its window", name, found.Version)
				p.notes = append(p.notes, note)
			}
			continue
		}
		addOn := upgrade.AddOn{AddOn: found.AddOn, Version: found.Version, Workload: found.Workload}
		for _, release := range p.Cluster.Releases.Value {
			isManager := manager.Installer == model.ByHelm && release.Name == manager.Name && release.Namespace == manager.Namespace
			if isManager && release.MissingData == nil {
				addOn.Release = &release
			}
		}
		p.addOns[strconv.Itoa(i)] = addOn
		p.components = append(p.components, matrix.Component{Name: name, Instance: strconv.Itoa(i), Version: found.Version})
	}
}

func (p *planner) newPlan(from matrix.Pair, route []matrix.Move, notes []string) *report.Plan {
	m := p.Matrix
	plan := &report.Plan{
		SchemaVersion: report.SchemaVersion, Context: p.Cluster.Context,
		From: from, To: from, Tested: true, Notes: notes, Steps: []report.Step{},
	}
	running := slices.Clone(p.components)
	for index, move := range route {
		step := p.newStep(move)
		if move.Kind() == matrix.AddOnMove {
			p.completeAddOnStep(&step, route, index)
		}
		for i := range running {
			if running[i].Name == move.Component.Name && running[i].Instance == move.Component.Instance {
				running[i].Version = move.To
			}
		}
		addOnWindows := p.describeAddOnWindows(move, running)
		step.Outside, step.AddOnOutside = append(p.describeKEDAWindow(move), addOnWindows...), len(addOnWindows) > 0
		plan.Steps = append(plan.Steps, step)
		plan.To = move.After
		if kind := move.Kind(); kind == matrix.KEDAMove || kind == matrix.KubernetesMove {
			plan.Tested = plan.Tested && move.Tested
		}
	}
	if plan.To.Kubernetes != from.Kubernetes {
		plan.Notes = slices.Compact(append(plan.Notes, p.notes...))
	}
	if row, ok := m.KEDA(from.KEDA); ok {
		if missing := m.Missing(row, from.Kubernetes); len(missing) > 0 {
			repair := 1 + slices.IndexFunc(route, matrix.Move.ChangesKEDA)
			plan.Notes = append(plan.Notes, fmt.Sprintf("KEDA %s cannot run on Kubernetes %s, which does not serve %s: step %d repairs that",
				from.KEDA, from.Kubernetes, missing[0].APIVersion, repair))
		}
		if len(route) == 0 {
			plan.Tested = row.Tested.Contains(from.Kubernetes)
		}
	}
	if reason, hasDefect := m.FindPatchedDefect(from.KEDA); hasDefect && from.KEDA.HasPatch && plan.To.KEDA == from.KEDA {
		plan.Notes = append(plan.Notes, fmt.Sprintf("KEDA %s needs no upgrade, but has a known defect: %s", from.KEDA, reason))
	}
	return plan
}

func (p *planner) newStep(move matrix.Move) report.Step {
	step := report.Step{Component: move.Component.Name, From: move.Component.Version.String(), To: move.To.String()}
	var procedure upgrade.Procedure
	switch move.Kind() {
	case matrix.KEDAMove:
		step = report.Step{Component: report.ComponentKEDA, From: move.Before.KEDA.String(), To: move.After.KEDA.String()}
		step.Chart = move.Chart.String()
		procedure = p.newKEDAProcedure(move.Step)
	case matrix.KubernetesMove:
		step = report.Step{Component: report.ComponentKubernetes, From: move.Before.Kubernetes.String(), To: move.After.Kubernetes.String()}
		procedure = upgrade.Kubernetes(p.distribution, move.After.Kubernetes)
	case matrix.NodesMove:
		procedure = upgrade.Nodes(p.distribution, p.Cluster.Platform.Nodes.Value, move.To)
	case matrix.AddOnMove:
		addOn := p.addOns[move.Component.Instance]
		addOn.Release = p.advanceRelease(addOn.Release)
		var chart matrix.Version
		procedure, chart = addOn.Move(p.Matrix, move.Component.Version, move.To)
		step.Namespace, step.Chart = addOn.Workload.Namespace, chart.String()
	}
	step.Tested, step.Check, step.Command, step.Advice = move.Tested, procedure.Check, procedure.Command, procedure.Advice
	step.Verify, step.Rollback, step.RollbackAdvice = procedure.Verify, procedure.Rollback, procedure.RollbackAdvice
	step.RepositoryChart, step.Migrate = procedure.RepositoryChart, procedure.Migrate
	return step
}

// advanceRelease returns a release as the next step finds it: after an earlier one, its latest revision is deployed.
func (p *planner) advanceRelease(installed *model.Release) *model.Release {
	if installed == nil {
		return nil
	}
	release, id := *installed, model.Ref{Namespace: installed.Namespace, Name: installed.Name}
	if p.upgraded[id] {
		release.Revision, release.Status = release.LatestRevision, "deployed"
	}
	p.upgraded[id] = true
	return &release
}

func (p *planner) newKEDAProcedure(move matrix.Step) upgrade.Procedure {
	installed := p.keda
	installed.Version, installed.Release = move.Before.KEDA, p.advanceRelease(installed.Release)
	switch {
	case move.Before.KEDA.IsZero() && !move.Chart.IsZero():
		return upgrade.InstallKEDA(p.Matrix, move.Chart)
	case !p.Cluster.APIsOnly && installed.Installer == "":
		return upgrade.UnreadableKEDA(move.After.KEDA)
	default:
		return upgrade.KEDA(p.Matrix, installed, move.After.KEDA, move.Chart)
	}
}

// describeKEDAWindow describes KEDA's tested range if a KEDA or Kubernetes move ends outside it.
func (p *planner) describeKEDAWindow(move matrix.Move) []string {
	row, isKnown := p.Matrix.KEDA(move.After.KEDA)
	if !isKnown || move.Tested || move.Kind() == matrix.NodesMove || move.Kind() == matrix.AddOnMove {
		return nil
	}
	tested := cmp.Or(row.Tested.String(), "of no published range")
	return []string{fmt.Sprintf("KEDA %s is tested on Kubernetes %s, not on %s", move.After.KEDA, tested, move.After.Kubernetes)}
}

// describeAddOnWindows describes the support windows that exclude the Kubernetes version after move:
// of every add-on for a Kubernetes move, and otherwise of the upgraded add-on.
func (p *planner) describeAddOnWindows(move matrix.Move, running []matrix.Component) (windows []string) {
	kubernetes := move.After.Kubernetes
	for _, component := range running {
		addOn, isAddOn := p.addOns[component.Instance]
		if !isAddOn || move.Kind() != matrix.KubernetesMove && component.Instance != move.Component.Instance {
			continue
		}
		if row, _ := addOn.Row(component.Version); !row.Contains(kubernetes) {
			windows = append(windows, fmt.Sprintf("%s %s is %s on Kubernetes %s, not on %s",
				addOn.Name, component.Version, addOn.Claim, row.Window(), kubernetes))
		}
	}
	return windows
}
