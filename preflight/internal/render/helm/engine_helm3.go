package helm

import (
	"helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chartutil"
	templates "helm.sh/helm/v3/pkg/engine"
	"helm.sh/helm/v3/pkg/release"
	"helm.sh/helm/v3/pkg/releaseutil"

	"keda-preflight/preflight/internal/lists"
)

// helm3Engine implements engine with Helm 3's SDK.
type helm3Engine struct{}

func (helm3Engine) loadDefaults(loaded *chart.Chart) (map[string]any, error) {
	return loaded.Values, nil
}

func (helm3Engine) validateAPIVersion(string) error { return nil }

func (helm3Engine) processDependencies(loaded *chart.Chart, values map[string]any) (*chart.Chart, error) {
	return loaded, chartutil.ProcessDependenciesWithMerge(loaded, values)
}

func (helm3Engine) coalesceValues(loaded *chart.Chart, values map[string]any) (map[string]any, error) {
	return chartutil.CoalesceValues(loaded, values)
}

func (helm3Engine) coalesceTables(overrides, base map[string]any) map[string]any {
	return chartutil.CoalesceTables(overrides, base)
}

func (helm3Engine) renderTemplates(job *Job, loaded *chart.Chart, values map[string]any, lookups *lookups) (map[string]string, error) {
	capabilities := job.Capabilities
	capabilities.HelmVersion = chartutil.DefaultCapabilities.HelmVersion
	// values are already coalesced. An empty chart avoids a second merge.
	top, err := chartutil.ToRenderValuesWithSchemaValidation(&chart.Chart{Metadata: loaded.Metadata}, nil, job.Release, &capabilities, true)
	if err != nil {
		return nil, err
	}
	top["Values"] = chartutil.Values(values)
	return templates.RenderWithClientProvider(loaded, top, lookups)
}

func (helm3Engine) sortManifests(files map[string]string) ([]*release.Hook, []document, error) {
	hooks, manifests, err := releaseutil.SortManifests(files, nil, releaseutil.InstallOrder)
	return hooks, lists.Map(manifests, func(m releaseutil.Manifest) document {
		return document{Name: m.Name, Content: m.Content}
	}), err
}

func (helm3Engine) releaseRecord(stored *release.Release) any { return stored }
