package keda

import (
	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/checkid"
	"keda-preflight/preflight/internal/checks/internal/target"
	"keda-preflight/preflight/internal/input"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
)

// SupportWindowCheck reports a KEDA that upstream does not test on the target Kubernetes.
var SupportWindowCheck = analysis.Check{
	ID:    "keda.support-window",
	Title: "Is this KEDA tested on this Kubernetes?",
	Reads: input.Of(input.KEDA),
	Run: func(p *analysis.Pass) []model.Finding {
		return checkEachVersion(p, (*analysis.Pass).KEDAAfter, checkSupportWindow)
	},
}

type windowParameters struct {
	KEDA, Kubernetes matrix.Version
	Tested           matrix.Window
}

var (
	insideWindow  = message.Reason[windowParameters]("keda-tested", "is tested on Kubernetes {{.Kubernetes}} ({{.Tested}})")
	outsideWindow = message.Reason[windowParameters]("keda-untested", "is tested on Kubernetes {{.Tested}}, not on {{.Kubernetes}}")
	upgradedByAKS = message.FixedReason("keda-version-chosen-by-aks", "AKS upgrades its KEDA with the cluster: see keda.managed")

	chooseTestedPair = message.Fixed("choose a tested pair of versions: the matrix command lists them")
	specifyWindow    = message.Fixed("specify a window with --matrix FILE")
	stayInWindow     = message.Define[windowParameters](
		"no KEDA is tested on Kubernetes {{.Kubernetes}} yet: stay on Kubernetes ≤{{.Tested.Max}}, or test it outside production first")
	upgradeToClosest = message.Define[windowParameters](
		"upgrade KEDA to {{.KEDA}}, which comes closest: it is tested on {{.Tested}}, and none on Kubernetes {{.Kubernetes}} yet")

	unpublishedWindow = &model.MissingData{Reason: "has no published window of tested Kubernetes versions"}
)

func checkSupportWindow(p *analysis.Pass, keda model.KEDA, row matrix.KEDA) model.Finding {
	if missing := target.MissingFromMatrix(p); missing != nil {
		return analysis.NewMissingFinding(keda.Subject(), missing)
	}
	parameters := windowParameters{Kubernetes: target.Minor(p), Tested: row.Tested}
	switch {
	case row.Tested.Contains(p.KubeVersion()):
		return model.Finding{Status: model.Pass, Reason: insideWindow.With(parameters)}
	case keda.Installer == model.ByAKS && p.UpgradesKubernetes():
		return model.Finding{Status: model.Skipped, Reason: upgradedByAKS}
	}
	remediation := describeTestedVersions(p, keda, row)
	finding := model.Finding{Status: model.Warn, Reason: outsideWindow.With(parameters), Remediation: remediation}
	if row.Tested.IsZero() {
		finding = analysis.NewMissingFinding(keda.Subject(), unpublishedWindow)
		finding.Remediation = message.Join(", or ", remediation, specifyWindow)
	}
	if len(filterRequiredAPIs(p, row, model.NotServed)) > 0 {
		finding.ExplainedBy.Check = checkid.KEDARequiredAPI
	}
	return finding
}

// describeTestedVersions returns the remediation that leads to a tested pair of KEDA and Kubernetes.
func describeTestedVersions(p *analysis.Pass, keda model.KEDA, row matrix.KEDA) message.Message {
	kubernetes := p.KubeVersion()
	if kubernetes.CompareMinor(row.Tested.Min) < 0 {
		return describeKubernetesUpgrade(p, row, row.Tested.Min)
	}
	if tested, found := findLaterKEDA(p.Matrix, row, func(k matrix.KEDA) bool { return k.Tested.Contains(kubernetes) }); found {
		return describeKEDAUpgrade(p, keda, tested.Version)
	}
	minors := p.Matrix.KEDAs()
	newest := minors[len(minors)-1]
	parameters := windowParameters{newest.Version, target.Minor(p), newest.Tested}
	switch {
	case newest.Tested.IsZero() || kubernetes.CompareMinor(newest.Tested.Max) <= 0:
		return chooseTestedPair
	case newest.Version == row.Version:
		return stayInWindow.With(parameters)
	}
	return upgradeToClosest.With(parameters)
}
