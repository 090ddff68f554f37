package cli

import (
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"keda-preflight/matrix"
)

// version is stamped by a release: -ldflags "-X keda-preflight/cmd/internal/cli.version=v1.2.3".
var version string

func programVersion() string {
	if version != "" {
		return version
	}
	if build, ok := debug.ReadBuildInfo(); ok && build.Main.Version != "" {
		return build.Main.Version
	}
	return "(devel)"
}

func newVersionCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:               "version",
		Short:             "Print the version, and the date of the version data",
		Example:           "  keda-preflight version -o json",
		Args:              rejectArguments("omit it"),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	format := addFormatFlag(cmd)
	cmd.RunE = func(*cobra.Command, []string) error {
		about := struct {
			Version    string `json:"version"`
			MatrixDate string `json:"matrixDate"`
			Go         string `json:"go"`
			Platform   string `json:"platform"`
		}{programVersion(), matrix.Default().Date(), runtime.Version(), runtime.GOOS + "/" + runtime.GOARCH}
		if *format != "table" {
			return writeData(a.stdout, *format, about)
		}
		_, err := fmt.Fprintf(a.stdout, "%s %s\nmatrix of %s\n%s %s\n", programName, about.Version, about.MatrixDate, about.Go, about.Platform)
		return err
	}
	return cmd
}
