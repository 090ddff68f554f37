// Package charts loads Helm charts from disk, repositories and registries, and caches the downloads.
package charts

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chart/loader"

	"keda-preflight/preflight/internal/redact"
	"keda-preflight/preflight/internal/source/manifest"
	"keda-preflight/preflight/internal/worker"
)

// KEDAChartName is the name of the chart that installs KEDA.
const KEDAChartName = "keda"

// Source is the location of a chart. Repositories and registries also use Helm's configuration and credentials.
type Source struct {
	// Ref is a directory, an archive, repo/name, a name in Repo, a URL or an oci:// reference.
	Ref, Repo, Version string
	// Root is the directory that must contain the target of each symbolic link in a local chart.
	Root string

	Username, Password               string
	CAFile, CertFile, KeyFile        string
	InsecureSkipTLSVerify, PlainHTTP bool

	// store is set while a Store fetches the chart.
	store *Store
}

// Chart is a loaded chart. Rendering leaves it unchanged.
type Chart struct {
	loaded *chart.Chart
	// hasReplacedDefaults is true if loaded.Values do not come from the chart's values.yaml.
	hasReplacedDefaults bool
}

// Name is the chart's name.
func (c *Chart) Name() string { return c.loaded.Name() }

// SDKChart returns the chart as Helm 3's SDK represents it. The caller must not modify it.
func (c *Chart) SDKChart() *chart.Chart { return c.loaded }

// HasReplacedDefaults reports whether ReplaceDefaults was called.
func (c *Chart) HasReplacedDefaults() bool { return c.hasReplacedDefaults }

// Version is the chart's version.
func (c *Chart) Version() string { return c.loaded.Metadata.Version }

// IsKEDA reports whether c is the chart of KEDA.
func (c *Chart) IsKEDA() bool { return c.Name() == KEDAChartName }

// File returns a file of the chart, such as an extra values file.
func (c *Chart) File(name string) ([]byte, bool) {
	for _, file := range c.loaded.Raw {
		if file.Name == filepath.ToSlash(filepath.Clean(name)) {
			return file.Data, true
		}
	}
	return nil, false
}

// Load reads or downloads a chart. Its error is one line, free of credentials.
func Load(ctx context.Context, source Source) (*Chart, error) {
	loaded, err := LoadDependency(ctx, source)
	if err == nil && loaded.IsLibrary() {
		err = errors.New("it is a library chart, which cannot be installed; check a chart that uses it")
	}
	if err != nil {
		return nil, fmt.Errorf("chart %s: %w", redact.URLCredentials(source.Ref), err)
	}
	return loaded, nil
}

func (s Source) load(ctx context.Context) (loaded *chart.Chart, err error) {
	_, statErr := os.Stat(s.Ref)
	isPath := filepath.IsAbs(s.Ref) || strings.HasPrefix(s.Ref, ".") || !strings.Contains(s.Ref, "/")
	switch {
	case s.Repo == "" && statErr == nil:
		if err = validateSymlinks(s.Root, s.Ref); err == nil {
			loaded, err = readChart(ctx, s.Ref)
		}
	case s.Repo == "" && isPath:
		err = errors.New("not found; specify a directory, an archive, repo/name, a name with --repo URL, or an oci:// reference")
	default:
		loaded, err = s.fetch(ctx)
	}
	if err != nil {
		return nil, s.redactError(err)
	}
	removeGitFiles(loaded)
	return loaded, nil
}

func readChart(ctx context.Context, path string) (*chart.Chart, error) {
	return worker.Run(ctx, "loading the chart", func() (*chart.Chart, error) {
		if err := countAliases(manifest.BudgetOf(ctx), path, ""); err != nil {
			return nil, err
		}
		return loader.Load(path)
	})
}
