package conversion

import (
	"math"

	"k8s.io/apimachinery/pkg/util/validation"
)

// builtInConversion has the steps from the kinds of old apiVersions to their successors, which matrix.API names.
type builtInConversion struct {
	from, kinds []string
	// to restricts the row to these successors, if it is not nil.
	to    []string
	steps []step
}

func listVersions(group string, versions ...string) []string {
	apiVersions := make([]string, len(versions))
	for index, version := range versions {
		apiVersions[index] = group + "/" + version
	}
	return apiVersions
}

const flowControlGroup = "flowcontrol.apiserver.k8s.io"

var (
	extensionsV1beta1 = []string{"extensions/v1beta1"}
	rbacKinds         = []string{"Role", "ClusterRole", "RoleBinding", "ClusterRoleBinding"}
)

// builtInConversions is searched in order. Its source is conversion.go, defaults.go and validation.go under pkg/apis of
// k8s.io/kubernetes: 1.15 for the workloads, 1.29 for flow control and 1.21 for the rest.
var builtInConversions = []builtInConversion{
	{from: extensionsV1beta1, kinds: []string{"Deployment"}, steps: []step{
		defaultSelectorAndLabels,
		rejectField("/spec/rollbackTo", replaceRollback),
		when(not(isOneOf("/spec/strategy/type", "Recreate")),
			setDefault("/spec/strategy/rollingUpdate/maxSurge", int64(1)),
			setDefault("/spec/strategy/rollingUpdate/maxUnavailable", int64(1))),
		// The Deployment controller reads MaxInt32 as no limit.
		setDefault("/spec/progressDeadlineSeconds", int64(math.MaxInt32)),
		setDefault("/spec/revisionHistoryLimit", int64(math.MaxInt32)),
	}},
	{from: extensionsV1beta1, kinds: []string{"DaemonSet"}, steps: []step{
		defaultSelectorAndLabels, defaultToOnDelete, removeField("/spec/templateGeneration"),
	}},
	{from: extensionsV1beta1, kinds: []string{"ReplicaSet"}, steps: []step{defaultSelectorAndLabels}},
	{from: []string{"apps/v1beta1"}, kinds: []string{"Deployment"}, steps: []step{
		defaultSelectorAndLabels, rejectField("/spec/rollbackTo", replaceRollback), setDefault("/spec/revisionHistoryLimit", int64(2)),
	}},
	{from: []string{"apps/v1beta1"}, kinds: []string{"StatefulSet"}, steps: []step{defaultSelectorAndLabels, defaultToOnDelete}},

	{from: []string{"extensions/v1beta1", "networking.k8s.io/v1beta1"}, kinds: []string{"Ingress"}, to: []string{"networking.k8s.io/v1"},
		steps: []step{
			moveField("/spec/backend", "/spec/defaultBackend"),
			within("/spec/defaultBackend", convertIngressBackend...),
			forEach("/spec/rules", forEach("/http/paths",
				within("/backend", convertIngressBackend...),
				setDefault("/pathType", "ImplementationSpecific"))),
			forEach("/spec/tls", when(not(isValidString("/secretName", validation.IsDNS1123Subdomain)),
				rejectField("/secretName", correctSecret))),
		}},
	{from: extensionsV1beta1, kinds: []string{"Ingress"}, to: []string{"networking.k8s.io/v1beta1"}},

	{from: []string{"autoscaling/v2beta1"}, kinds: []string{"HorizontalPodAutoscaler"}, to: listVersions("autoscaling", "v2beta2", "v2"),
		steps: []step{
			rejectField("/metadata/annotations/autoscaling.alpha.kubernetes.io~1behavior", moveBehavior),
			forEach("/spec/metrics", convertMetric...),
			when(isSet("/status/currentMetrics"), removeField("/status/currentMetrics")),
		}},

	// An empty selector matches no pod in v1beta1, and every pod in v1. The API server stores the former as this expression.
	{from: []string{"policy/v1beta1"}, kinds: []string{"PodDisruptionBudget"}, steps: []step{
		within("/spec/selector", when(isEmpty("/matchLabels"), when(isEmpty("/matchExpressions"),
			setField("/matchExpressions", []any{
				map[string]any{"key": "pdb.kubernetes.io/deprecated-v1beta1-empty-selector-match", "operator": "Exists"},
			})))),
	}},

	{from: []string{"admissionregistration.k8s.io/v1beta1"}, kinds: []string{"MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"},
		steps: []step{
			requireUniqueWebhookNames,
			forEach("/webhooks",
				when(not(isOneOf("/sideEffects", "None", "NoneOnDryRun")), requireDecision("/sideEffects", chooseSideEffect)),
				when(isEmpty("/admissionReviewVersions"), setField("/admissionReviewVersions", []any{"v1beta1"})),
				setDefault("/failurePolicy", "Ignore"),
				setDefault("/matchPolicy", "Exact"),
				setDefault("/timeoutSeconds", int64(30))),
		}},

	{from: []string{"apiextensions.k8s.io/v1beta1"}, kinds: []string{"CustomResourceDefinition"}, steps: convertCRD},

	// Before v1, 0 shares mean the default of 30.
	{from: listVersions(flowControlGroup, "v1alpha1", "v1beta1", "v1beta2"), kinds: []string{"PriorityLevelConfiguration"},
		to: listVersions(flowControlGroup, "v1beta3", "v1"), steps: []step{
			within("/spec/limited",
				when(isEmpty("/assuredConcurrencyShares"), removeField("/assuredConcurrencyShares")),
				moveField("/assuredConcurrencyShares", "/nominalConcurrencyShares")),
		}},
	{from: listVersions(flowControlGroup, "v1beta3"), kinds: []string{"PriorityLevelConfiguration"}, steps: []step{
		when(not(isSet(preserveZeroShares)), when(isEmpty(nominalShares), removeField(nominalShares))),
		when(isSet(preserveZeroShares), when(isSet("/spec/limited"), setDefault(nominalShares, int64(0))), removeField(preserveZeroShares)),
	}},

	{from: []string{"rbac.authorization.k8s.io/v1alpha1"}, kinds: rbacKinds, steps: []step{
		forEach("/subjects",
			when(isOneOf("/kind", "User"), when(isOneOf("/name", "*"), requireDecision("", replaceWildcard))),
			removeField("/apiVersion")),
	}},
	{from: []string{"node.k8s.io/v1alpha1"}, kinds: []string{"RuntimeClass"}, steps: []step{
		moveField("/spec/runtimeHandler", "/handler"),
		moveField("/spec/overhead", "/overhead"),
		moveField("/spec/scheduling", "/scheduling"),
		removeField("/spec"),
	}},
	{from: []string{"discovery.k8s.io/v1beta1"}, kinds: []string{"EndpointSlice"}, steps: []step{
		forEach("/endpoints", rejectField("/topology", replaceTopology), removeField("/topology")),
	}},

	// These kinds have the same fields and defaults in their successors.
	{from: []string{"admissionregistration.k8s.io/v1beta1"}, kinds: []string{
		"ValidatingAdmissionPolicy", "ValidatingAdmissionPolicyBinding", "MutatingAdmissionPolicy", "MutatingAdmissionPolicyBinding",
	}},
	{from: []string{"apiregistration.k8s.io/v1beta1"}, kinds: []string{"APIService"}},
	{from: []string{"apps/v1beta1"}, kinds: []string{"ControllerRevision"}},
	{from: []string{"apps/v1beta2"}, kinds: []string{"ControllerRevision", "DaemonSet", "Deployment", "ReplicaSet", "StatefulSet"}},
	{from: []string{"autoscaling/v2beta2"}, kinds: []string{"HorizontalPodAutoscaler"}, to: []string{"autoscaling/v2"}},
	{from: listVersions("batch", "v2alpha1", "v1beta1"), kinds: []string{"CronJob"}},
	{from: []string{"coordination.k8s.io/v1beta1"}, kinds: []string{"Lease"}},
	{from: extensionsV1beta1, kinds: []string{"NetworkPolicy", "PodSecurityPolicy"}},
	{from: listVersions(flowControlGroup, "v1alpha1", "v1beta1", "v1beta2", "v1beta3"),
		kinds: []string{"FlowSchema", "PriorityLevelConfiguration"}},
	{from: []string{"networking.k8s.io/v1beta1"}, kinds: []string{"IngressClass", "IPAddress", "ServiceCIDR"}},
	{from: []string{"node.k8s.io/v1beta1"}, kinds: []string{"RuntimeClass"}},
	{from: []string{"rbac.authorization.k8s.io/v1beta1"}, kinds: rbacKinds},
	{from: listVersions("scheduling.k8s.io", "v1alpha1", "v1beta1"), kinds: []string{"PriorityClass"}},
	{from: []string{"storage.k8s.io/v1beta1"}, kinds: []string{
		"CSIDriver", "CSINode", "CSIStorageCapacity", "StorageClass", "VolumeAttachment", "VolumeAttributesClass",
	}},
}

