package renderer

import (
	"context"
	"path/filepath"
	"slices"

	"keda-preflight/preflight/internal/render/helm/charts"
	"keda-preflight/preflight/internal/source"
	"keda-preflight/preflight/internal/source/fetch/gitrepo"
	"keda-preflight/preflight/internal/source/vfs"
)

// removeStaleDependencies returns the chart without what an earlier `helm dependency build` left in charts/.
// Argo CD and Flux use a committed subchart whatever its version, but never see an ignored one, and fetch it instead.
func (t *Job) removeStaleDependencies(
	ctx context.Context, tree gitrepo.Tree, directory string, chart *charts.Chart,
) (*charts.Chart, error) {
	if !tree.Local || t.Files.FS.IsBaseline() || !vfs.Exists(filepath.Join(directory, "charts")) {
		return chart, nil
	}
	// Outside a Git repository both lists are empty, and only the versions are compared.
	tracked, _ := gitrepo.ListFiles(ctx, directory, "--", "charts")
	ignored, _ := gitrepo.ListFiles(ctx, directory, "--others", "--ignored", "--exclude-standard", "--", "charts", source.ChartFile)
	if slices.Contains(ignored, source.ChartFile) {
		ignored = nil // The whole chart is generated or downloaded.
	}
	return chart.WithoutFiles(func(name string) bool {
		return slices.Contains(ignored, name) || !slices.Contains(tracked, name) && chart.IsOutdatedArchive(name)
	})
}

// downloadDependency downloads a dependency. If that fails, it uses an ignored subchart of vendored that has exactly that version.
func (t *Job) downloadDependency(ctx context.Context, dependency charts.Source, vendored *charts.Chart) (*charts.Chart, error) {
	chart, err := t.downloadChart(ctx, dependency)
	if err == nil {
		return chart, nil
	}
	subchart := vendored.FindSubchart(dependency.Ref, dependency.Version)
	if subchart == nil {
		return nil, err
	}
	t.AddNote(
		"used the git-ignored copy of chart %s %s in charts/ as a cache, since it was not fetched", dependency.Ref, dependency.Version,
	)
	return subchart, nil
}
