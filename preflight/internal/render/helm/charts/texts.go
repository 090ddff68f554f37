package charts

import (
	"path"

	"helm.sh/helm/v3/pkg/chart"

	"keda-preflight/preflight/internal/jsontree"
)

// ListTexts returns the files of the chart and of its subcharts from which rendered text can come, and any replaced defaults.
func (c *Chart) ListTexts() (texts [][]byte) {
	if c.hasReplacedDefaults {
		texts = append(texts, jsontree.Encode(c.loaded.Values))
	}
	Walk(c.loaded, func(each *chart.Chart) {
		for _, file := range each.Raw {
			isIgnored, _ := path.Match("charts/*.tgz", file.Name) // The pattern is valid.
			if !isIgnored && file.Name != "README.md" && file.Name != "values.schema.json" {
				texts = append(texts, file.Data)
			}
		}
	})
	return texts
}
