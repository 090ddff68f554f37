package api

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/version"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/checkid"
	"keda-preflight/preflight/internal/checks/internal/target"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
)

// ServedCheck reports the objects whose apiVersion and kind the target does not serve.
var ServedCheck = analysis.Check{
	ID:           checkid.APIServed,
	Placeholders: analysis.IgnoresValues,
	Title:        "Is each apiVersion and kind served?",
	Run:          checkServedAPIs,
}

func checkServedAPIs(p *analysis.Pass) []model.Finding {
	uses := listKindUses(p)
	var findings, skips []model.Finding
	servedCount := 0
	for _, use := range uses {
		findings = append(findings, checkScaleTargets(p, use)...)
		switch p.Serves(use.kind.APIVersion, use.kind.Kind) {
		case model.Served:
			servedCount += len(use.objects)
		case model.NotServed:
			findings = append(findings, reportUnservedKind(p, use)...)
		case model.UnknownCustomKind:
			skips = append(skips, skipCustomKind(use))
		default:
			undecided := analysis.NewMissingFinding(model.Subject{}, p.MissingDiscovery(use.kind.APIVersion))
			findings = append(findings, use.repeatFinding(undecided)...)
		}
	}
	switch {
	case len(uses) == 0:
		return analysis.Skip(noObjects)
	case len(skips) == len(uses):
		return skips
	}
	summary := apisServed.With(kindCounts{len(uses) - len(skips), servedCount, target.Minor(p)})
	return append(analysis.PassIfEmpty(findings, analysis.ChangeSubject, summary), skips...)
}

// skipCustomKind returns one finding for all the objects, because it requires no action.
func skipCustomKind(use kindUse) model.Finding {
	finding := model.Finding{Status: model.Skipped, Subject: model.Topic(use.kind.String()), Reason: crdUnknown.With(len(use.objects))}
	if len(use.objects) == 1 {
		finding.Object, finding.Source = use.objects[0].Ref, use.objects[0].Source
	}
	return finding
}

func reportUnservedKind(p *analysis.Pass, use kindUse) []model.Finding {
	api, isBuiltIn := p.Matrix.API(use.kind.APIVersion, use.kind.Kind)
	if !isBuiltIn {
		return use.repeatWithFix(model.Finding{Status: model.Fail, Reason: kindNotServed.With(use.kind)}, suggestServedKind(p, use))
	}
	reason, getFix := explainUnservedBuiltIn(p, use, api)
	return use.repeatWithFix(model.Finding{Status: model.Fail, Reason: reason}, getFix)
}

func explainUnservedBuiltIn(p *analysis.Pass, use kindUse, api matrix.API) (message.Message, fixFunc) {
	var reason, remediation message.Message
	switch {
	case api.RemovedBy(p.KubeVersion()):
		return apiRemoved.With(describeAPI(api)), use.migrateFrom(p, api)
	case api.OffByDefault:
		reason = apiDisabledByDefault.With(apiOnVersion{api.APIVersion, target.Minor(p)})
		remediation = enableWithGate.With(stepOnVersion{target.EnableAPIRemediation(api), api.Introduced})
	case api.ExistsOn(p.KubeVersion()):
		reason, remediation = apiDisabled.With(api.APIVersion), target.EnableAPIRemediation(api)
	default:
		reason, remediation = apiNotIntroduced.With(describeAPI(api)), upgradeKubernetes.With(api.Introduced)
	}
	alternative, found := p.Matrix.Alternative(api, p.KubeVersion())
	switch {
	case !found || p.Serves(alternative.APIVersion, alternative.Kind) != model.Served:
		return reason, fixManually(remediation)
	case api.OffByDefault && alternative.APIVersion == api.Replacement:
		return reason, use.migrateFrom(p, api)
	case api.OffByDefault:
		return reason, fixManually(use.suggestAPIVersion(alternative.APIVersion))
	default:
		return reason, fixManually(message.Join(", or ", remediation, use.suggestAPIVersion(alternative.APIVersion)))
	}
}

// suggestServedKind returns the fix for a custom resource or a misspelled kind.
func suggestServedKind(p *analysis.Pass, use kindUse) fixFunc {
	if similar, found := findSimilarKind(p, use.kind); found {
		if similar.Kind != use.kind.Kind {
			return fixManually(correctKind.With(similar))
		}
		return use.rewriteCustom(p, similar.APIVersion)
	}
	hasKind := func(keda matrix.KEDA) bool { return slices.Contains(keda.Kinds, use.kind) }
	if oldest, found := lists.Find(p.Matrix.KEDAs(), hasKind); found {
		return fixManually(installKEDA.With(oldest.Version))
	}
	if !strings.Contains(model.GroupOf(use.kind.APIVersion), ".") {
		return fixManually(listServedKinds)
	}
	return fixManually(installCRD.With(use.kind))
}

// findSimilarKind finds a served kind with the same case-insensitive name in another version of the group or,
// if the group cannot be that of a CRD, among the built-in APIs.
func findSimilarKind(p *analysis.Pass, requested matrix.Kind) (matrix.Kind, bool) {
	group := model.GroupOf(requested.APIVersion)
	var candidates []matrix.Kind
	for _, source := range []map[string][]model.Resource{p.Change().Defined, p.Cluster.Discovery.Served} {
		for _, apiVersion := range slices.Sorted(maps.Keys(source)) {
			for _, resource := range source[apiVersion] {
				if !strings.EqualFold(resource.Kind, requested.Kind) || p.Serves(apiVersion, resource.Kind) != model.Served {
					continue
				}
				_, isBuiltIn := p.Matrix.API(apiVersion, resource.Kind)
				if model.GroupOf(apiVersion) == group || isBuiltIn && !strings.Contains(group, ".") {
					candidates = append(candidates, matrix.Kind{APIVersion: apiVersion, Kind: resource.Kind})
				}
			}
		}
	}
	if len(candidates) == 0 {
		return matrix.Kind{}, false
	}
	return slices.MaxFunc(candidates, func(a, b matrix.Kind) int {
		byVersion := version.CompareKubeAwareVersionStrings(path.Base(a.APIVersion), path.Base(b.APIVersion))
		return cmp.Or(byVersion, len(b.APIVersion)-len(a.APIVersion))
	}), true
}
