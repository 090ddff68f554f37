package platform

import "keda-preflight/preflight/internal/message"

type budgetParameters struct {
	// Field is minAvailable or maxUnavailable, and is empty if the budget sets neither.
	Field      string
	Value      string `message:"volatile"`
	Workloads  []string
	PodCount   int
	Autoscaler string
}

type budgetHealth struct {
	Workloads                  []string
	Healthy, Expected, Desired int
}

type drainCounts struct{ Budgets, Workloads int }

const budgetWithLimit = "PodDisruptionBudget with {{if .Field}}{{.Field}} {{.Value}}{{else}}neither minAvailable nor maxUnavailable{{end}} "

var (
	budgetBlocksDrain = message.Reason[budgetParameters]("budget-blocks-drain",
		budgetWithLimit+`can never allow an eviction from {{list .Workloads}} ({{count .PodCount "pod"}}), so a drain never finishes`)
	budgetWithoutScale = message.Reason[budgetParameters]("budget-without-replica-count",
		budgetWithLimit+"allows no eviction, because {{list .Workloads}} has no replica count")
	budgetBlocksAtMinimum = message.Reason[budgetParameters]("budget-blocks-drain-at-minimum",
		budgetWithLimit+`allows no eviction while {{.Autoscaler}} scales {{list .Workloads}} to {{count .PodCount "replica"}}`)
	budgetExhausted = message.Reason[budgetHealth]("budget-exhausted", "PodDisruptionBudget allows no eviction now: "+
		`{{.Healthy}} of the {{count .Expected "pod"}} of {{list .Workloads}} are ready, and it needs {{.Desired}}`)
	budgetsOverlap = message.Reason[[]string]("budgets-overlap",
		"is selected by more than one PodDisruptionBudget ({{list .}}), so the eviction API rejects its pods")
	podWithoutController = message.FixedReason("pod-without-controller",
		"has no controller, so `kubectl drain` fails without --force, and with --force the pod is not recreated")
	drainUnblocked = message.Reason[drainCounts]("drain-not-blocked",
		`nothing in {{count .Budgets "disruption budget"}} and {{count .Workloads "workload"}} blocks a drain`)

	addController       = message.Fixed("run it from a Deployment or a Job, or delete it before the upgrade")
	separateBudgets     = message.Fixed("narrow spec.selector or delete budgets, so that only one budget selects each pod")
	useAbsoluteMinimum  = message.Fixed("set spec.minAvailable to an integer, or narrow spec.selector to pods with a scalable controller")
	repairUnreadyPods   = message.Fixed("repair the pods that are not ready before the nodes are drained")
	lowerMinAvailable   = message.Fixed("set spec.minAvailable to an integer below the number of selected pods")
	allowOneEviction    = message.Fixed("set spec.maxUnavailable to 1 and remove spec.minAvailable")
	raiseMinReplicas    = message.Fixed("raise the minimum replica count above minAvailable")
	pausedScaledObject  = message.Define[string]("the paused-replicas annotation of ScaledObject {{.}} overrides its minimum")
	configureInOperator = message.Define[string]("{{.}} owns this budget: see how its operator handles a drain, or add a replica there")
)
