package preflight

import (
	"context"

	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/checks"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/pipeline"
)

// Evidence returns what Check would give its checks, so that a test can take some away.
func Evidence(ctx context.Context, opts Options) ([]analysis.Check, []*model.Facts, error) {
	selected, err := checks.Select(opts.Only)
	if err != nil {
		return nil, nil, err
	}
	request, err := opts.request(analysis.Inputs(selected))
	if err != nil {
		return nil, nil, err
	}
	collected, err := pipeline.Run(ctx, request)
	return selected, collected.Variants, err
}
