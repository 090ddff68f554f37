package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"keda-preflight/cmd/internal/config"
	"keda-preflight/preflight"
)

type configFlags struct {
	path string
	skip bool
}

func (c *configFlags) add(cmd *cobra.Command) {
	addFlags(cmd, resultHeading, func(flags *pflag.FlagSet) {
		flags.StringVar(&c.path, "config", "", "configuration `FILE` with defaults and waivers (default "+config.DefaultPath+")")
		flags.BoolVar(&c.skip, "no-config", false, "do not read "+config.DefaultPath)
	})
}

// load applies the configuration file to the flags of cmd.
func (c *configFlags) load(cmd *cobra.Command) (*config.File, error) {
	switch {
	case c.skip && c.path != "":
		return nil, errors.New("--config and --no-config cannot be used together: omit one")
	case c.skip:
		return &config.File{}, nil
	default:
		return config.Load(c.path, cmd.Flags())
	}
}

// hasBaseline is false where the library rejects the combination of --baseline and -f.
func hasBaseline(opts preflight.Options) bool {
	return opts.Baseline != "" && len(opts.Manifests) > 0 && !slices.Contains(opts.Manifests, "-")
}

// loadConfig reads a discovered configuration file from the baseline, if there is one, so that a change cannot waive its own findings.
func (c *checkCommand) loadConfig(cmd *cobra.Command) (*config.File, error) {
	opts := c.cluster.opts
	if c.config.skip || c.config.path != "" || !hasBaseline(opts) {
		return c.config.load(cmd)
	}
	// The change's version takes effect once it is merged, so an error in it must fail this run.
	proposed, err := c.config.load(newCheckCommand(c.app))
	if err != nil {
		return nil, err
	}
	data, err := readBaselineFile(cmd.Context(), opts, config.DefaultPath)
	if err != nil {
		return nil, err
	}
	loaded, err := config.Parse(data, cmd.Flags())
	if err != nil {
		return nil, fmt.Errorf("in the baseline, %w; --config %s uses the change's version", err, config.DefaultPath)
	}
	c.isConfigEdited = !bytes.Equal(data, proposed.Data)
	return loaded, nil
}

// describeConfig returns the notes that show how the configuration file affects the run.
func (c *checkCommand) describeConfig(file *config.File) (notes []string) {
	if c.isConfigEdited {
		const note = "the change edits %s, so the baseline's version applies; --config %[1]s accepts the new one"
		notes = append(notes, fmt.Sprintf(note, config.DefaultPath))
	}
	return append(notes, file.Notes()...)
}

// readBaselineFile applies --timeout to git.
func readBaselineFile(ctx context.Context, opts preflight.Options, path string) ([]byte, error) {
	if opts.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, opts.Timeout)
		defer cancel()
	}
	return preflight.ReadBaselineFile(ctx, opts, path)
}

// describeEditedFiles returns a note for each file that a flag names, that decides the verdict, and that differs from the baseline.
func (c *checkCommand) describeEditedFiles(ctx context.Context) (notes []string) {
	opts := c.cluster.opts
	if !hasBaseline(opts) {
		return nil
	}
	describe := func(flag string, paths ...string) {
		for _, path := range paths {
			if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
				continue
			}
			before, baselineErr := readBaselineFile(ctx, opts, path)
			after, err := os.ReadFile(path)
			if baselineErr == nil && err == nil && !bytes.Equal(before, after) {
				notes = append(notes, fmt.Sprintf("the change edits %s, and --%s uses the edited version", path, flag))
			}
		}
	}
	describe("config", c.config.path)
	describe("matrix", opts.MatrixFiles...)
	describe("snapshot", opts.Snapshot)
	return notes
}
