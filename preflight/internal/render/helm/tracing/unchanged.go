package tracing

import (
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"helm.sh/helm/v3/pkg/chart"

	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/render/helm"
	"keda-preflight/preflight/internal/render/helm/charts"
)

func equalCharts(f, other helm.ChartTree) bool {
	a, b := f.Root, other.Root
	return reflect.DeepEqual(a.Metadata, b.Metadata) && reflect.DeepEqual(a.Templates, b.Templates) &&
		reflect.DeepEqual(a.Values, b.Values) &&
		slices.EqualFunc(f.Subcharts, other.Subcharts, func(subchart, _ helm.ChartTree) bool {
			return slices.ContainsFunc(other.Subcharts, func(candidate helm.ChartTree) bool { return equalCharts(subchart, candidate) })
		})
}

// equalRenders reports whether two jobs have already rendered the same objects. A value is reported only for an effect that the next
// chart's output lacks, so there is then nothing to trace.
func equalRenders(current, next *helm.Job) bool {
	a, b := current.RenderedObjects(), next.RenderedObjects()
	return len(a) > 0 && len(a) == len(b) && slices.Equal(normalizeObjects(current, a), normalizeObjects(next, b))
}

// equalOutputs is equalRenders for two probes, whose random and time functions are constant.
func equalOutputs(current, next *probe) bool {
	files := slices.Collect(maps.Keys(lists.MergeMaps(current.base, next.base)))
	return !slices.ContainsFunc(files, func(file string) bool {
		a, b := current.base[file], next.base[file]
		return a != b && !slices.Equal(normalizeObjects(current.job, parseObjects(a)), normalizeObjects(next.job, parseObjects(b)))
	})
}

var checksumInJSON = regexp.MustCompile(`(checksum[^"]*":")[0-9a-f]{8,}`)

// normalizeObjects returns the sorted JSON of objects without what every chart version changes: checksums, and the version in the label
// NAME-VERSION.
func normalizeObjects(job *helm.Job, objects []*model.Object) []string {
	var labels []string
	charts.Walk(job.Chart.Build(), func(c *chart.Chart) {
		label := c.Name() + "-" + strings.ReplaceAll(c.Metadata.Version, "+", "_")
		labels = append(labels, `chart":`+strconv.Quote(label), `chart":`+c.Name())
	})
	removeVersions := strings.NewReplacer(labels...)
	texts := lists.Map(objects, func(object *model.Object) string {
		return checksumInJSON.ReplaceAllString(removeVersions.Replace(string(object.JSON)), "$1")
	})
	slices.Sort(texts)
	return texts
}
