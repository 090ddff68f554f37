package platform

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"

	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/model"
)

// isEvictedByDrain is false for the pods that `kubectl drain` skips.
func isEvictedByDrain(set model.PodSet) bool { return set.Kind != "DaemonSet" && !set.Static }

// matchBudgets returns, for each budget, the indexes of the sets that it selects.
func matchBudgets(budgets []model.Budget, sets []model.PodSet) [][]int {
	// The entry with no key lists every set of a namespace.
	type label struct{ namespace, key, value string }
	byLabel := map[label][]int{}
	for i, set := range sets {
		namespace := label{namespace: set.Namespace}
		byLabel[namespace] = append(byLabel[namespace], i)
		for key, value := range set.Labels {
			entry := label{set.Namespace, key, value}
			byLabel[entry] = append(byLabel[entry], i)
		}
	}
	selected := make([][]int, len(budgets))
	for i, budget := range budgets {
		selector, err := metav1.LabelSelectorAsSelector(budget.Selector)
		if budget.Selector == nil || err != nil {
			continue
		}
		candidates := byLabel[label{namespace: budget.Namespace}]
		for key, value := range budget.Selector.MatchLabels {
			if indexes := byLabel[label{budget.Namespace, key, value}]; len(indexes) < len(candidates) {
				candidates = indexes
			}
		}
		selected[i] = lists.Filter(candidates, func(index int) bool { return selector.Matches(labels.Set(sets[index].Labels)) })
	}
	return selected
}

// computeDesiredHealthy returns how many of podCount pods a budget requires, rounded as the disruption controller does.
// The controller allows no disruption under a budget that sets neither minAvailable nor maxUnavailable.
func computeDesiredHealthy(budget model.Budget, podCount int) int {
	scale := func(amount *intstr.IntOrString) int {
		count, _ := intstr.GetScaledValueFromIntOrPercent(amount, podCount, true) // The API server rejects an invalid amount.
		return count
	}
	switch {
	case budget.MaxUnavailable != nil:
		return max(0, podCount-scale(budget.MaxUnavailable))
	case budget.MinAvailable != nil:
		return scale(budget.MinAvailable)
	default:
		return podCount
	}
}

// rejectsEviction reports whether the eviction API rejects a pod of set under a budget with that status.
func rejectsEviction(budget model.Budget, status model.BudgetStatus, set model.PodSet) bool {
	evictsUnready := budget.EvictsUnready || status.Desired > 0 && status.Healthy >= status.Desired
	return isEvictedByDrain(set) && set.Running > 0 && status.Allowed <= 0 && (set.Ready > 0 || !evictsUnready)
}
