package cli

import (
	"bytes"

	"github.com/spf13/cobra"

	"keda-preflight/preflight"
)

func newSnapshotCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "snapshot",
		Short: "Write the cluster data that the checks need, without secrets",
		Long: `Writes the cluster data that the checks need to stdout, without secrets. With
--snapshot, check and plan can then run without access to the cluster.`,
		Example: `  # With access to the cluster
  keda-preflight snapshot > prod.json

  # Later, without access
  keda-preflight check --snapshot prod.json --keda 2.17`,
		Args:              rejectArguments("redirect stdout to write a file"),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	cluster := addClusterFlags(cmd)
	// The library rejects these, with a better message than "unknown flag".
	for _, name := range []string{"offline", "snapshot", "from-kube-version"} {
		cmd.Flags().Lookup(name).Hidden = true
	}
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		opts, err := cluster.buildOptions(a)
		if err != nil {
			return err
		}
		progress := a.startProgress()
		opts.Progress = progress.show
		// Buffered, so that a run that fails or is interrupted writes nothing.
		var snapshot bytes.Buffer
		err = preflight.Snapshot(cmd.Context(), opts, &snapshot)
		progress.stop()
		if err == nil && cmd.Context().Err() == nil {
			_, err = snapshot.WriteTo(a.stdout)
		}
		return err
	}
	return cmd
}
