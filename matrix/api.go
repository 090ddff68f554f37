package matrix

import (
	"errors"
	"strings"
)

// API is the lifecycle of one built-in kind in one apiVersion.
type API struct {
	APIVersion string `yaml:"apiVersion" json:"apiVersion"`
	Kind       string `yaml:"kind" json:"kind"`
	// Resource is the plural name in URLs and RBAC rules.
	Resource   string `yaml:"resource" json:"resource"`
	Namespaced bool   `yaml:"namespaced,omitempty" json:"namespaced,omitempty"`
	// Introduced is zero when it predates every Kubernetes in the matrix and no source dates it.
	Introduced Version `yaml:"introduced,omitempty" json:"introduced,omitzero"`
	Deprecated Version `yaml:"deprecated,omitempty" json:"deprecated,omitzero"`
	// Removed is the first Kubernetes that cannot serve it.
	Removed Version `yaml:"removed,omitempty" json:"removed,omitzero"`
	// Replacement is the apiVersion that finally replaces it.
	Replacement string `yaml:"replacement,omitempty" json:"replacement,omitempty"`
	// ReplacementKind is set only when the kind changes too.
	ReplacementKind string `yaml:"replacementKind,omitempty" json:"replacementKind,omitempty"`
	// OffByDefault is true when a server must be started with --runtime-config to serve it.
	OffByDefault bool   `yaml:"offByDefault,omitempty" json:"offByDefault,omitempty"`
	Source       string `yaml:"source" json:"source"`
}

// ServedOn reports whether a stock server of version v serves the API.
func (a API) ServedOn(v Version) bool { return !a.OffByDefault && a.ExistsOn(v) }

// ExistsOn reports whether a server of version v can serve the API, by default or with --runtime-config.
func (a API) ExistsOn(v Version) bool { return a.Introduced.CompareMinor(v) <= 0 && !a.RemovedBy(v) }

// RemovedBy reports whether the API is removed in version v.
func (a API) RemovedBy(v Version) bool { return !a.Removed.IsZero() && a.Removed.CompareMinor(v) <= 0 }

// DeprecatedBy reports whether the API was deprecated in version v or earlier.
func (a API) DeprecatedBy(v Version) bool {
	return !a.Deprecated.IsZero() && a.Deprecated.CompareMinor(v) <= 0
}

func (a API) key() string { return a.APIVersion + "/" + a.Kind }

func (a API) validate() error {
	switch {
	case a.APIVersion == "" || a.Kind == "" || a.Resource == "":
		return errors.New("apiVersion, kind and resource are all needed")
	case a.RemovedBy(a.Introduced):
		return errors.New("removed must be later than introduced")
	}
	return validateSource(a.Source)
}

var apiTable = newTable[API]("apis")

// APIs returns every built-in API.
func (m *Matrix) APIs() []API { return apiTable.rows(m) }

type apisByKind struct{}

// listKindVersions returns the rows of a kind, in any group.
func (m *Matrix) listKindVersions(kind string) []API {
	return derive(m, apisByKind{}, func() map[string][]API {
		index := map[string][]API{}
		for _, api := range apiTable.rows(m) {
			index[api.Kind] = append(index[api.Kind], api)
		}
		return index
	})[kind]
}

// API returns the row of a built-in kind.
func (m *Matrix) API(apiVersion, kind string) (API, bool) {
	return findLast(m.listKindVersions(kind), func(a API) bool { return a.APIVersion == apiVersion })
}

// Alternative returns the apiVersion of the same kind to write instead of api on a stock server
// of version v: its replacement if v serves that, else the most recent one that v serves.
func (m *Matrix) Alternative(api API, v Version) (API, bool) {
	var best API
	for _, other := range m.listKindVersions(api.Kind) {
		if other.APIVersion == api.APIVersion || !other.ServedOn(v) || !isSameResource(api, other) {
			continue
		}
		if other.APIVersion == api.Replacement {
			return other, true
		}
		if best.Kind == "" || other.Introduced.Compare(best.Introduced) > 0 {
			best = other
		}
	}
	return best, best.Kind != ""
}

// Successor is Alternative, but never returns an older apiVersion.
func (m *Matrix) Successor(api API, v Version) (API, bool) {
	other, ok := m.Alternative(api, v)
	if !ok || other.APIVersion != api.Replacement && other.Introduced.Compare(api.Introduced) < 0 {
		return API{}, false
	}
	return other, true
}

// isSameResource distinguishes versions of one resource from kinds that only share a name.
func isSameResource(a, b API) bool {
	groupA, groupB := parseGroup(a.APIVersion), parseGroup(b.APIVersion)
	return groupA == groupB ||
		a.Replacement != "" && parseGroup(a.Replacement) == groupB ||
		b.Replacement != "" && parseGroup(b.Replacement) == groupA
}

func parseGroup(apiVersion string) string {
	group, _, found := strings.Cut(apiVersion, "/")
	if !found {
		return ""
	}
	return group
}
