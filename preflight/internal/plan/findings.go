package plan

import (
	"maps"
	"slices"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/components"
	"keda-preflight/preflight/internal/inventory"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
)

const (
	pendingCheck = "release.pending"
	failedCheck  = "release.failed"
	healthCheck  = "keda.health"
	backendCheck = "webhook.backend"
	upgradeCheck = "addon.upgrade"
)

// checksByKind lists the checks that run for each kind of step.
var checksByKind = map[matrix.MoveKind][]string{
	matrix.KEDAMove: {
		"keda.objects", "keda.known-issue", "keda.metrics-api", "chart.values", "chart.images",
		healthCheck, backendCheck, pendingCheck, failedCheck, upgradeCheck,
	},
	matrix.KubernetesMove: slices.Concat(versionWindowChecks, []string{
		"release.stored-api", "live.api-clients", "release.kube-version", "cluster.settings", "workload.removed-feature", backendCheck,
		upgradeCheck,
	}),
	matrix.NodesMove: {"node.runtime", "node.drain", backendCheck, "webhook.deadlock", "workload.registry"},
	matrix.AddOnMove: {backendCheck, pendingCheck, failedCheck, upgradeCheck},
}

// versionWindowChecks find problems that the plan's own steps resolve, so only their unknown findings are listed.
var versionWindowChecks = []string{"node.skew", "addon.support-window"}

// CheckIDs returns the IDs of the checks that a plan runs.
func CheckIDs() []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(slices.Collect(maps.Values(checksByKind))...))))
}

type replacingStep struct {
	Number             int
	KubeVersion, Check string
}

var (
	withoutStepFlags  = message.Reason[message.Message]("needs-step-flags", "without the flags of this step's command, it {{.}}")
	runPrintedCommand = message.Fixed("run the command as it is printed")
	confirmAfterStep  = message.Define[replacingStep]("step {{.Number}} replaces what this release stores; after it, confirm with: " +
		"keda-preflight check --kube-version {{.KubeVersion}} --only {{.Check}}")
)

// problemKey is equal for one problem at every step that has it.
type problemKey struct {
	check, path string
	cause       model.Cause
	source      model.Location
	object      model.Ref
}

func newProblemKey(finding model.Finding) problemKey {
	// A finding about a Service applies to all of its webhooks, and each step may report a different one.
	if finding.Check == backendCheck {
		finding.Path = ""
	}
	return problemKey{finding.Check, finding.Path, finding.Cause, finding.Source, finding.Object}
}

// assignProblems returns the problems of each move. A problem is listed once:
// at the first move where it fails or is unknown, or else at the first where it warns.
func (p *planner) assignProblems(route []matrix.Move, checks []analysis.Check) [][]model.Finding {
	firstFailure, firstOccurrence := map[problemKey]int{}, map[problemKey]int{}
	problems := make([][]model.Finding, len(route))
	for i, move := range slices.Backward(route) {
		problems[i] = p.findProblems(move, p.listAddOnVersionsAfter(route[:i]), checks)
		for _, finding := range problems[i] {
			firstOccurrence[newProblemKey(finding)] = i
			if finding.Status != model.Warn {
				firstFailure[newProblemKey(finding)] = i
			}
		}
	}
	for i := range route {
		problems[i] = slices.DeleteFunc(problems[i], func(finding model.Finding) bool {
			if index, fails := firstFailure[newProblemKey(finding)]; fails {
				return index != i
			}
			return firstOccurrence[newProblemKey(finding)] != i
		})
	}
	p.downgradeReplacedReleases(problems, route)
	return problems
}

