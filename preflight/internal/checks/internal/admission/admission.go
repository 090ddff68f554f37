// Package admission determines which admission webhooks the API server calls for a request.
package admission

import (
	"path"
	"slices"
	"strings"

	"cel.dev/cel-go/cel"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/checks/internal/overlay"
	"keda-preflight/preflight/internal/input"
	"keda-preflight/preflight/internal/inventory"
	"keda-preflight/preflight/internal/model"
)

// Request is a write request to the API server.
type Request struct {
	Operation, APIVersion, Resource string
	// Object is what is written, or the controller of a pod that is.
	Object model.Ref
	Labels map[string]string
	// Kind is the kind that is written, or "" if it is not known.
	Kind string
	// Manifest is the JSON that is written, or nil if it is not known. Without it, HasAllLabels says whether Labels is complete.
	Manifest     []byte
	HasAllLabels bool
}

// NewPodRequest is a request for a pod of the set, or for a subresource of it.
func NewPodRequest(set model.PodSet, subresource string) Request {
	request := Request{Operation: "CREATE", APIVersion: "v1", Resource: path.Join("pods", subresource), Object: set.Ref, Labels: set.Labels}
	if subresource == "" {
		request.Kind, request.HasAllLabels = "Pod", set.Kind != ""
	}
	return request
}

// Match says whether the server calls a webhook for a request. MissingData is set when its matchConditions cannot be evaluated.
type Match struct {
	IsCalled    bool
	MissingData *model.MissingData
}

// IsSkipped reports whether the server does not call the webhook.
func (m Match) IsSkipped() bool { return !m.IsCalled && m.MissingData == nil }

// Matcher determines which webhooks the API server calls for a request, after the change.
type Matcher struct {
	p          *analysis.Pass
	namespaces map[string]map[string]string
	// programs caches each compiled matchCondition by its expression, with nil for one that does not compile.
	programs map[string]cel.Program
}

// NewMatcher reads the labels of namespaces only once a selector needs them.
func NewMatcher(p *analysis.Pass) *Matcher {
	return &Matcher{p: p, programs: map[string]cel.Program{}}
}

// Match evaluates the webhook's rules, selectors and matchConditions for the request.
func (a *Matcher) Match(hook model.Webhook, r Request) Match {
	if !a.matchRulesAndSelectors(hook, r) {
		return Match{}
	}
	return a.matchConditions(hook, r)
}

func (a *Matcher) matchRulesAndSelectors(hook model.Webhook, r Request) bool {
	if !a.hasRule(hook, r) || !matchesSelector(hook.Objects, r.Labels) {
		return false
	}
	name, written := r.Object.Namespace, map[string]string(nil)
	switch {
	case r.Resource == "namespaces":
		name, written = r.Object.Name, r.Labels
	case name == "":
		return true
	case inventory.NeedsNamespaces(hook):
		var known bool
		if written, known = a.getNamespaceLabels(name); !known {
			return false
		}
	}
	return matchesSelector(hook.Namespaces, labels.Merge(written, labels.Set{corev1.LabelMetadataName: name}))
}

// getNamespaceLabels assumes that a namespace that is known not to exist will be created without labels.
func (a *Matcher) getNamespaceLabels(namespace string) (written map[string]string, known bool) {
	if a.namespaces == nil {
		a.namespaces = map[string]map[string]string{}
		for _, each := range overlay.After(a.p, input.Namespaces) {
			a.namespaces[each.Name] = each.Labels
		}
	}
	written, known = a.namespaces[namespace]
	return written, known || a.p.Read(input.Namespaces).Complete
}

func (a *Matcher) hasRule(hook model.Webhook, r Request) bool {
	group := model.GroupOf(r.APIVersion)
	// The API server calls no webhook for admissionregistration.k8s.io.
	if group == admissionv1.GroupName {
		return false
	}
	has := func(list []string, item string) bool {
		return slices.Contains(list, "*") || slices.Contains(list, item)
	}
	resource, subresource, _ := strings.Cut(r.Resource, "/")
	isEquivalent := func(version string) bool {
		resources := a.p.Cluster.Discovery.Served[path.Join(group, version)]
		return slices.ContainsFunc(resources, func(served model.Resource) bool { return served.Name == resource })
	}
	return slices.ContainsFunc(hook.Rules, func(rule model.WebhookRule) bool {
		return has(rule.Operations, r.Operation) && has(rule.APIGroups, group) &&
			(rule.Scope == "" || (rule.Scope == string(admissionv1.NamespacedScope)) == (r.Object.Namespace != "")) &&
			slices.ContainsFunc(rule.Resources, func(name string) bool {
				main, sub, _ := strings.Cut(name, "/")
				return (main == "*" || main == resource) && (sub == "*" || sub == subresource)
			}) &&
			(has(rule.APIVersions, path.Base(r.APIVersion)) || !hook.Exact && slices.ContainsFunc(rule.APIVersions, isEquivalent))
	})
}

// matchesSelector evaluates a webhook's selector. A nil selector matches everything.
func matchesSelector(selector *metav1.LabelSelector, set map[string]string) bool {
	if selector == nil {
		return true
	}
	compiled, err := metav1.LabelSelectorAsSelector(selector)
	return err == nil && compiled.Matches(labels.Set(set))
}
