package platform

import (
	"slices"
	"sync"

	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/checks/internal/admission"
	"keda-preflight/preflight/internal/checks/internal/kubectl"
	"keda-preflight/preflight/internal/checks/internal/overlay"
	"keda-preflight/preflight/internal/checks/internal/writes"
	"keda-preflight/preflight/internal/input"
	"keda-preflight/preflight/internal/inventory"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
)

// WebhookBackendCheck reports the webhooks whose Service is missing or has no ready endpoint.
var WebhookBackendCheck = analysis.Check{
	ID:    "webhook.backend",
	Title: "Will each webhook respond?",
	Reads: input.Of(webhookInputs, writes.Inputs, input.KEDA),
	Run:   checkWebhookBackends,
}

var (
	webhooksSubject = model.Topic("webhooks")
	severities      = map[model.Status]int{model.Warn: 1, model.Unknown: 2, model.Fail: 3}
)

type backendChecker struct {
	p          *analysis.Pass
	liveHooks  []model.Webhook
	backends   *backendIndex
	matcher    *admission.Matcher
	listWrites func() []requiredWrite
}

func checkWebhookBackends(p *analysis.Pass) []model.Finding {
	liveHooks := p.Read(input.Webhooks).Value
	hooks := inventory.ListServiceWebhooks(liveHooks, overlay.Changed(p, input.Webhooks))
	if len(hooks) == 0 && p.Cluster.APIsOnly {
		return analysis.SkipAbsent(p, "webhook that calls a Service")
	}
	checker := backendChecker{
		p:          p,
		liveHooks:  liveHooks,
		backends:   newBackendIndex(p),
		matcher:    admission.NewMatcher(p),
		listWrites: sync.OnceValue(func() []requiredWrite { return listRequiredWrites(p) }),
	}
	var findings []model.Finding
	checkedCount := 0
	for _, hook := range hooks {
		if _, found := checker.backends.findService(hook); found || !p.Cluster.APIsOnly {
			checkedCount++
		}
		finding, isProblem := checker.checkWebhook(hook)
		if !isProblem {
			continue
		}
		// Of the webhooks in one configuration that share a Service, only the most severe is reported.
		index := slices.IndexFunc(findings, func(f model.Finding) bool { return f.Object == finding.Object && f.Cause == finding.Cause })
		if index < 0 {
			findings = append(findings, finding)
		} else if severities[finding.Status] > severities[findings[index].Status] {
			findings[index] = finding
		}
	}
	switch {
	case !p.Cluster.APIsOnly:
		return analysis.PassIfEmpty(findings, webhooksSubject, backendsAvailable.With(checkedCount))
	case checkedCount == 0 && len(findings) == 0:
		return analysis.Skip(backendsExternal)
	}
	return analysis.PassIfEmpty(findings, webhooksSubject, backendsInChange.With(checkedCount))
}

func (c backendChecker) checkWebhook(hook model.Webhook) (finding model.Finding, isProblem bool) {
	p, missing := c.p, c.backends.missingServices
	outage, otherNamespace := c.backends.findOutage(hook), c.backends.findOtherNamespace(hook)
	isCertain, isRepairedByChange := true, false
	switch {
	case !outage.IsZero():
	case p.Cluster.APIsOnly && otherNamespace != "" && hook.InChange:
		outage, isCertain = serviceNotInChange, false
	case p.Cluster.APIsOnly:
		return finding, false
	case c.isAlreadyEnforced(hook):
		outage = c.backends.findCurrentOutage(hook)
		isRepairedByChange = !outage.IsZero()
	}
	if outage.IsZero() && missing == nil {
		return finding, false
	}
	service, _ := c.backends.findService(hook)
	blockedWrite, match := findMatchingWrite(p, c.matcher, hook, c.listWrites())
	isChanged := hook.InChange || service.InChange
	isChecked := isChanged || p.AuditsPlatform() && p.InScope(hook.Service.Namespace)
	if blockedWrite.IsZero() && (!isChecked || isRepairedByChange) {
		return finding, false
	}
	p.RecordMissing(input.Services.Name, missing)
	if outage.IsZero() {
		return finding, false
	}

	status, effect, remediation := model.Warn, allWritesRejected, suggestBackendRepair(hook, otherNamespace, isRepairedByChange)
	switch {
	case hook.FailsOpen:
		effect = writesUnchecked
	case match.MissingData != nil && isCertain:
		status, effect = model.Unknown, writePossiblyRejected.With(undecidedWrite{blockedWrite, message.External(match.MissingData.Reason)})
		remediation = message.Join("; or ", remediation, analysis.RemediationFor(match.MissingData))
	case !blockedWrite.IsZero() && isCertain:
		status, effect = model.Fail, writeRejected.With(blockedWrite)
	case !blockedWrite.IsZero():
		effect = writePossiblyRejected.With(undecidedWrite{Write: blockedWrite})
	case hook.Converts:
		effect = conversionFails
		if isCertain && isChanged {
			status = model.Fail
		}
	}
	reason := backendUnavailable.With(backendOutage{describeWebhook(hook), hook.Service.Namespace, hook.Service.Name, outage, effect})
	finding = analysis.NewOriginFinding(hook.Origin, status, reason)
	finding.Path, finding.Cause, finding.Remediation = hook.Path, writes.NewServiceCause(hook.Service), remediation
	return finding, true
}

// isAlreadyEnforced reports whether the live webhook fails closed, so that it intercepts writes before the change's pods are ready.
func (c backendChecker) isAlreadyEnforced(hook model.Webhook) bool {
	return !hook.FailsOpen && slices.ContainsFunc(c.liveHooks, func(live model.Webhook) bool {
		return live.Identity() == hook.Identity() && live.Hook == hook.Hook && live.Service == hook.Service && !live.FailsOpen
	})
}

func describeWebhook(hook model.Webhook) message.Message {
	if hook.Converts {
		return conversionWebhook
	}
	return admissionWebhook.With(hook.Hook)
}

func suggestBackendRepair(hook model.Webhook, otherNamespace string, isRepairedByChange bool) message.Message {
	switch {
	case otherNamespace != "":
		return correctServiceNamespace.With(otherNamespace)
	case isRepairedByChange:
		return applyBackendFirst
	case hook.InChange:
		return addBackend
	case hook.Converts:
		return removeConversionWebhook
	default:
		return deleteWebhook.With(kubectl.Command("delete", hook.Ref))
	}
}
