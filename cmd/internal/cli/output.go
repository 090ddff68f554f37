package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"keda-preflight/cmd/internal/config"
	"keda-preflight/preflight/report"
)

// output is one -o FORMAT[=FILE]. With no path it goes to stdout.
type output struct {
	format, path string
	file         *os.File
}

type outputs []output

// openOutputs creates the files before the run, so that an invalid path fails early
// and a run that ends in an error leaves no stale verdict.
func openOutputs(values, inputs []string) (outputs, error) {
	all, err := parseOutputs(values)
	if err != nil {
		return nil, err
	}
	for _, o := range all {
		if o.path == "" {
			continue
		}
		if err := o.checkOverwrite(inputs); err != nil {
			return nil, err
		}
	}
	for i, o := range all {
		if o.path == "" {
			continue
		}
		if all[i].file, err = os.Create(o.path); err != nil {
			all.close()
			return nil, fmt.Errorf("cannot write the %s report: %w: use a directory that exists and is writable", o.format, err)
		}
	}
	return all, nil
}

func parseOutputs(values []string) (outputs, error) {
	var all outputs
	var onStdout []string
	for _, value := range values {
		format, path, err := config.ParseOutput(value)
		o := output{format: format, path: path}
		switch {
		case err != nil:
			return nil, err
		case slices.Contains(all, o):
			continue
		case o.path == "":
			onStdout = append(onStdout, o.format)
		case slices.ContainsFunc(all, func(earlier output) bool { return earlier.path == o.path }):
			return nil, fmt.Errorf("two reports would be written to %s: use a separate file for each", o.path)
		}
		all = append(all, o)
	}
	slices.Sort(onStdout)
	switch {
	case len(onStdout) == 0:
		return append(all, output{format: "table"}), nil
	case len(onStdout) == 1, slices.Equal(onStdout, []string{"github", "table"}):
		return all, nil
	default:
		return nil, fmt.Errorf("%s cannot share stdout: send one to a file, as in -o %s=FILE", strings.Join(onStdout, " and "), onStdout[0])
	}
}

// write writes the files first, so that they are complete even if stdout is a closed pipe.
func (all outputs) write(a *app, checked result, verbose bool) error {
	for _, o := range all {
		if o.file == nil {
			continue
		}
		if err := errors.Join(checked.Write(o.file, o.format, report.Style{Width: pipedWidth, Verbose: verbose}), o.file.Close()); err != nil {
			return fmt.Errorf("cannot write the %s report: %w", o.format, err)
		}
	}
	style := a.style()
	style.Verbose = verbose
	for _, o := range all {
		if o.file != nil {
			continue
		}
		if err := checked.Write(a.stdout, o.format, style); err != nil {
			return fmt.Errorf("cannot write the %s report: %w", o.format, err)
		}
	}
	return nil
}

// gitOpsTool returns the tool whose ignore rules are requested, which is the default of --apply-with.
func (all outputs) gitOpsTool() string {
	for _, o := range all {
		if o.format == "argocd" || o.format == "flux" {
			return o.format
		}
	}
	return ""
}

func (all outputs) close() {
	for _, o := range all {
		if o.file != nil {
			_ = o.file.Close()
		}
	}
}
