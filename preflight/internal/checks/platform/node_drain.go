package platform

import (
	"slices"
	"strings"

	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/checks/internal/kubectl"
	"keda-preflight/preflight/internal/checks/internal/overlay"
	"keda-preflight/preflight/internal/checks/internal/target"
	"keda-preflight/preflight/internal/input"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
)

// NodeDrainCheck reports the disruption budgets and pods that block `kubectl drain`.
var NodeDrainCheck = analysis.Check{
	ID:    "node.drain",
	Title: "Can each node be drained?",
	Reads: input.Of(input.Budgets, overlay.PodInputs, input.HPAs, input.KEDAObjects),
	Run:   checkDrain,
}

func checkDrain(p *analysis.Pass) []model.Finding {
	if !p.ReplacesNodes() {
		return analysis.Skip(target.NoUpgrade)
	}
	budgets, sets := overlay.InQuestion(p, input.Budgets), overlay.ListAdmittedPods(p)
	if len(budgets)+len(sets) == 0 && p.Cluster.APIsOnly {
		return analysis.SkipAbsent(p, "disruption budget or pod")
	}
	findings := checkUnmanagedPods(sets)
	// With an incomplete list of pods or controllers, a budget would seem to require more pods than exist.
	if len(budgets) > 0 && (p.Cluster.APIsOnly || p.Read(input.Pods).Complete && p.Read(input.Templates).Complete) {
		findings = append(findings, checkBudgets(p, budgets, sets)...)
	}
	return analysis.PassIfEmpty(findings, nodesSubject, drainUnblocked.With(drainCounts{len(budgets), len(sets)}))
}

func checkUnmanagedPods(sets []model.PodSet) (findings []model.Finding) {
	for _, set := range sets {
		// In a file, the pod of a Kubernetes component is a static pod.
		if set.Kind == "Pod" && !set.Static && !set.Ends && (!set.InChange || set.Program == "") {
			finding := analysis.NewOriginFinding(set.Origin, model.Warn, podWithoutController)
			finding.Remediation = addController
			findings = append(findings, finding)
		}
	}
	return findings
}

func checkBudgets(p *analysis.Pass, budgets []model.Budget, sets []model.PodSet) (findings []model.Finding) {
	replicas := newReplicaIndex(p, sets)
	selectedIndexes, budgetNames := matchBudgets(budgets, sets), make([][]string, len(sets))
	for i, budget := range budgets {
		for _, index := range selectedIndexes[i] {
			budgetNames[index] = append(budgetNames[index], budget.Name)
		}
	}
	for i, budget := range budgets {
		var selected []model.PodSet
		for _, index := range selectedIndexes[i] {
			selected = append(selected, sets[index])
			// The disruption controller updates the status of only one of a pod's budgets.
			if len(budgetNames[index]) > 1 {
				budget.Status = nil
			}
		}
		if slices.ContainsFunc(selected, isEvictedByDrain) {
			findings = append(findings, checkBudget(budget, selected, replicas.countPods(selected...))...)
		}
	}
	for index, set := range sets {
		if len(budgetNames[index]) > 1 && isEvictedByDrain(set) && replicas.countPods(set).minimum != 0 {
			findings = append(findings, reportOverlappingBudgets(set, budgetNames[index]))
		}
	}
	return findings
}

func reportOverlappingBudgets(set model.PodSet, budgetNames []string) model.Finding {
	slices.Sort(budgetNames)
	finding := analysis.NewOriginFinding(set.Origin, model.Warn, budgetsOverlap.With(budgetNames))
	if set.Running > 0 {
		finding.Status = model.Fail
	}
	finding.Cause = model.Cause{Kind: "budgets", Name: strings.Join(budgetNames, ", ") + " in " + set.Namespace}
	finding.Remediation = separateBudgets
	return finding
}

