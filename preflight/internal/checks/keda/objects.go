package keda

import (
	"slices"

	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/checkid"
	"keda-preflight/preflight/internal/checks/internal/kedastate"
	"keda-preflight/preflight/internal/checks/keda/internal/objectrules"
	"keda-preflight/preflight/internal/input"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
)

// ObjectsCheck reports the settings of KEDA's objects that the target KEDA rejects, ignores or interprets differently.
var ObjectsCheck = analysis.Check{
	ID:    checkid.KEDAObjects,
	Title: "Are the ScaledObjects, ScaledJobs and authentications valid for this KEDA version?",
	Reads: input.Of(objectrules.Inputs, input.KEDAReleases),
	Run:   checkObjects,
}

type objectsSummary struct {
	Checked, Unwatched, UnresolvedWorkloads, HiddenValues int
	// AssumedKEDA and Assumption are set if no KEDA version is known.
	AssumedKEDA, Assumption message.Message
}

var (
	noKEDAObjects   = message.FixedReason("no-keda-objects", "the change has no ScaledObject, ScaledJob or authentication")
	objectsAccepted = message.Reason[objectsSummary]("keda-objects-accepted",
		`{{if .Checked}}accepts {{count .Checked "object"}}{{else}}has no ScaledObject, ScaledJob or authentication to run{{end}}`+
			"{{with .Unwatched}}, and does not watch the namespaces of {{.}}{{end}}"+
			`{{with .UnresolvedWorkloads}}; checking the requests of {{count . "workload"}} needs a cluster{{end}}`+
			`{{with .HiddenValues}}; the format of {{count . "value"}} from outside the input was not checked{{end}}`+
			"{{if set .Assumption}}; no version was named, so {{.AssumedKEDA}} was {{.Assumption}}{{end}}")
)

func checkObjects(p *analysis.Pass) []model.Finding {
	for _, err := range p.Matrix.DisabledRows() {
		p.RecordMissing("a row of --matrix", &model.MissingData{Reason: err.Error(), Remediation: "correct or delete the row"})
	}
	evaluator := objectrules.NewEvaluator(p)
	subjects := evaluator.ListSubjects()
	if len(subjects) == 0 && (p.Cluster.APIsOnly || !kedastate.IsUnderReview(p)) {
		return analysis.Skip(noKEDAObjects)
	}
	targets, assumption := kedastate.ListTargetsOrDefault(p)
	if len(targets) == 0 || !assumption.IsZero() && len(subjects) == 0 {
		return analysis.Skip(kedaNotFound)
	}
	// Each target has the checker of its own release, followed by those of its alternative patches.
	checkers := make([][]*objectChecker, len(targets))
	for i, keda := range targets {
		for _, release := range append([]model.KEDA{keda}, kedastate.ListAlternativePatches(p, keda)...) {
			checkers[i] = append(checkers[i], newObjectChecker(p, evaluator, release, assumption))
		}
	}
	var findings []model.Finding
	summary := objectsSummary{AssumedKEDA: describeKEDA(targets[0]), Assumption: assumption}
	for _, subject := range subjects {
		i := indexOfOperator(targets, subject.Namespace)
		if i < 0 {
			summary.Unwatched++
			continue
		}
		findings = append(findings, checkOnEachPatch(checkers[i], subject)...)
		p.RecordMissing(input.Name(targets[i].Describe()), checkers[i][0].missingRules)
		summary.Checked++
	}
	if len(findings) > 0 {
		return findings
	}
	summary.UnresolvedWorkloads, summary.HiddenValues = evaluator.UnresolvedWorkloadCount(), evaluator.HiddenValueCount()
	return []model.Finding{{
		Status:  model.Pass,
		Subject: targets[0].Subject(),
		Reason:  objectsAccepted.With(summary),
		Remark:  !assumption.IsZero(),
	}}
}

// checkOnEachPatch returns the findings of the first checker, and those of the others for fields that have no finding yet.
func checkOnEachPatch(checkers []*objectChecker, subject objectrules.Subject) []model.Finding {
	findings := checkers[0].checkObject(subject)
	for _, checker := range checkers[1:] {
		for _, finding := range checker.checkObject(subject) {
			if !slices.ContainsFunc(findings, func(other model.Finding) bool { return other.Path == finding.Path }) {
				findings = append(findings, markPatchDependent(finding))
			}
		}
	}
	return findings
}
