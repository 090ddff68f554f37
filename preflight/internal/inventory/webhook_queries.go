package inventory

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"keda-preflight/preflight/internal/model"
)

// NeedsNamespaces reports whether the webhook's namespaceSelector uses a label other than the namespace's name.
func NeedsNamespaces(hook model.Webhook) bool {
	compiled, err := metav1.LabelSelectorAsSelector(hook.Namespaces)
	if err != nil {
		return false
	}
	requirements, _ := compiled.Requirements()
	return slices.ContainsFunc(requirements, func(r labels.Requirement) bool { return r.Key() != corev1.LabelMetadataName })
}

// ListServiceWebhooks returns the webhooks that call a Service, after changed has replaced live.
func ListServiceWebhooks(live, changed []model.Webhook) []model.Webhook {
	return slices.DeleteFunc(Overlay(live, changed), func(hook model.Webhook) bool { return hook.Service.Name == "" })
}

// NeedsPods reports whether the change touches a webhook or its Service, and does not contain the pods of that Service.
func NeedsPods(hook model.Webhook, change model.Platform) bool {
	at := slices.IndexFunc(change.Services.Value, func(s model.Service) bool { return s.Ref == hook.Service })
	return at < 0 && hook.InChange || at >= 0 && len(SelectPods(change.Services.Value[at], change.Templates.Value)) == 0
}

// SelectPods returns the sets that the selector of service matches.
func SelectPods(service model.Service, sets []model.PodSet) (selected []model.PodSet) {
	selector := labels.SelectorFromValidatedSet(service.Selector)
	for _, set := range sets {
		if set.Namespace == service.Namespace && !selector.Empty() && selector.Matches(labels.Set(set.Labels)) {
			selected = append(selected, set)
		}
	}
	return selected
}
