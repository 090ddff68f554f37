package livefacts

import (
	"context"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"keda-preflight/preflight/internal/cluster"
	"keda-preflight/preflight/internal/model"
)

// nodeSampleSize is more than one because a virtual node does not have the distribution's labels.
const nodeSampleSize = 5

// NodeDistribution detects the distribution from a sample of nodes.
func (c *Client) NodeDistribution(ctx context.Context) model.Fact[string] {
	query := cluster.Query{APIVersion: "v1", Resource: "nodes", PageSize: nodeSampleSize, FirstPageOnly: true}
	names, missing := cluster.ListTyped[corev1.NodeList](ctx, c.Live, query, func(node *corev1.Node) (string, bool) {
		name := detectNodeDistribution(node)
		return name, name != ""
	})
	if len(names) > 0 {
		return model.Known(names[0])
	}
	return model.Found("", missing)
}

// A provider ID of azure://, aws:// or gce:// identifies a cloud provider, not a managed service, so it is ignored.
func detectNodeDistribution(node *corev1.Node) string {
	hasLabel := func(label string) bool { return metav1.HasLabel(node.ObjectMeta, label) }
	switch {
	case hasLabel("kubernetes.azure.com/cluster"):
		return model.AKS
	case hasLabel("eks.amazonaws.com/nodegroup"):
		return model.EKS
	case hasLabel("cloud.google.com/gke-nodepool"):
		return model.GKE
	case node.Labels["microk8s.io/cluster"] == "true":
		return model.MicroK8s
	case strings.HasPrefix(node.Spec.ProviderID, "k3s://"):
		return model.K3s
	case strings.HasPrefix(node.Spec.ProviderID, "kind://"):
		return model.Kind
	// Cluster API and minikube run kubeadm themselves.
	case node.Annotations["cluster.x-k8s.io/machine"] != "":
		return model.ClusterAPI
	case node.Annotations["kubeadm.alpha.kubernetes.io/cri-socket"] != "" && !hasLabel("minikube.k8s.io/name"):
		return model.Kubeadm
	default:
		return ""
	}
}
