package cli

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"keda-preflight/cmd/internal/config"
	"keda-preflight/preflight"
	"keda-preflight/preflight/report"
)

type checkCommand struct {
	*app
	cluster *clusterFlags
	fleet   fleetFlags
	config  configFlags
	// isConfigEdited is true if the configuration file comes from the baseline, and the change edits it.
	isConfigEdited bool
	policy         report.Policy
	outputs        []string
	verbose        bool
	// check replaces preflight.Check for the fix command.
	check func(context.Context, preflight.Options) (*report.Report, error)
}

// result is the report of one cluster or of a fleet.
type result interface {
	Judge(report.Policy) int
	Write(w io.Writer, format string, style report.Style) error
}

func newCheckCommand(a *app) *cobra.Command {
	c := &checkCommand{app: a}
	cmd := &cobra.Command{
		Use:   "check",
		Short: "Check a change against a cluster, or audit what is installed",
		Long: `Checks a change against a cluster. With no change, it audits what is installed.

Exit codes: 0 passed; 1 a check failed; 2 invalid usage or input, or no cluster;
3 no check failed, but data is missing.`,
		Example: `  # Check an upgrade to Kubernetes 1.35
  keda-preflight check --kube-version 1.35

  # Check the installation or upgrade of a chart
  keda-preflight check --chart kedacore/keda --values prod.yaml -n keda

  # Check manifests without a cluster, and write a JUnit report
  keda-preflight check --offline --kube-version 1.35 -f k8s -o junit=out.xml

  # Check an upgrade to KEDA 2.21 on every cluster
  keda-preflight check --all-contexts --keda 2.21`,
		Args:              rejectArguments("specify manifests with -f and a chart with --chart"),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              func(cmd *cobra.Command, _ []string) error { return c.run(cmd) },
	}
	c.addFlags(cmd)
	complete(cmd, "output", report.Formats)
	return cmd
}

func (c *checkCommand) addFlags(cmd *cobra.Command) {
	c.cluster = addClusterFlags(cmd)
	addChangeFlags(cmd, &c.cluster.opts)
	c.fleet.add(cmd, &c.cluster.kube)
	c.addResultFlags(cmd)
	c.config.add(cmd)
}

func (c *checkCommand) addResultFlags(cmd *cobra.Command) {
	addFlags(cmd, resultHeading, func(flags *pflag.FlagSet) {
		flags.StringSliceVar(&c.policy.FailOn, "fail-on", nil, "fail on warnings of these `CHECKS`; warn selects all checks")
		flags.StringSliceVar(&c.policy.Ignore, "ignore", nil, "waive these `CHECKS`; their findings stay visible")
		flags.StringArrayVarP(&c.outputs, "output", "o", nil,
			"`FORMAT` or FORMAT=FILE, repeatable: "+strings.Join(report.Formats(), ", "))
		flags.BoolVarP(&c.verbose, "verbose", "v", false, "list every finding, including passed and skipped checks")
	})
	complete(cmd, "fail-on", func() []string { return append([]string{"warn\tevery warning"}, listCheckPatterns()...) })
	complete(cmd, "ignore", listCheckPatterns)
}

func (c *checkCommand) run(cmd *cobra.Command) error {
	// The files of -o are truncated even if the configuration is invalid.
	configFile, configErr := c.loadConfig(cmd)
	outputs, err := openOutputs(c.outputs, append(listInputPaths(c.cluster.opts), c.cluster.kube.Path, c.config.path, config.DefaultPath))
	defer outputs.close()
	if err := cmp.Or(configErr, err, config.ValidatePolicy(c.policy)); err != nil {
		return err
	}
	c.policy.Waivers, c.policy.Now = configFile.Waivers, c.now
	c.cluster.opts.Plugins = configFile.Plugins
	if opts := &c.cluster.opts; opts.ApplyWith+opts.ArgoCDApp+opts.FluxRelease == "" {
		opts.ApplyWith = outputs.gitOpsTool()
	}

	checked, reports, err := c.checkClusters(cmd.Context())
	if err != nil {
		return err
	}
	// An interrupted run has missing data, so its report would be misleading.
	if err := cmd.Context().Err(); err != nil {
		return err
	}
	notes := append(c.describeConfig(configFile), c.describeEditedFiles(cmd.Context())...)
	for _, r := range reports {
		// The notes on the gate's own configuration come first, so that they are never among those omitted.
		r.Notes, r.Tool.Version = slices.Concat(notes, r.Notes), programVersion()
	}
	code := checked.Judge(c.policy)
	if err := outputs.write(c.app, checked, c.verbose); err != nil {
		return err
	}
	return convertExitCode(code)
}

func (c *checkCommand) checkClusters(ctx context.Context) (result, []*report.Report, error) {
	progress := c.startProgress()
	defer progress.stop()
	if c.fleet.isEnabled() && c.check != nil {
		return nil, nil, errFixInFleet
	}
	if c.fleet.isEnabled() {
		reports, err := c.fleet.check(ctx, c.app, c.cluster, progress)
		return report.NewFleet(reports), reports, err
	}
	opts, err := c.cluster.buildOptions(c.app)
	if err != nil {
		return nil, nil, err
	}
	opts.Progress = progress.show
	check := preflight.Check
	if c.check != nil {
		check = c.check
	}
	r, err := check(ctx, opts)
	return r, []*report.Report{r}, err
}
