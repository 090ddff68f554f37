package main

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/version"

	"keda-preflight/matrix"
)

// betaLifetime is the number of minors until a prerelease API is deprecated, and again until
// it is removed, unless its tags specify otherwise.
const betaLifetime = 3

// history is one kind across all releases of k8s.io/api.
type history struct {
	first, last apiRelease
	// newest is the type as the last release that has it describes it.
	newest   apiType
	resource bool
}

func deriveAPIs(releases []apiRelease) []matrix.API {
	apis := slices.Clone(outsideModule)
	for _, h := range buildHistories(releases) {
		if h.resource {
			apis = append(apis, h.api(releases[0].kubernetes, releases[len(releases)-1].kubernetes))
		}
	}
	slices.SortFunc(apis, func(a, b matrix.API) int {
		return cmp.Or(cmp.Compare(a.APIVersion, b.APIVersion), cmp.Compare(a.Kind, b.Kind))
	})
	for i := range apis {
		applyCorrections(&apis[i])
		apis[i].Replacement = finalReplacement(apis[i], apis)
	}
	return apis
}

func buildHistories(releases []apiRelease) map[matrix.Kind]*history {
	all := map[matrix.Kind]*history{}
	for _, release := range releases {
		for _, t := range release.types {
			h := all[t.Kind]
			if h == nil {
				h = &history{first: release, resource: t.Kind == resourceWithoutClient}
				all[t.Kind] = h
			}
			h.last, h.newest = release, t
			h.resource = h.resource || t.has("genclient") && !t.has("genclient:noVerbs")
		}
	}
	return all
}

func (h *history) api(oldest, newest matrix.Version) matrix.API {
	t := h.newest
	api := matrix.API{
		APIVersion: t.APIVersion,
		Kind:       t.Kind.Kind,
		Resource:   plural(t.Kind.Kind),
		Namespaced: !t.has("genclient:nonNamespaced"),
		Source:     apiModule + " " + t.directory,
	}
	api.Introduced, api.Deprecated, api.Removed = t.lifecycle()
	// Tags are copied from one version of a type to the next, so the code's presence overrules them.
	if h.first.kubernetes != oldest {
		api.Introduced = h.first.kubernetes
	} else if api.Introduced.CompareMinor(oldest) > 0 {
		api.Introduced = matrix.Version{}
	}
	if gone := h.last.kubernetes.NextMinor(); h.last.kubernetes != newest && !api.RemovedBy(gone) {
		api.Removed = gone
	}
	if api.RemovedBy(api.Deprecated) || api.Deprecated.CompareMinor(api.Introduced) < 0 {
		api.Deprecated = matrix.Version{}
	}
	if replacement := strings.Split(t.tags["replacement"], ","); len(replacement) == 3 {
		api.Replacement = path.Join(replacement[0], replacement[1])
	}
	return api
}

func (t apiType) lifecycle() (introduced, deprecated, removed matrix.Version) {
	// An absent tag gives the zero Version.
	introduced, _ = matrix.ParseVersion(t.tags["introduced"])
	deprecated, _ = matrix.ParseVersion(t.tags["deprecated"])
	removed, _ = matrix.ParseVersion(t.tags["removed"])
	if introduced.IsZero() || isStable(t.APIVersion) {
		return introduced, deprecated, removed
	}
	deprecated = cmp.Or(deprecated, matrix.Version{Major: 1, Minor: introduced.Minor + betaLifetime})
	removed = cmp.Or(removed, matrix.Version{Major: 1, Minor: deprecated.Minor + betaLifetime})
	return introduced, deprecated, removed
}

func isStable(apiVersion string) bool {
	name := path.Base(apiVersion)
	return !strings.Contains(name, "alpha") && !strings.Contains(name, "beta")
}

func plural(kind string) string {
	if strings.HasSuffix(kind, "Parameters") {
		return strings.ToLower(kind)
	}
	resource, _ := meta.UnsafeGuessKindToResource(schema.GroupVersionKind{Kind: kind})
	return resource.Resource
}

// finalReplacement is the most mature version of the kind in the group that it moved to.
// Tags often name nothing, or a version that has itself been removed since.
func finalReplacement(api matrix.API, all []matrix.API) string {
	if isStable(api.APIVersion) {
		return api.Replacement
	}
	best := cmp.Or(api.Replacement, api.APIVersion)
	for _, other := range all {
		sameResource := other.Kind == api.Kind && path.Dir(other.APIVersion) == path.Dir(best)
		if sameResource && version.CompareKubeAwareVersionStrings(path.Base(other.APIVersion), path.Base(best)) > 0 {
			best = other.APIVersion
		}
	}
	if best == api.APIVersion {
		return ""
	}
	return best
}
