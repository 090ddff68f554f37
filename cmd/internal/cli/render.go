package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"keda-preflight/preflight"
	"keda-preflight/preflight/report"
)

// checkOnlyFlags have no effect on rendering. render and diff accept them, so that check's flags and configuration file can be reused.
var checkOnlyFlags = []string{
	"only", "fail-on", "ignore", "output", "verbose", "server-dry-run", "check-permissions", "contexts", "all-contexts",
}

const renderExitCodes = `
Secret data is redacted.

Exit codes: 0 all units were rendered; 1 a unit fails to render; 2 invalid usage
or input, or no cluster; 3 a unit needs an input that is missing.`

// addRenderFlags adds the flags of check, and hides those that do not apply.
func addRenderFlags(a *app, cmd *cobra.Command) *checkCommand {
	c := &checkCommand{app: a}
	cmd.Args = rejectArguments("specify manifests with -f and a chart with --chart")
	cmd.ValidArgsFunction = cobra.NoFileCompletions
	c.addFlags(cmd)
	cmd.Flags().VisitAll(func(flag *pflag.Flag) { flag.Hidden = flag.Hidden || slices.Contains(checkOnlyFlags, flag.Name) })
	return c
}

// runRenderer calls a function of the library with the options of the flags and the configuration file.
func (c *checkCommand) runRenderer[T any](cmd *cobra.Command, render func(context.Context, preflight.Options) (*T, error)) (*T, error) {
	if _, err := c.loadConfig(cmd); err != nil {
		return nil, err
	}
	if c.fleet.isEnabled() {
		return nil, fmt.Errorf("%s takes one cluster: use --context instead of --contexts or --all-contexts", cmd.Name())
	}
	opts, err := c.cluster.buildOptions(c.app)
	if err != nil {
		return nil, err
	}
	progress := c.startProgress()
	defer progress.stop()
	opts.Progress = progress.show
	return render(cmd.Context(), opts)
}

func convertExitCode(code int) error {
	if code == 0 {
		return nil
	}
	return exitCode(code)
}

func newRenderCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "render",
		Short: "Print the objects that check would evaluate",
		Long:  "Prints the objects that check would evaluate as YAML, each with its unit and\ndestination.\n" + renderExitCodes,
		Example: `  # Everything that Flux or Argo CD would deploy from this repository
  keda-preflight render --offline --kube-version 1.34 -f .`,
	}
	c := addRenderFlags(a, cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if len(c.outputs) > 0 && !slices.Equal(c.outputs, []string{"yaml"}) {
			return errors.New("render writes YAML to standard output: omit --output")
		}
		rendering, err := c.runRenderer(cmd, preflight.Render)
		if err != nil {
			return err
		}
		if err := rendering.Write(a.stdout); err != nil {
			return err
		}
		for _, unit := range rendering.Unrendered {
			_, _ = fmt.Fprintln(a.stderr, "warning:", unit.Describe())
		}
		return convertExitCode(rendering.Unrendered.ExitCode())
	}
	return cmd
}

func newDiffCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "diff",
		Short: "Print how the rendered objects differ from --baseline",
		Long:  "Prints how the objects that check would evaluate differ from those of\n--baseline. A difference does not change the exit code.\n" + renderExitCodes,
		Example: `  # The effect of this branch, for a comment on its pull request
  keda-preflight diff --offline --kube-version 1.34 -f . \
    --baseline origin/main -o markdown`,
	}
	c := addRenderFlags(a, cmd)
	complete(cmd, "output", report.DifferenceFormats)
	output := cmd.Flags().Lookup("output")
	output.Hidden, output.Usage = false, "`FORMAT` of the output: "+formatChoices(report.DifferenceFormats())
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		// The configuration file's formats are those of check, so the format is chosen before that file is read.
		format := "text"
		if len(c.outputs) > 0 {
			format = c.outputs[len(c.outputs)-1]
		}
		if !slices.Contains(report.DifferenceFormats(), format) {
			return fmt.Errorf("diff has no format %q: use %s", format, formatChoices(report.DifferenceFormats()))
		}
		difference, err := c.runRenderer(cmd, preflight.Diff)
		if err != nil {
			return err
		}
		if err := difference.Write(a.stdout, format, a.style()); err != nil {
			return err
		}
		return convertExitCode(difference.Unrendered.ExitCode())
	}
	return cmd
}
