package policy

import (
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/gobwas/glob"

	"keda-preflight/preflight/internal/model"
)

// ProjectRules are the fields of an AppProject's spec that restrict an Application.
// The matching agrees with Argo CD's pkg/apis/application/v1alpha1/app_project_types.go.
type ProjectRules struct {
	SourceRepos                []string      `json:"sourceRepos"`
	Destinations               []Destination `json:"destinations"`
	ClusterResourceWhitelist   []KindPattern `json:"clusterResourceWhitelist"`
	ClusterResourceBlacklist   []KindPattern `json:"clusterResourceBlacklist"`
	NamespaceResourceWhitelist []KindPattern `json:"namespaceResourceWhitelist"`
	NamespaceResourceBlacklist []KindPattern `json:"namespaceResourceBlacklist"`
}

// Destination is a cluster and a namespace, or patterns for them.
type Destination struct {
	Server    string `json:"server"`
	Name      string `json:"name"`
	Namespace string `json:"namespace"`
}

// KindPattern selects objects. Name applies only to cluster-scoped kinds.
type KindPattern struct {
	Group string `json:"group"`
	Kind  string `json:"kind"`
	Name  string `json:"name"`
}

// Inherit appends the rules of a global project.
func (r *ProjectRules) Inherit(global ProjectRules) {
	r.SourceRepos = append(r.SourceRepos, global.SourceRepos...)
	r.Destinations = append(r.Destinations, global.Destinations...)
	r.ClusterResourceWhitelist = append(r.ClusterResourceWhitelist, global.ClusterResourceWhitelist...)
	r.ClusterResourceBlacklist = append(r.ClusterResourceBlacklist, global.ClusterResourceBlacklist...)
	r.NamespaceResourceWhitelist = append(r.NamespaceResourceWhitelist, global.NamespaceResourceWhitelist...)
	r.NamespaceResourceBlacklist = append(r.NamespaceResourceBlacklist, global.NamespaceResourceBlacklist...)
}

// PermitsSource requires one entry that accepts repoURL, and no negated entry that rejects it.
// A negated entry accepts every URL that it does not reject.
func (r *ProjectRules) PermitsSource(repoURL string) bool {
	repoURL = normalizeRepoURL(repoURL)
	isAccepted := false
	for _, entry := range r.SourceRepos {
		pattern, isNegated := strings.CutPrefix(entry, "!")
		pattern = normalizeRepoURL(pattern)
		if isNegated {
			pattern = "!" + pattern
		}
		accepts := acceptsValue(pattern, repoURL, '/')
		if isNegated && !accepts {
			return false
		}
		isAccepted = isAccepted || accepts
	}
	return isAccepted
}

// PermitsDestination takes both the name and the server of the cluster, since an entry can match either.
func (r *ProjectRules) PermitsDestination(target Destination) bool {
	isAccepted := false
	for _, entry := range r.Destinations {
		acceptsName := target.Name != "" && acceptsValue(entry.Name, target.Name)
		acceptsServer := target.Server != "" && acceptsValue(entry.Server, target.Server)
		acceptsCluster, acceptsNamespace := acceptsName || acceptsServer, acceptsValue(entry.Namespace, target.Namespace)
		rejectsCluster := isNegated(entry.Name) && !acceptsName || isNegated(entry.Server) && !acceptsServer
		if acceptsNamespace && rejectsCluster || !acceptsNamespace && isNegated(entry.Namespace) && acceptsCluster {
			return false
		}
		isAccepted = isAccepted || acceptsCluster && acceptsNamespace
	}
	return isAccepted
}

// FindKindRestriction returns the field of the project's spec that excludes an object, or "" if the object is permitted.
func (r *ProjectRules) FindKindRestriction(ref model.Ref, isNamespaced bool) string {
	matches := func(pattern KindPattern) bool {
		matchesName := isNamespaced || pattern.Name == "" || matchesPath(pattern.Name, ref.Name)
		return matchesPath(pattern.Group, ref.Group()) && matchesPath(pattern.Kind, ref.Kind) && matchesName
	}
	switch {
	case isNamespaced && slices.ContainsFunc(r.NamespaceResourceBlacklist, matches):
		return "namespaceResourceBlacklist"
	case isNamespaced && r.NamespaceResourceWhitelist != nil && !slices.ContainsFunc(r.NamespaceResourceWhitelist, matches):
		return "namespaceResourceWhitelist"
	case !isNamespaced && slices.ContainsFunc(r.ClusterResourceBlacklist, matches):
		return "clusterResourceBlacklist"
	case !isNamespaced && !slices.ContainsFunc(r.ClusterResourceWhitelist, matches):
		return "clusterResourceWhitelist"
	}
	return ""
}

func isNegated(pattern string) bool { return strings.HasPrefix(pattern, "!") }

func acceptsValue(pattern, value string, separators ...rune) bool {
	if pattern == "*" {
		return true
	}
	compiled, err := glob.Compile(strings.TrimPrefix(pattern, "!"), separators...)
	return (err == nil && compiled.Match(value)) != isNegated(pattern)
}

func matchesPath(pattern, value string) bool {
	matches, _ := path.Match(pattern, value) // An invalid pattern matches nothing.
	return matches
}

// scpURL matches user@host:path.
var scpURL = regexp.MustCompile(`^[^/:]*@[^@]+$`)

// normalizeRepoURL returns "" for an invalid URL.
func normalizeRepoURL(repoURL string) string {
	repoURL = strings.ToLower(strings.TrimSpace(repoURL))
	if scpURL.MatchString(repoURL) {
		repoURL = "ssh://" + strings.Replace(repoURL, ":", "/", 1)
	}
	parsed, err := url.Parse(strings.TrimSuffix(repoURL, ".git"))
	if err != nil {
		return ""
	}
	return strings.TrimPrefix(parsed.String(), "ssh://")
}
