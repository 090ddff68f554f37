package addon

import (
	"slices"
	"strings"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/apiserver"
	"keda-preflight/preflight/internal/checks/internal/overlay"
	"keda-preflight/preflight/internal/checks/internal/target"
	"keda-preflight/preflight/internal/input"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
)

// checkMixedControlPlane reports the fields of the change that the target keeps and the minor before it does not.
// While several control-plane nodes are upgraded in turn, a request can reach an API server of either version.
func checkMixedControlPlane(p *analysis.Pass) (findings []model.Finding) {
	if !p.UpgradesKubernetes() || len(p.Change().Units) == 0 {
		return nil
	}
	nodeCount := len(lists.Filter(overlay.After(p, input.Nodes), isControlPlane))
	if nodeCount < 2 {
		return nil
	}
	next := apiserver.Server{Matrix: p.Matrix, Version: target.Minor(p)}
	previous := apiserver.Server{Matrix: p.Matrix, Version: matrix.Version{Major: next.Version.Major, Minor: next.Version.Minor - 1}}
	for _, object := range p.Change().Objects() {
		kind := apiserver.KindOf(object.Ref, nil)
		if kind.GoType == nil || p.IsCancelled() {
			continue
		}
		for _, loss := range previous.Losses(kind, object.JSON) {
			isSameField := func(other apiserver.Loss) bool { return other.Path == loss.Path }
			if slices.ContainsFunc(next.Losses(kind, object.JSON), isSameField) {
				continue
			}
			parameters := mixedVersions{message.Pointer(loss.Path), previous.Version, next.Version, nodeCount}
			finding := analysis.NewObjectFinding(object, model.Warn, fieldLostMidUpgrade.With(parameters))
			finding.Path, finding.AboutKey, finding.Remediation = loss.Path, true, applyAfterControlPlane.With(parameters)
			findings = append(findings, finding)
		}
	}
	return findings
}

func isControlPlane(node model.Node) bool {
	return slices.ContainsFunc(node.Roles, func(key string) bool {
		return strings.HasSuffix(key, "/control-plane") || strings.HasSuffix(key, "/master")
	})
}
