package charts

import (
	"cmp"

	"helm.sh/helm/v3/pkg/chart"
)

// Walk calls visit for loaded and, recursively, for its subcharts.
func Walk(loaded *chart.Chart, visit func(*chart.Chart)) {
	visit(loaded)
	for _, subchart := range loaded.Dependencies() {
		Walk(subchart, visit)
	}
}

// ListTemplates returns the templates of loaded and its subcharts.
func ListTemplates(loaded *chart.Chart) (all []*chart.File) {
	Walk(loaded, func(c *chart.Chart) { all = append(all, c.Templates...) })
	return all
}

// GetValuesKey returns the key of the dependency's values in its parent's values.
func GetValuesKey(dependency *chart.Dependency) string {
	return cmp.Or(dependency.Alias, dependency.Name)
}
