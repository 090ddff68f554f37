package upgrade

import (
	"cmp"
	"fmt"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/shell"
)

// newKEDARelease takes the names of KEDA's own instructions where the installation was not seen.
func newKEDARelease(m *matrix.Matrix, installed model.KEDA) helmRelease {
	release := *cmp.Or(installed.Release, &model.Release{})
	release.Name, release.Namespace, release.Chart = cmp.Or(installed.Owner, "keda"), cmp.Or(installed.Namespace, "keda"), model.KEDAChart
	return helmRelease{release, m.Repository(model.KEDAChart)}
}

// InstallKEDA is a first install of KEDA's chart.
func InstallKEDA(m *matrix.Matrix, chart matrix.Version) Procedure {
	procedure := newKEDARelease(m, model.KEDA{}).install(chart)
	procedure.Verify = formatKEDARolloutStatus(model.KEDA{})
	return procedure
}

// KEDA moves an installation to a release. The chart is zero when none fits.
func KEDA(m *matrix.Matrix, installed model.KEDA, release, chart matrix.Version) Procedure {
	procedure := Procedure{RollbackAdvice: "install KEDA " + installed.Version.String() + " again in the same way"}
	switch {
	case installed.Installer == model.ByAKS:
		return Procedure{
			Advice: "AKS chooses the add-on's KEDA and moves it with the cluster; to choose it yourself, disable the add-on and install the chart",
			Verify: formatKEDARolloutStatus(installed), RollbackAdvice: "the add-on cannot be downgraded to an older KEDA",
		}
	case installed.Installer == model.ByOperator:
		procedure.Advice = "move the operator's Subscription to a release that ships KEDA " + release.WithoutPatch().String()
	case installed.Installer == model.ByManifests && (!installed.Chart.IsZero() || installed.Namespace != "keda"):
		procedure.Advice = "render KEDA " + release.String() + " with the tool that rendered the current version, " +
			"and apply the result: the installation is not from KEDA's stock manifests"
	case installed.Installer != model.ByManifests && chart.IsZero() && installed.Installer != "":
		procedure.Advice = "no chart installs KEDA " + release.String() + ": keep the newest chart of its minor, and set its image tags"
	case installed.Installer == model.ByManifests || chart.IsZero():
		procedure.Command = applyStockManifests(release)
		procedure.Advice = "this applies KEDA's stock manifests; if an add-on or your own copy installed KEDA, upgrade that instead"
		if installed.Version.HasPatch {
			procedure.Rollback, procedure.RollbackAdvice = applyStockManifests(installed.Version), ""
		}
	case installed.Installer == model.ByArgoCD:
		procedure = newGitProcedure("set the chart's targetRevision to %s in Argo CD Application %s", chart, cmp.Or(installed.Owner, "for KEDA"))
	case installed.Installer == model.ByFlux:
		procedure = newGitProcedure("set the chart's version to %s in the source of Flux's %s", chart, cmp.Or(installed.Owner, "KEDA release"))
	case installed.Parent() != "":
		procedure.Advice = fmt.Sprintf("set the keda dependency of chart %s to %s, and upgrade release %s/%s with that chart",
			installed.Parent(), chart, installed.Namespace, installed.Owner)
		procedure.Rollback, procedure.RollbackAdvice = formatRollback(newKEDARelease(m, installed).Release)
	case installed.Installer == model.ByHelm && installed.Release == nil:
		procedure.Advice = fmt.Sprintf("upgrade release %s/%s so that it has KEDA's chart %s; its record could not be read, "+
			"so see with `helm list` whether its chart is KEDA's own or has it as a dependency", installed.Namespace, installed.Owner, chart)
	default:
		procedure = newKEDARelease(m, installed).upgrade(chart, listImageFlags(m, installed, chart)...)
	}
	procedure.Verify = formatKEDARolloutStatus(installed)
	return procedure
}

// UnreadableKEDA is for a KEDA on a real cluster whose operator was not seen, so that its installer is not known.
func UnreadableKEDA(release matrix.Version) Procedure {
	return Procedure{
		Advice: "upgrade to KEDA " + release.String() + " with the tool that installed it; its operator could not be read",
		Verify: "keda-preflight check --only keda", RollbackAdvice: "install the earlier KEDA again in the same way",
	}
}

func applyStockManifests(release matrix.Version) string {
	manifestURL := fmt.Sprintf("https://github.com/kedacore/keda/releases/download/v%[1]s/keda-%[1]s.yaml", release)
	return shell.Command("kubectl", "apply", "--server-side", "--force-conflicts", "-f", manifestURL)
}

func formatKEDARolloutStatus(installed model.KEDA) string {
	return formatRolloutStatus(model.Ref{
		Kind: "Deployment", Namespace: cmp.Or(installed.Namespace, "keda"), Name: cmp.Or(installed.Name, "keda-operator"),
	})
}
