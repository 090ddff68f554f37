package livefacts

import (
	"context"

	appsv1 "k8s.io/api/apps/v1"

	"keda-preflight/preflight/internal/cluster"
	"keda-preflight/preflight/internal/collect/extract/autoscaling"
	"keda-preflight/preflight/internal/collect/extract/controller"
	"keda-preflight/preflight/internal/collect/extract/operator"
	"keda-preflight/preflight/internal/collect/extract/platform"
	"keda-preflight/preflight/internal/model"
)

// Deployment contains the facts that all inputs need from a Deployment or a StatefulSet, so that each kind is listed once.
type Deployment struct {
	model.Workload
	Template     model.PodSet
	Environments []model.Environment
	// KEDA is set for KEDA's operator, which no name or label identifies reliably.
	KEDA *model.KEDA
	// Controller is set if it runs Argo CD or a Flux controller.
	Controller *controller.Workload
}

// Deployments lists the Deployments of namespace, or of all namespaces for "".
func (c *Client) Deployments(ctx context.Context, namespace string) model.Fact[[]Deployment] {
	query := cluster.Query{APIVersion: "apps/v1", Resource: "deployments", Namespace: namespace, Namespaced: true}
	return model.Found(cluster.ListTyped[appsv1.DeploymentList](ctx, c.Live, query, func(d *appsv1.Deployment) (Deployment, bool) {
		facts := Deployment{Workload: autoscaling.LiveWorkload("Deployment", &d.ObjectMeta, &d.Spec.Template.Spec)}
		facts.Template = platform.Template(facts.Origin, &d.ObjectMeta, d.Spec.Replicas, &d.Spec.Template)
		facts.Environments = autoscaling.LiveEnvironments(d.Spec.Template.Spec.Containers)
		facts.Controller = controller.ParseWorkload(d.Labels, d.Spec.Template.Spec.Containers)
		if keda, ok := operator.Recognise(d); ok {
			facts.KEDA = new(keda)
		}
		return facts, true
	}))
}

// StatefulSets lists the StatefulSets of namespace, or of all namespaces for "".
func (c *Client) StatefulSets(ctx context.Context, namespace string) model.Fact[[]Deployment] {
	query := cluster.Query{APIVersion: "apps/v1", Resource: "statefulsets", Namespace: namespace, Namespaced: true}
	return model.Found(cluster.ListTyped[appsv1.StatefulSetList](ctx, c.Live, query, func(s *appsv1.StatefulSet) (Deployment, bool) {
		facts := Deployment{Workload: autoscaling.LiveWorkload("StatefulSet", &s.ObjectMeta, &s.Spec.Template.Spec)}
		facts.Template = platform.Template(facts.Origin, &s.ObjectMeta, s.Spec.Replicas, &s.Spec.Template)
		return facts, true
	}))
}