const (
	podLabels          = "/spec/template/metadata/labels"
	nominalShares      = "/spec/limited/nominalConcurrencyShares"
	preserveZeroShares = "/metadata/annotations/flowcontrol.k8s.io~1v1beta3-preserve-zero-concurrency-shares"
)

// defaultSelectorAndLabels writes out the two fields that the old workload APIs took from the pod template.
func defaultSelectorAndLabels(c cursor) {
	c.run(
		when(not(isSet("/spec/selector")), copyField(podLabels, "/spec/selector/matchLabels")),
		when(isEmpty("/spec/selector"), requireDecision("/spec/selector", addSelector)),
		copyField(podLabels, "/metadata/labels"),
	)
}

var defaultToOnDelete = when(isEmpty("/spec/updateStrategy/type"), setField("/spec/updateStrategy/type", "OnDelete"))

var convertIngressBackend = []step{
	moveField("/serviceName", "/service/name"),
	when(isInteger("/servicePort"), moveField("/servicePort", "/service/port/number")),
	when(isValidString("/servicePort", validation.IsValidPortName), moveField("/servicePort", "/service/port/name")),
	rejectField("/servicePort", correctPort),
}

var convertResourceMetric = []step{
	when(isSet("/targetAverageUtilization"), setField("/target/type", "Utilization")),
	setDefault("/target/type", "AverageValue"),
	moveField("/targetAverageUtilization", "/target/averageUtilization"),
	moveField("/targetAverageValue", "/target/averageValue"),
}

