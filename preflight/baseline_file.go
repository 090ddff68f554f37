package preflight

import (
	"context"
	"errors"

	"keda-preflight/preflight/internal/source"
	"keda-preflight/preflight/internal/source/fetch"
)

// ReadBaselineFile returns the content that the regular file at path has in opts.Baseline, or nil if it does not exist there.
// A file outside the repository or directory that the baseline represents is not part of the change, and is read as it is.
func ReadBaselineFile(ctx context.Context, opts Options, path string) ([]byte, error) {
	if opts.Baseline == "" || len(opts.Manifests) == 0 {
		return nil, errors.New("ReadBaselineFile requires Options.Baseline and Options.Manifests")
	}
	fetcher := fetch.NewFetcher(opts.NoFetch)
	defer fetcher.Close()
	return source.ReadBaselineFile(ctx, fetcher, opts.Baseline, opts.Manifests, path)
}
