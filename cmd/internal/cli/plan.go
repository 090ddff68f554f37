package cli

import (
	"errors"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"keda-preflight/cmd/internal/config"
	"keda-preflight/preflight"
	"keda-preflight/preflight/report"
)

func newPlanCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "plan",
		Short: "Order the upgrades of Kubernetes, nodes, KEDA and add-ons as a runbook",
		Long: `Orders the upgrades of Kubernetes, its nodes, KEDA and add-ons so that each step
stays in every support window, with as few upgrades as that allows. Each step
has its blockers, and commands to upgrade, verify and roll back. Specify
--kube-version, --keda or --addon; other components are upgraded as needed.`,
		Example: `  # Upgrade the current cluster to Kubernetes 1.33
  keda-preflight plan --kube-version 1.33

  # The same, as a checklist for a change ticket
  keda-preflight plan --kube-version 1.33 -o markdown

  # Without a cluster
  keda-preflight plan --from-keda 2.8 --from-kube-version 1.24 --kube-version 1.29`,
		Args:              rejectArguments("specify versions with --keda and --kube-version"),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	cluster := addClusterFlags(cmd)
	addVersionFlags(cmd, &cluster.opts.KEDA, &cluster.opts.KubeVersion)
	addAddOnFlags(cmd, &cluster.opts)
	cmd.Flags().Lookup("from-kube-version").Usage = "installed Kubernetes `VERSION`; implies --offline"
	format := addFormatFlag(cmd, "markdown")
	var waivers planWaivers
	waivers.add(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if cluster.opts.KEDA == "" && cluster.opts.KubeVersion == "" && len(cluster.opts.AddOns) == 0 {
			return errors.New("a plan needs a target: specify --kube-version, --keda or --addon")
		}
		if cluster.opts.FromKubeVersion != "" && cluster.opts.Snapshot == "" {
			cluster.opts.Offline = true
		}
		opts, err := cluster.buildOptions(a)
		if err != nil {
			return err
		}
		policy, err := waivers.load(a)
		if err != nil {
			return err
		}
		progress := a.startProgress()
		opts.Progress = progress.show
		plan, err := preflight.Plan(cmd.Context(), opts)
		progress.stop()
		if err != nil {
			return a.convertError(err)
		}
		plan.Waive(policy)
		plan.Notes = append(plan.Notes, describeShadowedCharts(plan)...)
		return a.writePlan(plan, *format)
	}
	return cmd
}

// describeShadowedCharts returns a note for each chart that Helm would load from the working directory and not from its repository.
func describeShadowedCharts(plan *preflight.UpgradePlan) (notes []string) {
	for _, step := range plan.Steps {
		if _, err := os.Stat(step.RepositoryChart); err == nil {
			notes = append(notes, "run the commands in another directory: Helm would use ./"+step.RepositoryChart+" as the chart, and ignore --repo")
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(notes)))
}

// planWaivers takes the waivers and the ignored checks from check's configuration. Its other defaults describe a change, and are not used.
type planWaivers struct {
	config configFlags
	ignore []string
}

func (w *planWaivers) add(cmd *cobra.Command) {
	w.config.add(cmd)
	addFlags(cmd, resultHeading, func(flags *pflag.FlagSet) {
		flags.StringSliceVar(&w.ignore, "ignore", nil, "waive these `CHECKS`; their findings stay visible")
	})
	complete(cmd, "ignore", listCheckPatterns)
}

func (w *planWaivers) load(a *app) (report.Policy, error) {
	check := newCheckCommand(a)
	configFile, err := w.config.load(check)
	if err != nil {
		return report.Policy{}, err
	}
	policy := report.Policy{Ignore: w.ignore, Waivers: configFile.Waivers, Now: a.now}
	if w.ignore == nil {
		policy.Ignore, _ = check.Flags().GetStringSlice("ignore") // The flag exists.
	}
	return policy, config.ValidatePolicy(policy)
}

func (a *app) writePlan(plan *preflight.UpgradePlan, format string) (err error) {
	switch format {
	case "table":
		_, err = io.WriteString(a.stdout, plan.FormatText(a.style()))
	case "markdown":
		_, err = io.WriteString(a.stdout, plan.FormatMarkdown())
	default:
		err = writeData(a.stdout, format, plan)
	}
	if err == nil && plan.HasUnknown() {
		return exitCode(exitUnknown)
	}
	return err
}
