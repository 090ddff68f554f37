package collect

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"keda-preflight/preflight/internal/apply"
	"keda-preflight/preflight/internal/cluster"
	"keda-preflight/preflight/internal/collect/livefacts"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/parallel"
)

// collectDenials asks the server whether the current identity may make each write of the variant.
func (v *variantCollection) collectDenials(state model.LiveState) model.LiveState {
	if !v.CheckPermissions || v.facts.Cluster.APIsOnly {
		return state
	}
	const stage = "asking for permissions"
	v.progress(stage)
	review := newPermissionReview(v.ctx, v.facts, v.live, v.reader)
	writes := v.listWrites(state)
	results := parallel.MapLimit(cluster.Concurrency, writes, parallel.Counted(v.ctx, stage, len(writes), review.reviewWrite))

	state.Denials = make(map[*model.Object]model.Fact[[]model.Denial], len(writes))
	for i, write := range writes {
		state.Denials[write.Object] = results[i]
	}
	state.UnitDenials = map[*model.Unit]model.Fact[[]model.Denial]{}
	for _, unit := range v.facts.Change.Units {
		state.UnitDenials[unit] = review.reviewUnit(apply.NewPlan(unit, &state))
	}
	return state
}

// permissionReview sends the access reviews of one variant.
type permissionReview struct {
	ctx      context.Context
	facts    *model.Facts
	reviewer *cluster.Reviewer
	objects  *cluster.Objects
	// roles has the JSON of the roles in the change, which its bindings can refer to.
	roles map[model.Ref][]byte
}

func newPermissionReview(ctx context.Context, f *model.Facts, live *livefacts.Client, objects *cluster.Objects) permissionReview {
	review := permissionReview{ctx: ctx, facts: f, reviewer: live.Reviewer(), objects: objects, roles: map[model.Ref][]byte{}}
	for _, object := range f.Change.Objects() {
		if strings.HasSuffix(object.Kind, "Role") {
			review.roles[object.Identity()] = object.JSON
		}
	}
	return review
}

func (p permissionReview) reviewUnit(plan *apply.Plan) model.Fact[[]model.Denial] {
	required := plan.RecordAccess()
	for _, removed := range plan.Unit.RemovedObjects {
		if plan.KeepsRelease() && plan.PredictRemoval(removed) == apply.Deleted {
			required = append(required, p.resolveAccess("delete", removed.Ref)...)
		}
	}
	if plan.Unit.Applier.CreateNamespace && plan.Release == nil {
		required = append(required, p.resolveAccess("create", model.NamespaceRef(""))...)
	}
	return model.Found(p.listDenials(required))
}

func (p permissionReview) reviewWrite(write apply.Write) model.Fact[[]model.Denial] {
	verbs, liveMissing := write.Verbs(), write.Live.Missing()
	if liveMissing != nil {
		// The object may exist.
		verbs = slices.DeleteFunc(verbs, func(verb string) bool { return verb == "create" })
	}
	var required []model.Access
	for _, verb := range verbs {
		ref := write.Object.Ref
		if verb == "create" && write.Method != apply.ServerSide {
			ref.Name = "" // An authorizer does not see the name in the body of a POST.
		}
		required = append(required, p.resolveAccess(verb, ref)...)
	}
	denials, reviewMissing := p.listDenials(required)
	grantDenials, grantMissing := p.reviewGrant(write)
	return model.Found(append(denials, grantDenials...), cmp.Or(liveMissing, reviewMissing, grantMissing))
}

// resolveAccess returns nothing for a kind that is not served, which api.served reports.
func (p permissionReview) resolveAccess(verb string, ref model.Ref) []model.Access {
	resource, isKnown := p.facts.ResourceOf(ref.APIVersion, ref.Kind)
	if !isKnown {
		return nil
	}
	access := model.Access{Verb: verb, Group: ref.Group(), Resource: resource.Name, Namespace: ref.Namespace, Name: ref.Name}
	if ref.Is("", "Namespace") {
		access.Namespace = ref.Name // A request for a namespace is also a request in that namespace.
	}
	return []model.Access{access}
}

func (p permissionReview) listDenials(required []model.Access) (denials []model.Denial, missing *model.MissingData) {
	for _, access := range required {
		allowed := p.reviewer.Allows(p.ctx, access)
		missing = cmp.Or(missing, allowed.Missing())
		if allowed.Complete && !allowed.Value {
			denials = append(denials, model.Denial{Access: access})
		}
	}
	return denials, missing
}

// reviewGrant asks for the escalate or bind verb. If that is denied, it reads the rules that RBAC's escalation prevention compares.
func (p permissionReview) reviewGrant(write apply.Write) ([]model.Denial, *model.MissingData) {
	grant, isGrant := write.Grant()
	if !isGrant {
		return nil, nil
	}
	// The server authorizes the verb in the namespace of the binding, also for a ClusterRole.
	target := grant.Role
	target.Namespace = write.Object.Namespace
	if grant.Verb == "escalate" && !write.Updates() && write.Method != apply.ServerSide {
		target.Name = ""
	}
	denials, missing := p.listDenials(p.resolveAccess(grant.Verb, target))
	if len(denials) == 0 {
		return nil, missing
	}
	role := model.Known(p.roles[grant.Role.Identity()])
	if role.Value == nil {
		role = p.objects.Get(p.ctx, []model.Ref{grant.Role})[grant.Role]
	}
	identityRules := p.reviewer.Rules(p.ctx, write.Object.Namespace)
	if missing := cmp.Or(role.Missing(), identityRules.Missing()); missing != nil {
		return nil, missing
	}
	denials[0].Grant = &model.GrantRules{Role: role.Value, IdentityRules: identityRules.Value}
	return denials, nil
}
