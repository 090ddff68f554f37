// Package keda contains the checks of KEDA's version, its installation and its objects.
package keda

import (
	"slices"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/checks/keda/internal/objectrules"
	"keda-preflight/preflight/internal/collect/extract/autoscaling"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
)

var (
	kedaNotFound  = message.FixedReason("keda-not-found", "no KEDA is installed or named with --keda")
	kedaUnchanged = message.FixedReason("keda-not-in-change", "the change involves neither KEDA nor its objects")

	onSomePatch = message.Reason[message.Message]("keda-patch-chosen-by-aks", "{{.}}; AKS chooses the patch, and may choose that one")
)

// DisableInvalidRows disables each row of a user's object-rules or known-issues that can never match. ObjectsCheck reports them.
func DisableInvalidRows(m *matrix.Matrix) {
	m.DisableKEDARows(func(match matrix.ObjectMatch, _ bool) error { return objectrules.Validate(m, match) })
}

// markPatchDependent returns as a warning a finding that applies only to one of kedastate.ListAlternativePatches.
func markPatchDependent(finding model.Finding) model.Finding {
	finding.Status, finding.Reason = model.Warn, onSomePatch.With(finding.Reason)
	return finding
}

// newFieldFinding returns a finding about the field at path in one of KEDA's objects.
func newFieldFinding(subject objectrules.Subject, status model.Status, path string, reason message.Message) model.Finding {
	finding := analysis.NewOriginFinding(subject.Origin, status, reason)
	finding.Path = path
	return finding
}

func newPass(subject model.Subject, reason message.Message) []model.Finding {
	return analysis.PassIfEmpty(nil, subject, reason)
}

func getOperatorRef(keda model.KEDA) model.Ref {
	return model.Ref{APIVersion: "apps/v1", Kind: "Deployment", Namespace: keda.Namespace, Name: keda.Name}
}

// indexOfOperator returns the index of the first KEDA that watches namespace, or -1.
func indexOfOperator(installations []model.KEDA, namespace string) int {
	return slices.IndexFunc(installations, func(keda model.KEDA) bool { return autoscaling.Watches(keda, namespace) })
}

type versionParameters struct {
	Version    matrix.Version
	Assumption message.Message
}

var kedaVersion = message.Define[versionParameters](
	"KEDA{{if set .Version}} {{.Version}}{{end}}{{if set .Assumption}} ({{.Assumption}}){{end}}")

// describeKEDA returns "KEDA 2.18.0" as a message, so that a baseline can compare a reason without the version.
func describeKEDA(keda model.KEDA) message.Message {
	return kedaVersion.With(versionParameters{Version: keda.Version})
}
