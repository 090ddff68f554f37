package flux

import (
	"context"
	"errors"
	"strings"

	"keda-preflight/preflight/internal/render/helm/charts"
	"keda-preflight/preflight/internal/render/renderer"
)

// fluxChart is the spec of a HelmChart, and of a HelmRelease's template for one.
type fluxChart struct {
	Chart                    string        `json:"chart"`
	Version                  string        `json:"version"`
	SourceRef                fluxReference `json:"sourceRef"`
	ReconcileStrategy        string        `json:"reconcileStrategy"`
	ValuesFiles              []string      `json:"valuesFiles"`
	IgnoreMissingValuesFiles bool          `json:"ignoreMissingValuesFiles"`
}

// placeholderRevision has the form of the commit or the digest that Flux adds to a chart's version. Only that form can break a chart.
const placeholderRevision = "0123456789ab"

// loadReleaseChart returns the chart, and the build metadata that Flux adds to its version.
func (t *fluxJob) loadReleaseChart(ctx context.Context, release helmRelease) (chart *charts.Chart, build string, err error) {
	if template := release.Spec.Chart; release.Spec.ChartRef.Name == "" {
		if err := template.validate(); err != nil {
			return nil, "", err
		}
		if template.Kind != ociRepositoryKind {
			return t.loadSpecChart(ctx, template.Spec.fluxChart, t.Owner.Namespace)
		}
		if !t.HasReleaseBehaviour(behaviourOCIChartTemplate) {
			return nil, "", renderer.InvalidSourceError(
				"the installed Flux does not support spec.chart.kind OCIRepository; use spec.chartRef, or upgrade Flux",
			)
		}
		chart, err = t.loadOCIChart(ctx, t.Owner.Ref, template.toOCIRepository())
		return chart, t.getDigestBuild(), err
	}
	ref := release.Spec.ChartRef.in(t.Owner.Namespace)
	if ref.Kind == "ExternalArtifact" {
		return t.loadSpecChart(ctx, fluxChart{Chart: ".", SourceRef: release.Spec.ChartRef}, t.Owner.Namespace)
	}
	source, err := t.readFluxSource(ctx, ref)
	switch {
	case err != nil:
		return nil, "", err
	case ref.Kind == "HelmChart":
		return t.loadSpecChart(ctx, source.fluxChart, ref.Namespace)
	}
	chart, err = t.loadOCIChart(ctx, ref, source)
	return chart, t.getDigestBuild(), err
}

func (t *fluxJob) loadSpecChart(ctx context.Context, spec fluxChart, namespace string) (chart *charts.Chart, build string, err error) {
	ref := spec.SourceRef.in(namespace)
	if len(spec.ValuesFiles) > 0 {
		build = "1" // The HelmChart's generation.
	}
	if ref.Kind == "HelmRepository" {
		source, err := t.readFluxSource(ctx, ref)
		if err == nil {
			chart, err = t.PullChart(
				ctx, charts.Source{Ref: spec.Chart, Repo: source.URL, Version: spec.Version, PlainHTTP: source.Insecure},
			)
		}
		if err != nil {
			return nil, "", err
		}
		return chart, build, spec.replaceDefaults(ctx, chart, renderer.NewChartReader(chart))
	}
	if t.GetVersionOverride() != "" {
		return nil, "", errors.New("--chart-version does not apply to a chart in Git")
	}
	source, err := t.resolveArtifact(ctx, ref, spec.Chart, 0)
	if err == nil {
		chart, err = t.loadArtifactChart(ctx, source, spec.Chart)
	}
	if err != nil {
		return nil, "", err
	}
	if spec.ReconcileStrategy == "Revision" {
		build = strings.TrimSuffix(placeholderRevision+"."+build, ".")
	}
	return chart, build, spec.replaceDefaults(ctx, chart, t.newArtifactReader(source))
}

func (c fluxChart) replaceDefaults(ctx context.Context, chart *charts.Chart, read renderer.ReadFileFunc) error {
	defaults, err := renderer.ReadValueFiles(ctx, read, c.ValuesFiles, c.IgnoreMissingValuesFiles)
	if len(defaults) > 0 {
		chart.ReplaceDefaults(defaults)
	}
	return err
}
