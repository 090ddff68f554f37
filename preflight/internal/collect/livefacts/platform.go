package livefacts

import (
	"context"
	"encoding/json"
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	storagev1 "k8s.io/api/storage/v1"
	apiextensionsv1 "k8s.io/apiextensions-api/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"keda-preflight/preflight/internal/cluster"
	"keda-preflight/preflight/internal/collect/extract/platform"
	"keda-preflight/preflight/internal/model"
)

// PlatformReader reads the objects that an upgrade of Kubernetes affects, in the API versions that the server has.
type PlatformReader struct {
	*Client
	Context   context.Context
	Discovery model.Discovery
}

// crdsPerPage is small because a CRD contains its schemas, which can total a megabyte.
const crdsPerPage = 50

// objectPointer is a pointer to a generated Kubernetes type.
type objectPointer[T any] interface {
	*T
	GetName() string
	GetNamespace() string
}

// resolveQuery uses the first of apiVersions that serves kind, or whose discovery failed.
func (r PlatformReader) resolveQuery(namespace, kind string, apiVersions ...string) (*cluster.Query, *model.MissingData) {
	for _, apiVersion := range apiVersions {
		query, missing := cluster.ResolveQuery(r.Discovery, model.Ref{APIVersion: apiVersion, Kind: kind, Namespace: namespace})
		if query != nil || missing != nil {
			return query, missing
		}
	}
	return nil, nil
}

// listKind returns the facts that extract takes from each object of kind. A kind that is not served has none.
func listKind[ItemList, Item, Result any, P objectPointer[Item], L cluster.TypedList[ItemList]](
	r PlatformReader, extract func(model.Origin, P) []Result, namespace, kind string, apiVersions ...string,
) model.Fact[[]Result] {
	query, missing := r.resolveQuery(namespace, kind, apiVersions...)
	if query == nil {
		return model.Found[[]Result](nil, missing)
	}
	if kind == "CustomResourceDefinition" {
		query.PageSize = crdsPerPage
	}
	results, missing := cluster.ListTyped[ItemList, Item, []Result, L](r.Context, r.Live, *query, func(item *Item) ([]Result, bool) {
		return extract(newOrigin(query.APIVersion, kind, P(item)), item), true
	})
	return model.Found(slices.Concat(results...), missing)
}

// getByName is listKind for the named objects only.
func getByName[Item, Result any, P objectPointer[Item]](
	r PlatformReader, extract func(model.Origin, P) []Result, namespace, kind, apiVersion string, names []string,
) model.Fact[[]Result] {
	query, missing := r.resolveQuery(namespace, kind, apiVersion)
	if query == nil {
		return model.Found[[]Result](nil, missing)
	}
	return readEach(names, func(name string) ([]Result, *model.MissingData) {
		data, missing := r.Get(r.Context, *query, name)
		if data == nil {
			return nil, missing
		}
		item := P(new(Item))
		if json.Unmarshal(data, item) != nil {
			return nil, query.MissingData("get", errUndecodable)
		}
		return extract(newOrigin(apiVersion, kind, item), item), nil
	})
}

func newOrigin[T any, P objectPointer[T]](apiVersion, kind string, item P) model.Origin {
	return model.Origin{Ref: model.Ref{APIVersion: apiVersion, Kind: kind, Namespace: item.GetNamespace(), Name: item.GetName()}}
}

// Nodes lists all nodes.
func (r PlatformReader) Nodes() model.Fact[[]model.Node] {
	return listKind[corev1.NodeList](r, platform.Node, "", "Node", "v1")
}

// OtherTemplates lists the pod templates of DaemonSets and CronJobs, which no other input reads.
func (r PlatformReader) OtherTemplates(namespace string) model.Fact[[]model.PodSet] {
	return readAll(func() model.Fact[[]model.PodSet] {
		return listKind[appsv1.DaemonSetList](r, func(origin model.Origin, d *appsv1.DaemonSet) []model.PodSet {
			return []model.PodSet{platform.Template(origin, &d.ObjectMeta, nil, &d.Spec.Template)}
		}, namespace, "DaemonSet", "apps/v1")
	}, func() model.Fact[[]model.PodSet] {
		return listKind[batchv1.CronJobList](r, func(origin model.Origin, c *batchv1.CronJob) []model.PodSet {
			return []model.PodSet{platform.Template(origin, &c.ObjectMeta, nil, &c.Spec.JobTemplate.Spec.Template)}
		}, namespace, "CronJob", "batch/v1", "batch/v1beta1")
	})
}

// Budgets lists the PodDisruptionBudgets of namespace, or of all namespaces for "".
func (r PlatformReader) Budgets(namespace string) model.Fact[[]model.Budget] {
	return listKind[policyv1.PodDisruptionBudgetList](r, platform.Budget, namespace, "PodDisruptionBudget", "policy/v1", "policy/v1beta1")
}

// Volumes lists the StorageClasses and PersistentVolumes, except those of CSI drivers, which no upgrade removes.
func (r PlatformReader) Volumes() model.Fact[[]model.Volume] {
	all := readAll(func() model.Fact[[]model.Volume] {
		return listKind[corev1.PersistentVolumeList](r, platform.Volume, "", "PersistentVolume", "v1")
	}, func() model.Fact[[]model.Volume] {
		return listKind[storagev1.StorageClassList](r, platform.Class, "", "StorageClass", "storage.k8s.io/v1")
	})
	all.Value = slices.DeleteFunc(all.Value, func(volume model.Volume) bool { return volume.Plugin == "csi" })
	return all
}

// CSIDrivers lists the names of the CSI drivers.
func (r PlatformReader) CSIDrivers() model.Fact[[]model.Origin] {
	return listKind[metav1.PartialObjectMetadataList](r, platform.Named, "", "CSIDriver", "storage.k8s.io/v1", "storage.k8s.io/v1beta1")
}

// Namespaces lists the labels of all namespaces.
func (r PlatformReader) Namespaces() model.Fact[[]model.Namespace] {
	return listKind[metav1.PartialObjectMetadataList](r, platform.Namespace, "", "Namespace", "v1")
}

// Webhooks reads the admission webhooks, and the conversion webhooks of all CRDs or of those named.
func (r PlatformReader) Webhooks(allCRDs bool, crds []string) model.Fact[[]model.Webhook] {
	const admission, extensions = "admissionregistration.k8s.io/v1", "apiextensions.k8s.io/v1"
	return readAll(func() model.Fact[[]model.Webhook] {
		return listKind[admissionv1.MutatingWebhookConfigurationList](r, platform.Mutating, "", "MutatingWebhookConfiguration", admission)
	}, func() model.Fact[[]model.Webhook] {
		return listKind[admissionv1.ValidatingWebhookConfigurationList](r, platform.Validating, "", "ValidatingWebhookConfiguration", admission)
	}, func() model.Fact[[]model.Webhook] {
		if allCRDs {
			return listKind[apiextensionsv1.CustomResourceDefinitionList](r, platform.Conversion, "", "CustomResourceDefinition", extensions)
		}
		return getByName(r, platform.Conversion, "", "CustomResourceDefinition", extensions, crds)
	})
}

// Configs reads the ConfigMaps in which kubeadm and EKS store configuration.
// Before 1.24, the name of the kubelet's includes the minor version.
func (r PlatformReader) Configs(minor string) model.Fact[[]model.Config] {
	names := []string{"kubeadm-config", "kubelet-config", "kubelet-config-" + minor, "kube-proxy", "kube-proxy-config"}
	return getByName(r, platform.Config, metav1.NamespaceSystem, "ConfigMap", "v1", names)
}
