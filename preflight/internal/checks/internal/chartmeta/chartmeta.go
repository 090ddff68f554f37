// Package chartmeta evaluates the metadata of a chart, from its Chart.yaml or from the matrix.
package chartmeta

import (
	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/checks/internal/kedastate"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
)

// UseSuccessor is the remediation for a deprecated chart.
var UseSuccessor = message.Fixed("migrate to the chart that its README names as its successor")

// AllowsKubeVersion reports whether Helm installs a chart with that kubeVersion constraint on a server with gitVersion.
func AllowsKubeVersion(constraint, gitVersion string) bool {
	return matrix.Chart{KubeVersion: constraint}.Admits(gitVersion)
}

// NewKEDASubject returns the subject of a version of KEDA's chart.
func NewKEDASubject(version matrix.Version) model.Subject {
	return model.SubjectOfVersion("chart keda", version)
}

// FindUnrenderedKEDAChart returns the matrix's row for KEDA's chart if the change specifies only its version, so that
// nothing is rendered. Otherwise all results are zero.
func FindUnrenderedKEDAChart(p *analysis.Pass) (row matrix.Chart, subject model.Subject, missing *model.MissingData) {
	keda := p.Change().KEDA
	if keda == nil || keda.Chart.IsZero() || keda.Name != "" || kedastate.FindChartUnit(p) != nil {
		return row, subject, nil
	}
	row, isKnown := p.Matrix.Chart(keda.Chart)
	if !isKnown {
		missing = &model.MissingData{Reason: "is not in the matrix", Remediation: "pass the chart to --chart, or add it with --matrix FILE"}
	}
	return row, NewKEDASubject(keda.Chart), missing
}
