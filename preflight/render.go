package preflight

import (
	"context"
	"errors"

	"keda-preflight/preflight/internal/baseline"
	"keda-preflight/preflight/internal/pipeline"
	"keda-preflight/preflight/internal/present"
	"keda-preflight/preflight/report"
)

// Render returns the objects that [Check] would evaluate, without Secret data.
func Render(ctx context.Context, opts Options) (*report.Rendering, error) {
	opts.IncludeUnaffected = true
	result, err := renderChange(ctx, opts)
	if err != nil {
		return nil, err
	}
	return present.Rendering(result.Facts.Change.ListAllUnits()), nil
}

// Diff returns how the objects that [Check] would evaluate differ from those of opts.Baseline, without Secret data.
func Diff(ctx context.Context, opts Options) (*report.Difference, error) {
	if opts.Baseline == "" {
		return nil, errors.New("diff needs a revision or a directory to compare with: add --baseline, such as --baseline origin/main")
	}
	result, err := renderChange(ctx, opts)
	if err != nil {
		return nil, err
	}
	units := result.Facts.Change.ListAllUnits()
	return present.Difference(baseline.CompareObjects(result.BaselineUnits, units, result.BaselineDestinations)), nil
}

// renderChange runs the pipeline with no input, so it reads from the cluster only what rendering needs.
func renderChange(ctx context.Context, opts Options) (pipeline.Result, error) {
	request, err := opts.request(nil)
	if err != nil {
		return pipeline.Result{}, err
	}
	if !request.NamesObjects() {
		return pipeline.Result{}, errors.New("there is nothing to render: specify manifests with -f, or a chart with --chart")
	}
	return pipeline.Run(ctx, request)
}
