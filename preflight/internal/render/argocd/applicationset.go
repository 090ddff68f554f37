package argocd

import (
	"bytes"
	"cmp"
	"context"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"keda-preflight/preflight/internal/gitops"
	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/placeholder"
	"keda-preflight/preflight/internal/render/generate"
	"keda-preflight/preflight/internal/render/renderer"
	"keda-preflight/preflight/internal/source/fetch"
)

// maxRepositories bounds those that one ApplicationSet reads.
const maxRepositories = 100

var clusterGenerator = regexp.MustCompile(`"clusters":\{`)

func (t *argoJob) expandApplicationSet(ctx context.Context) error {
	request := generate.Request{Set: &model.Object{Ref: t.Owner.Ref, JSON: t.Owner.JSON}}
	request.Overlay = t.Files.FS.Overlay()
	request.UnavailableFunctions, request.NestedSelectorsOptIn = t.listUnavailableFunctions(), t.HasBehaviour("NestedSelectorsOptIn")
	var unreadClusters *model.MissingData
	if bytes.Contains(t.Owner.JSON, []byte(`"clusters"`)) {
		clusters := t.listClusters(ctx, true)
		request.Clusters, request.ClustersKnown, unreadClusters = clusters.Value, clusters.Complete, clusters.MissingData
		t.ReliesOnClusterSecrets = clusters.Complete && !t.hasLiveArgoCD() && clusterGenerator.Match(t.Owner.JSON)
	}
	var unreadRepository error
	result, err := generate.Expand(ctx, request)
	for err == nil && result.RequiredRevision != nil && len(request.Repositories) < maxRepositories {
		tree, failure := t.ResolveTree(ctx, fetch.GitSource{URL: result.RequiredRevision.URL, Revision: result.RequiredRevision.Name, Path: result.Hint})
		if failure != nil {
			tree.Root, unreadRepository = "", cmp.Or(unreadRepository, failure)
		}
		unreadRepository = cmp.Or(unreadRepository, t.requireGeneratorPaths(tree.Root))
		request.Repositories = append(request.Repositories, generate.Repository{Revision: *result.RequiredRevision, Root: tree.Root})
		result, err = generate.Expand(ctx, request)
	}
	for _, name := range request.UnavailableFunctions {
		if strings.Contains(result.Fault, `function "`+name+`" not defined`) {
			result.Fault += " in Argo CD " + t.GetControllers().Find(model.ArgoCDController).Release.String()
		}
	}
	if err == nil {
		t.IsSourceAssumed = t.IsSourceAssumed || result.UnknownClusters
		t.Generated, err = t.CollectGenerated(result)
	}
	if err = cmp.Or(unreadRepository, err); err == nil && result.UnknownClusters {
		err = fetch.UnresolvedError{MissingData: unreadClusters}
	}
	if err != nil {
		t.AddUnit(nil, t.ClusterName, "", err)
	} else if len(t.Generated) == 0 {
		t.AddNote("%s generates no Application", t.Owner.Describe())
	}
	return nil
}

// literalPrefix matches the path of a Git generator up to its first wildcard.
var literalPrefix = regexp.MustCompile(`"path":"([^"*?\[{]*)`)

// requireGeneratorPaths returns an error if a Git generator may match a path in an absent submodule of the repository at root.
func (t *argoJob) requireGeneratorPaths(root string) error {
	return t.RequireSubmodules(root, func(submodule string) bool {
		generators := jsontree.Encode(jsontree.At(t.Owner.Map(), "/spec/generators"))
		relative, _ := filepath.Rel(root, submodule)
		directory := filepath.ToSlash(relative) + "/"
		return slices.ContainsFunc(literalPrefix.FindAllStringSubmatch(string(generators), -1), func(match []string) bool {
			return strings.HasPrefix(directory, match[1]) || strings.HasPrefix(match[1], directory)
		})
	})
}

// templateFunctionBehaviours maps each ApplicationSet template function that only some releases have to its row in the matrix.
var templateFunctionBehaviours = map[string]string{
	"toYaml": "YAMLFunctions", "fromYaml": "YAMLFunctions", "fromYamlArray": "YAMLFunctions", "slugify": "SlugifyFunction",
	"tpl": "TplFunction",
}

