package keda

import (
	"slices"
	"strings"

	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/checkid"
	"keda-preflight/preflight/internal/checks/internal/kedastate"
	"keda-preflight/preflight/internal/checks/internal/units"
	"keda-preflight/preflight/internal/collect/extract/autoscaling"
	"keda-preflight/preflight/internal/input"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/shell"
)

// MetricsAPICheck reports an external metrics APIService that another adapter owns, or that is unavailable.
var MetricsAPICheck = analysis.Check{
	ID:    checkid.KEDAMetricsAPI,
	Title: "Is the external metrics API either unregistered, or served by KEDA and available?",
	Reads: input.Of(input.KEDA, input.Operators, input.MetricsAPI, input.KEDAObjects),
	Run:   checkMetricsAPI,
}

var metricsAPISubject = model.Topic(autoscaling.MetricsAPIName)

func checkMetricsAPI(p *analysis.Pass) []model.Finding {
	changed := kedastate.FindChangedMetricsAPI(p)
	isScaledObject := func(object *model.Object) bool { return object.Is(autoscaling.Group, autoscaling.ScaledObject) }
	if changed == nil && !kedastate.IsUnderReview(p) && !units.ContainObject(p, isScaledObject) {
		return analysis.Skip(metricsUnchanged)
	}
	hasKEDA := len(p.KEDAAfter().Value) > 0
	isReassigned := changed != nil && !isServedByKEDA(p, changed)
	switch {
	case isReassigned && !hasKEDA:
		return analysis.Skip(kedaNotFound)
	case isReassigned:
		return reportOtherAdapter(changed, metricsAPIReassigned)
	case p.Cluster.APIsOnly:
		return analysis.Skip(metricsNeedCluster)
	}
	live, chart := p.Read(input.MetricsAPI), kedastate.FindChartUnit(p)
	switch {
	case !hasKEDA && (live.Value == nil || !isServedByKEDA(p, live.Value)):
		return analysis.Skip(kedaNotFound)
	case !live.Complete:
		return nil
	case live.Value == nil:
		return checkUnregisteredAPI(p, changed)
	case isServedByKEDA(p, live.Value):
		return checkAvailability(p, live.Value)
	case changed == nil && chart != nil && !chart.IsUnrendered():
		return newPass(metricsAPISubject, metricsAPIRetained.With(findAdapter(live.Value).name))
	}
	return reportOtherAdapter(live.Value, metricsAPITaken)
}

// isServedByKEDA reads the Service's name, because an adapter that is applied over KEDA's APIService keeps KEDA's labels.
func isServedByKEDA(p *analysis.Pass, api *model.MetricsAPI) bool {
	// The chart names the Service after the operator, which users can rename.
	ownsService := func(keda model.KEDA) bool { return api.Service.Name == keda.Name+"-metrics-apiserver" }
	return strings.Contains(api.Service.Name, "keda") && findAdapter(api).serviceSubstring == "" ||
		slices.ContainsFunc(p.KEDAAfter().Value, ownsService) || slices.ContainsFunc(p.Read(input.KEDA).Value, ownsService)
}

// metricsAdapter is another server of external metrics.
type metricsAdapter struct {
	serviceSubstring, name string
	// triggerTypes are the KEDA triggers that replace it.
	triggerTypes string
	disable      message.Message
}

// The last row matches every Service.
var metricsAdapters = []metricsAdapter{
	{"datadog", "the Datadog Cluster Agent", "datadog", message.Fixed("set clusterAgent.metricsProvider.enabled=false in its chart")},
	{"prometheus", "prometheus-adapter", "prometheus", message.Fixed("remove rules.external from its chart's values")},
	{"stackdriver", "the Stackdriver adapter", "prometheus or gcp-stackdriver", message.Fixed("delete this APIService from its manifests")},
	{"", "another adapter", "KEDA", message.Fixed("disable its external metrics")},
}

func findAdapter(api *model.MetricsAPI) metricsAdapter {
	adapter, _ := lists.Find(metricsAdapters, func(a metricsAdapter) bool { return strings.Contains(api.Service.Name, a.serviceSubstring) })
	return adapter
}

func reportOtherAdapter(api *model.MetricsAPI, reason message.Template[apiOwner]) []model.Finding {
	adapter := findAdapter(api)
	finding := analysis.NewOriginFinding(api.Origin, model.Fail, reason.With(apiOwner{adapter.name, api.Service, api.Release}))
	finding.Path = "/spec/service"
	finding.Remediation = migrateAdapter.With(migration{adapter.name, adapter.triggerTypes, adapter.disable})
	return []model.Finding{finding}
}

func checkUnregisteredAPI(p *analysis.Pass, changed *model.MetricsAPI) []model.Finding {
	switch {
	case p.Change().KEDA != nil || changed != nil:
		return newPass(metricsAPISubject, metricsAPIFree)
	case !isMetricsAPINeeded(p):
		return newPass(metricsAPISubject, metricsAPIUnused)
	}
	return []model.Finding{{Status: model.Warn, Subject: metricsAPISubject, Reason: metricsAPIUnregistered, Remediation: installMetricsServer}}
}

func isMetricsAPINeeded(p *analysis.Pass) bool {
	return slices.ContainsFunc(kedastate.KEDAObjectsAfter(p).Value, func(object model.KEDAObject) bool {
		return object.Kind == autoscaling.ScaledObject && autoscaling.CountExternalTriggers(&object) > 0
	})
}

func checkAvailability(p *analysis.Pass, api *model.MetricsAPI) []model.Finding {
	if api.Available == "True" {
		return newPass(metricsAPISubject, metricsAPIAvailable)
	}
	if api.Available != "False" {
		return []model.Finding{analysis.NewMissingFinding(metricsAPISubject, availabilityNotReported)}
	}
	parameters := unavailability{Reason: api.Reason, Cause: unavailabilityCauses[api.Reason]}
	if parameters.Cause.IsZero() {
		parameters.Message = message.External(api.Message)
	}
	finding := analysis.NewOriginFinding(api.Origin, model.Warn, metricsAPIUnavailable.With(parameters))
	// A new KEDA replaces the metrics server, which may repair it.
	if p.Change().KEDA == nil && isMetricsAPINeeded(p) {
		finding.Status = model.Fail
	}
	finding.Evidence, finding.Remediation = []message.Message{message.Verbatim(api.Message)}, describeRepair(p, api)
	return []model.Finding{finding}
}

func describeRepair(p *analysis.Pass, api *model.MetricsAPI) message.Message {
	operators := p.Unrecorded().Read(input.Operators)
	switch {
	case len(operators.Value) == 0 && operators.Complete:
		return deleteAPIService.With(shell.Command("kubectl", "delete", "apiservice", "--", api.Name))
	case api.Reason == "FailedDiscoveryCheck":
		return allowControlPlane.With(api.Service.Namespace)
	case len(operators.Value) > 0 && kedastate.IsPlatformManaged(operators.Value[0]):
		return contactPlatform.With(api.Service.Namespace)
	}
	return restoreMetricsServer.With(api.Service.Namespace)
}
