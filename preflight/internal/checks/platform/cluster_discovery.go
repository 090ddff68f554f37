package platform

import (
	"maps"
	"slices"
	"strings"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/checkid"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
)

var (
	discoveryFailed  = message.Reason[string]("api-group-unavailable", "discovery of {{.}} failed")
	discoverySuccess = message.Reason[int]("api-groups-available", `discovery succeeded for {{count . "API version"}}`)

	repairAPIService = message.Define[string](
		"repair the server of this APIService, or delete the APIService if that server was uninstalled; " +
			"see the error with: kubectl describe apiservice -- {{quote .}}")
	retryDiscovery = message.Fixed("this is a built-in API: run again when the API server is healthy, as an identity that may read discovery")
)

// ClusterDiscoveryCheck reports the API groups whose discovery failed.
var ClusterDiscoveryCheck = analysis.Check{
	ID:           "cluster.discovery",
	Title:        "Did discovery succeed for every API group?",
	NeedsCluster: true,
	Run:          checkDiscovery,
}

func checkDiscovery(p *analysis.Pass) []model.Finding {
	discovery := p.Cluster.Discovery
	var findings []model.Finding
	for _, apiVersion := range slices.Sorted(maps.Keys(discovery.Failed)) {
		name := formatAPIServiceName(apiVersion)
		remediation := repairAPIService.With(name)
		if slices.ContainsFunc(p.Matrix.APIs(), func(api matrix.API) bool { return api.APIVersion == apiVersion }) {
			remediation = retryDiscovery
		}
		findings = append(findings, model.Finding{
			Status:      model.Warn,
			Object:      model.Ref{APIVersion: "apiregistration.k8s.io/v1", Kind: "APIService", Name: name},
			Reason:      discoveryFailed.With(apiVersion),
			Evidence:    []message.Message{message.Verbatim(discovery.Failed[apiVersion])},
			Remediation: remediation,
			ExplainedBy: model.Explanation{Check: checkid.KEDAMetricsAPI},
		})
	}
	return analysis.PassIfEmpty(findings, model.Topic("cluster"), discoverySuccess.With(len(discovery.Served)))
}

// formatAPIServiceName returns the name of the APIService that registers apiVersion. That of the core group is "v1.".
func formatAPIServiceName(apiVersion string) string {
	group := model.GroupOf(apiVersion)
	return strings.TrimPrefix(apiVersion, group+"/") + "." + group
}
