package livefacts

import (
	"cmp"
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/apimachinery/pkg/types"

	"keda-preflight/preflight/internal/collect/extract/platform"
	"keda-preflight/preflight/internal/model"
)

// Services lists the Services of namespaces, where "" means all, and records whether each has a ready endpoint.
func (r PlatformReader) Services(namespaces []string) model.Fact[[]model.Service] {
	return readEach(namespaces, func(namespace string) ([]model.Service, *model.MissingData) {
		var services model.Fact[[]model.Service]
		var listing sync.WaitGroup
		listing.Go(func() { services = listKind[corev1.ServiceList](r, platform.Service, namespace, "Service", "v1") })
		// Before Kubernetes 1.21 there are only Endpoints, and in later versions only a controller mirrors them to EndpointSlices.
		endpoints := readAll(func() model.Fact[[]readiness] {
			return listKind[discoveryv1.EndpointSliceList](r, getSliceReadiness, namespace, "EndpointSlice", "discovery.k8s.io/v1")
		}, func() model.Fact[[]readiness] {
			return listKind[corev1.EndpointsList](r, getEndpointsReadiness, namespace, "Endpoints", "v1")
		})
		listing.Wait()
		if services.Complete && len(services.Value) == 0 {
			return nil, nil
		}
		ready := map[types.NamespacedName]bool{}
		for _, each := range endpoints.Value {
			ready[each.service] = ready[each.service] || each.ready
		}
		for i := range services.Value {
			service := &services.Value[i]
			service.Ready = ready[types.NamespacedName{Namespace: service.Namespace, Name: service.Name}]
		}
		return services.Value, cmp.Or(services.MissingData, endpoints.MissingData)
	})
}

type readiness struct {
	service types.NamespacedName
	ready   bool
}

func getSliceReadiness(_ model.Origin, slice *discoveryv1.EndpointSlice) []readiness {
	ready := slices.ContainsFunc(slice.Endpoints, func(endpoint discoveryv1.Endpoint) bool {
		return endpoint.Conditions.Ready == nil || *endpoint.Conditions.Ready
	})
	return []readiness{{types.NamespacedName{Namespace: slice.Namespace, Name: slice.Labels[discoveryv1.LabelServiceName]}, ready}}
}

func getEndpointsReadiness(_ model.Origin, endpoints *corev1.Endpoints) []readiness {
	ready := slices.ContainsFunc(endpoints.Subsets, func(s corev1.EndpointSubset) bool { return len(s.Addresses) > 0 })
	return []readiness{{types.NamespacedName{Namespace: endpoints.Namespace, Name: endpoints.Name}, ready}}
}
