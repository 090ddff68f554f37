package platform

import (
	"time"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/checkid"
	"keda-preflight/preflight/internal/checks/internal/target"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
)

const unlessProviderPatches = ", unless your provider still patches this version"

var (
	endOfLife = message.Reason[string]("kubernetes-end-of-life",
		"{{if .}}reached its upstream end of life on {{.}}{{else}}is past its upstream end of life{{end}}")
	stillPatched = message.Reason[string]("kubernetes-maintained", "gets upstream patches until {{.}}")

	upgradeToMaintained = message.Define[matrix.Kubernetes](
		"upgrade to Kubernetes {{.Version}} or later (patched until {{.EndOfLife}})" + unlessProviderPatches)
	upgradeBeyondMatrix = message.Define[matrix.Version]("upgrade to a Kubernetes version after {{.}}" + unlessProviderPatches)
)

// KubernetesEndOfLifeCheck reports a target version that gets no more upstream patches.
var KubernetesEndOfLifeCheck = analysis.Check{
	ID:    checkid.KubernetesEndOfLife,
	Title: "Does this Kubernetes version still receive patches?",
	Run:   checkEndOfLife,
}

func checkEndOfLife(p *analysis.Pass) []model.Finding {
	subject := model.SubjectOfVersion("Kubernetes", target.Minor(p))
	if missing := target.MissingFromMatrix(p); missing != nil {
		return []model.Finding{analysis.NewMissingFinding(subject, missing)}
	}
	row, isKnown := p.Matrix.Kubernetes(p.KubeVersion())
	switch {
	case isKnown && row.EndOfLife == "":
		missing := &model.MissingData{Reason: "has no end-of-life date in the matrix", Remediation: "set endOfLife in the --matrix file"}
		return []model.Finding{analysis.NewMissingFinding(subject, missing)}
	case isKnown && isMaintained(p, row):
		return analysis.PassIfEmpty(nil, subject, stillPatched.With(row.EndOfLife))
	}
	finding := model.Finding{Status: model.Warn, Subject: subject, Reason: endOfLife.With(row.EndOfLife)}
	finding.Remediation = suggestMaintainedVersion(p)
	// It does not affect a change that keeps the Kubernetes version, so only the report's header mentions it.
	if !p.Named && !p.UpgradesKubernetes() && (!p.AuditsCluster() || p.Unrecorded().Change().KEDA != nil) {
		finding.Status = model.Skipped
	}
	return []model.Finding{finding}
}

// isMaintained compares dates as text, which the format YYYY-MM-DD allows.
func isMaintained(p *analysis.Pass, row matrix.Kubernetes) bool {
	return p.Now.UTC().Format(time.DateOnly) <= row.EndOfLife
}

func suggestMaintainedVersion(p *analysis.Pass) message.Message {
	for _, row := range p.Matrix.KubernetesMinors() {
		if row.Version.CompareMinor(p.KubeVersion()) > 0 && isMaintained(p, row) {
			return upgradeToMaintained.With(row)
		}
	}
	_, newest := p.Matrix.KubernetesRange()
	return upgradeBeyondMatrix.With(newest)
}
