package cli

import (
	"context"
	"errors"
	"sync"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"keda-preflight/preflight"
	"keda-preflight/preflight/report"
)

// fixWriteLock is held while fix writes files. On a slow disk, that takes longer than an interrupted run waits for its cleanup.
var fixWriteLock sync.Mutex

func newFixCommand(a *app) *cobra.Command {
	// With --diff, stdout has only the patch.
	reportApp := *a
	c := &checkCommand{app: &reportApp}
	var printsDiff bool
	var patch []byte
	cmd := &cobra.Command{
		Use:   "fix",
		Short: "Edit the files of -f to resolve findings",
		Long: `Edits the files of -f to resolve the findings that need no decision. Each edit
is first verified in memory: it must resolve its finding, and add no problem.
Without -f, it edits the files of --values.

It reports the edits and the remaining findings, and exits as check then would.`,
		Example: `  # Print the edits for Kubernetes 1.33 as a patch
  keda-preflight fix --diff --offline --kube-version 1.33 -f k8s

  # Apply them
  keda-preflight fix --offline --kube-version 1.33 -f k8s`,
		Args:              rejectArguments("specify manifests with -f"),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if printsDiff {
				reportApp.stdout = a.stderr
			}
			err := c.run(cmd)
			if _, writeErr := a.stdout.Write(patch); len(patch) > 0 && writeErr != nil {
				return writeErr
			}
			return err
		},
	}
	c.check = func(ctx context.Context, opts preflight.Options) (*report.Report, error) {
		result, err := preflight.Fix(ctx, opts, preflight.FixOptions{DryRun: printsDiff, Policy: c.policy, WriteLock: &fixWriteLock})
		if err != nil {
			return nil, err
		}
		patch = result.Diff
		return result.Report, nil
	}
	c.addFlags(cmd)
	addFlags(cmd, resultHeading, func(flags *pflag.FlagSet) {
		flags.BoolVar(&printsDiff, "diff", false, "modify no file: print a patch to stdout and the report to stderr")
	})
	complete(cmd, "output", report.Formats)
	return cmd
}

var errFixInFleet = errors.New("fix verifies its edits against one cluster: select it with --context")
