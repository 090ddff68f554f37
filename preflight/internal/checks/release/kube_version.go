package release

import (
	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/checks/internal/chartmeta"
	"keda-preflight/preflight/internal/checks/internal/target"
	"keda-preflight/preflight/internal/input"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/render/helm"
)

type installedChart struct{ Name, Version, Constraint, GitVersion string }

type releaseSummary struct {
	Target matrix.Version
	Count  int
}

var (
	kubeVersionExcluded = message.Reason[installedChart]("release-kube-version-excluded", "has chart {{.Name}} {{.Version}}, "+
		"whose kubeVersion {{.Constraint}} excludes Kubernetes {{.GitVersion}}, so Helm rejects every upgrade with that chart there")
	chartDeprecated = message.Reason[installedChart]("release-chart-deprecated",
		"has chart {{.Name}} {{.Version}}, which its maintainers have marked deprecated")
	kubeVersionsAllowed = message.Reason[releaseSummary]("release-kube-versions-allowed",
		`the chart allows Kubernetes {{.Target}} in {{count .Count "release"}}`)
	kubernetesUnchanged = message.FixedReason("kubernetes-unchanged", "the change does not upgrade Kubernetes")

	upgradeChart = message.Define[matrix.Version]("upgrade the release to a chart whose kubeVersion allows Kubernetes {{.}}")
)

// KubeVersionCheck reports the installed charts that are deprecated, or whose kubeVersion excludes the target version.
var KubeVersionCheck = analysis.Check{
	ID:           "release.kube-version",
	Title:        "Does each installed chart allow the target Kubernetes?",
	Reads:        input.Of(releaseInputs, input.ChartLimits),
	NeedsCluster: true,
	Run:          checkKubeVersions,
}

func checkKubeVersions(p *analysis.Pass) []model.Finding {
	if !p.AuditsCluster() {
		return analysis.Skip(kubernetesUnchanged)
	}
	check := func(release model.Release, upgradedBy model.Tool) []model.Finding {
		if upgradedBy != "" {
			return nil // chart.kube-version checks the chart that replaces it.
		}
		return checkInstalledChart(p, release)
	}
	return checkReleases(p, check, func(count int) message.Message {
		return kubeVersionsAllowed.With(releaseSummary{target.Minor(p), count})
	})
}

func checkInstalledChart(p *analysis.Pass, release model.Release) (findings []model.Finding) {
	if p.RecordMissing(input.Releases.Name, release.MissingData) {
		return nil
	}
	finding := model.Finding{Status: model.Warn, Subject: getSubject(release)}
	gitVersion := helm.GitVersionAfter(p.Cluster, p.Change().KubeVersion)
	switch {
	case release.KubeVersion == nil:
		missing := &model.MissingData{Reason: "the snapshot does not contain the kubeVersion of each chart", Kind: model.NotCollected}
		p.RecordMissing(input.ChartLimits, missing)
	case !chartmeta.AllowsKubeVersion(*release.KubeVersion, gitVersion):
		finding.Reason = kubeVersionExcluded.With(installedChart{release.Chart, release.ChartVersion, *release.KubeVersion, gitVersion})
		finding.Remediation = upgradeChart.With(target.Minor(p))
		findings = append(findings, finding)
	}
	if release.Deprecated {
		finding.Reason = chartDeprecated.With(installedChart{Name: release.Chart, Version: release.ChartVersion})
		finding.Remediation = chartmeta.UseSuccessor
		findings = append(findings, finding)
	}
	return findings
}
