package livefacts

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"

	"keda-preflight/preflight/internal/cluster"
	"keda-preflight/preflight/internal/gitops"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/model"
)

// maxOwnersByName is the number of owners above which one list of the kind is cheaper than a GET for each.
const maxOwnersByName = 16

// Owners reads the sync settings of Applications, HelmReleases and Kustomizations. A reference without a name selects its kind.
func (c *Client) Owners(ctx context.Context, discovery model.Discovery, refs []model.Ref) model.Fact[[]model.Sync] {
	if len(refs) > maxOwnersByName {
		kinds := map[string]model.Ref{}
		for _, owner := range refs {
			kinds[owner.Kind] = gitops.AnyVersion(owner.Group(), owner.Kind)
		}
		refs = slices.SortedFunc(maps.Values(kinds), func(a, b model.Ref) int { return cmp.Compare(a.Kind, b.Kind) })
	}
	return readEach(refs, func(owner model.Ref) ([]model.Sync, *model.MissingData) {
		return cluster.Search(ctx, c.Live, discovery, owner, func(object *model.Object) model.Sync {
			sync, err := gitops.SyncOf(object)
			if err != nil {
				sync.MissingData = describeMalformed(object, err)
			}
			return sync
		})
	})
}

// ArgoCDSettings reads argocd-cm and argocd-cmd-params-cm in every namespace,
// or in fallbackNamespace if that fails.
func (c *Client) ArgoCDSettings(
	ctx context.Context, discovery model.Discovery, fallbackNamespace string,
) model.Fact[[]model.ArgoCDSettings] {
	names := []string{gitops.SettingsConfigMap, gitops.ParametersConfigMap}
	configMaps := readEach(names, func(name string) ([]*model.Object, *model.MissingData) {
		ref := model.Ref{APIVersion: "v1", Kind: "ConfigMap", Name: name}
		identity := func(object *model.Object) *model.Object { return object }
		found, missing := cluster.Search(ctx, c.Live, discovery, ref, identity)
		if missing == nil {
			return found, nil
		}
		ref.Namespace = fallbackNamespace
		found, _ = cluster.Search(ctx, c.Live, discovery, ref, identity)
		if len(found) > 0 {
			return found, nil
		}
		return nil, missing
	})
	var all []model.ArgoCDSettings
	missing := configMaps.MissingData
	for _, group := range lists.GroupBy(configMaps.Value, func(o *model.Object) string { return o.Namespace }) {
		settings := model.ArgoCDSettings{Namespace: group[0].Namespace}
		for _, configMap := range group {
			if err := gitops.ApplySettings(&settings, configMap); err != nil {
				missing = describeMalformed(configMap, err)
			}
		}
		all = append(all, settings)
	}
	return model.Found(all, missing)
}

// KEDAWebhooks reads KEDA's webhook configuration, reduced by gitops.WebhookSelectors.
func (c *Client) KEDAWebhooks(ctx context.Context, name string) model.Fact[json.RawMessage] {
	query := cluster.Query{APIVersion: "admissionregistration.k8s.io/v1", Resource: "validatingwebhookconfigurations"}
	live, missing := c.Get(ctx, query, name)
	return model.Found(gitops.WebhookSelectors(live), missing)
}

func describeMalformed(object *model.Object, err error) *model.MissingData {
	return &model.MissingData{Reason: object.Describe() + " in the cluster is not valid: " + gitops.Explain(err), Kind: model.Malformed}
}

// ClusterSecrets returns the Secrets that register clusters with the Argo CD in namespace.
func (c *Client) ClusterSecrets(ctx context.Context, namespace string) ([]*model.Object, *model.MissingData) {
	query := cluster.Query{APIVersion: "v1", Resource: "secrets", Namespaced: true, Namespace: namespace}
	query.Labels = "argocd.argoproj.io/secret-type=cluster"
	kind := model.Ref{APIVersion: "v1", Kind: "Secret"}
	return cluster.List(ctx, c.Live, query, func(item *json.RawMessage) (*model.Object, bool) {
		return cluster.NewObject(kind, *item), true
	})
}
