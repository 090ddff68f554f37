package upgrade

import (
	"cmp"
	"fmt"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/inventory"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/shell"
)

// AddOn is one installation of an add-on.
type AddOn struct {
	matrix.AddOn
	Version  matrix.Version
	Workload model.PodSet
	// Release is the Helm release that made it, or nil when there is none or it was not read.
	Release *model.Release
}

// Move upgrades the add-on from one release to another, and returns the chart that installs that, if it is of use.
func (a AddOn) Move(m *matrix.Matrix, from, to matrix.Version) (procedure Procedure, chart matrix.Version) {
	row, _ := a.Row(to)
	if !row.Release.IsZero() && row.Release != to {
		row.Chart = matrix.Version{} // It installs another patch.
	}
	migrations := ""
	var crds []string
	for _, passed := range a.Versions {
		if passed.Version.CompareMinor(from) > 0 && passed.Version.CompareMinor(to) <= 0 {
			migrations, crds = joinClauses(migrations, passed.Migration), append(crds, passed.MigrateCRDs...)
		}
	}
	procedure.RollbackAdvice = fmt.Sprintf("install %s %s again in the same way", a.Name, from)
	switch manager := a.Workload.Manager; {
	case a.usesUpstreamChart() && !row.Chart.IsZero() && migrations == "":
		procedure, chart = helmRelease{*a.Release, cmp.Or(m.Repository(a.Chart), a.Repository)}.upgrade(row.Chart), row.Chart
	case manager.Installer == model.ByHelm:
		procedure.Advice = fmt.Sprintf("upgrade release %s/%s to a chart that runs %s %s", manager.Namespace, manager.Name, a.Name, to)
		if a.Release != nil {
			procedure.Rollback, procedure.RollbackAdvice = formatRollback(*a.Release)
		}
	case manager.Installer == model.ByArgoCD || manager.Installer == model.ByFlux:
		owner := map[model.Installer]string{model.ByArgoCD: "Argo CD Application", model.ByFlux: "Flux's"}[manager.Installer]
		procedure = newGitProcedure("move to %s %s in the source of %s %s", a.Name, to, owner, cmp.Or(manager.Name, a.Name))
		if !row.Chart.IsZero() {
			procedure.Advice += "; the upstream chart version is " + row.Chart.String()
		}
	default:
		procedure.Advice = fmt.Sprintf("install %s %s with the tool that installed the current version", a.Name, to)
	}
	procedure.Advice, procedure.Migrate = joinClauses(procedure.Advice, migrations, a.Advice), formatStorageMigration(crds)
	if inventory.IsLongRunning(a.Workload.Ref) {
		procedure.Verify = formatRolloutStatus(a.Workload.Ref)
	}
	return procedure, chart
}

// formatStorageMigration returns a command that rewrites the objects of crds in their storage version, and then removes all other
// versions from status.storedVersions. It stops at the first error, so that no version is removed while an object is stored in it.
// An empty patch rewrites an object as a replacement would, and cannot conflict with a controller's write.
func formatStorageMigration(crds []string) string {
	if len(crds) == 0 {
		return ""
	}
	return "(for crd in " + shell.Command(lists.Distinct(crds)...) + "; do " +
		`version=$(kubectl get crd "$crd" --ignore-not-found -o 'jsonpath={.spec.versions[?(@.storage==true)].name}') || exit; ` +
		`[ -n "$version" ] || continue; ` +
		`objects=$(kubectl get "$crd" --all-namespaces --ignore-not-found -o json) || exit; ` +
		`[ -z "$objects" ] || printf %s "$objects" | kubectl patch -f - --type=merge -p '{}' || exit; ` +
		`kubectl patch crd "$crd" --subresource=status --type=merge -p "{\"status\":{\"storedVersions\":[\"$version\"]}}" || exit; ` +
		"done)"
}

// usesUpstreamChart distinguishes the upstream chart from one of the same name by another packager,
// whose versions do not follow the matrix's.
func (a AddOn) usesUpstreamChart() bool {
	if a.Release == nil || a.Chart == "" || a.Release.Chart != a.Chart {
		return false
	}
	installed, err := matrix.ParseVersion(a.Release.ChartVersion)
	for _, row := range a.Versions {
		if order := row.Version.CompareMinor(a.Version); order != 0 && !row.Chart.IsZero() && row.Chart.Compare(installed) != order {
			return false
		}
	}
	return err == nil
}
