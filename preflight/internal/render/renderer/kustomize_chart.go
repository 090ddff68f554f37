package renderer

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/placeholder"
	"keda-preflight/preflight/internal/render/helm"
	"keda-preflight/preflight/internal/render/helm/charts"
	"keda-preflight/preflight/internal/render/helm/helmvalues"
	"keda-preflight/preflight/internal/render/kustomize"
	"keda-preflight/preflight/internal/source"
	"keda-preflight/preflight/internal/source/fetch/gitrepo"
	"keda-preflight/preflight/internal/source/vfs"
)

// inflateChart renders an entry of helmCharts as `kustomize build --enable-helm` would.
func (t *Job) inflateChart(ctx context.Context, entry kustomize.Chart, root string) ([]byte, error) {
	if t.Owner != nil && t.Owner.Group() != "argoproj.io" {
		return nil, InvalidSourceError("does not build: Flux does not run helmCharts; use a HelmRelease")
	}
	if !vfs.IsWithin(root, entry.Directory) || root == "" {
		root = entry.Directory
	}
	tree := gitrepo.Tree{Root: root, Local: t.isUserFile(root)}
	directory, _ := filepath.Rel(root, entry.Directory)
	read := t.NewTreeReader(tree, directory)
	values, err := mergeInflationValues(ctx, entry, read)
	if err != nil {
		return nil, err
	}
	home := entry.Home
	if entry.Repo != "" && entry.Version != "" {
		home = filepath.Join(home, entry.Name+"-"+entry.Version)
	}
	var chart *charts.Chart
	if local, _ := filepath.Rel(root, filepath.Join(home, entry.Name)); entry.Repo == "" || source.IsChart(filepath.Join(root, local)) {
		chart, err = t.LoadChart(ctx, tree, local)
	} else {
		chart, err = t.downloadChart(ctx, charts.Source{Ref: entry.Name, Repo: entry.Repo, Version: entry.Version})
	}
	if err != nil {
		return nil, err
	}
	target := t.Cluster.TemplateTarget(cmp.Or(entry.ReleaseName, "release-name"), cmp.Or(entry.Namespace, "default"))
	target.Values, target.SkipCRDs, target.APIVersions = values, !entry.IncludeCRDs, slices.Concat(target.APIVersions, t.ExtraAPIs)
	if target, err = target.WithCapabilities(entry.KubeVersion, entry.ApiVersions); err != nil {
		return nil, err
	}
	t.QueriedAPIs = append(t.QueriedAPIs, chart.ListQueriedAPIs()...)
	// Without an owner, the version of the helm command that Kustomize runs is unknown.
	target.AllowOtherMajor = t.Owner == nil && target.Renderer.Evidence == model.NoEvidence
	target.ValidateName = !placeholder.In(target.Release)
	unit, err := helm.Render(ctx, chart, t.withControllerHelm(target))
	switch {
	case err != nil:
		return nil, err
	case len(unit.Chart.RenderErrors) > 0:
		return nil, InvalidSourceError("does not build: " + unit.Name + " does not render: " + unit.Chart.RenderErrors[0].Message)
	}
	text := []byte("\n")
	for _, object := range unit.Objects {
		if object.Hook == "" || !entry.SkipHooks {
			text = append(append(append(text, "---\n"...), object.JSON...), '\n')
		}
	}
	return text, nil
}

func mergeInflationValues(ctx context.Context, entry kustomize.Chart, read ReadFileFunc) (map[string]any, error) {
	values, err := ReadValueFiles(ctx, read, strings.Fields(entry.ValuesFile), false)
	if err != nil {
		return nil, err
	}
	switch {
	case len(entry.ValuesInline) == 0:
	case entry.ValuesMerge == "merge":
		values = helmvalues.Merge(entry.ValuesInline, values)
	case entry.ValuesMerge == "replace":
		values = entry.ValuesInline
	default:
		values = helmvalues.Merge(values, entry.ValuesInline)
	}
	more, err := ReadValueFiles(ctx, read, entry.AdditionalValuesFiles, false)
	return helmvalues.Merge(values, more), err
}
