package platform

import (
	"cmp"

	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/apply"
	"keda-preflight/preflight/internal/checks/internal/admission"
	"keda-preflight/preflight/internal/checks/internal/overlay"
	"keda-preflight/preflight/internal/checks/internal/writes"
	"keda-preflight/preflight/internal/input"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
)

// requiredWrite is a request that the change or the upgrade must make.
type requiredWrite struct {
	admission.Request
	description message.Message
	// object is set for an object of the change, whose live counterpart determines the operation.
	object *model.Object
}

// findMatchingWrite describes the first write for which the API server calls the webhook.
// If there is none, it describes the first whose matchConditions cannot be evaluated, or returns zero.
func findMatchingWrite(
	p *analysis.Pass, matcher *admission.Matcher, hook model.Webhook, required []requiredWrite,
) (description message.Message, match admission.Match) {
	for _, write := range required {
		result := matchWrite(p, matcher, hook, write)
		if result.IsCalled {
			return write.description, result
		}
		if result.MissingData != nil && description.IsZero() {
			description, match = write.description, result
		}
	}
	return description, match
}

func matchWrite(p *analysis.Pass, matcher *admission.Matcher, hook model.Webhook, write requiredWrite) admission.Match {
	if write.object == nil {
		return matcher.Match(hook, write.Request)
	}
	create, update := write.Request, write.Request
	create.Operation, update.Operation = "CREATE", "UPDATE"
	onCreate, onUpdate := matcher.Match(hook, create), matcher.Match(hook, update)
	if onCreate.IsCalled == onUpdate.IsCalled && onCreate.IsSkipped() == onUpdate.IsSkipped() {
		return onCreate
	}
	live := p.Get(input.Live, write.object)
	switch {
	case live.Value != nil:
		return onUpdate
	case live.Complete || p.Cluster.APIsOnly:
		return onCreate
	}
	return admission.Match{}
}

func listRequiredWrites(p *analysis.Pass) []requiredWrite {
	change := p.Change()
	var required []requiredWrite
	for _, unit := range change.Units {
		plan := writes.NewPlan(p, unit)
		for _, object := range unit.Objects {
			if writes.IsSent(plan.Write(object)) {
				write := newObjectWrite(p, "", object.Ref, apply.MetadataOf(object.JSON).Labels)
				write.object, write.Manifest = object, object.JSON
				required = append(required, write)
			}
		}
		if plan.KeepsRelease() {
			required = append(required, newReleaseRecordWrite(unit.Namespace))
		}
	}
	for _, set := range overlay.Changed(p, input.Templates) {
		required = append(required, listPodWrites(p, set)...)
	}
	if change.KEDA != nil && len(change.Units) == 0 {
		required = append(required, listKEDAWrites(p, *change.KEDA)...)
	}
	if set := change.AddOn; set != nil {
		required = append(append(required, newObjectWrite(p, "UPDATE", set.Ref, set.Labels)), listPodWrites(p, *set)...)
		if set.Manager.Installer == model.ByHelm {
			required = append(required, newReleaseRecordWrite(set.Manager.Namespace))
		}
	}
	if p.ReplacesNodes() {
		required = append(required, listUpgradeWrites(p)...)
	}
	return required
}

func newObjectWrite(p *analysis.Pass, operation string, ref model.Ref, labels map[string]string) requiredWrite {
	resource, _ := p.ResourceOf(ref.APIVersion, ref.Kind)
	if !resource.Namespaced {
		ref.Namespace = ""
	}
	request := admission.Request{
		Operation: operation, APIVersion: ref.APIVersion, Kind: ref.Kind, Resource: resource.Name, Object: ref, Labels: labels,
	}
	return requiredWrite{Request: request, description: describeObject(ref)}
}

func describeObject(ref model.Ref) message.Message {
	ref.APIVersion = "" // It is not shown, so it must not identify the problem.
	return objectWrite.With(ref)
}

func newReleaseRecordWrite(namespace string) requiredWrite {
	request := admission.Request{
		Operation: "CREATE", APIVersion: "v1", Kind: "Secret", Resource: "secrets",
		Object: model.Ref{Namespace: namespace}, Labels: map[string]string{"owner": "helm"},
	}
	return requiredWrite{Request: request, description: releaseRecordWrite}
}

func listPodWrites(p *analysis.Pass, set model.PodSet) []requiredWrite {
	if set.Kind == "Pod" || set.Replicas != nil && *set.Replicas == 0 {
		return nil
	}
	required := []requiredWrite{{Request: admission.NewPodRequest(set, ""), description: newPodWrite.With(describeObject(set.Ref))}}
	if set.Kind == "Deployment" {
		replicaSet := model.Ref{APIVersion: "apps/v1", Kind: "ReplicaSet", Namespace: set.Namespace, Name: set.Name}
		required = append(required, newObjectWrite(p, "CREATE", replicaSet, set.Labels))
	}
	return required
}

// listKEDAWrites returns the writes of a KEDA that is specified only by its version, from the kinds that its chart renders.
func listKEDAWrites(p *analysis.Pass, next model.KEDA) (required []requiredWrite) {
	operation, installed := "CREATE", model.KEDA{}
	if all := p.Read(input.KEDA).Value; len(all) > 0 {
		operation, installed = "UPDATE", all[0]
	}
	operator := model.PodSet{Labels: map[string]string{"app": "keda-operator", "app.kubernetes.io/name": "keda-operator"}}
	operator.Ref = model.Ref{APIVersion: "apps/v1", Kind: "Deployment"}
	operator.Namespace, operator.Name = cmp.Or(installed.Namespace, "keda"), cmp.Or(installed.Name, "keda-operator")
	chart, _ := p.Matrix.ChartFor(next.Version)
	for _, kind := range chart.Renders {
		ref := model.Ref{APIVersion: kind.APIVersion, Kind: kind.Kind, Namespace: operator.Namespace}
		write := newObjectWrite(p, operation, ref, operator.Labels)
		write.description = kedaResourceWrite.With(write.Resource)
		required = append(required, write)
	}
	if installed.Installer == model.ByHelm || installed.Installer == "" {
		required = append(required, newReleaseRecordWrite(operator.Namespace))
	}
	return append(required, listPodWrites(p, operator)...)
}

// listUpgradeWrites returns the writes of draining and replacing the nodes, and of upgrading what runs in kube-system.
func listUpgradeWrites(p *analysis.Pass) (required []requiredWrite) {
	for _, set := range overlay.ListWorkloads(p) {
		if set.Static || set.Kind == "Pod" && set.InChange || set.Replicas != nil && *set.Replicas == 0 {
			continue
		}
		name := describeObject(set.Ref)
		if set.Kind != "Pod" {
			required = append(required, requiredWrite{Request: admission.NewPodRequest(set, ""), description: replacementWrite.With(name)})
		}
		if isEvictedByDrain(set) {
			eviction := admission.NewPodRequest(set, "eviction")
			eviction.Labels = nil // The objectSelector is matched against the Eviction, which has no labels.
			required = append(required, requiredWrite{Request: eviction, description: evictionWrite.With(name)})
		}
	}
	if p.Cluster.APIsOnly {
		return required
	}
	// Every upgrade makes these writes, even if no pod or node was read.
	system := model.PodSet{Origin: model.Origin{Ref: model.Ref{Namespace: "kube-system"}}}
	node := newObjectWrite(p, "UPDATE", model.Ref{APIVersion: "v1", Kind: "Node"}, nil)
	node.description = cordonWrite
	return append(required, requiredWrite{Request: admission.NewPodRequest(system, ""), description: systemPodWrite}, node)
}
