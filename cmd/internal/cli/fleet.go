package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/sync/errgroup"

	"keda-preflight/cmd/internal/config"
	"keda-preflight/preflight"
	"keda-preflight/preflight/report"
)

// maxConcurrentClusters bounds memory and the number of credential plugins that run together.
const maxConcurrentClusters = 8

// fleetFlags select several contexts to check one change against.
type fleetFlags struct {
	cmd      *cobra.Command
	contexts []string
	all      bool
}

func (f *fleetFlags) add(cmd *cobra.Command, kube *config.KubeOptions) {
	f.cmd = cmd
	addFlags(cmd, clusterHeading, func(flags *pflag.FlagSet) {
		flags.StringSliceVar(&f.contexts, "contexts", nil, "check the contexts with these `NAMES` in parallel")
		flags.BoolVar(&f.all, "all-contexts", false, "check every context of the kubeconfig")
	})
	complete(cmd, "contexts", kube.ListContexts)
}

func (f *fleetFlags) isEnabled() bool { return f.all || f.cmd.Flags().Changed("contexts") }

func (f *fleetFlags) check(ctx context.Context, a *app, cluster *clusterFlags, progress *progress) ([]*report.Report, error) {
	runs, err := f.buildOptions(a, cluster)
	if err != nil {
		return nil, err
	}
	reports := make([]*report.Report, len(runs))
	var done atomic.Int32
	showDone := func(n int32) { progress.show(fmt.Sprintf("checked %d of %d clusters", n, len(runs))) }
	showDone(0)
	var group errgroup.Group
	group.SetLimit(maxConcurrentClusters)
	for i, opts := range runs {
		group.Go(func() error {
			r, err := preflight.Check(ctx, opts)
			if err != nil {
				r = report.Unchecked(opts.Context, err)
			}
			reports[i] = r
			showDone(done.Add(1))
			return nil
		})
	}
	_ = group.Wait()
	return reports, errIfNoneChecked(reports)
}

// errIfNoneChecked returns an error if no cluster was checked, as when the input is invalid or all are unreachable.
func errIfNoneChecked(reports []*report.Report) error {
	first := reports[0]
	switch {
	case slices.ContainsFunc(reports, func(r *report.Report) bool { return r.Error == "" }):
		return nil
	case slices.ContainsFunc(reports, func(r *report.Report) bool { return r.Error != first.Error }):
		return fmt.Errorf("none of the %d clusters could be checked; the first, %s: %s", len(reports), first.Cluster.Context, first.Error)
	default:
		return errors.New(first.Error)
	}
}

// buildOptions returns the library's options for each context.
func (f *fleetFlags) buildOptions(a *app, cluster *clusterFlags) ([]preflight.Options, error) {
	common, err := cluster.buildCommonOptions(a)
	if err != nil {
		return nil, err
	}
	if err := errors.Join(f.rejectSingleClusterFlags(), rejectPipes(common)); err != nil {
		return nil, err
	}
	kubeconfig, err := cluster.kube.Load(a.serviceAccount)
	if err != nil {
		return nil, err
	}
	names := f.contexts
	if f.all {
		names = kubeconfig.ListContexts()
	}
	stdin := sync.OnceValues(func() ([]byte, error) { return io.ReadAll(a.stdin) })
	var runs []preflight.Options
	for i, name := range names {
		if name == "" || slices.Index(names, name) < i {
			continue
		}
		opts := common
		opts.Context, opts.Stdin = name, &stdinReader{all: stdin}
		if opts.Kubeconfig, err = kubeconfig.NewClientConfig(name); err != nil {
			return nil, err
		}
		runs = append(runs, opts)
	}
	if len(runs) == 0 {
		return nil, errors.New("there is no context to check: specify one with --contexts" + kubeconfig.DescribeContexts())
	}
	return runs, nil
}

// rejectSingleClusterFlags also prevents sending one cluster's credentials to the others.
func (f *fleetFlags) rejectSingleClusterFlags() error {
	fleetFlag, others := "contexts", []string{"offline", "snapshot", "context", "cluster", "server", "token"}
	if f.all {
		fleetFlag, others = "all-contexts", append(others, "contexts")
	}
	for _, name := range others {
		if flag := f.cmd.Flags().Lookup(name); flag.Value.String() != flag.DefValue {
			return fmt.Errorf("--%s and --%s cannot be used together: omit one", fleetFlag, name)
		}
	}
	return nil
}

// rejectPipes detects --values <(…), which only the first cluster could read.
func rejectPipes(opts preflight.Options) error {
	for _, path := range listInputPaths(opts) {
		if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() && !info.IsDir() {
			return fmt.Errorf("%s can be read only once, and every cluster needs it: save it to a file, or pass it on stdin as -", path)
		}
	}
	return nil
}

// stdinReader is one cluster's reader of all of stdin, which is buffered on the first read.
type stdinReader struct {
	all    func() ([]byte, error)
	reader *bytes.Reader
}

func (r *stdinReader) Read(p []byte) (int, error) {
	if r.reader == nil {
		data, err := r.all()
		if err != nil {
			return 0, err
		}
		r.reader = bytes.NewReader(data)
	}
	return r.reader.Read(p)
}
