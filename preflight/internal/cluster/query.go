package cluster

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/version"

	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/model"
)

// Query selects the objects of one resource.
type Query struct {
	APIVersion string
	// Resource is the plural name, such as "deployments".
	Resource string
	// Namespace is "" for all namespaces and for a cluster-scoped resource.
	Namespace string
	// Namespaced lets a forbidden list of all namespaces fall back to the namespace of -n.
	// The other namespaces are then reported as missing data.
	Namespaced     bool
	Labels, Fields string
	// PageSize is 500 when zero. FirstPageOnly stops after one page.
	PageSize      int
	FirstPageOnly bool
	// Uncompressed is for items that contain compressed data.
	Uncompressed bool
	// FromCache reads a list of several pages from the watch cache in one response, which saves the server from decoding it.
	FromCache bool
}

// Path is the URL path of the collection, or of the object of that name in it.
func (q Query) Path(name string) string {
	path := "/apis/" + q.APIVersion
	if q.APIVersion == "v1" {
		path = "/api/v1"
	}
	if q.Namespace != "" {
		path += "/namespaces/" + q.Namespace
	}
	return strings.TrimSuffix(path+"/"+q.Resource+"/"+name, "/")
}

// ResolveQuery returns the query for ref's kind and apiVersion, and for its namespace if the kind is namespaced.
// It returns nil for a kind that is not served, with missing data if the discovery of its apiVersion failed.
func ResolveQuery(discovery model.Discovery, ref model.Ref) (*Query, *model.MissingData) {
	resource, served := discovery.Resource(ref.APIVersion, ref.Kind)
	if !served {
		return nil, discovery.MissingAPIVersion(ref.APIVersion)
	}
	query := &Query{APIVersion: ref.APIVersion, Resource: resource.Name, Namespaced: resource.Namespaced}
	if resource.Namespaced {
		query.Namespace = ref.Namespace
	}
	return query, nil
}

// ResolveQueryInGroup is ResolveQuery for the first version of ref's group, in the specified order, that serves the kind.
// If none does, the missing data is that of the first version whose discovery failed.
func ResolveQueryInGroup(discovery model.Discovery, ref model.Ref, order func(a, b string) int) (*Query, *model.MissingData) {
	inGroup := func(apiVersion string) bool { return model.GroupOf(apiVersion) == ref.Group() }
	versions := lists.Filter(slices.AppendSeq(slices.Collect(maps.Keys(discovery.Served)), maps.Keys(discovery.Failed)), inGroup)
	slices.SortFunc(versions, order)
	var firstMissing *model.MissingData
	for _, apiVersion := range versions {
		ref.APIVersion = apiVersion
		query, missing := ResolveQuery(discovery, ref)
		if query != nil {
			return query, nil
		}
		firstMissing = cmp.Or(firstMissing, missing)
	}
	return nil, firstMissing
}

// CompareByStability orders apiVersions as a server does: stable, beta, alpha, and newest first.
func CompareByStability(a, b string) int {
	return version.CompareKubeAwareVersionStrings(path.Base(b), path.Base(a))
}

// IsPathSafe reports whether an object's name and namespace stay in their own segments of a URL.
func IsPathSafe(ref model.Ref) bool {
	return len(content.IsPathSegmentName(ref.Name)) == 0 && len(content.IsPathSegmentName(ref.Namespace)) == 0
}
