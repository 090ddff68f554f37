package preflight

import (
	"context"
	"slices"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/checks"
	"keda-preflight/preflight/internal/input"
	"keda-preflight/preflight/internal/pipeline"
	"keda-preflight/preflight/internal/plan"
	"keda-preflight/preflight/internal/shell"
	"keda-preflight/preflight/report"
)

// UpgradePlan is an ordered list of upgrades.
type UpgradePlan = report.Plan

// Step is one upgrade of an UpgradePlan.
type Step = report.Step

// The values of Step.Component. Any other value is the name of an add-on.
const (
	ComponentKEDA       = report.ComponentKEDA
	ComponentKubernetes = report.ComponentKubernetes
	ComponentNodes      = report.ComponentNodes
)

// ErrStartUnknown means that there is no plan because the installed KEDA version could not be read.
var ErrStartUnknown = plan.ErrStartUnknown

// Plan orders the upgrades from the installed versions to opts.KubeVersion, opts.KEDA and opts.AddOns, as [matrix.Matrix.Plan] does,
// and includes those of the cluster's nodes and add-ons. It ignores the options that describe any other change.
func Plan(ctx context.Context, opts Options) (*UpgradePlan, error) {
	selected, err := checks.Select(plan.CheckIDs())
	if err != nil {
		return nil, err
	}
	request, err := Options{
		Kubeconfig: opts.Kubeconfig, Context: opts.Context, Snapshot: opts.Snapshot, Offline: opts.Offline,
		FromKubeVersion: opts.FromKubeVersion, FromKEDA: opts.FromKEDA, Distribution: opts.Distribution, Namespace: opts.Namespace,
		KubeVersion: opts.KubeVersion, KEDA: opts.KEDA, AddOns: opts.AddOns, FromAddOns: opts.FromAddOns,
		MatrixFiles: opts.MatrixFiles, Timeout: opts.Timeout, Stdin: opts.Stdin, Progress: opts.Progress, Now: opts.Now,
	}.request(input.Of(analysis.Inputs(selected), input.Distribution))
	if err != nil {
		return nil, err
	}
	// With only a KEDA target, the Kubernetes target is not known until the plan is built.
	request.AnyTarget = request.Kube.IsZero() && !request.KEDA.IsZero()
	// The add-ons' targets are excluded from the change, so that all installed components are read.
	target := plan.Target{Pair: matrix.Pair{KEDA: request.KEDA, Kubernetes: request.Kube}, AddOns: request.AddOns}
	request.AddOns, request.AnyAddOn = nil, true
	collected, err := pipeline.Run(ctx, request)
	if err != nil {
		return nil, err
	}
	result, err := plan.Build(collected.Facts, target, selected)
	if err != nil {
		return nil, err
	}
	addMatrixFlags(result.Steps, opts.MatrixFiles)
	result.Notes, result.Offline = slices.Concat(collected.Notes, result.Notes), opts.Offline
	return result, ctx.Err()
}

// addMatrixFlags passes the plan's matrix files to each check command, which may name a version or an add-on that only they define.
func addMatrixFlags(steps []Step, files []string) {
	for i := range steps {
		if steps[i].Check == "" {
			continue
		}
		for _, file := range files {
			steps[i].Check += " " + shell.Command("--matrix", file)
		}
	}
}
