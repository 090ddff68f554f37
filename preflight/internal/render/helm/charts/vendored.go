package charts

import (
	"path"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
	"helm.sh/helm/v3/pkg/chart/loader"
	"helm.sh/helm/v3/pkg/chartutil"
)

// WithoutFiles returns the chart as it loads without the files that match isRemoved.
func (c *Chart) WithoutFiles(isRemoved func(name string) bool) (*Chart, error) {
	var files []*loader.BufferedFile
	for _, file := range c.loaded.Raw {
		if !isRemoved(file.Name) {
			files = append(files, &loader.BufferedFile{Name: file.Name, Data: file.Data})
		}
	}
	if len(files) == len(c.loaded.Raw) {
		return c, nil
	}
	loaded, err := loader.LoadFiles(files)
	return &Chart{loaded: loaded}, err
}

// IsOutdatedArchive reports whether the file is charts/NAME-VERSION.tgz of a dependency that now requires another version.
func (c *Chart) IsOutdatedArchive(file string) bool {
	stem, isArchive := strings.CutSuffix(path.Base(file), ".tgz")
	if !isArchive || path.Dir(file) != "charts" {
		return false
	}
	// A chart can depend on several versions of another, under aliases.
	var matches []bool
	for _, dependency := range c.loaded.Metadata.Dependencies {
		version, hasName := strings.CutPrefix(stem, dependency.Name+"-")
		if _, err := semver.NewVersion(version); hasName && err == nil && dependency.Repository != "" {
			matches = append(matches, chartutil.IsCompatibleRange(c.getLockedVersion(dependency), version))
		}
	}
	return len(matches) > 0 && !slices.Contains(matches, true)
}

// FindSubchart returns the subchart with exactly that name and version, or nil.
func (c *Chart) FindSubchart(name, version string) *Chart {
	for _, subchart := range c.loaded.Dependencies() {
		if subchart.Name() == name && strings.TrimPrefix(subchart.Metadata.Version, "v") == strings.TrimPrefix(version, "v") {
			return (&Chart{loaded: subchart}).Copy()
		}
	}
	return nil
}
