package addon

import (
	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/components"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
)

var (
	installedVersionUnknown = message.Reason[instanceVersions]("addon-installed-version-unknown",
		"the installed version of {{.Name}} is not known, so the breaking changes between it and {{.Version}} were not checked")
	specifyInstalledVersion = message.Define[instanceVersions](
		"specify it with --from-addon {{quote .Name}}=VERSION; for a new installation, specify {{.Version}}")
)

// checkInstalledVersions reports each target of --addon that has no installed version in a run without a cluster.
// Only a cluster, or a baseline of the add-on's own workload, shows that it is a new installation.
func checkInstalledVersions(p *analysis.Pass, instances []components.Instance) (findings []model.Finding) {
	if !p.Cluster.APIsOnly {
		return nil
	}
	for _, instance := range instances {
		_, hasTarget := p.Change().AddOnTargets[instance.Name]
		isAbsentInBaseline := instance.IsRendered && p.Change().Baseline != nil
		if !hasTarget || !instance.PreviousVersion.IsZero() || isAbsentInBaseline || instance.Coverage == components.NoObjects {
			continue
		}
		versions := describeInstance(instance)
		finding := newInstanceFinding(instance, model.Unknown, installedVersionUnknown.With(versions))
		finding.Remediation = specifyInstalledVersion.With(versions)
		findings = append(findings, finding)
	}
	return findings
}
