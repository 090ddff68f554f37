package keda

import (
	"slices"

	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/checkid"
	"keda-preflight/preflight/internal/checks/keda/internal/objectrules"
	"keda-preflight/preflight/internal/input"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
)

// ReferencesCheck reports references from KEDA's objects to objects and keys that do not exist.
var ReferencesCheck = analysis.Check{
	ID:    checkid.KEDAReferences,
	Title: "Do the target, the authentication and the Secret keys that an autoscaler names exist?",
	Reads: input.Of(input.KEDA, input.KEDAObjects, input.AutoscalerDetails),
	Run:   checkReferences,
}

type referenceCounts struct{ Resolved, Unresolved int }

var (
	noReferences       = message.FixedReason("no-autoscaler-references", "no ScaledObject, ScaledJob or authentication has a reference")
	referencesNotRead  = message.Reason[int]("autoscaler-references-need-cluster", `resolving {{count . "reference"}} needs a cluster`)
	referencesResolved = message.Reason[referenceCounts]("autoscaler-references-resolved", `resolved {{count .Resolved "reference"}}`+
		`{{if .Unresolved}}; {{count .Unresolved "other"}} may refer to objects that are created elsewhere{{end}}`)

	inTheseFiles  = message.Fixed(" in these files")
	alreadyBroken = message.Fixed("; the cluster already has this problem")
)

func checkReferences(p *analysis.Pass) []model.Finding {
	evaluator := objectrules.NewEvaluator(p)
	subjects := evaluator.ListSubjects()
	// isUsedByChange has a key for each authentication that any subject uses.
	isUsedByChange := map[*model.KEDAObject]bool{}
	for _, subject := range subjects {
		for i := range subject.Triggers {
			if authentication, found := evaluator.FindAuthentication(subject, i); found {
				isUsedByChange[authentication.KEDAObject] = isUsedByChange[authentication.KEDAObject] || subject.InChange
			}
		}
	}
	// A live authentication that no trigger uses has no effect.
	subjects = slices.DeleteFunc(subjects, func(subject objectrules.Subject) bool {
		_, isUsed := isUsedByChange[subject.KEDAObject]
		return len(subject.Triggers) == 0 && !isUsed && !subject.InChange
	})
	var findings []model.Finding
	var counts referenceCounts
	for _, subject := range subjects {
		references := evaluator.ResolveReferences(subject)
		counts.Resolved += references.ResolvedCount
		counts.Unresolved += references.UnresolvedCount
		for _, broken := range references.Broken {
			if !subject.IsIndirect || broken.IsCausedByChange {
				findings = append(findings, reportBrokenReference(subject, broken, isUsedByChange[subject.KEDAObject]))
			}
		}
	}
	switch {
	case len(findings) > 0:
		return findings
	case counts == referenceCounts{}:
		return analysis.Skip(noReferences)
	case counts.Resolved == 0:
		return analysis.Skip(referencesNotRead.With(counts.Unresolved))
	}
	return newPass(model.Topic("autoscalers"), referencesResolved.With(counts))
}

func reportBrokenReference(subject objectrules.Subject, broken objectrules.BrokenReference, isUsedByChange bool) model.Finding {
	status, parameters := model.Fail, broken.Parameters
	switch {
	case broken.IsOnlyInFiles:
		status, parameters.Qualifier = model.Warn, inTheseFiles
	case !subject.InChange && !broken.IsCausedByChange && !isUsedByChange:
		status, parameters.Qualifier = model.Warn, alreadyBroken
	}
	finding := newFieldFinding(subject, status, broken.Path, broken.Reason.With(parameters))
	finding.Remediation = broken.Remediation
	return finding
}
