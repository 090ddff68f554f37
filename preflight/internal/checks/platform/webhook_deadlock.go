package platform

import (
	"encoding/json"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/checks/internal/admission"
	"keda-preflight/preflight/internal/checks/internal/kubectl"
	"keda-preflight/preflight/internal/checks/internal/overlay"
	"keda-preflight/preflight/internal/input"
	"keda-preflight/preflight/internal/inventory"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
)

// WebhookDeadlockCheck reports the admission webhooks that fail closed on the creation of their own pods.
var WebhookDeadlockCheck = analysis.Check{
	ID:    "webhook.deadlock",
	Title: "Can each webhook's own pods be created while it is down?",
	Reads: webhookInputs,
	Run:   checkWebhookDeadlocks,
}

func checkWebhookDeadlocks(p *analysis.Pass) []model.Finding {
	hooks := inventory.ListServiceWebhooks(nil, overlay.InQuestion(p, input.Webhooks))
	hooks = slices.DeleteFunc(hooks, func(hook model.Webhook) bool {
		return hook.Converts || !hook.InChange && !p.InScope(hook.Service.Namespace)
	})
	if len(hooks) == 0 {
		return analysis.SkipAbsent(p, "admission webhook that calls a Service")
	}
	backends, matcher := newBackendIndex(p), admission.NewMatcher(p)
	var findings []model.Finding
	for _, hook := range hooks {
		if hook.FailsOpen {
			continue
		}
		if pods, match := matchOwnPods(p, backends, matcher, hook); !match.IsSkipped() {
			findings = append(findings, reportDeadlock(hook, pods, match.MissingData))
		}
	}
	return analysis.PassIfEmpty(findings, webhooksSubject, noDeadlock.With(len(hooks)))
}

// matchOwnPods describes the pods that serve a webhook, and returns whether the API server calls it for all of them.
func matchOwnPods(
	p *analysis.Pass, backends *backendIndex, matcher *admission.Matcher, hook model.Webhook,
) (pods message.Message, match admission.Match) {
	anyPod := model.PodSet{Origin: model.Origin{Ref: model.Ref{Namespace: hook.Service.Namespace}}}
	withoutObjectSelector := hook
	withoutObjectSelector.Objects = nil
	anyPodMatch := matcher.Match(withoutObjectSelector, admission.NewPodRequest(anyPod, ""))
	if anyPodMatch.IsSkipped() {
		return pods, admission.Match{}
	}
	var sets []model.PodSet
	service, found := backends.findService(hook)
	if !service.InChange {
		p.RecordMissing(input.Services.Name, backends.missingServices)
	}
	switch {
	case found && len(service.Selector) > 0:
		sets, _ = backends.findPods(service)
	case found, !p.Cluster.APIsOnly:
		// It runs outside the cluster, or its Service is missing, which webhook.backend reports.
		return pods, admission.Match{}
	}
	if len(sets) == 0 && hook.Objects != nil {
		return pods, admission.Match{}
	}
	if len(sets) == 0 {
		return podsInNamespace.With(hook.Service.Namespace), anyPodMatch
	}
	match.IsCalled = true
	for _, set := range sets {
		result := matcher.Match(hook, admission.NewPodRequest(set, ""))
		if set.Static || result.IsSkipped() {
			return pods, admission.Match{}
		}
		if match.IsCalled {
			match = result
		}
	}
	return podsOfWorkloads.With(listWorkloadNames(sets)), match
}

// reportDeadlock returns an unknown finding if missing, the reason that the matchConditions cannot be evaluated, is not nil.
func reportDeadlock(hook model.Webhook, pods message.Message, missing *model.MissingData) model.Finding {
	parameters := deadlockParameters{Webhook: describeWebhook(hook), Pods: pods}
	finding := analysis.NewOriginFinding(hook.Origin, model.Warn, webhookDeadlock.With(parameters))
	finding.Path, finding.Remediation = hook.Path, excludeNamespace.With(hook.Service.Namespace)
	finding.Cause = model.Cause{Kind: "own pods of Service", Name: hook.Service.Namespace + "/" + hook.Service.Name}
	if missing != nil {
		parameters.Condition = message.External(missing.Reason)
		finding.Status, finding.Reason = model.Unknown, possibleDeadlock.With(parameters)
		finding.Remediation = message.Join("; or ", analysis.RemediationFor(missing), finding.Remediation)
	}
	if !hook.InChange {
		command := kubectl.Command("patch", hook.Ref, "-p", buildExclusionPatch(hook))
		finding.Remediation = message.Join(": ", finding.Remediation, message.Verbatim(command))
	}
	return finding
}

// buildExclusionPatch returns a strategic merge patch that excludes the namespace of the webhook's Service.
func buildExclusionPatch(hook model.Webhook) string {
	selector := new(metav1.LabelSelector)
	if hook.Namespaces != nil {
		selector = hook.Namespaces.DeepCopy()
	}
	selector.MatchExpressions = append(selector.MatchExpressions, metav1.LabelSelectorRequirement{
		Key: corev1.LabelMetadataName, Operator: metav1.LabelSelectorOpNotIn, Values: []string{hook.Service.Namespace},
	})
	patch, _ := json.Marshal(map[string]any{"webhooks": []any{map[string]any{"name": hook.Hook, "namespaceSelector": selector}}})
	return string(patch)
}
