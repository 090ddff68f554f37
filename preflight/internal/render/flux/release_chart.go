package flux

import (
	"context"

	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/render/helm/charts"
	"keda-preflight/preflight/internal/render/renderer"
)

// LoadReleaseChart returns the chart of the job's owner, which is a HelmRelease.
func LoadReleaseChart(ctx context.Context, job *renderer.Job) (*charts.Chart, error) {
	var release helmRelease
	if err := job.Owner.Decode(&release); err != nil {
		return nil, err
	}
	chart, _, err := (&fluxJob{job}).loadReleaseChart(ctx, release)
	return chart, err
}

// ReleaseInputs are the fields of a HelmRelease that name its inputs. A Ref has a namespace only if the field specifies one.
type ReleaseInputs struct {
	// ChartSelector is equal for two releases that select the same chart of Source.
	ChartSelector any
	Source        model.Ref
	ValuesFrom    []model.Ref
}

// ParseReleaseInputs returns the inputs of a HelmRelease.
func ParseReleaseInputs(object *model.Object) ReleaseInputs {
	spec := renderer.Decode[helmRelease](object).Spec
	source := spec.ChartRef
	if source.Name == "" {
		source = spec.Chart.Spec.SourceRef
	}
	return ReleaseInputs{
		ChartSelector: []any{spec.Chart, spec.ChartRef}, Source: source.in(""),
		ValuesFrom: lists.Map(spec.ValuesFrom, func(reference valuesReference) model.Ref { return reference.in("") }),
	}
}
