package kustomize

import (
	"cmp"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/resource"
)

// Remote is a parsed remote reference of a kustomization: a file at URL, or else a directory at a revision of the repository at URL.
type Remote struct {
	URL, Revision, Directory string
	IsFile                   bool
}

var (
	usualAddress  = regexp.MustCompile(`^(?i:[a-z+]+://|git::|gh:|[\w.-]+@[\w.-]+[:/]|github\.com[:/])`)
	schemeAndHost = regexp.MustCompile(`^(?i:[a-z+]+://[^/]*/|[\w.-]+@(\[[^\]/]*\]|[^:/]+)[:/])`)
	gitHub        = regexp.MustCompile(`^(?i:gh:|github\.com[:/])`)
	// The repository path ends at the first of these patterns that matches, or else after two segments.
	repositorySuffixPatterns = []*regexp.Regexp{
		regexp.MustCompile(`^(.*_git/[^/]+)(.*)`), regexp.MustCompile(`^(.*?)(//.*)`),
		regexp.MustCompile(`^(.*?\.git)(/.*|$)`), regexp.MustCompile(`^([^/]*/?[^/]*)(.*)`),
	}
)

// IsRemote reports whether a kustomization's reference is to another host.
// It also queries Kustomize's own parser, because Kustomize would clone any reference that is not detected here.
func IsRemote(reference string) bool {
	return usualAddress.MatchString(reference) || strings.ContainsAny(reference, ":/") && new(resource.Origin).Append(reference).Repo != ""
}

// ParseRemote parses a reference for which IsRemote is true. If it has no host, URL is empty, because git would treat it as a path.
func ParseRemote(reference string) Remote {
	location, query, _ := strings.Cut(gitHub.ReplaceAllString(strings.TrimPrefix(reference, "git::"), "https://github.com/"), "?")
	parameters, _ := url.ParseQuery(query) // Kustomize also ignores a malformed query.
	host := schemeAndHost.FindString(location)
	remote, rest := Remote{URL: location, Revision: cmp.Or(parameters.Get("ref"), parameters.Get("version"))}, location[len(host):]
	looksLikeGit := remote.Revision != "" ||
		strings.Contains(rest, "//") || strings.Contains(rest+"/", ".git/") || strings.Contains(rest, "_git/")
	isManifest := slices.Contains([]string{".yaml", ".yml", ".json"}, path.Ext(rest))
	isGitHost := strings.Contains(host, "github.com") || strings.Contains(host, "gitlab") || strings.Contains(host, "bitbucket")
	if strings.HasPrefix(strings.ToLower(reference), "http") && (isManifest || !looksLikeGit && !isGitHost) {
		return Remote{URL: reference, IsFile: true}
	}
	if host == "" {
		return Remote{}
	}
	if strings.EqualFold(host, "file:///") && !strings.Contains(rest, "//") && !strings.Contains(rest+"/", ".git/") {
		return remote // A local repository's path has any number of parts.
	}
	for _, end := range repositorySuffixPatterns {
		if match := end.FindStringSubmatch(rest); match != nil {
			remote.URL, remote.Directory = host+match[1], strings.Trim(match[2], "/")
			break
		}
	}
	return remote
}
