// Package target describes the Kubernetes version that a change is checked against.
package target

import (
	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
)

// Minor returns the target Kubernetes version without its patch. A template renders it as "Kubernetes {{.}}".
func Minor(p *analysis.Pass) matrix.Version { return p.KubeVersion().WithoutPatch() }

// MissingFromMatrix returns missing data if the target version is newer than every row of the matrix, and otherwise nil.
func MissingFromMatrix(p *analysis.Pass) *model.MissingData {
	oldest, _ := p.Matrix.KubernetesRange()
	_, isKnown := p.Matrix.Kubernetes(p.KubeVersion())
	if isKnown || p.KubeVersion().CompareMinor(oldest) < 0 {
		return nil
	}
	return p.MissingDiscovery("")
}

// NoUpgrade is the reason that a check of a Kubernetes upgrade is skipped.
var NoUpgrade = message.FixedReason("no-kubernetes-upgrade", "no Kubernetes upgrade was requested with --kube-version")
