package keda

import (
	"cmp"
	"slices"
	"strings"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/checks/internal/kedastate"
	"keda-preflight/preflight/internal/collect/extract/autoscaling"
	"keda-preflight/preflight/internal/collect/extract/operator"
	"keda-preflight/preflight/internal/input"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/model"
)

const (
	// tokenAudienceQuirk ends with the first KEDA that enforces token audiences.
	tokenAudienceQuirk            = "keda-token-audiences-not-enforced"
	tokenAudiencesName input.Name = "token audiences"
)

// tokenSettings is the token configuration that an operator will have after the change.
type tokenSettings struct {
	operator model.KEDA
	policy   *model.TokenPolicy
	// isAssumed is true when the run cannot include the operator's configuration, and policy is the chart's default.
	isAssumed bool
	// usesChart selects the form of a fix: chart values, or the operator's Deployment.
	usesChart bool
	// valuesKey is the key of the chart's values in a parent chart.
	valuesKey model.Key
}

func enforcesTokenAudiences(m *matrix.Matrix, version matrix.Version) bool {
	_, isUnenforced := m.Quirk(tokenAudienceQuirk, version)
	return !version.IsZero() && !isUnenforced
}

// findTokenSettings returns the settings of the operator that will watch namespace.
// If they cannot be read, it records the missing data and returns nil.
func findTokenSettings(p *analysis.Pass, keda model.KEDA, namespace string) *tokenSettings {
	settings := &tokenSettings{operator: keda, policy: operator.DeriveChartTokenPolicy(nil), isAssumed: true, usesChart: true}
	if next := p.Change().KEDA; next != nil && next.Installer != "" {
		if next.Tokens != nil {
			unit, subchart := kedastate.FindChartOrSubchart(p)
			settings.policy, settings.isAssumed = next.Tokens, false
			settings.usesChart, settings.valuesKey = unit != nil || !next.Chart.IsZero(), subchart.Key
		}
		return settings
	}
	operators := p.Read(input.KEDA)
	running, found := lists.Find(operators.Value, func(k model.KEDA) bool { return autoscaling.Watches(k, namespace) })
	switch {
	case !found && p.RecordMissing(input.KEDA.Name, operators.Missing()):
		return nil
	case !found, running.Name == "" && p.Cluster.APIsOnly:
		return settings
	case running.Name == "":
		p.RecordMissing(tokenAudiencesName, operatorNotFound)
		return nil
	case running.Tokens == nil:
		p.RecordMissing(tokenAudiencesName, tokenSettingsNotStored)
		return nil
	}
	settings.operator = running
	settings.usesChart = !kedastate.IsPlatformManaged(running) && (running.Installer == model.ByHelm || !running.Chart.IsZero())
	release := findKEDARelease(p, running)
	if release != nil && release.KEDAKey != "" {
		settings.valuesKey = strings.Split(release.KEDAKey, ".")
	}
	isEnforced := enforcesTokenAudiences(p.Matrix, running.Version) || running.Version.IsZero() && len(running.Tokens.Audiences) > 0
	switch {
	case !isEnforced && kedastate.IsPlatformManaged(running):
		return settings // The platform chooses the settings of its next release.
	case isEnforced, !settings.usesChart:
		settings.policy = running.Tokens
	case release != nil && release.Tokens != nil:
		settings.policy = operator.MergeTokenPolicies(running.Tokens, release.Tokens)
	case release != nil, running.Installer == model.ByHelm:
		missing := cmp.Or(p.Read(input.KEDAReleases).Missing(), releaseValuesNotRead)
		p.RecordMissing(tokenAudiencesName, missing)
		return nil
	default:
		settings.policy = operator.MergeTokenPolicies(running.Tokens, settings.policy)
	}
	settings.isAssumed = false
	return settings
}

var operatorNotFound = &model.MissingData{
	Reason: "KEDA's version was stated, and its operator was not found",
	Kind:   model.OperatorNotFound,
}

var releaseValuesNotRead = &model.MissingData{Reason: "the values of KEDA's release were not read", Kind: model.NotCollected}

var tokenSettingsNotStored = &model.MissingData{
	Reason: "the snapshot, which an earlier release created, does not have the operator's token settings",
	Kind:   model.NotCollected,
}

// findKEDARelease returns the Helm release that contains an operator, or nil.
func findKEDARelease(p *analysis.Pass, running model.KEDA) *model.Release {
	if running.Installer != model.ByFlux {
		return running.Release
	}
	// Flux's labels name the HelmRelease, whose Helm release may have another name and namespace.
	isOperator := func(ref model.Ref) bool {
		return ref.Kind == "Deployment" && ref.Name == running.Name && cmp.Or(ref.Namespace, running.Namespace) == running.Namespace
	}
	for _, release := range kedastate.ListReleases(p) {
		if slices.ContainsFunc(release.Objects, isOperator) {
			return &release
		}
	}
	return nil
}
