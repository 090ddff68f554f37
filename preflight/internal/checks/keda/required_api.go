package keda

import (
	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/checkid"
	"keda-preflight/preflight/internal/checks/internal/kedastate"
	"keda-preflight/preflight/internal/checks/internal/target"
	"keda-preflight/preflight/internal/input"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
)

// RequiredAPICheck reports a KEDA whose binaries call an API that the target Kubernetes does not serve.
var RequiredAPICheck = analysis.Check{
	ID:    checkid.KEDARequiredAPI,
	Title: "Are the APIs compiled into this KEDA served?",
	Reads: input.Of(input.KEDA),
	Run: func(p *analysis.Pass) []model.Finding {
		return checkEachVersion(p, kedastate.ListAfterAKSUpgrade, checkRequiredAPIs)
	},
}

type (
	apiParameters struct {
		APIVersion string
		Kubernetes matrix.Version
	}
	servedParameters struct {
		Kubernetes matrix.Version
		Count      int
	}
	earlyUpgradeParameters struct {
		KEDA, Kubernetes matrix.Version
		Note             message.Message
	}
)

var (
	apisServed = message.Reason[servedParameters]("keda-apis-served",
		`Kubernetes {{.Kubernetes}} serves all {{count .Count "API"}} that it needs`)
	apiNotServed  = message.Reason[apiParameters]("keda-api-not-served", "needs {{.APIVersion}}, which Kubernetes {{.Kubernetes}} does not serve")
	apiDeprecated = message.Reason[apiParameters]("keda-api-deprecated", "needs {{.APIVersion}}, which Kubernetes {{.Kubernetes}} removes")
	apiDisabled   = message.Reason[string]("keda-api-disabled", "needs {{.}}, which is disabled on this cluster")

	compiledIn = message.Define[matrix.Kind]("compiled in: {{.}}")

	installAPI        = message.Define[matrix.Kind]("install the CRD or the API server that serves {{.}}")
	stayBeforeRemoval = message.Define[apiParameters](
		"stay on a Kubernetes before {{.Kubernetes}}, which removes {{.APIVersion}}: no later KEDA in the matrix runs without it")
	upgradeBeforeRemoval = message.Define[earlyUpgradeParameters]("upgrade KEDA to ≥{{.KEDA}} before Kubernetes {{.Kubernetes}}{{.Note}}")
)

func checkRequiredAPIs(p *analysis.Pass, keda model.KEDA, row matrix.KEDA) model.Finding {
	if unserved := filterRequiredAPIs(p, row, model.NotServed); len(unserved) > 0 {
		return reportUnservedAPIs(p, keda, row, unserved)
	}
	if undiscovered := filterRequiredAPIs(p, row, model.ServingUnknown); len(undiscovered) > 0 {
		return analysis.NewMissingFinding(keda.Subject(), p.MissingDiscovery(undiscovered[0].APIVersion))
	}
	if custom := filterRequiredAPIs(p, row, model.UnknownCustomKind); len(custom) > 0 {
		return analysis.NewMissingFinding(keda.Subject(), &model.MissingData{
			Reason:      "needs " + custom[0].String() + ", which is not built in",
			Remediation: "run against the live cluster",
		})
	}
	for _, kind := range row.Requires {
		if api, _ := p.Matrix.API(kind.APIVersion, kind.Kind); api.DeprecatedBy(p.KubeVersion()) && !api.Removed.IsZero() {
			return reportDeprecatedAPI(p, row, api)
		}
	}
	return model.Finding{Status: model.Pass, Reason: apisServed.With(servedParameters{target.Minor(p), len(row.Requires)})}
}

func filterRequiredAPIs(p *analysis.Pass, row matrix.KEDA, serving model.Serving) []matrix.Kind {
	return lists.Filter(row.Requires, func(kind matrix.Kind) bool { return p.Serves(kind.APIVersion, kind.Kind) == serving })
}

func reportUnservedAPIs(p *analysis.Pass, keda model.KEDA, row matrix.KEDA, unserved []matrix.Kind) model.Finding {
	kind := unserved[0]
	finding := model.Finding{
		Status:   model.Fail,
		Reason:   apiNotServed.With(apiParameters{kind.APIVersion, target.Minor(p)}),
		Evidence: lists.Map(unserved, compiledIn.With),
	}
	api, isBuiltIn := p.Matrix.API(kind.APIVersion, kind.Kind)
	switch {
	case !isBuiltIn:
		finding.Remediation = installAPI.With(kind)
	case api.ExistsOn(p.KubeVersion()):
		finding.Reason, finding.Remediation = apiDisabled.With(kind.APIVersion), target.EnableAPIRemediation(api)
	case api.RemovedBy(p.KubeVersion()):
		finding.Remediation = stayBeforeRemoval.With(apiParameters{api.APIVersion, api.Removed})
		if compatible, found := findCompatibleKEDA(p.Matrix, row, p.KubeVersion()); found {
			finding.Remediation = describeKEDAUpgrade(p, keda, compatible.Version)
		}
	default:
		finding.Remediation = describeKubernetesUpgrade(p, row, findFirstServingVersion(p.Matrix, unserved))
	}
	return finding
}

func reportDeprecatedAPI(p *analysis.Pass, row matrix.KEDA, api matrix.API) model.Finding {
	parameters := apiParameters{api.APIVersion, api.Removed}
	finding := model.Finding{Status: model.Warn, Reason: apiDeprecated.With(parameters), Remediation: stayBeforeRemoval.With(parameters)}
	if compatible, found := findCompatibleKEDA(p.Matrix, row, api.Removed); found {
		_, note := findNewestTested(p, compatible.Version)
		finding.Remediation = upgradeBeforeRemoval.With(earlyUpgradeParameters{compatible.Version, api.Removed, note})
	}
	return finding
}

// findCompatibleKEDA returns the oldest minor after row whose required APIs kubernetes serves.
func findCompatibleKEDA(m *matrix.Matrix, row matrix.KEDA, kubernetes matrix.Version) (matrix.KEDA, bool) {
	return findLaterKEDA(m, row, func(k matrix.KEDA) bool { return m.Support(k, kubernetes) != matrix.Broken })
}

// findFirstServingVersion returns the oldest Kubernetes that has introduced all of kinds.
func findFirstServingVersion(m *matrix.Matrix, kinds []matrix.Kind) matrix.Version {
	var first matrix.Version
	for _, kind := range kinds {
		if api, _ := m.API(kind.APIVersion, kind.Kind); api.Introduced.Compare(first) > 0 {
			first = api.Introduced
		}
	}
	return first
}
