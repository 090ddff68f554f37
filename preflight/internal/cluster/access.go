package cluster

import (
	"cmp"
	"context"
	"encoding/json/v2"
	"errors"
	"net/http"
	"strings"
	"sync"

	authorizationv1 "k8s.io/api/authorization/v1"
	rbacv1 "k8s.io/api/rbac/v1"

	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/model"
)

// Reviewer sends self-subject reviews and caches their results. It is safe for concurrent use.
type Reviewer struct {
	live  *Live
	cache sync.Map
}

// Reviewer returns a new reviewer.
func (l *Live) Reviewer() *Reviewer { return &Reviewer{live: l} }

// Allows reports whether the identity may make a request.
func (r *Reviewer) Allows(ctx context.Context, access model.Access) model.Fact[bool] {
	// One review without a name covers all objects of the resource.
	anyName := access
	anyName.Name = ""
	allowed := r.reviewAccess(ctx, anyName)
	if allowed.Value || !allowed.Complete {
		return allowed
	}
	return r.reviewAccess(ctx, access)
}

func (r *Reviewer) reviewAccess(ctx context.Context, access model.Access) model.Fact[bool] {
	return computeOnce(&r.cache, access, func() model.Fact[bool] {
		var review authorizationv1.SelfSubjectAccessReview
		review.Spec.ResourceAttributes = &authorizationv1.ResourceAttributes{
			Verb: access.Verb, Group: access.Group, Resource: access.Resource, Namespace: access.Namespace, Name: access.Name,
		}
		const resource = "selfsubjectaccessreviews"
		missing := r.sendReview(ctx, resource, &review)
		status := review.Status
		isUndecided := missing == nil && !status.Allowed && !status.Denied
		if isUndecided && status.EvaluationError != "" && !isMissingRole(status.EvaluationError) {
			missing = newReviewQuery(resource).MissingData("create", errors.New("an authorizer failed"))
		}
		return model.Found(review.Status.Allowed, missing)
	})
}

// noNamespace is not a valid namespace name, so a review for it returns only the cluster-wide rules.
const noNamespace = "_"

// Rules returns the RBAC rules of the identity in namespace, or its cluster-wide rules for "".
func (r *Reviewer) Rules(ctx context.Context, namespace string) model.Fact[[]rbacv1.PolicyRule] {
	return computeOnce(&r.cache, namespace, func() model.Fact[[]rbacv1.PolicyRule] {
		var review authorizationv1.SelfSubjectRulesReview
		review.Spec.Namespace = cmp.Or(namespace, noNamespace)
		missing := r.sendReview(ctx, "selfsubjectrulesreviews", &review)
		// With another authorizer the review is marked incomplete, but escalation prevention considers only RBAC.
		var rules []rbacv1.PolicyRule
		for _, rule := range review.Status.ResourceRules {
			rules = append(rules, rbacv1.PolicyRule{
				Verbs: rule.Verbs, APIGroups: rule.APIGroups, Resources: rule.Resources, ResourceNames: rule.ResourceNames,
			})
		}
		for _, rule := range review.Status.NonResourceRules {
			rules = append(rules, rbacv1.PolicyRule{Verbs: rule.Verbs, NonResourceURLs: rule.NonResourceURLs})
		}
		return model.Found(rules, missing)
	})
}

func (r *Reviewer) sendReview(ctx context.Context, resource string, review any) *model.MissingData {
	query := newReviewQuery(resource)
	body, err := r.live.do(ctx, request{method: http.MethodPost, path: query.Path(""), body: jsontree.Encode(review)})
	if err == nil {
		err = json.Unmarshal(body, review, serverJSON)
	}
	return query.MissingData("create", err)
}

func newReviewQuery(resource string) Query {
	return Query{APIVersion: authorizationv1.SchemeGroupVersion.String(), Resource: resource}
}

// isMissingRole reports whether an authorizer's error is only that a binding refers to a nonexistent role, which grants nothing.
func isMissingRole(message string) bool {
	return strings.HasSuffix(strings.TrimRight(message, "]"), "not found")
}

// computeOnce returns the cached value of key, and calls compute only for the first caller.
func computeOnce[T any](cache *sync.Map, key any, compute func() T) T {
	once, _ := cache.LoadOrStore(key, sync.OnceValue(compute))
	return once.(func() T)()
}
