package policy

import (
	"testing"

	"keda-preflight/preflight/internal/model"
)

func TestPermitsSource(t *testing.T) {
	for _, c := range []struct {
		patterns []string
		repoURL  string
		want     bool
	}{
		{nil, "https://example.com/a/b", false},
		{[]string{"*"}, "https://example.com/a/b", true},
		{[]string{"https://example.com/*"}, "https://example.com/a/b", false},
		{[]string{"https://example.com/**"}, "https://example.com/a/b", true},
		{[]string{"https://EXAMPLE.com/a/b.git"}, "https://example.com/a/b", true},
		{[]string{"git@example.com:a/*"}, "ssh://git@example.com/a/b.git", true},
		{[]string{"!https://example.com/a/*"}, "https://example.com/c/b", true},
		{[]string{"*", "!https://example.com/a/*"}, "https://example.com/a/b", false},
	} {
		rules := ProjectRules{SourceRepos: c.patterns}
		if got := rules.PermitsSource(c.repoURL); got != c.want {
			t.Errorf("%q permits %s: got %t", c.patterns, c.repoURL, got)
		}
	}
}

func TestPermitsDestination(t *testing.T) {
	target, all := Destination{Server: "https://prod", Name: "prod", Namespace: "shop"}, Destination{Server: "*", Namespace: "*"}
	for _, c := range []struct {
		entries []Destination
		want    bool
	}{
		{nil, false},
		{[]Destination{{Name: "prod", Namespace: "sh*"}}, true},
		{[]Destination{{Server: "https://prod", Namespace: "other"}}, false},
		{[]Destination{{Server: "*", Namespace: "!kube-system"}}, true},
		{[]Destination{all, {Server: "*", Namespace: "!shop"}}, false},
		{[]Destination{all, {Server: "https://test", Namespace: "!shop"}}, true},
		{[]Destination{all, {Server: "*", Name: "!prod", Namespace: "*"}}, false},
	} {
		rules := ProjectRules{Destinations: c.entries}
		if got := rules.PermitsDestination(target); got != c.want {
			t.Errorf("%+v: got %t", c.entries, got)
		}
	}
}

func TestFindKindRestriction(t *testing.T) {
	ref := model.Ref{APIVersion: "example.com/v1", Kind: "Widget", Name: "shop"}
	all := []KindPattern{{Group: "*", Kind: "*"}}
	for _, c := range []struct {
		rules        ProjectRules
		isNamespaced bool
		want         string
	}{
		{ProjectRules{}, true, ""},
		{ProjectRules{NamespaceResourceWhitelist: []KindPattern{}}, true, "namespaceResourceWhitelist"},
		{ProjectRules{NamespaceResourceBlacklist: all}, true, "namespaceResourceBlacklist"},
		{ProjectRules{}, false, "clusterResourceWhitelist"},
		{ProjectRules{ClusterResourceWhitelist: all}, false, ""},
		{ProjectRules{ClusterResourceWhitelist: []KindPattern{{"*", "*", "team-*"}}}, false, "clusterResourceWhitelist"},
		{ProjectRules{ClusterResourceWhitelist: all, ClusterResourceBlacklist: all}, false, "clusterResourceBlacklist"},
	} {
		if got := c.rules.FindKindRestriction(ref, c.isNamespaced); got != c.want {
			t.Errorf("%+v: got %q, want %q", c.rules, got, c.want)
		}
	}
}
