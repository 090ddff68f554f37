package helm

import (
	"context"
	"path"
	"slices"

	"helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chartutil"

	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/worker"
)

// Job is the serializable input of a render. Numbers in values are int64 or float64, which templates print differently.
type Job struct {
	Chart        ChartTree
	Values       map[string]any
	Release      chartutil.ReleaseOptions
	Capabilities chartutil.Capabilities
	SkipCRDs     bool
	Renderer     model.Renderer
	// NoFetch disables requests for a schema's external $ref.
	NoFetch bool
	// LookupResults are the only objects that the lookup function returns.
	LookupResults []LookupResult

	// With KeepsDefaults, the values of Current replace the chart's defaults, as with --reuse-values.
	Current       *Job
	KeepsDefaults bool
	// Stored is true for the chart of a release record, which has no subcharts. Manifest is that record's manifest.
	Stored   bool
	Manifest string
	// AdvanceClock renders with the clock advanced by a day.
	AdvanceClock bool
	// ErrorsOnly omits Output.Objects and Output.StoredSize.
	ErrorsOnly bool

	// rendered contains copies of the objects of the job's templates, before post-rendering.
	rendered  []*model.Object
	yamlCache *yamlCache
}

// RenderedObjects returns the objects of the job's templates before post-rendering, or nil if it has not run.
// The caller must not modify them.
func (j *Job) RenderedObjects() []*model.Object { return j.rendered }

// Output is the serializable result of a job.
type Output struct {
	// Objects include those of CRDFiles only after Job.addCRDs.
	Objects  []*model.Object
	CRDFiles []CRDFile
	Errors   []model.RenderError
	// StoredSize, Defaults and Subcharts are as in model.Chart.
	StoredSize int
	Defaults   map[string]any
	Subcharts  []model.Subchart
	// PendingLookups are the queries of the lookup function that are not in Job.LookupResults.
	PendingLookups []model.Ref
	// ExternalRefs are the URLs that the schemas reference, and Fetched those that were requested. MissingData is set if one is
	// unavailable.
	ExternalRefs, Fetched []string
	MissingData           *model.MissingData
}

var renderJob = worker.Define("render", (*Job).renderObjects)

// runJob executes job within the time and memory limits of ctx.
func runJob(ctx context.Context, job *Job) (Output, error) {
	return renderJob.Run(ctx, job.Activity(), job)
}

// Activity describes the job in the error for an exceeded limit.
func (j *Job) Activity() string {
	return "rendering chart " + j.Chart.Root.Metadata.Name + " " + j.Chart.Root.Metadata.Version
}

// ChartTree is a chart with its subcharts, which are an unexported field of Helm's type.
type ChartTree struct {
	Root      *chart.Chart
	Subcharts []ChartTree
}

// convertChart returns loaded and its subcharts, with the defaults that sdk reads from each values.yaml.
// With keepDefaults, those of loaded itself are not read again.
func convertChart(sdk engine, loaded *chart.Chart, keepDefaults bool) (files ChartTree, renderErrors []model.RenderError) {
	files.Root = new(*loaded)
	files.Root.Raw = nil
	if !keepDefaults {
		var err error
		if files.Root.Values, err = sdk.loadDefaults(loaded); err != nil {
			source := path.Join(loaded.ChartFullPath(), chartutil.ValuesfileName)
			renderErrors = append(renderErrors, model.RenderError{
				Source: model.Location{File: source}, Message: err.Error(), Stage: model.ChartDefaults,
			})
		}
	}
	for _, subchart := range loaded.Dependencies() {
		converted, more := convertChart(sdk, subchart, false)
		files.Subcharts, renderErrors = append(files.Subcharts, converted), append(renderErrors, more...)
	}
	return files, renderErrors
}

// Build returns a chart in which Helm may remove and rename subcharts. File contents are shared.
func (f ChartTree) Build() *chart.Chart {
	root := f.Root
	built := &chart.Chart{
		Metadata: new(*root.Metadata), Lock: root.Lock, Values: root.Values, Schema: root.Schema,
		Templates: slices.Clone(root.Templates), Files: slices.Clone(root.Files),
	}
	built.Metadata.Dependencies = slices.Clone(root.Metadata.Dependencies)
	for i, dependency := range built.Metadata.Dependencies {
		built.Metadata.Dependencies[i] = new(*dependency)
	}
	for _, subchart := range f.Subcharts {
		built.AddDependency(subchart.Build())
	}
	return built
}