// findProblems runs the checks as if the change went from the current state to the end of move.
// addOnVersions are the versions that earlier steps have installed.
func (p *planner) findProblems(move matrix.Move, addOnVersions map[string]matrix.Version, checks []analysis.Check) (problems []model.Finding) {
	facts := *p.Facts
	facts.Change.KubeVersion, facts.Change.KEDA = move.After.Kubernetes, nil
	facts.Change.InstalledAddOns = addOnVersions
	ids := checksByKind[move.Kind()]
	switch move.Kind() {
	case matrix.KEDAMove:
		facts.Change.KEDA = &model.KEDA{Version: move.After.KEDA, Chart: move.Chart}
		facts.Change.PlanStep = components.KEDA
	case matrix.NodesMove:
		// Nodes that catch up with the current control plane are drained as in any upgrade.
		facts.Change.KubeVersion, facts.Cluster.Version = move.To, move.Component.Version
	case matrix.AddOnMove:
		if workload := p.addOns[move.Component.Instance].Workload; inventory.IsLongRunning(workload.Ref) {
			facts.Change.AddOn = &workload
		}
		name := move.Component.Name
		addOnVersions[name] = move.Component.Version
		facts.Change.PlanStep, facts.Change.AddOnTargets = name, map[string]matrix.Version{name: move.To}
	case matrix.KubernetesMove:
		facts.Change.PlanStep = components.Kubernetes
		if !p.hasNodeSteps {
			ids = slices.Concat(ids, checksByKind[matrix.NodesMove])
		}
	}
	checks = lists.Filter(checks, func(check analysis.Check) bool { return slices.Contains(ids, check.ID) })
	release := p.findRelease(move)
	for _, finding := range analysis.Run(checks, &facts) {
		if isRelevant(finding, release) {
			problems = append(problems, adaptToStep(finding, release))
		}
	}
	return problems
}

// isRelevant reports whether a step that upgrades release, which may be zero, lists finding.
func isRelevant(finding model.Finding, release model.Ref) bool {
	switch {
	case !finding.IsProblem():
		return false
	case slices.Contains(versionWindowChecks, finding.Check):
		return finding.Status == model.Unknown
	case finding.Check == healthCheck:
		// This check only warns before a KEDA upgrade, so its missing data cannot hide a blocker.
		return finding.Object.Kind != "" && finding.ExplainedBy.Check == ""
	case finding.Check == pendingCheck, finding.Check == failedCheck:
		return finding.Subject == model.SubjectOfRelease(release.Namespace, release.Name)
	default:
		return true
	}
}

// adaptToStep accounts for the step's own command, which upgrades release.
func adaptToStep(finding model.Finding, release model.Ref) model.Finding {
	switch {
	case finding.Cause == model.ReleaseImagesCause(release.Namespace, release.Name):
		// The command's flags prevent the problem. The warning is for users who write their own command.
		finding.Status, finding.Reason, finding.Remediation = model.Warn, withoutStepFlags.With(finding.Reason), runPrintedCommand
	case finding.Check == failedCheck:
		finding.Cause = model.Cause{Kind: "failed", Name: finding.Subject.Name}
	case finding.Check == pendingCheck:
		// Helm rejects the command while another operation is pending.
		finding.Status, finding.Cause = model.Fail, model.Cause{Kind: "pending", Name: finding.Subject.Name}
	}
	return finding
}

// findRelease returns the namespace and name of the Helm release that move upgrades, or the zero Ref.
func (p *planner) findRelease(move matrix.Move) model.Ref {
	if move.Kind() == matrix.KEDAMove && !move.Chart.IsZero() {
		return model.Ref{Namespace: p.keda.Namespace, Name: p.keda.Owner}
	}
	if release := p.addOns[move.Component.Instance].Release; release != nil {
		return model.Ref{Namespace: release.Namespace, Name: release.Name}
	}
	return model.Ref{}
}

// downgradeReplacedReleases changes a problem in a release's stored manifest to a warning if an earlier step upgrades that release.
// It remains listed, because the new chart may render the same API with the release's values.
func (p *planner) downgradeReplacedReleases(problems [][]model.Finding, route []matrix.Move) {
	stepNumbers := map[model.Cause]int{}
	for i, move := range route {
		for j := range problems[i] {
			finding := &problems[i][j]
			if number := stepNumbers[finding.Cause]; number > 0 && move.Kind() == matrix.KubernetesMove {
				finding.Status = model.Warn
				finding.Remediation = confirmAfterStep.With(replacingStep{number, move.After.Kubernetes.String(), finding.Check})
			}
		}
		if release := p.findRelease(move); release.Name != "" {
			stepNumbers[model.ReleaseCause(release.Namespace, release.Name)] = i + 1
		}
	}
}
