package drift

import (
	"fmt"

	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/checkid"
	"keda-preflight/preflight/internal/gitops"
	"keda-preflight/preflight/internal/input"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
)

// WebhookSelectorCheck reports the webhook configurations that stay out of sync because AKS edits their namespaceSelector.
var WebhookSelectorCheck = analysis.Check{
	ID:           checkid.DriftWebhookSelector,
	Placeholders: analysis.ComparesSubtrees,
	Title:        "Will AKS's edit of each webhook's namespaceSelector show as drift?",
	Reads:        input.Of(comparisonInputs, input.Distribution, input.KEDA, input.Operators),
	Run: func(p *analysis.Pass) []model.Finding {
		units, state := addKEDAWebhooks(p)
		if skipped := skipIfNotCompared(p, units...); skipped != nil {
			return skipped
		}
		isSelected := func(object *model.Object) bool { return gitops.IsWebhookConfiguration(object.Ref) }
		findings, objectCount := evaluateCompared(p, state, units, isSelected, comparison.checkWebhookSelectors)
		return analysis.PassIfEmpty(findings, model.Topic("webhooks"), selectorsInSync.With(objectCount))
	},
}

const allSelectorsExpression = ".webhooks[]?.namespaceSelector"

var (
	selectorsInSync = message.Reason[int]("webhook-selectors-in-sync",
		`no edit by AKS will show in {{count . "webhook configuration"}}`)
	selectorRewritten = message.Reason[gitops.Mode]("webhook-selector-rewritten",
		"has a namespaceSelector that AKS rewrites, so {{.}} never finds it in sync")
	selectorDriftReported = message.FixedReason("webhook-selector-drift-reported",
		"has a namespaceSelector that AKS rewrites, which users report as an endless OutOfSync in Argo CD")

	enforcerEditObserved = message.Fixed("the live object shows the edit of AKS's admissions enforcer")
	clusterIsAKS         = message.Fixed(
		"the cluster is AKS, whose admissions enforcer adds two expressions to every webhook's namespaceSelector")
	defaultDiffInSync = message.Fixed(
		"in a simulation of that edit, Argo CD's default diff stayed in sync, and ServerSideApply=true and server-side diff did not")

	ignoreInAllApplications = message.Define[string](
		`or for all Applications set {{.}} in argocd-cm to "jqPathExpressions: ['` + allSelectorsExpression + `']"`)
	disableKEDAWebhooks = message.Fixed("or set webhooks.enabled=false, which disables KEDA's validation at admission: " +
		"a second ScaledObject for one workload, or a cpu trigger without requests, is then accepted and fails later")
	writeEnforcerExpressions = message.Fixed("omit an empty namespaceSelector, or write AKS's expressions into it " +
		`(control-plane NotIn ["true"], kubernetes.azure.com/managedby NotIn [aks])`)
)

func (c comparison) checkWebhookSelectors(object *model.Object) []model.Finding {
	mode := c.rules.Mode(object)
	indexes := c.rules.Rewritten(object, mode)
	isKEDA := object.Name == gitops.KEDAWebhooksName(c.Matrix)
	// Users report drift in KEDA's object without naming their diff mode, so it is reported for every mode.
	isOnlyReported := len(indexes) == 0 && isKEDA && mode == gitops.ThreeWay
	if isOnlyReported {
		indexes = c.rules.Rewritten(object, gitops.StructuredMerge)
	}
	if len(indexes) == 0 {
		return nil
	}
	evidence := c.detectEnforcer(object)
	if evidence.IsZero() {
		return nil
	}
	pointers := lists.Map(indexes, func(i int) string { return fmt.Sprintf("/webhooks/%d/namespaceSelector", i) })
	finding := newWarning(object, pointers[0], selectorRewritten.With(mode))
	finding.Evidence = []message.Message{evidence}
	if isOnlyReported {
		finding.Reason = selectorDriftReported
		finding.Evidence = append(finding.Evidence, defaultDiffInSync)
	}
	finding.Remediation = suggestSelectorFix(c.unit, object, isKEDA)
	finding.Patch, finding.CanApplyPatch = formatSelectorPatch(c.unit, object, pointers), true
	return []model.Finding{finding}
}

// detectEnforcer returns the evidence that AKS's admissions enforcer is active, or zero if there is none.
func (c comparison) detectEnforcer(object *model.Object) message.Message {
	p, live := c.Pass, c.state.Live(object).Value
	if gitops.ShowsEnforcer(object, live) {
		return enforcerEditObserved
	}
	// A live object without the edit is sufficient evidence if the distribution is not known.
	if live != nil {
		p = p.Unrecorded()
	}
	if p.Read(input.Distribution).Value == model.AKS {
		return clusterIsAKS
	}
	return message.Message{}
}

func formatSelectorPatch(unit *model.Unit, object *model.Object, pointers []string) string {
	patch := gitops.Ignoring(unit, object, pointers...)
	if unit.Applier.Tool == model.ArgoCD {
		// An expression still matches when a later chart adds a webhook. Flux has no expressions.
		rule := &patch.Spec.IgnoreDifferences[0]
		rule.JSONPointers, rule.JQPathExpressions = nil, []string{allSelectorsExpression}
	}
	return patch.String()
}

func suggestSelectorFix(unit *model.Unit, object *model.Object, isKEDA bool) message.Message {
	ignore := suggestPatch(unit)
	if unit.Applier.Tool == model.ArgoCD {
		ignore = message.Join(", ", ignore, ignoreInAllApplications.With(gitops.SettingsKey(object.Ref)))
	}
	if isKEDA {
		return message.Join("; ", ignore, disableKEDAWebhooks)
	}
	return withFallback(writeEnforcerExpressions, ignore)
}