var convertMetric = []step{
	within("/resource", convertResourceMetric...),
	within("/containerResource", convertResourceMetric...),
	within("/pods",
		moveField("/metricName", "/metric/name"),
		moveField("/selector", "/metric/selector"),
		setDefault("/target/type", "AverageValue"),
		moveField("/targetAverageValue", "/target/averageValue")),
	within("/object",
		moveField("/target", "/describedObject"),
		moveField("/metricName", "/metric/name"),
		moveField("/selector", "/metric/selector"),
		when(isSet("/averageValue"), setField("/target/type", "AverageValue")),
		setDefault("/target/type", "Value"),
		moveField("/targetValue", "/target/value"),
		moveField("/averageValue", "/target/averageValue")),
	within("/external",
		moveField("/metricName", "/metric/name"),
		moveField("/metricSelector", "/metric/selector"),
		when(isSet("/targetValue"), setField("/target/type", "Value")),
		setDefault("/target/type", "AverageValue"),
		moveField("/targetValue", "/target/value"),
		moveField("/targetAverageValue", "/target/averageValue")),
}

func isInteger(path string) condition {
	return func(c cursor) bool {
		_, isInteger := c.get(path).(int64)
		return isInteger
	}
}

func isValidString(path string, validate func(string) []string) condition {
	return func(c cursor) bool {
		text, isString := c.get(path).(string)
		return isString && len(validate(text)) == 0
	}
}

func requireUniqueWebhookNames(c cursor) {
	seen := map[string]bool{}
	for _, webhook := range c.listItems("/webhooks") {
		name, _ := webhook.get("/name").(string)
		if seen[name] {
			webhook.run(requireDecision("/name", renameWebhook))
		}
		seen[name] = true
	}
}
