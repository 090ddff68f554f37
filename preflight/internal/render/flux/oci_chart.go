package flux

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/Masterminds/semver/v3"

	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/redact"
	"keda-preflight/preflight/internal/render/helm/charts"
	"keda-preflight/preflight/internal/render/renderer"
	"keda-preflight/preflight/internal/source"
	"keda-preflight/preflight/internal/source/fetch/artifact"
)

const ociRepositoryKind = "OCIRepository"

// chartTemplate is spec.chart of a HelmRelease. Spec is that of a HelmChart, or of an OCIRepository if Kind says so.
type chartTemplate struct {
	Kind string     `json:"kind"`
	Spec fluxSource `json:"spec"`
}

// validate applies the rules of the HelmRelease CRD that separate the two kinds of template.
func (c chartTemplate) validate() error {
	if c.Kind != ociRepositoryKind {
		if c.Spec.URL != "" {
			return renderer.InvalidSourceError("spec.chart.spec.url requires spec.chart.kind: OCIRepository")
		}
		return nil
	}
	if c.Spec.URL == "" {
		return renderer.InvalidSourceError("spec.chart.kind OCIRepository requires spec.chart.spec.url")
	}
	for _, field := range []struct {
		name  string
		isSet bool
	}{
		{"chart", c.Spec.Chart != ""},
		{"version", cmp.Or(c.Spec.Version, "*") != "*"},
		{"sourceRef", c.Spec.SourceRef != fluxReference{}},
		{"reconcileStrategy", cmp.Or(c.Spec.ReconcileStrategy, "ChartVersion") != "ChartVersion"},
		{"valuesFiles", c.Spec.ValuesFiles != nil},
		{"ignoreMissingValuesFiles", c.Spec.IgnoreMissingValuesFiles},
	} {
		if field.isSet {
			return renderer.InvalidSourceError("spec.chart.spec." + field.name + " cannot be set with spec.chart.kind OCIRepository")
		}
	}
	return nil
}

// toOCIRepository returns the spec of the OCIRepository that helm-controller creates from the template.
func (c chartTemplate) toOCIRepository() fluxSource {
	spec := c.Spec
	if spec.LayerSelector == (layerSelector{}) {
		spec.LayerSelector = layerSelector{MediaType: artifact.ChartMediaType, Operation: copyLayer}
	}
	return spec
}

// loadOCIChart returns the chart in the artifact of an OCIRepository.
func (t *fluxJob) loadOCIChart(ctx context.Context, sourceRef model.Ref, spec fluxSource) (chart *charts.Chart, err error) {
	ref := &spec.Ref
	if version := t.GetVersionOverride(); version != "" {
		ref.Digest, ref.Tag, ref.SemVer, ref.SemVerFilter = "", "", version, ""
	}
	switch {
	case !spec.isPullableByHelm():
		chart, err = t.pullLayerChart(ctx, sourceRef, spec)
	case ref.Digest != "":
		chart, err = t.PullChart(ctx, charts.Source{Ref: spec.URL + "@" + ref.Digest, PlainHTTP: spec.Insecure})
	default:
		version := cmp.Or(ref.SemVer, convertTagToVersion(ref.Tag))
		chart, err = t.PullChart(ctx, charts.Source{Ref: spec.URL, Version: version, PlainHTTP: spec.Insecure})
	}
	if err != nil || ref.Digest != "" || ref.SemVer != "" {
		return chart, err
	}
	tagVersion, tagErr := semver.NewVersion(convertTagToVersion(ref.Tag))
	chartVersion, chartErr := semver.NewVersion(chart.Version())
	if tagErr == nil && chartErr == nil && !tagVersion.Equal(chartVersion) {
		return nil, renderer.InvalidSourceError(
			fmt.Sprintf("ref.tag %s differs from the chart's version %s, which helm-controller rejects", ref.Tag, chart.Version()),
		)
	}
	return chart, nil
}

// convertTagToVersion reverses Helm's encoding of "+", which an OCI tag cannot contain.
func convertTagToVersion(tag string) string { return strings.ReplaceAll(tag, "_", "+") }

// isPullableByHelm reports whether Helm's registry client, which has the user's Helm credentials and the chart cache, can select the chart.
func (s fluxSource) isPullableByHelm() bool {
	if cmp.Or(s.LayerSelector.MediaType, artifact.ChartMediaType) != artifact.ChartMediaType || s.Ignore != "" {
		return false
	}
	switch {
	case s.Ref.Digest != "":
		return true
	case s.Ref.SemVer != "":
		return s.Ref.SemVerFilter == ""
	}
	_, err := semver.StrictNewVersion(strings.TrimPrefix(convertTagToVersion(s.Ref.Tag), "v"))
	return err == nil
}

// pullLayerChart loads the selected layer as a chart archive, whose files are all in one top-level directory.
func (t *fluxJob) pullLayerChart(ctx context.Context, sourceRef model.Ref, spec fluxSource) (*charts.Chart, error) {
	tree, err := t.pullArtifact(ctx, spec)
	if err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(tree.Root)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		if entry.IsDir() && source.IsChart(filepath.Join(tree.Root, entry.Name())) {
			return t.loadArtifactChart(ctx, t.newFluxArtifact(tree, sourceRef, spec), entry.Name())
		}
	}
	return nil, renderer.NewUnsupportedError("the selected layer of " + redact.URLCredentials(spec.URL) + ", which has no chart directory,")
}
