package cli

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

const programName = "keda-preflight"

func newRootCommand(a *app) *cobra.Command {
	root := &cobra.Command{
		Use:         programName,
		Annotations: map[string]string{cobra.CommandDisplayNameAnnotation: a.name},
		Long: `Reports what will break when you upgrade KEDA, a Helm chart or Kubernetes, and
how to fix it. It never modifies a cluster, and only fix modifies files.`,
		Example: `  # Audit what is installed in the current context
  keda-preflight check

  # Check an upgrade to KEDA 2.21
  keda-preflight check --keda 2.21

  # Check a branch of a Flux or Argo CD repository, without a cluster
  keda-preflight check --offline --kube-version 1.35 -f . --baseline origin/main`,
		Args:          rejectUnknownCommand,
		RunE:          func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
		SilenceErrors: true,
		SilenceUsage:  true,

		SuggestionsMinimumDistance: 2,
	}
	root.AddCommand(
		newCheckCommand(a),
		newFixCommand(a),
		newRenderCommand(a),
		newDiffCommand(a),
		newPlanCommand(a),
		newMatrixCommand(a),
		newSnapshotCommand(a),
		newExplainCommand(a),
		newVersionCommand(a),
	)
	root.SetIn(a.stdin)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.SetUsageFunc(a.writeUsage)
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w: see %s --help", err, cmd.CommandPath())
	})
	return root
}

func rejectUnknownCommand(root *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	if suggestions := root.SuggestionsFor(args[0]); len(suggestions) > 0 {
		return fmt.Errorf("unknown command %q: did you mean %s?", args[0], strings.Join(suggestions, " or "))
	}
	return fmt.Errorf("unknown command %q: see %s --help", args[0], root.CommandPath())
}

// parseInvocation parses the program's file name as kubectl does: kubectl-a_b is `kubectl a-b`,
// and kubectl_complete-a_b completes its arguments.
func parseInvocation(argv []string) (name string, args []string) {
	file := strings.TrimSuffix(filepath.Base(argv[0]), ".exe")
	args = argv[1:]
	plugin, isPlugin := strings.CutPrefix(file, "kubectl-")
	if completed, completes := strings.CutPrefix(file, "kubectl_complete-"); completes {
		plugin, isPlugin = completed, true
		args = slices.Concat([]string{cobra.ShellCompRequestCmd}, args)
	}
	if !isPlugin {
		return file, args
	}
	return "kubectl " + strings.NewReplacer("-", " ", "_", "-").Replace(plugin), args
}

// withDefaultCommand inserts `check` if args has only flags, or is empty in a kubectl plugin.
func (a *app) withDefaultCommand(root *cobra.Command, args []string) []string {
	if slices.Equal(args, []string{"--version"}) {
		return []string{"version"}
	}
	start := 0
	if len(args) > 0 && strings.HasPrefix(args[0], cobra.ShellCompRequestCmd) {
		start = 1
	}
	if a.isImplicitCheck(root, args[start:]) {
		return slices.Concat(args[:start], []string{"check"}, args[start:])
	}
	return args
}

func (a *app) isImplicitCheck(root *cobra.Command, args []string) bool {
	if len(args) == 0 {
		return strings.HasPrefix(a.name, "kubectl ")
	}
	if !strings.HasPrefix(args[0], "-") || args[0] == "-h" || args[0] == "--help" {
		return false
	}
	if found, _, _ := root.Find(args); found == root {
		return true
	}
	// What looks like a command may be a flag's value, as in --offline --release matrix.
	check := newCheckCommand(a)
	return check.ParseFlags(args) == nil && check.Flags().NArg() == 0
}
