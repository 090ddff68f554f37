// Package preflight checks a KEDA version, a Helm chart, manifests or a Kubernetes upgrade against a cluster before anything is
// changed. It never changes the cluster.
//
// Helm's library writes warnings, which can quote values, to the standard logger.
// A program that handles secret values should discard that logger's output.
package preflight

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"sync"
	"time"

	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/checkid"
	"keda-preflight/preflight/internal/checks"
	"keda-preflight/preflight/internal/cluster"
	"keda-preflight/preflight/internal/collect"
	"keda-preflight/preflight/internal/fix"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/pipeline"
	"keda-preflight/preflight/internal/present"
	"keda-preflight/preflight/internal/source/locate"
	"keda-preflight/preflight/internal/source/vfs"
	"keda-preflight/preflight/report"
)

// minCheckTimeout lets the checks evaluate the collected data after a slow server has consumed the entire timeout.
const minCheckTimeout = time.Second

// Check evaluates the change that opts describe. Unavailable evidence makes findings unknown. An error means invalid options,
// invalid input or no cluster, and names the cause and the remediation.
func Check(ctx context.Context, opts Options) (*report.Report, error) {
	checker, err := newChecker(opts)
	if err != nil {
		return nil, err
	}
	defer checker.request.Cleanup.Wait()
	run, err := checker.run(ctx, nil)
	if err != nil {
		return nil, err
	}
	fixes := fix.NewWorkspace(opts.Manifests, opts.Chart.ValueFiles).Propose(fix.Analysis{Findings: run.findings, Variants: run.Variants})
	return checker.createReport(run, fixes), nil
}

// checker runs the selected checks. Its caller waits for request.Cleanup.
type checker struct {
	selected []analysis.Check
	request  collect.Request
}

type checkRun struct {
	pipeline.Result
	findings []model.Finding
	overlay  vfs.Overlay
}

func newChecker(opts Options) (checker, error) {
	selected, err := checks.Select(opts.Only)
	if err != nil {
		return checker{}, err
	}
	request, err := opts.request(analysis.Inputs(selected))
	if err != nil {
		return checker{}, err
	}
	request.Cleanup = new(sync.WaitGroup)
	// Every run with a workload reads this table, which takes longer to parse than a small input does.
	request.Cleanup.Go(func() { request.Matrix.AddOns() })
	return checker{selected, request}, nil
}

// run checks the input, with the files at the paths of overlay replaced.
func (c checker) run(ctx context.Context, overlay vfs.Overlay) (checkRun, error) {
	request := c.request
	request.Overlay, request.Values.Overlay = overlay, overlay
	deadline := time.Now().Add(request.Timeout)
	collected, err := pipeline.Run(ctx, request)
	if err != nil {
		return checkRun{}, err
	}
	limited, cancel := context.WithTimeoutCause(ctx, max(time.Until(deadline), minCheckTimeout), request.TimedOut())
	defer cancel()
	findings := analysis.RunUntil(limited, request.Progress, c.selected, collected.Variants...)
	return checkRun{collected, findings, overlay}, ctx.Err()
}

func (c checker) createReport(run checkRun, fixes []*fix.Fix) *report.Report {
	findings := locate.Findings(run.findings, run.Variants, func(path string) ([]byte, error) {
		if _, isEdited := run.overlay.Lookup(path); isEdited {
			return run.overlay.ReadText(path)
		}
		return locate.ReadRegularFile(path)
	})
	presented := present.Findings(findings)
	describeFixes(presented, fixes)
	result := report.New(summarizeCluster(run.Facts, findings), presented)
	result.Titles = map[string]string{}
	for _, check := range c.selected {
		result.Titles[check.ID] = check.Title
	}
	result.Tool = report.Tool{Name: "keda-preflight", MatrixDate: c.request.Matrix.Date()}
	result.Coverage = present.Coverage(&run.Facts.Change)
	result.KEDA, result.Notes = summarizeKEDA(run.Facts), run.Notes
	return result
}

// Snapshot writes what [Check] and [Plan] would read from the live cluster, so that they can run without it.
// It contains no Secret data, Helm values, environment values or trigger credentials. Data that the current identity may not read is
// recorded as missing.
func Snapshot(ctx context.Context, opts Options, w io.Writer) error {
	if opts.Offline || opts.Snapshot != "" {
		return errors.New("a snapshot is taken of a live cluster: leave out --offline and --snapshot")
	}
	request, err := Options{
		Kubeconfig: opts.Kubeconfig, Context: opts.Context, Namespace: opts.Namespace,
		FromKEDA: opts.FromKEDA, Distribution: opts.Distribution, MatrixFiles: opts.MatrixFiles,
		Timeout: opts.Timeout, Progress: opts.Progress, Now: opts.Now,
	}.request(analysis.Inputs(checks.All()))
	if err != nil {
		return err
	}
	request.AnyChange = true
	collected, err := pipeline.Run(ctx, request)
	if err != nil {
		return err
	}
	return cluster.WriteSnapshot(w, collected.Facts)
}

// CheckInfo describes one check.
type CheckInfo struct {
	// ID is permanent, and names the check in findings and options.
	ID string
	// Title is the question that it asks.
	Title string
}

// Checks lists every check.
func Checks() []CheckInfo {
	return lists.Map(checks.All(), func(check analysis.Check) CheckInfo { return CheckInfo{ID: check.ID, Title: check.Title} })
}

func summarizeCluster(f *model.Facts, findings []model.Finding) report.Cluster {
	c := &f.Cluster
	summary := report.Cluster{
		Source: string(c.Source), Context: c.Context, Version: c.GitVersion,
		TargetVersion: f.Change.KubeVersion.String(), Distribution: c.Distribution.Value,
	}
	isEndOfLifeSkipped := func(f model.Finding) bool { return f.Check == checkid.KubernetesEndOfLife && f.Status == model.Skipped }
	if slices.ContainsFunc(findings, isEndOfLifeSkipped) {
		row, _ := f.Matrix.Kubernetes(c.Version)
		summary.EndOfLife = cmp.Or(row.EndOfLife, "before "+f.Matrix.KubernetesMinors()[0].EndOfLife)
	}
	return summary
}

func summarizeKEDA(f *model.Facts) report.KEDA {
	var summary report.KEDA
	if installed := f.Cluster.KEDA.Value; len(installed) > 0 {
		summary.Version, summary.Namespace = installed[0].Version.String(), installed[0].Namespace
	}
	if target := f.Change.KEDA; target != nil {
		summary.TargetVersion = target.Version.String()
	}
	return summary
}
