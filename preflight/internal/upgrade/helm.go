package upgrade

import (
	"slices"
	"strconv"
	"strings"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/shell"
)

// Helm writes a command for a release. It names the release's storage, without which Helm finds no such release.
func Helm(release model.Release, arguments ...string) string {
	command := shell.Command(append([]string{"helm"}, arguments...)...)
	if release.Storage == "ConfigMap" {
		return "HELM_DRIVER=configmap " + command
	}
	return command
}

// formatRollback undoes the next upgrade of a release. Helm's default is the revision before, even if that one failed.
func formatRollback(release model.Release) (command, advice string) {
	arguments := []string{"rollback", "--namespace", release.Namespace, "--", release.Name}
	switch {
	case release.Status == "failed":
		return "", "the release has no deployed revision to roll back to"
	case release.LatestRevision > release.Revision:
		arguments = append(arguments, strconv.Itoa(release.Revision))
	}
	return Helm(release, arguments...), ""
}

// helmRelease is a release, and the repository that has its chart.
type helmRelease struct {
	model.Release
	repository string
}

// listChartArguments returns the chart's reference and the flags that find it with no `helm repo add`.
func (r helmRelease) listChartArguments() []string {
	if strings.HasPrefix(r.repository, "oci://") {
		return []string{strings.TrimSuffix(r.repository, "/") + "/" + r.Chart}
	}
	return []string{r.Chart, "--repo", r.repository}
}

func (r helmRelease) install(version matrix.Version) Procedure {
	procedure := r.newProcedure("install", version, "--create-namespace")
	procedure.Rollback = Helm(r.Release, "uninstall", "--namespace", r.Namespace, "--", r.Name)
	return procedure
}

// upgrade takes the new chart's defaults, and keeps what the user set. valueFlags, such as --set, go on top of that.
func (r helmRelease) upgrade(version matrix.Version, valueFlags ...string) Procedure {
	procedure := r.newProcedure("upgrade", version, append([]string{"--reset-then-reuse-values"}, valueFlags...)...)
	procedure.Rollback, procedure.RollbackAdvice = formatRollback(r.Release)
	return procedure
}

func (r helmRelease) newProcedure(verb string, version matrix.Version, flags ...string) Procedure {
	chartArguments := r.listChartArguments()
	chart, locationFlags := chartArguments[0], slices.Concat(chartArguments[1:], []string{"--namespace", r.Namespace})
	helmArguments := slices.Concat(
		[]string{verb}, locationFlags, []string{"--version", version.String()}, flags, []string{"--", r.Name, chart},
	)
	checkArguments := slices.Concat(
		[]string{"keda-preflight", "check", "--release", r.Name, "--chart", chart},
		locationFlags, []string{"--chart-version", version.String()}, flags,
	)
	procedure := Procedure{Command: Helm(r.Release, helmArguments...), Check: shell.Command(checkArguments...)}
	if len(chartArguments) > 1 {
		procedure.RepositoryChart = chart
	}
	return procedure
}
