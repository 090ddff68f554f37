package apply

import (
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/component-helpers/auth/rbac/validation"

	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/model"
)

// Verbs returns what the tool asks of the object's resource. It needs to know whether the object exists.
func (w Write) Verbs() []string {
	if w.Method == Skip {
		if w.Object.FromCRDDirectory && w.plan.Release == nil {
			return []string{"create"} // Helm tries, and takes "already exists" as success.
		}
		return nil
	}
	var verbs []string
	if w.Method != Create && (w.Method != ServerSide || w.InManifest()) {
		verbs = append(verbs, "get")
	}
	if w.Recreates || w.isHelmHook() && strings.Contains(annotation(w.Object, "helm.sh/hook-delete-policy"), "hook-succeeded") {
		verbs = append(verbs, "delete")
	}
	if w.isHelmHook() && (w.Object.Is("batch", "Job") || w.Object.Is("", "Pod")) {
		verbs = append(verbs, "list", "watch")
	}
	if !w.Updates() {
		verbs = append(verbs, "create")
	}
	switch {
	case w.Method == Replace && w.Updates():
		verbs = append(verbs, "update")
	case w.Method == ServerSide, w.Updates() && !w.SendsNothing():
		verbs = append(verbs, "patch")
	}
	return verbs
}

func (w Write) isHelmHook() bool { return w.plan.KeepsRelease() && w.Object.Hook != "" }

// RecordAccess returns what Helm asks of the resource that keeps the release's record.
func (p *Plan) RecordAccess() []model.Access {
	if !p.KeepsRelease() {
		return nil
	}
	namespace := p.Unit.Namespace
	if p.Release != nil {
		namespace = p.Release.Namespace
	}
	return lists.Map([]string{"list", "create", "update"}, func(verb string) model.Access {
		return model.Access{Verb: verb, Resource: strings.ToLower(p.RecordKind()) + "s", Namespace: namespace}
	})
}

// RecordKind is the kind that keeps the release's record.
func (p *Plan) RecordKind() string {
	if p.Release != nil {
		return p.Release.Storage
	}
	return "Secret"
}

// Grant is what a role or binding gives. RBAC lets only an identity that holds it, or may Verb the role, write it.
type Grant struct {
	// Verb is escalate for a role and bind for a binding.
	Verb string
	Role model.Ref
}

// Grant returns what the write grants, if it is one that RBAC guards.
func (w Write) Grant() (Grant, bool) {
	if w.Object.Group() != rbacv1.GroupName || w.Method == Skip || w.changesNothing() {
		return Grant{}, false
	}
	if !strings.HasSuffix(w.Object.Kind, "Binding") {
		return Grant{Verb: "escalate", Role: w.Object.Ref}, true
	}
	var binding rbacv1.RoleBinding
	_ = w.Object.Decode(&binding) // Package validate reports wrong types.
	role := model.Ref{APIVersion: rbacv1.SchemeGroupVersion.String(), Kind: binding.RoleRef.Kind, Name: binding.RoleRef.Name}
	if role.Kind == "Role" {
		role.Namespace = w.Object.Namespace
	}
	return Grant{Verb: "bind", Role: role}, true
}

func (w Write) changesNothing() bool {
	if !w.Updates() {
		return false
	}
	result, err := w.Result()
	live := w.DecodeLive()
	if err != nil {
		return false
	}
	delete(jsontree.Child(result, "metadata"), "managedFields")
	delete(jsontree.Child(live, "metadata"), "managedFields")
	before, _ := w.normalize(live)
	after, err := w.normalize(result)
	return err == nil && len(Differences("", before, after)) == 0
}

// ListUncoveredRules returns the rules of a role that held does not cover, each as "verbs resource.group".
func (g Grant) ListUncoveredRules(role []byte, held []rbacv1.PolicyRule) []string {
	var decoded rbacv1.ClusterRole
	_ = (&model.Object{JSON: role}).Decode(&decoded) // Package validate reports wrong types.
	if decoded.AggregationRule != nil && g.Verb == "escalate" {
		everything := []string{"*"}
		decoded.Rules = []rbacv1.PolicyRule{
			{Verbs: everything, APIGroups: everything, Resources: everything},
			{Verbs: everything, NonResourceURLs: everything},
		}
	}
	_, uncovered := validation.Covers(held, decoded.Rules)
	return lists.Map(lists.GroupBy(uncovered, describeRuleTarget), func(same []rbacv1.PolicyRule) string {
		verbs := lists.Map(same, func(rule rbacv1.PolicyRule) string { return strings.Join(rule.Verbs, ",") })
		return strings.Join(verbs, ",") + " " + describeRuleTarget(same[0])
	})
}

// describeRuleTarget names the one thing that a broken-down rule is about.
func describeRuleTarget(rule rbacv1.PolicyRule) string {
	if len(rule.NonResourceURLs) > 0 {
		return rule.NonResourceURLs[0]
	}
	target := strings.TrimSuffix(rule.Resources[0]+"."+rule.APIGroups[0], ".")
	return strings.Join(append([]string{target}, rule.ResourceNames...), "/")
}
