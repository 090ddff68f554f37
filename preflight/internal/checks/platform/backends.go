package platform

import (
	"maps"
	"slices"

	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/checks/internal/overlay"
	"keda-preflight/preflight/internal/input"
	"keda-preflight/preflight/internal/inventory"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
)

// webhookInputs are the inputs of admission.Matcher and backendIndex.
var webhookInputs = input.Of(input.Webhooks, input.Services, input.Namespaces, overlay.PodInputs)

// backendIndex finds the Service and the pods of a webhook, before and after the change.
type backendIndex struct {
	p           *analysis.Pass
	live, after map[model.Ref]model.Service
	// missingServices is set if the list of live Services is incomplete.
	// The caller must record it for each webhook that affects the run.
	missingServices *model.MissingData
}

func newBackendIndex(p *analysis.Pass) *backendIndex {
	live := p.Unrecorded().Read(input.Services)
	b := &backendIndex{p: p, live: map[model.Ref]model.Service{}, missingServices: live.Missing()}
	for _, service := range live.Value {
		b.live[service.Ref] = service
	}
	b.after = maps.Clone(b.live)
	for _, service := range overlay.Changed(p, input.Services) {
		b.after[service.Ref] = service
	}
	return b
}

// findService returns the webhook's Service as it is after the change.
func (b *backendIndex) findService(hook model.Webhook) (model.Service, bool) {
	service, found := b.after[hook.Service]
	return service, found
}

// findPods returns the pods of the change that service selects or, if there are none, those of the cluster.
func (b *backendIndex) findPods(service model.Service) (sets []model.PodSet, isComplete bool) {
	changed := overlay.Changed(b.p, input.Templates)
	if sets := inventory.SelectPods(service, changed); len(sets) > 0 {
		return sets, true
	}
	pods, templates := b.p.Read(input.Pods), b.p.Read(input.Templates)
	live := inventory.SelectPods(service, inventory.Overlay(templates.Value, pods.Value))
	return inventory.Without(live, changed), pods.Complete && templates.Complete
}

// findCurrentOutage returns why the webhook is unavailable before the change, or zero if it is not known to be.
func (b *backendIndex) findCurrentOutage(hook model.Webhook) (outage message.Message) {
	service, found := b.live[hook.Service]
	switch {
	case b.missingServices != nil || service.External:
	case !found:
		return serviceNotFound
	case !slices.Contains(service.Ports, hook.Port):
		return portNotFound.With(int(hook.Port))
	case !service.Ready:
		return noReadyEndpoint
	}
	return outage
}

// findOutage returns why the webhook is unavailable after the change, or zero if it is not known to be.
func (b *backendIndex) findOutage(hook model.Webhook) (outage message.Message) {
	service, found := b.findService(hook)
	live, isLive := b.live[hook.Service]
	startsPods := func(set model.PodSet) bool { return set.InChange && (set.Replicas == nil || *set.Replicas > 0) }
	switch {
	case !found && b.missingServices == nil:
		return serviceNotFound
	case !found || service.External:
	case !slices.Contains(service.Ports, hook.Port):
		return portNotFound.With(int(hook.Port))
	case b.missingServices != nil:
	case slices.ContainsFunc(inventory.SelectPods(service, overlay.Changed(b.p, input.Templates)), startsPods):
	case isLive && maps.Equal(live.Selector, service.Selector):
		if !live.Ready {
			return noReadyEndpoint
		}
	case len(service.Selector) == 0: // Its owner manages the endpoints.
	default:
		sets, isComplete := b.findPods(service)
		if isComplete && !slices.ContainsFunc(sets, func(set model.PodSet) bool { return set.Ready > 0 }) {
			return noReadyPod
		}
	}
	return outage
}

// findOtherNamespace returns the namespace in which the change has a Service with the name of the webhook's missing one, or "".
func (b *backendIndex) findOtherNamespace(hook model.Webhook) string {
	if _, found := b.findService(hook); found {
		return ""
	}
	hasSameName := func(service model.Service) bool { return service.Name == hook.Service.Name }
	service, _ := lists.Find(overlay.Changed(b.p, input.Services), hasSameName)
	return service.Namespace
}
