package fix

import (
	"context"
	"errors"
	"slices"

	"keda-preflight/preflight/internal/lists"
)

// AnalyzeFunc renders and checks the input, with the files at the overlay's paths replaced.
type AnalyzeFunc func(ctx context.Context, overlay map[string][]byte) (Analysis, error)

// Result is the outcome of Apply.
type Result struct {
	// Remaining is the analysis of the edited files. Each of Manual has an Err, and an Index in its findings.
	Remaining       Analysis
	Applied, Manual []*Fix
}

// Apply edits the workspace in memory until no fix remains that passes verification. A fix that conflicts with another is
// proposed again from the edited files. Every iteration rejects a fix or lowers the number of problems, so the loop ends.
func (w *Workspace) Apply(ctx context.Context, initial Analysis, analyze AnalyzeFunc) (Result, error) {
	result := Result{Remaining: initial}
	rejections := map[string]error{}
	for {
		proposed := w.propose(result.Remaining, rejections)
		candidates := lists.Filter(proposed, func(fix *Fix) bool { return fix.Err == nil })
		if len(candidates) == 0 {
			result.Manual = proposed
			return result, nil
		}
		for len(candidates) > 0 {
			b := newBatch(candidates)
			contents := b.encodeFiles()
			after, err := analyze(ctx, w.createOverlay(contents))
			if ctx.Err() != nil {
				return Result{}, ctx.Err()
			}
			// The error is not quoted, since it may be about an edited Helm value.
			failures := []failure{{err: errors.New("the input cannot be rendered after the edit")}}
			if err == nil {
				failures = verifyFixes(b.fixes, result.Remaining, after)
			}
			if len(failures) > 0 {
				candidates = narrowCandidates(b.fixes, failures, rejections)
				continue
			}
			for file, content := range contents {
				if err := file.setContent(content); err != nil {
					return Result{}, err
				}
			}
			result.Remaining, result.Applied, candidates = after, append(result.Applied, b.fixes...), nil
		}
	}
}

func (w *Workspace) createOverlay(contents map[*sourceFile][]byte) map[string][]byte {
	overlay := map[string][]byte{}
	for _, file := range w.listChangedFiles() {
		overlay[file.path] = file.current
	}
	for file, content := range contents {
		overlay[file.path] = content
	}
	return overlay
}

// narrowCandidates returns fewer fixes to verify. It rejects the only suspect of a failure, and defers half of several suspects.
// Only if no failure has a suspect are all fixes suspects.
func narrowCandidates(fixes []*Fix, failures []failure, rejections map[string]error) []*Fix {
	attributed := lists.Filter(failures, func(f failure) bool { return len(f.suspects) > 0 })
	if len(attributed) == 0 {
		attributed = []failure{{failures[0].err, fixes}}
	}
	isDeferred := map[string]bool{}
	for _, f := range attributed {
		signatures := lists.Distinct(lists.Map(f.suspects, func(fix *Fix) string { return fix.signature }))
		if len(signatures) == 1 && rejections[signatures[0]] == nil {
			rejections[signatures[0]] = f.err
		}
		for _, signature := range signatures[len(signatures)/2:] {
			isDeferred[signature] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(fixes), func(fix *Fix) bool { return isDeferred[fix.signature] })
}
