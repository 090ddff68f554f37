package helm

import (
	"maps"
	"path"
	"slices"
	"strings"

	"helm.sh/helm/v3/pkg/chart"

	"keda-preflight/preflight/internal/render/helm/charts"
	"keda-preflight/preflight/internal/render/helm/helmvalues"
)

// WithWrapperValues treats part of the chart's values.yaml as user-supplied values: the values for KEDA's chart, or for every subchart
// if the chart has no templates. Users write such a wrapper chart to supply values.
func (j *Job) WithWrapperValues() *Job {
	root := *j.Chart.Root
	isWrapper := !slices.ContainsFunc(root.Templates, func(file *chart.File) bool {
		return !strings.HasPrefix(path.Base(file.Name), "_") && path.Base(file.Name) != NotesFile
	})
	moved := map[string]any{}
	root.Values = maps.Clone(root.Values)
	for key, values := range j.Chart.Root.Values {
		if subchart, found := j.Chart.FindSubchart(key); found && (isWrapper || subchart.Root.Name() == charts.KEDAChartName) {
			moved[key] = values
			delete(root.Values, key)
		}
	}
	adjusted := *j
	if len(moved) > 0 {
		adjusted.Chart.Root, adjusted.Values = &root, helmvalues.Merge(moved, j.Values)
	}
	return &adjusted
}

// getDefaults returns the defaults of processed, without the values that WithWrapperValues moves or --reuse-values retains.
func (j *Job) getDefaults(processed *chart.Chart) map[string]any {
	if adjusted := j.WithWrapperValues(); adjusted.Chart.Root != j.Chart.Root || j.KeepsDefaults {
		adjusted.KeepsDefaults = false
		if bare, err := adjusted.processDependencies(adjusted.Values); err == nil {
			return bare.Values
		}
	}
	return processed.Values
}
