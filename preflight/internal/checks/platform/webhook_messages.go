package platform

import (
	corev1 "k8s.io/api/core/v1"

	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
)

type backendOutage struct {
	Webhook            message.Message
	Namespace, Service string
	Outage, Effect     message.Message
}

type deadlockParameters struct {
	Webhook, Pods message.Message
	// Condition says why the matchConditions cannot be evaluated.
	Condition message.External
}

type undecidedWrite struct {
	Write     message.Message
	Condition message.External
}

const restoreBackend = "restore the Service and its pods; if they were uninstalled, "

var (
	backendUnavailable = message.Reason[backendOutage]("webhook-backend-unavailable",
		"{{.Webhook}} calls Service {{.Namespace}}/{{.Service}}, which {{.Outage}}{{.Effect}}")
	backendsAvailable = message.Reason[int]("webhook-backends-available",
		`of {{count . "webhook"}} with a Service, none that affects this run lacks its port or a ready endpoint`)
	backendsInChange = message.Reason[int]("webhook-backends-in-change", `the change has the Service and the port of {{count . "webhook"}}`)
	backendsExternal = message.FixedReason("webhook-backends-outside-change",
		"the webhooks call Services outside the change, which "+model.NoCluster.Reason)

	webhookDeadlock = message.Reason[deadlockParameters]("webhook-deadlock", "{{.Webhook}} has failurePolicy Fail and matches its own pods, "+
		"{{.Pods}}: if none of them is running, neither they nor any other pod that it matches can be created")
	possibleDeadlock = message.Reason[deadlockParameters]("webhook-deadlock-undecided",
		"{{.Webhook}} has failurePolicy Fail and may match its own pods, {{.Pods}}: {{.Condition}}")
	noDeadlock = message.Reason[int]("no-webhook-deadlock", `none of {{count . "webhook"}} is known to fail closed on its own pods`)
)

// Fragments that describe a webhook and its backend.
var (
	conversionWebhook = message.Fixed("the conversion webhook")
	admissionWebhook  = message.Define[string](`webhook {{or . "without a name"}}`)
	podsInNamespace   = message.Define[string]("in namespace {{.}}")
	podsOfWorkloads   = message.Define[[]string]("of {{list .}}")

	serviceNotFound    = message.Fixed("does not exist")
	serviceNotInChange = message.Fixed("is not in the change")
	portNotFound       = message.Define[int]("has no port {{.}}")
	noReadyEndpoint    = message.Fixed("has no ready endpoint")
	noReadyPod         = message.Fixed("selects no ready pod")
)

// Fragments that describe the effect of an unavailable webhook.
var (
	writesUnchecked       = message.Fixed("; its failurePolicy is Ignore, so writes are admitted unchecked")
	writeRejected         = message.Define[message.Message](", so the API server rejects {{.}}")
	writePossiblyRejected = message.Define[undecidedWrite](", so the API server may reject {{.Write}}{{with .Condition}}: {{.}}{{end}}")
	conversionFails       = message.Fixed(", so its objects can be read and written only in their storage version")
	allWritesRejected     = message.Fixed(", so the API server rejects every write that it matches")
)

// Fragments that describe a write.
var (
	objectWrite        = message.Define[model.Ref]("{{.Kind}} {{with .Namespace}}{{.}}/{{end}}{{.Name}}")
	releaseRecordWrite = message.Fixed("Helm's release record")
	kedaResourceWrite  = message.Define[string]("KEDA's {{.}}")
	newPodWrite        = message.Define[message.Message]("new pods of {{.}}")
	replacementWrite   = message.Define[message.Message]("new pods of {{.}} after its nodes are drained")
	evictionWrite      = message.Define[message.Message]("the eviction of {{.}}")
	systemPodWrite     = message.Fixed("new pods in kube-system after the nodes are drained")
	cordonWrite        = message.Fixed("the cordoning of nodes")
)

var (
	correctServiceNamespace = message.Define[string](
		"set clientConfig.service.namespace to {{.}}, where the change has a Service with that name")
	applyBackendFirst       = message.Fixed("apply the webhook's Service and pods first, and the other objects after the pods are ready")
	addBackend              = message.Fixed("add the Service and its pods to the change, or correct the webhook's clientConfig")
	removeConversionWebhook = message.Fixed(restoreBackend + "remove the webhook from spec.conversion of the CRD")
	deleteWebhook           = message.Define[string](restoreBackend + "delete the webhook configuration: {{.}}")
	excludeNamespace        = message.Define[string](
		"exclude namespace {{.}}: add " + corev1.LabelMetadataName + " NotIn [{{.}}] to the webhook's namespaceSelector")
)
