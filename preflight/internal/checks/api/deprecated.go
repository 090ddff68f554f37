package api

import (
	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/checkid"
	"keda-preflight/preflight/internal/checks/internal/target"
	"keda-preflight/preflight/internal/model"
)

// DeprecatedCheck reports the objects whose built-in API is deprecated on the target version.
var DeprecatedCheck = analysis.Check{
	ID:    "api.deprecated",
	Title: "Will each built-in API stay served?",
	Run:   checkDeprecatedAPIs,
}

func checkDeprecatedAPIs(p *analysis.Pass) []model.Finding {
	uses := listKindUses(p)
	if len(uses) == 0 {
		return analysis.Skip(noObjects)
	}
	var findings []model.Finding
	var counts kindCounts
	for _, use := range uses {
		api, isBuiltIn := p.Matrix.API(use.kind.APIVersion, use.kind.Kind)
		if !isBuiltIn {
			continue
		}
		counts.Kinds++
		counts.Objects += len(use.objects)
		if api.DeprecatedBy(p.KubeVersion()) {
			findings = append(findings, use.repeatWithFix(model.Finding{
				Status:      model.Warn,
				Reason:      apiDeprecated.With(describeAPI(api)),
				ExplainedBy: model.Explanation{Check: checkid.APIServed},
			}, use.migrateFrom(p, api))...)
		}
	}
	if counts.Kinds == 0 {
		return analysis.Skip(noBuiltInObjects)
	}
	p.RecordMissing("change", target.MissingFromMatrix(p))
	return analysis.PassIfEmpty(findings, analysis.ChangeSubject, noneDeprecated.With(counts))
}
