package plan

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/shell"
	"keda-preflight/preflight/report"
)

// setAddOnTargets assigns each target to all installations of its add-on.
func (p *planner) setAddOnTargets(targets map[string]matrix.Version) error {
	for _, name := range slices.Sorted(maps.Keys(targets)) {
		if !slices.ContainsFunc(p.components, func(component matrix.Component) bool { return component.Name == name }) {
			return fmt.Errorf("--addon %s: no installed version that the matrix has was found; specify it with --from-addon %[1]s=VERSION", name)
		}
	}
	for i, component := range p.components {
		p.components[i].Target = targets[component.Name]
	}
	return nil
}

// listAddOnVersionsAfter returns a new map with the versions that --from-addon and moves specify.
func (p *planner) listAddOnVersionsAfter(moves []matrix.Move) map[string]matrix.Version {
	versions := map[string]matrix.Version{}
	for _, move := range moves {
		if move.Kind() == matrix.AddOnMove {
			versions[move.Component.Name] = move.To
		}
	}
	return lists.MergeMaps(p.Change.InstalledAddOns, versions)
}

// completeAddOnStep adds the reason, the release notes and a check to the step of route[index].
func (p *planner) completeAddOnStep(step *report.Step, route []matrix.Move, index int) {
	move := route[index]
	addOn := p.addOns[move.Component.Instance]
	step.Reason, step.ReleaseNotes = explainAddOnMove(addOn.AddOn, route, index), addOn.FormatReleaseNotesURL(move.To)

	arguments := []string{"keda-preflight", "check", "--addon", addOn.Name + "=" + move.To.String()}
	if addOn.Workload.Name == "" {
		arguments = append(arguments, "--from-addon", addOn.Name+"="+move.Component.Version.String())
	}
	step.Check = cmp.Or(step.Check, shell.Command(arguments...))
}

// explainAddOnMove names the first Kubernetes version of the remaining route that the installed release is not for.
func explainAddOnMove(addOn matrix.AddOn, route []matrix.Move, index int) string {
	move := route[index]
	installed, _ := addOn.Row(move.Component.Version)
	reason := fmt.Sprintf("--addon requests %s %s", addOn.Name, move.Component.Target)
	if move.Component.Target.IsZero() {
		reason = fmt.Sprintf("a later step needs a newer %s", addOn.Name)
		if later, found := lists.Find(route[index:], func(later matrix.Move) bool { return !installed.Contains(later.After.Kubernetes) }); found {
			reason = fmt.Sprintf("%s %s is %s on Kubernetes %s, not on %s",
				addOn.Name, move.Component.Version, addOn.Claim, installed.Window(), later.After.Kubernetes)
		}
	}
	next, hasNext := lists.Find(route[index+1:], func(later matrix.Move) bool {
		return later.Component.Name == addOn.Name && later.Component.Instance == move.Component.Instance
	})
	if !hasNext {
		return reason
	}
	switch _, skipReason := addOn.FindSkippedVersion(move.Component.Version, next.To); skipReason {
	case matrix.SkipsRequired:
		reason += fmt.Sprintf("; an upgrade directly to %s is not supported", next.To)
	case matrix.SkipsRecommended:
		reason += fmt.Sprintf("; an upgrade directly to %s is not recommended", next.To)
	case matrix.SkipsStorageVersion:
		reason += fmt.Sprintf("; %s removes an API version in which %s stores objects", next.To, move.Component.Version)
	}
	return reason
}
