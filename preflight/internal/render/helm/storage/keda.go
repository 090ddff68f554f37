package storage

import (
	"strings"

	"helm.sh/helm/v3/pkg/chart"

	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/render/helm/charts"
)

// findKEDAKey returns the key of KEDA's values in a stored release. A record identifies a subchart only by its alias.
func findKEDAKey(metadata *chart.Metadata, manifest string) (key model.Key, found bool) {
	for _, dependency := range metadata.Dependencies {
		name := charts.GetValuesKey(dependency)
		isRendered := strings.Contains(manifest, "/charts/"+name+"/templates/")
		if dependency.Name == charts.KEDAChartName || isRendered && strings.Contains(dependency.Repository, "kedacore") {
			return model.Key{name}, true
		}
	}
	return nil, metadata.Name == charts.KEDAChartName
}

// extractParentImageValues returns the values that a parent chart sets for KEDA's images. The record merges them with KEDA's defaults,
// which have no tag and name only public registries.
func extractParentImageValues(merged model.Values) map[string]any {
	parentValues := map[string]any{}
	for key, value := range merged.Leaves() {
		text, _ := value.(string)
		isImages := len(key) == 3 && (key[0] == "image" || key.Under(model.Key{"global", "image"}))
		repository := strings.TrimPrefix(strings.TrimPrefix(text, "ghcr.io/"), "docker.io/")
		isDefault := text == "ghcr.io" || strings.HasPrefix(repository, "kedacore/")
		if isImages && text != "" && !isDefault {
			jsontree.Child(jsontree.Child(parentValues, key[0]), key[1])[key[2]] = value
		}
	}
	return parentValues
}
