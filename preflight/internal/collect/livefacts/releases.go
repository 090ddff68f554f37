package livefacts

import (
	"context"

	corev1 "k8s.io/api/core/v1"

	"keda-preflight/preflight/internal/cluster"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/render/helm/storage"
)

// recordsPerPage is small because a release record can be 1 MiB. About 50 KiB is usual.
const recordsPerPage = 64

// Releases lists the Helm releases of namespace, or of all namespaces for "". The server omits superseded revisions.
func (c *Client) Releases(ctx context.Context, namespace string) model.Fact[[]model.Release] {
	records, missing := c.listRecords(ctx, namespace, "owner=helm,status!=superseded", storage.DecodeSummary)
	var releases []model.Release
	for _, record := range storage.SelectCurrent(records) {
		releases = append(releases, record.Release)
	}
	return model.Found(releases, missing)
}

// Release returns the complete record of the revision that Helm would upgrade from, or nil if there is none.
func (c *Client) Release(ctx context.Context, namespace, name string) model.Fact[*storage.Record] {
	records, missing := c.listRecords(ctx, namespace, "owner=helm,status!=superseded,name="+name, storage.Decode)
	for _, record := range storage.SelectCurrent(records) {
		return model.Found(&record, missing)
	}
	return model.Found[*storage.Record](nil, missing)
}

func (c *Client) listRecords(
	ctx context.Context, namespace, labels string, decode func(storage.Object) storage.Record,
) ([]storage.Record, *model.MissingData) {
	stored := readEach([]string{"secrets", "configmaps"}, func(resource string) ([]storage.Record, *model.MissingData) {
		query := cluster.Query{
			APIVersion: "v1", Resource: resource, Namespace: namespace, Namespaced: true,
			Labels: labels, PageSize: recordsPerPage, Uncompressed: true,
		}
		if resource == "secrets" {
			return cluster.ListTyped[corev1.SecretList](ctx, c.Live, query, func(secret *corev1.Secret) (storage.Record, bool) {
				return decode(storage.Object{Kind: "Secret", Meta: &secret.ObjectMeta, Payload: secret.Data["release"]}), true
			})
		}
		return cluster.ListTyped[corev1.ConfigMapList](ctx, c.Live, query, func(configMap *corev1.ConfigMap) (storage.Record, bool) {
			return decode(storage.Object{Kind: "ConfigMap", Meta: &configMap.ObjectMeta, Payload: []byte(configMap.Data["release"])}), true
		})
	})
	return stored.Value, stored.MissingData
}
