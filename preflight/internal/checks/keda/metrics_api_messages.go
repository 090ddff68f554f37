package keda

import (
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
)

type (
	apiOwner struct {
		Adapter string
		Service model.Ref
		Release string
	}
	migration struct {
		Adapter, TriggerTypes string
		Disable               message.Message
	}
	// unavailability has the reason of the Available condition, and either our Cause or the condition's Message.
	unavailability struct {
		Reason  string
		Cause   message.Message
		Message message.External
	}
)

const (
	ownerText = "{{.Adapter}} ({{if .Service.Name}}Service {{.Service.Namespace}}/{{.Service.Name}}{{else}}no Service{{end}}" +
		"{{with .Release}}, Helm release {{.}}{{end}}); a cluster has only one, and KEDA needs it"
	listPodsText = "kubectl get pods,services --namespace {{quote .}}"
)

// The reasons of keda.metrics-api.
var (
	metricsUnchanged    = message.FixedReason("external-metrics-not-in-change", "the change involves neither KEDA nor external metrics")
	metricsNeedCluster  = message.FixedReason("metrics-api-needs-cluster", "detecting the server of external metrics needs a cluster")
	metricsAPIFree      = message.FixedReason("metrics-api-free", "is free for KEDA")
	metricsAPIUnused    = message.FixedReason("metrics-api-unused", "is not registered, and no ScaledObject needs it")
	metricsAPIAvailable = message.FixedReason("metrics-api-available", "is KEDA's, and available")
	metricsAPIRetained  = message.Reason[string]("metrics-api-retained", "stays with {{.}}, because the chart renders no metrics server")

	metricsAPITaken        = message.Reason[apiOwner]("metrics-api-taken", "belongs to "+ownerText)
	metricsAPIReassigned   = message.Reason[apiOwner]("metrics-api-reassigned", "would be reassigned to "+ownerText)
	metricsAPIUnregistered = message.FixedReason("metrics-api-unregistered",
		"is not registered, so the HPAs of ScaledObjects get no external metrics")
	metricsAPIUnavailable = message.Reason[unavailability]("metrics-api-unavailable",
		"is KEDA's and unavailable ({{.Reason}}): {{.Cause}}{{.Message}}; HPAs get no external metrics, and namespaces cannot finish deleting")

	availabilityNotReported = &model.MissingData{
		Reason:      "is KEDA's, but the API server has not reported whether it is available",
		Remediation: "run again in a minute",
	}
)

// unavailabilityCauses explains the reasons of an APIService's Available condition.
var unavailabilityCauses = map[string]message.Message{
	"ServiceNotFound":      message.Fixed("its Service does not exist"),
	"ServicePortError":     message.Fixed("its Service does not have the port that it names"),
	"EndpointsNotFound":    message.Fixed("its Service has no endpoints"),
	"MissingEndpoints":     message.Fixed("no pod of KEDA's metrics server is ready"),
	"FailedDiscoveryCheck": message.Fixed("the API server gets no valid response from KEDA's metrics server"),
}

// The remediations of keda.metrics-api.
var (
	migrateAdapter = message.Define[migration]("reserve the API for KEDA: convert the HPAs that use external metrics of {{.Adapter}} " +
		"into ScaledObjects with {{.TriggerTypes}} triggers, and {{.Disable}}")
	installMetricsServer = message.Fixed("install KEDA's metrics server (the chart value metricsServer.enabled)")
	deleteAPIService     = message.Define[string]("no KEDA is installed, so delete its APIService: {{.}}")
	allowControlPlane    = message.Define[string]("let the control plane reach the metrics server's pods " +
		"(firewall, NetworkPolicy, proxy, service mesh) and read their log; list them with: " + listPodsText)
	contactPlatform = message.Define[string](
		"the platform runs the metrics server, so add node capacity for it or contact its support; see its state with: " + listPodsText)
	restoreMetricsServer = message.Define[string]("restore KEDA's metrics server and its Service; see their state with: " + listPodsText)
)
