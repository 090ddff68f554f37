package keda

import (
	"strings"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/checks/internal/kedastate"
	"keda-preflight/preflight/internal/checks/internal/units"
	"keda-preflight/preflight/internal/model"
)

// versionCheck returns the finding, without its subject, for a KEDA that has a row in the matrix.
type versionCheck func(p *analysis.Pass, keda model.KEDA, row matrix.KEDA) model.Finding

// checkEachVersion returns one finding for each KEDA that listTargets returns.
func checkEachVersion(p *analysis.Pass, listTargets func(*analysis.Pass) model.Fact[[]model.KEDA], check versionCheck) []model.Finding {
	// Without a cluster, there is a KEDA only if the user specified one.
	if !kedastate.IsUnderReview(p) && !p.Cluster.APIsOnly && !units.ContainObject(p, isInKEDAGroup) {
		return analysis.Skip(kedaUnchanged)
	}
	var findings []model.Finding
	for _, keda := range listTargets(p).Value {
		var finding model.Finding
		if row, isKnown := p.Matrix.KEDA(keda.Version); isKnown {
			finding = check(p, keda, row)
		} else {
			finding = analysis.NewMissingFinding(keda.Subject(), findMissingRules(p, keda))
		}
		finding.Subject = keda.Subject()
		if keda.Name != "" {
			finding.Object = getOperatorRef(keda)
		}
		findings = append(findings, finding)
	}
	if len(findings) == 0 {
		return analysis.Skip(kedaNotFound)
	}
	return findings
}

func isInKEDAGroup(object *model.Object) bool {
	return strings.HasSuffix("."+object.Group(), ".keda.sh")
}

// findMissingRules returns why the matrix has no rules for the version of keda, or nil if it has them.
func findMissingRules(p *analysis.Pass, keda model.KEDA) *model.MissingData {
	_, isDeclared := p.Matrix.KEDA(keda.Version)
	switch {
	case kedastate.HasKEDARules(keda.Version):
		return nil
	case isDeclared:
		return kedastate.NewUncoveredVersionMissingData("object rules and known defects")
	case keda.Version.IsZero() && keda.Name == "" && !keda.Chart.IsZero():
		return &model.MissingData{
			Reason:      "the matrix does not specify which KEDA chart " + keda.Chart.String() + " installs",
			Remediation: "pass the chart to --chart, or specify its KEDA version with --keda",
		}
	case keda.Version.IsZero():
		return &model.MissingData{
			Reason:      "neither the operator's image tag nor its app.kubernetes.io/version label contains a version",
			Remediation: "specify the installed version with --from-keda, or the version to install with --keda",
		}
	}
	minors := p.Matrix.KEDAs()
	covered := matrix.Window{Min: minors[0].Version, Max: minors[len(minors)-1].Version}
	return &model.MissingData{
		Reason:      "is not in the matrix, which covers KEDA " + covered.String(),
		Remediation: "upgrade keda-preflight; a keda row in a --matrix file applies only to keda.support-window and keda.required-api",
		Kind:        model.BeyondMatrix,
	}
}