func (t *argoJob) listUnavailableFunctions() (names []string) {
	for name, behaviour := range templateFunctionBehaviours {
		if bytes.Contains(t.Owner.JSON, []byte(name)) && !t.HasBehaviour(behaviour) {
			names = append(names, name)
		}
	}
	return names
}

// SecretTypeLabel marks the Secrets that Argo CD reads.
const SecretTypeLabel = "argocd.argoproj.io/secret-type"

var noClusterSecrets = &model.MissingData{
	Reason: "has a cluster generator, and the clusters are unknown, so it was rendered for one placeholder cluster",
	Kind:   model.UnknownClusters,
}

func (t *argoJob) hasLiveArgoCD() bool {
	return t.Cluster.IsLive() && t.Facts.Cluster.Discovery.HasGroup(model.ArgoCDGroup)
}

// listClusters returns the clusters that Argo CD has a Secret for: in the files and, with askCluster, in the live cluster.
func (t *argoJob) listClusters(ctx context.Context, askCluster bool) model.Fact[[]generate.Cluster] {
	kind := model.Ref{APIVersion: "v1", Kind: "Secret"}
	secrets := t.Lookup.FindRendered(kind, func(each renderer.IndexEntry) bool {
		return each.Cluster == t.ClusterName && IsClusterSecret(each.Object)
	})
	secrets = append(secrets, t.Lookup.FindUnrendered(kind, func(each renderer.IndexEntry) bool {
		return IsClusterSecret(each.Object) && !t.Lookup.IsRead(each.Path)
	})...)
	// The build that failed may have patched these, or added others.
	unbuilt := t.Lookup.FindUnrendered(kind, func(each renderer.IndexEntry) bool {
		return IsClusterSecret(each.Object) && t.Lookup.IsReadOnlyByUnrendered(each.Path)
	})
	secrets = append(secrets, unbuilt...)
	missing := noClusterSecrets
	if askCluster {
		t.References = append(t.References, secrets...)
	}
	if askCluster && t.hasLiveArgoCD() {
		namespace := cmp.Or(t.Owner.Namespace, gitops.UsualNamespace)
		live := t.ListLiveClusterSecrets(ctx, namespace)
		secrets, missing = append(secrets, live.Value...), live.MissingData
	} else if len(unbuilt) > 0 {
		missing = &model.MissingData{
			Reason: "has a cluster generator, and the cluster Secret in " + unbuilt[0].File() + " is in a source that was not rendered",
			Kind:   model.UnknownClusters,
		}
	} else if len(secrets) > 0 {
		missing = nil
	}
	var clusters []generate.Cluster
	seen := map[string]bool{}
	for _, secret := range secrets {
		if !seen[secret.Name] {
			clusters, seen[secret.Name] = append(clusters, ParseClusterSecret(secret)), true
		}
	}
	return model.Found(clusters, missing)
}

// IsClusterSecret reports whether object registers a cluster with Argo CD.
func IsClusterSecret(object *model.Object) bool {
	return object.Is("", "Secret") && bytes.Contains(object.JSON, []byte(`"`+SecretTypeLabel+`":"cluster"`))
}

// ParseClusterSecret returns the cluster that secret registers, without its credentials.
func ParseClusterSecret(secret *model.Object) generate.Cluster {
	secret = &model.Object{Ref: secret.Ref, JSON: placeholder.MaskObject(secret.JSON)}
	fields := renderer.Decode[struct {
		Metadata struct {
			Labels      map[string]string `json:"labels"`
			Annotations map[string]string `json:"annotations"`
		} `json:"metadata"`
	}](secret)
	delete(fields.Metadata.Annotations, "kubectl.kubernetes.io/last-applied-configuration")
	text := func(key string) string {
		value, _, _ := renderer.GetDataValue(secret, key)
		if placeholder.In(value) {
			return placeholder.For(secret.Name)
		}
		return value
	}
	return generate.Cluster{
		Name: text("name"), Server: text("server"), Project: text("project"), Labels: fields.Metadata.Labels,
		Annotations: fields.Metadata.Annotations,
	}
}
