package cli

import (
	"context"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"keda-preflight/matrix"
	"keda-preflight/preflight"
)

// currentContextTimeout limits the requests to a cluster that no flag selects.
const currentContextTimeout = 3 * time.Second

func newMatrixCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "matrix",
		Short: "Show the Kubernetes versions that KEDA and add-ons support",
		Long: `Shows whether each KEDA version is tested, untested or broken on each Kubernetes
version, and marks the current cluster. --keda and --kube-version filter the
table. --addons shows the support windows of add-ons. In JSON, "include" lists
the tested pairs for a CI job matrix.`,
		Example: `  # All versions
  keda-preflight matrix

  # The KEDA versions for Kubernetes 1.31
  keda-preflight matrix --kube-version 1.31

  # The add-on versions that support it
  keda-preflight matrix --addons --kube-version 1.31

  # The Kubernetes versions to test KEDA 2.17 on
  keda-preflight matrix --keda 2.17 -o json`,
		Args:              rejectArguments("specify versions with --keda and --kube-version"),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	cluster := addClusterFlags(cmd)
	var keda, kubeVersion string
	addVersionFlags(cmd, &keda, &kubeVersion)
	cmd.Flags().Lookup("keda").Usage = "show only this KEDA `VERSION`"
	cmd.Flags().Lookup("kube-version").Usage = "show only this Kubernetes `VERSION`"
	var addOns bool
	addFlags(cmd, changeHeading, func(flags *pflag.FlagSet) {
		flags.BoolVar(&addOns, "addons", false, "show the support window of each add-on version")
	})
	format := addFormatFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		opts, err := cluster.buildCommonOptions(a)
		if err != nil {
			return err
		}
		m, err := preflight.LoadMatrix(opts.MatrixFiles...)
		if err != nil {
			return err
		}
		filter, err := parsePair(keda, kubeVersion, "--")
		if err != nil {
			return err
		}
		if err := m.Covers(filter); err != nil {
			return a.convertError(err)
		}
		view := newMatrixView(m, filter)
		if view.Cluster, err = a.readClusterVersions(cmd.Context(), cluster, *format == "table" && !addOns); err != nil {
			return err
		}
		if *format != "table" {
			return writeData(a.stdout, *format, view)
		}
		text := view.formatText
		if addOns {
			text = view.formatAddOnVersions
		}
		_, err = io.WriteString(a.stdout, text(a.style()))
		return err
	}
	return cmd
}

// parsePair reads the flags <prefix>keda and <prefix>kube-version, either of which may be empty.
func parsePair(keda, kubeVersion, prefix string) (pair matrix.Pair, err error) {
	if err := pair.KEDA.UnmarshalText([]byte(keda)); err != nil {
		return pair, fmt.Errorf("%skeda: %w", prefix, err)
	}
	if err := pair.Kubernetes.UnmarshalText([]byte(kubeVersion)); err != nil {
		return pair, fmt.Errorf("%skube-version: %w", prefix, err)
	}
	return pair, nil
}

// readClusterVersions returns the cluster's versions. If no flag selects a cluster, it reads the current context
// only if useCurrentContext is true, and an error is only a note.
func (a *app) readClusterVersions(ctx context.Context, cluster *clusterFlags, useCurrentContext bool) (matrix.Pair, error) {
	if flags := cluster.opts; flags.Snapshot == "" && (flags.Offline || flags.FromKubeVersion != "") {
		return parsePair(flags.FromKEDA, flags.FromKubeVersion, "--from-")
	}
	isSelected := slices.ContainsFunc([]string{"snapshot", "kubeconfig", "context", "cluster", "server"}, cluster.cmd.Flags().Changed)
	if !isSelected && !useCurrentContext {
		return matrix.Pair{}, nil
	}
	opts, err := cluster.buildOptions(a)
	if err != nil && !isSelected {
		return matrix.Pair{}, nil
	} else if err != nil {
		return matrix.Pair{}, err
	}
	if !isSelected && !cluster.cmd.Flags().Changed("timeout") {
		opts.Timeout = currentContextTimeout
	}
	opts.Only = []string{"keda.support-window"}
	result, err := preflight.Check(ctx, opts)
	if err == nil {
		return parsePair(result.KEDA.Version, result.Cluster.Version, "the cluster's ")
	}
	if !isSelected {
		_, err = fmt.Fprintln(a.stderr, "note: the cluster is not marked:", escapeLine(err.Error()))
	}
	return matrix.Pair{}, err
}
