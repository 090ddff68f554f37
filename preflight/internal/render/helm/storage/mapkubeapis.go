package storage

import (
	"slices"
	"strings"

	"keda-preflight/preflight/internal/model"
)

// findNonCanonicalKinds returns the alpha and beta kinds that have an object which the mapkubeapis plugin would not match. The plugin
// replaces literal text: the apiVersion line, then the kind line, without quotes, comments or indentation.
func findNonCanonicalKinds(manifest string, objects []model.Ref) (kinds []model.Ref) {
	unmatched := map[model.Ref]int{}
	for _, object := range objects {
		if !strings.Contains(object.APIVersion, "beta") && !strings.Contains(object.APIVersion, "alpha") {
			continue
		}
		kind := model.Ref{APIVersion: object.APIVersion, Kind: object.Kind}
		if _, counted := unmatched[kind]; !counted {
			unmatched[kind] = -strings.Count(manifest, "apiVersion: "+kind.APIVersion+"\nkind: "+kind.Kind+"\n")
		}
		if unmatched[kind]++; unmatched[kind] > 0 && !slices.Contains(kinds, kind) {
			kinds = append(kinds, kind)
		}
	}
	return kinds
}
