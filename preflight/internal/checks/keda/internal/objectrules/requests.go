package objectrules

import (
	"slices"

	"keda-preflight/preflight/internal/collect/extract/autoscaling"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
)

type requestParameters struct {
	Resource, Container string
	Workload            message.Message
}

var (
	missingRequest = message.Define[requestParameters](
		"has a {{.Resource}} trigger, but container {{.Container}} of {{.Workload}} requests no {{.Resource}}")
	setRequest = message.Define[requestParameters]("set resources.requests.{{.Resource}} on container {{.Container}} of {{.Workload}}, " +
		"or name another container in the trigger's metadata.containerName")

	missingWorkload = message.Define[message.Message]("has a cpu or memory trigger for {{.}}, which is in neither the cluster nor the change")
	createWorkload  = message.Fixed("create the workload before the ScaledObject, or correct scaleTargetRef")
)

// findMissingRequests matches each cpu or memory trigger whose workload does not request that resource.
func (e *Evaluator) findMissingRequests(object *model.KEDAObject, exemptions []string) []Match {
	if !autoscaling.NeedsRequests(*object) {
		return nil
	}
	workload, found := e.workloads().Value[object.Target.Identity()]
	if !found {
		return e.matchMissingWorkload(object)
	}
	var matches []Match
	for i, trigger := range object.Triggers {
		if !autoscaling.IsResourceTrigger(trigger) {
			continue
		}
		resource := trigger["type"]
		// The HPA ignores pod-level resources in a metric for one container.
		usesPodResources := trigger["metadata.containerName"] == "" && slices.Contains(workload.PodResources, resource)
		if usesPodResources && slices.Contains(exemptions, "pod-level") {
			continue
		}
		container, found := findContainerWithoutRequest(workload, trigger, slices.Contains(exemptions, "limit"))
		if !found || slices.Contains(exemptions, "limit-range") && e.mayHaveDefault(object.Namespace, resource) {
			continue
		}
		parameters := requestParameters{resource, container, describeRef(workload.Ref)}
		matches = append(matches, Match{
			Path:             TriggerPath(i),
			Description:      missingRequest.With(parameters),
			Remediation:      setRequest.With(parameters),
			IsCausedByChange: workload.InChange,
		})
	}
	return matches
}

func findContainerWithoutRequest(workload model.Workload, trigger model.Fields, acceptsLimit bool) (name string, found bool) {
	resource, selectedName := trigger["type"], trigger["metadata.containerName"]
	for _, container := range workload.Containers {
		hasResource := slices.Contains(container.Requests, resource) || acceptsLimit && slices.Contains(container.Limits, resource)
		if !hasResource && (selectedName == "" || selectedName == container.Name) {
			return container.Name, true
		}
	}
	return "", false
}

// mayHaveDefault is true if a LimitRange sets a default for resource, or if some LimitRanges could not be read.
func (e *Evaluator) mayHaveDefault(namespace, resource string) bool {
	defaults := e.resourceDefaults()
	return slices.Contains(defaults.Value[namespace], resource) || !defaults.Complete
}

// matchMissingWorkload does not match a live object, which already scales nothing.
func (e *Evaluator) matchMissingWorkload(object *model.KEDAObject) []Match {
	if e.pass.Cluster.APIsOnly {
		e.unresolvedWorkloads[object.Target] = true
		return nil
	}
	if !e.workloads().Complete || !object.InChange {
		return nil
	}
	return []Match{{
		Path:        targetPath,
		Description: missingWorkload.With(describeRef(object.Target)),
		Remediation: createWorkload,
		IsAvoidable: true,
	}}
}
