package platform

import (
	"strconv"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	apiextensionsv1 "k8s.io/apiextensions-api/pkg/apis/apiextensions/v1"

	"keda-preflight/preflight/internal/model"
)

// Validating reads a ValidatingWebhookConfiguration, or the JSON of a mutating one.
func Validating(origin model.Origin, configuration *admissionv1.ValidatingWebhookConfiguration) []model.Webhook {
	isBeta := strings.HasSuffix(origin.APIVersion, "/v1beta1")
	hooks := []model.Webhook{{Origin: origin}}
	for i, w := range configuration.Webhooks {
		service := w.ClientConfig.Service
		if service == nil {
			continue
		}
		hook := model.Webhook{
			Origin: origin, Hook: w.Name, Path: "/webhooks/" + strconv.Itoa(i), Service: newServiceRef(service.Namespace, service.Name), Port: getPortOrDefault(service.Port),
			FailsOpen:  w.FailurePolicy == nil && isBeta || w.FailurePolicy != nil && *w.FailurePolicy == admissionv1.Ignore,
			Exact:      w.MatchPolicy == nil && isBeta || w.MatchPolicy != nil && *w.MatchPolicy == admissionv1.Exact,
			Namespaces: nilIfEmpty(w.NamespaceSelector), Objects: nilIfEmpty(w.ObjectSelector), Conditional: len(w.MatchConditions) > 0,
		}
		for _, condition := range w.MatchConditions {
			hook.Conditions = append(hook.Conditions, model.MatchCondition(condition))
		}
		for _, r := range w.Rules {
			rule := model.WebhookRule{APIGroups: r.APIGroups, APIVersions: r.APIVersions, Resources: r.Resources}
			for _, operation := range r.Operations {
				rule.Operations = append(rule.Operations, string(operation))
			}
			if r.Scope != nil && *r.Scope != admissionv1.AllScopes {
				rule.Scope = string(*r.Scope)
			}
			hook.Rules = append(hook.Rules, rule)
		}
		hooks = append(hooks, hook)
	}
	return withoutPlaceholder(hooks)
}

// Mutating reads a MutatingWebhookConfiguration.
func Mutating(origin model.Origin, configuration *admissionv1.MutatingWebhookConfiguration) []model.Webhook {
	var alike admissionv1.ValidatingWebhookConfiguration
	for _, w := range configuration.Webhooks {
		alike.Webhooks = append(alike.Webhooks, admissionv1.ValidatingWebhook{
			Name: w.Name, ClientConfig: w.ClientConfig, Rules: w.Rules, FailurePolicy: w.FailurePolicy, MatchPolicy: w.MatchPolicy,
			NamespaceSelector: w.NamespaceSelector, ObjectSelector: w.ObjectSelector, MatchConditions: w.MatchConditions,
		})
	}
	return Validating(origin, &alike)
}

// Conversion reads a CRD's webhook. With one version, it is never called.
func Conversion(origin model.Origin, crd *apiextensionsv1.CustomResourceDefinition) []model.Webhook {
	hooks, conversion := []model.Webhook{{Origin: origin}}, crd.Spec.Conversion
	if conversion != nil && conversion.Strategy == apiextensionsv1.WebhookConverter && len(crd.Spec.Versions) > 1 &&
		conversion.Webhook != nil && conversion.Webhook.ClientConfig != nil && conversion.Webhook.ClientConfig.Service != nil {
		service := conversion.Webhook.ClientConfig.Service
		rule := model.WebhookRule{Operations: []string{"*"}, APIGroups: []string{crd.Spec.Group}, Resources: []string{crd.Spec.Names.Plural}}
		// What is written in the stored version needs no conversion.
		for _, version := range crd.Spec.Versions {
			if !version.Storage {
				rule.APIVersions = append(rule.APIVersions, version.Name)
			}
		}
		hooks = append(hooks, model.Webhook{
			Origin: origin, Path: "/spec/conversion/webhook", Service: newServiceRef(service.Namespace, service.Name), Port: getPortOrDefault(service.Port),
			Converts: true, Exact: true, Rules: []model.WebhookRule{rule},
		})
	}
	return withoutPlaceholder(hooks)
}

// withoutPlaceholder keeps the first, empty webhook only where it must replace those of a live object.
func withoutPlaceholder(hooks []model.Webhook) []model.Webhook {
	if len(hooks) == 1 && hooks[0].InChange {
		return hooks
	}
	return hooks[1:]
}

func newServiceRef(namespace, name string) model.Ref {
	return model.Ref{APIVersion: "v1", Kind: "Service", Namespace: namespace, Name: name}
}

func getPortOrDefault(port *int32) int32 {
	if port == nil {
		return 443
	}
	return *port
}
