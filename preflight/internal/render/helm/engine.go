package helm

import (
	"helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/release"

	"keda-preflight/preflight/internal/model"
)

// engine is the set of operations whose result depends on Helm's major version. Each implementation calls that version's SDK.
// The package represents charts and releases with Helm 3's types, which helm4Engine converts.
type engine interface {
	// loadDefaults returns the values.yaml of loaded, without that of its subcharts.
	loadDefaults(loaded *chart.Chart) (map[string]any, error)
	// validateAPIVersion returns the error of the helm command for the apiVersion of a Chart.yaml.
	validateAPIVersion(apiVersion string) error
	// processDependencies removes disabled subcharts, applies aliases and imports values. It may modify its arguments.
	processDependencies(loaded *chart.Chart, values map[string]any) (*chart.Chart, error)
	// coalesceValues returns values merged over the defaults of loaded and its subcharts.
	coalesceValues(loaded *chart.Chart, values map[string]any) (map[string]any, error)
	// coalesceTables merges base into overrides. It may modify both.
	coalesceTables(overrides, base map[string]any) map[string]any
	// renderTemplates returns the output of each template, by path. Templates may modify values.
	renderTemplates(job *Job, loaded *chart.Chart, values map[string]any, lookups *lookups) (map[string]string, error)
	// sortManifests splits rendered templates into hooks and documents.
	sortManifests(files map[string]string) ([]*release.Hook, []document, error)
	// releaseRecord returns the value that Helm encodes as JSON to store the release.
	releaseRecord(stored *release.Release) any
}

// document is one document of a manifest, with the path of its template.
type document struct{ Name, Content string }

func newEngine(renderer model.Renderer) engine {
	if renderer.Major == 4 {
		return helm4Engine{keepsNullDefaults: renderer.KeepsNullDefaults}
	}
	return helm3Engine{}
}

func (j *Job) engine() engine { return newEngine(j.Renderer) }

// CoalesceDefaults returns the values that the templates of loaded receive if the user supplies none.
func (j *Job) CoalesceDefaults(loaded *chart.Chart) (map[string]any, error) {
	return j.engine().coalesceValues(loaded, nil)
}

// RenderTemplates returns the output of each template of loaded, by path. Templates may modify values.
func (j *Job) RenderTemplates(loaded *chart.Chart, values map[string]any) (map[string]string, error) {
	return j.engine().renderTemplates(j, loaded, values, &lookups{results: j.LookupResults})
}