// checkBudget fails only if a running pod can never be evicted.
func checkBudget(budget model.Budget, selected []model.PodSet, pods podCounts) []model.Finding {
	status := getBudgetStatus(budget, selected, pods.current)
	isRejected := slices.ContainsFunc(selected, func(set model.PodSet) bool { return rejectsEviction(budget, status, set) })
	allowsNoEviction := func(podCount int) bool { return podCount > 0 && computeDesiredHealthy(budget, podCount) >= podCount }

	parameters := budgetParameters{Workloads: listWorkloadNames(selected)}
	if budget.MaxUnavailable != nil {
		parameters.Field, parameters.Value = "maxUnavailable", budget.MaxUnavailable.String()
	} else if budget.MinAvailable != nil {
		parameters.Field, parameters.Value = "minAvailable", budget.MinAvailable.String()
	}
	finding := analysis.NewOriginFinding(budget.Origin, model.Warn, message.Message{})
	finding.Remediation = suggestBudgetChange(budget, selected)
	if pods.pausedBy != "" {
		finding.Remediation = message.Join("; ", pausedScaledObject.With(pods.pausedBy), finding.Remediation)
	}
	switch {
	case allowsNoEviction(pods.current):
		parameters.PodCount = pods.current
		finding.Reason = budgetBlocksDrain.With(parameters)
		if isRejected && budget.Operator == "" {
			finding.Status = model.Fail
		}
	case isRejected && status.Expected == 0:
		finding.Status, finding.Reason, finding.Remediation = model.Fail, budgetWithoutScale.With(parameters), useAbsoluteMinimum
	case isRejected:
		finding.Reason = budgetExhausted.With(budgetHealth{parameters.Workloads, status.Healthy, status.Expected, status.Desired})
		finding.Remediation = repairUnreadyPods
	case allowsNoEviction(pods.minimum):
		parameters.PodCount, parameters.Autoscaler = pods.minimum, pods.autoscaler.Kind+" "+pods.autoscaler.Name
		finding.Reason = budgetBlocksAtMinimum.With(parameters)
	default:
		return nil
	}
	if budget.Operator != "" {
		finding.Remediation = configureInOperator.With(budget.Operator)
	}
	return []model.Finding{finding}
}

// getBudgetStatus returns the live status of a budget, or computes it if there is none.
func getBudgetStatus(budget model.Budget, selected []model.PodSet, podCount int) model.BudgetStatus {
	if budget.Status != nil {
		return *budget.Status
	}
	status := model.BudgetStatus{Expected: podCount, Desired: computeDesiredHealthy(budget, podCount)}
	for _, set := range selected {
		status.Healthy += set.Ready
	}
	status.Allowed = status.Healthy - status.Desired
	return status
}

// scalableKinds are the kinds whose replica count the disruption controller can always read, as maxUnavailable requires.
var scalableKinds = []string{"Deployment", "StatefulSet", "ReplicaSet", "ReplicationController", "Rollout"}

func suggestBudgetChange(budget model.Budget, selected []model.PodSet) message.Message {
	if slices.ContainsFunc(selected, func(set model.PodSet) bool { return !slices.Contains(scalableKinds, set.Kind) }) {
		return lowerMinAvailable
	}
	remediation := allowOneEviction
	if budget.MaxUnavailable == nil && budget.MinAvailable != nil && budget.MinAvailable.StrVal == "" {
		remediation = message.Join(", or ", raiseMinReplicas, remediation)
	}
	if budget.InChange {
		return remediation
	}
	command := kubectl.Command("patch", budget.Ref, "--type", "merge", "-p", `{"spec":{"minAvailable":null,"maxUnavailable":1}}`)
	return message.Join(": ", remediation, message.Verbatim(command))
}

// listWorkloadNames returns "Kind name" for each distinct workload, sorted.
func listWorkloadNames(sets []model.PodSet) []string {
	return lists.Distinct(lists.Map(sets, func(set model.PodSet) string { return set.Kind + " " + set.Name }))
}
