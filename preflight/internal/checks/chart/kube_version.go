package chart

import (
	"slices"

	"github.com/Masterminds/semver/v3"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/checks/internal/chartmeta"
	"keda-preflight/preflight/internal/checks/internal/target"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/render/helm"
)

type versionConstraint struct{ Constraint, GitVersion string }

type testedChart struct{ Chart, KEDA, Kubernetes matrix.Version }

var (
	noChart             = message.FixedReason("no-chart", "the change has no chart")
	kubeVersionUnset    = message.FixedReason("kube-version-unset", "sets no kubeVersion")
	kubeVersionAllowed  = message.Reason[versionConstraint]("kube-version-allowed", "kubeVersion {{.Constraint}} allows {{.GitVersion}}")
	kubeVersionExcluded = message.Reason[versionConstraint]("kube-version-excluded",
		"requires kubeVersion {{.Constraint}}, which is incompatible with Kubernetes {{.GitVersion}}")

	correctConstraint = message.Fixed("correct kubeVersion in Chart.yaml: Helm cannot parse it, so it rejects every cluster")
	allowPrereleases  = message.Define[string](
		"add -0 to the lower bound of kubeVersion in Chart.yaml, as in >=1.23.0-0: Helm reads the suffix of {{.}} as a prerelease")
	useCompatibleChart = message.Define[matrix.Version]("use a version of the chart whose kubeVersion allows {{.}}")
	useTestedChart     = message.Define[testedChart]("use chart {{.Chart}} (KEDA {{.KEDA}}), the newest tested on Kubernetes {{.Kubernetes}}")
	upgradeKubernetes  = message.Define[matrix.Version]("upgrade Kubernetes to ≥{{.}}")
)

// KubeVersionCheck reports the charts whose kubeVersion excludes the target version.
var KubeVersionCheck = analysis.Check{
	ID:    "chart.kube-version",
	Title: "Does the chart's kubeVersion allow this cluster?",
	Run:   checkKubeVersions,
}

func checkKubeVersions(p *analysis.Pass) []model.Finding {
	var findings []model.Finding
	for _, unit := range p.Change().Units {
		if unit.Chart != nil {
			findings = append(findings, checkKubeVersion(p, unit.Subject(), unit.Chart))
		}
	}
	row, subject, missing := chartmeta.FindUnrenderedKEDAChart(p)
	if missing != nil {
		findings = append(findings, analysis.NewMissingFinding(subject, missing))
	} else if subject != (model.Subject{}) {
		chart := &model.Chart{IsKEDA: true, KubeVersion: row.KubeVersion, RenderedFor: helm.GitVersionAfter(p.Cluster, p.Change().KubeVersion)}
		findings = append(findings, checkKubeVersion(p, subject, chart))
	}
	if len(findings) == 0 {
		return analysis.Skip(noChart)
	}
	return findings
}

func checkKubeVersion(p *analysis.Pass, subject model.Subject, chart *model.Chart) model.Finding {
	finding, parameters := model.Finding{Status: model.Pass, Subject: subject}, versionConstraint{chart.KubeVersion, chart.RenderedFor}
	switch {
	case chart.KubeVersion == "":
		finding.Reason = kubeVersionUnset
	case chartmeta.AllowsKubeVersion(chart.KubeVersion, chart.RenderedFor):
		finding.Reason = kubeVersionAllowed.With(parameters)
	default:
		finding.Status, finding.Reason, finding.Remediation = model.Fail, kubeVersionExcluded.With(parameters), suggestCompatibleVersion(p, chart)
	}
	return finding
}

func suggestCompatibleVersion(p *analysis.Pass, chart *model.Chart) message.Message {
	if _, err := semver.NewConstraint(chart.KubeVersion); err != nil {
		return correctConstraint
	}
	server, err := matrix.ParseVersion(chart.RenderedFor)
	if err == nil && chartmeta.AllowsKubeVersion(chart.KubeVersion, server.String()) {
		return allowPrereleases.With(chart.RenderedFor)
	}
	changeChart := useCompatibleChart.With(server)
	if tested, found := findTestedKEDAChart(p, chart.RenderedFor); found && chart.IsKEDA {
		changeChart = useTestedChart.With(testedChart{tested.Version, tested.AppVersion, target.Minor(p)})
	}
	if next, found := findNextAllowedVersion(p.Matrix, chart.KubeVersion, server); found {
		return message.Join(", or ", upgradeKubernetes.With(next), changeChart)
	}
	return changeChart
}

// maxPatch is above every patch number that a Kubernetes minor has had.
const maxPatch = 30

// findNextAllowedVersion returns the first Kubernetes version after server that constraint allows.
func findNextAllowedVersion(m *matrix.Matrix, constraint string, server matrix.Version) (matrix.Version, bool) {
	for _, row := range m.KubernetesMinors() {
		for patch := range maxPatch + 1 {
			candidate := matrix.Version{Major: row.Version.Major, Minor: row.Version.Minor, Patch: patch, HasPatch: patch > 0}
			if candidate.Compare(server) > 0 && chartmeta.AllowsKubeVersion(constraint, candidate.String()) {
				return candidate, true
			}
		}
	}
	return matrix.Version{}, false
}

// findTestedKEDAChart returns the newest KEDA chart that allows gitVersion and whose KEDA is tested on the target version.
func findTestedKEDAChart(p *analysis.Pass, gitVersion string) (matrix.Chart, bool) {
	for _, chart := range slices.Backward(p.Matrix.Charts()) {
		keda, _ := p.Matrix.KEDA(chart.AppVersion)
		if keda.Tested.Contains(p.KubeVersion()) && chart.Admits(gitVersion) {
			return chart, true
		}
	}
	return matrix.Chart{}, false
}
