package preflight

import (
	"context"
	"errors"
	"slices"
	"sync"

	"keda-preflight/preflight/internal/fix"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/present"
	"keda-preflight/preflight/internal/textfile"
	"keda-preflight/preflight/report"
)

// FixOptions select what [Fix] edits, and whether it writes.
type FixOptions struct {
	// DryRun leaves the files unchanged.
	DryRun bool
	// Policy has the waivers. A waived finding is not fixed.
	Policy report.Policy
	// WriteLock, if not nil, is held while files are written. A caller that exits on a signal locks it first,
	// so that no temporary file remains and either all files or none are replaced.
	WriteLock sync.Locker
}

// FixResult is the outcome of [Fix].
type FixResult struct {
	// Report is what [Check] returns for the edited files. Its Fixed lists the findings that the edits resolve.
	Report *report.Report
	// Diff is a patch for `git apply` in the working directory. It is set only with DryRun.
	// Unlike a report, it quotes the user's files, which may contain secrets.
	Diff []byte
}

// Fix applies the edits of findings to the files under opts.Manifests or, if there are none, to opts.Chart.ValueFiles.
// It first verifies them in memory: each fixed finding is gone and no problem is new. A finding whose edit fails that
// has the reason in ManualFix.
func Fix(ctx context.Context, opts Options, fixOptions FixOptions) (*FixResult, error) {
	if len(opts.Manifests)+len(opts.Chart.ValueFiles) == 0 {
		return nil, errors.New("fix edits the files of -f or --values: specify a file or a directory with -f")
	}
	paths := slices.Concat(opts.Manifests, opts.Chart.ValueFiles, opts.Chart.FromValueFiles, []string{opts.Snapshot})
	if slices.Contains(paths, textfile.Stdin) {
		return nil, errors.New("fix reads its input more than once, so it cannot use standard input: specify a file instead of -")
	}
	opts.IncludeUnaffected = true // The runs before and after an edit must have the same units.
	checker, err := newChecker(opts)
	if err != nil {
		return nil, err
	}
	defer checker.request.Cleanup.Wait()
	analyze := func(ctx context.Context, overlay map[string][]byte) (fix.Analysis, error) {
		run, err := checker.run(ctx, overlay)
		if err != nil {
			return fix.Analysis{}, err
		}
		removeWaivedEdits(run.findings, run.Facts.Cluster.Context, fixOptions.Policy)
		createReport := func(fixes []*fix.Fix) *report.Report { return checker.createReport(run, fixes) }
		return fix.Analysis{Findings: run.findings, Variants: run.Variants, Report: createReport}, nil
	}
	initial, err := analyze(ctx, nil)
	if err != nil {
		return nil, err
	}
	workspace := fix.NewWorkspace(opts.Manifests, opts.Chart.ValueFiles)
	outcome, err := workspace.Apply(ctx, initial, analyze)
	if err != nil {
		return nil, err
	}
	result := &FixResult{Report: outcome.Remaining.Report(outcome.Manual)}
	result.Report.IsFixResult = true
	result.Report.Fixed = present.Findings(lists.Map(outcome.Applied, func(f *fix.Fix) model.Finding { return f.Finding }))
	for i, applied := range outcome.Applied {
		result.Report.Fixed[i].Edits = applied.ListEdits()
	}
	if fixOptions.DryRun {
		result.Diff, result.Report.IsDryRun = workspace.FormatDiff(), true
		return result, nil
	}
	if fixOptions.WriteLock != nil {
		fixOptions.WriteLock.Lock()
		defer fixOptions.WriteLock.Unlock()
	}
	if err := workspace.WriteFiles(ctx); err != nil {
		return nil, err
	}
	return result, nil
}

func removeWaivedEdits(findings []model.Finding, contextName string, policy report.Policy) {
	if len(policy.Ignore)+len(policy.Waivers) == 0 {
		return
	}
	// report.New would sort the findings.
	unsorted := report.Report{Cluster: report.Cluster{Context: contextName}, Findings: present.Findings(findings)}
	unsorted.Judge(policy)
	for i, finding := range unsorted.Findings {
		if finding.Waiver != nil {
			findings[i].Edits, findings[i].CanApplyPatch = nil, false
		}
	}
}

// describeFixes adds each fix to the finding at its index.
func describeFixes(findings []report.Finding, fixes []*fix.Fix) {
	for _, f := range fixes {
		finding := &findings[f.Index]
		if f.Err != nil {
			finding.ManualFix = f.Err.Error()
		} else {
			finding.Edits, finding.Replacements = f.ListEdits(), f.ListReplacements()
		}
	}
}
