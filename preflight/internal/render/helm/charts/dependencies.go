package charts

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/cli"
	"helm.sh/helm/v3/pkg/repo"
)

// ReplaceDefaults replaces the chart's values.yaml with values, as Flux's valuesFiles do.
func (c *Chart) ReplaceDefaults(values map[string]any) {
	c.loaded.Values, c.hasReplacedDefaults = values, true
}

// SkipSchemas disables schema validation for the chart and its subcharts.
func (c *Chart) SkipSchemas() { Walk(c.loaded, func(each *chart.Chart) { each.Schema = nil }) }

// LoadDependency is Load for a subchart, which may be a library.
func LoadDependency(ctx context.Context, source Source) (*Chart, error) {
	loaded, err := source.load(ctx)
	return &Chart{loaded: loaded}, err
}

// BuildDependencies loads the dependencies that are missing from charts/, as Argo CD and Flux do for a chart in Git. It does not write
// to the chart directory.
func (c *Chart) BuildDependencies(load func(Source) (*Chart, error)) error {
	for _, dependency := range c.loaded.Metadata.Dependencies {
		if HasSubchart(c.loaded, dependency.Name) || dependency.Repository == "" {
			continue
		}
		subchart, err := load(Source{Ref: dependency.Name, Repo: dependency.Repository, Version: c.getLockedVersion(dependency)})
		if err != nil {
			return fmt.Errorf("dependency %s: %w", dependency.Name, err)
		}
		c.loaded.AddDependency(subchart.loaded)
	}
	return nil
}

// HasSubchart reports whether loaded contains a direct subchart with that name.
func HasSubchart(loaded *chart.Chart, name string) bool {
	return slices.ContainsFunc(loaded.Dependencies(), func(subchart *chart.Chart) bool { return subchart.Name() == name })
}

func (c *Chart) getLockedVersion(dependency *chart.Dependency) string {
	if c.loaded.Lock != nil {
		for _, locked := range c.loaded.Lock.Dependencies {
			if locked != nil && locked.Name == dependency.Name {
				return locked.Version
			}
		}
	}
	return dependency.Version
}

// WithSavedCredentials returns s with the credentials that `helm repo add` saved for its repository.
func (s Source) WithSavedCredentials() Source {
	saved, err := repo.LoadFile(cli.New().RepositoryConfig)
	if err != nil || s.Username != "" {
		return s
	}
	for _, entry := range saved.Repositories {
		if entry != nil && strings.TrimSuffix(entry.URL, "/") == strings.TrimSuffix(s.Repo, "/") {
			s.Username, s.Password, s.InsecureSkipTLSVerify = entry.Username, entry.Password, entry.InsecureSkipTLSverify
			s.CAFile, s.CertFile, s.KeyFile = entry.CAFile, entry.CertFile, entry.KeyFile
		}
	}
	return s
}
