package apply

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"keda-preflight/preflight/internal/crd"
	"keda-preflight/preflight/internal/gitops"
	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/placeholder"
)

// Removal is what the tool does with an object that is removed from its unit.
type Removal int

const (
	// Retained is for an object that the tool leaves in place.
	Retained Removal = iota
	// AwaitsPrune is for one that Argo CD deletes with the first sync that prunes, or once someone confirms.
	AwaitsPrune
	// Deleted is for one that the change itself deletes.
	Deleted
)

// isRemovedByHelm reports whether Helm's code removes what leaves the unit. A removed release has a chart only in its current state.
func (p *Plan) isRemovedByHelm() bool {
	unit := p.Unit
	return p.KeepsRelease() || unit.Applier.Tool == model.Flux && unit.Sync.Owner.Kind == gitops.HelmRelease.Kind
}

// Reinstalls reports whether Flux uninstalls the release first, since its chart, its name or a namespace is another.
func (p *Plan) Reinstalls() bool { return slices.Contains(p.Unit.Sync.Options, gitops.Reinstall) }

// normalizeRef is the same for an object in each of its APIs, and whether or not a manifest names its namespace.
func (p *Plan) normalizeRef(ref model.Ref) model.Ref {
	ref = p.withReleaseNamespace(ref.Identity())
	if ref.APIVersion == "extensions" || ref.APIVersion == "apps" || ref.APIVersion == "networking.k8s.io" {
		ref.APIVersion = "extensions"
	}
	return ref
}

// FindRemovedObjects returns the current objects that the unit no longer has. One that moves to another unit of the change is
// taken over by it, except from a Helm release or a deleted owner.
func (p *Plan) FindRemovedObjects(inChange map[model.Ref]bool) (removed []*model.Object) {
	unit := p.Unit
	canDelete := p.isRemovedByHelm() || gitops.IsTool(unit.Applier.Tool) || unit.MayPrune
	if unit.Current == nil || !canDelete || p.KeepsRelease() && p.Release == nil {
		return nil
	}
	// Helm does not track hooks and crds/, and Argo CD prunes no hook.
	isTracked := func(object *model.Object) bool {
		return object.Hook == "" && (!p.isRemovedByHelm() || !object.FromCRDDirectory) &&
			(p.isRemovedByHelm() || annotation(object, "argocd.argoproj.io/hook") == "")
	}
	retained := map[model.Ref]bool{}
	for _, object := range unit.Objects {
		// A reinstall restores every object, except those that stored data.
		if p.Reinstalls() && (object.Is("", "PersistentVolumeClaim") || object.Is("", "Namespace") || crd.Is(object.Ref)) {
			continue
		}
		retained[p.normalizeRef(object.Ref)] = retained[p.normalizeRef(object.Ref)] || isTracked(object) || !p.isRemovedByHelm()
	}
	// The two sides may not know the same of a kind's scope, or of a variable in a name.
	mayBeRetained := func(old *model.Object) bool {
		return !p.Reinstalls() && slices.ContainsFunc(unit.Objects, func(object *model.Object) bool {
			return object.Is(old.Group(), old.Kind) && isTracked(object) &&
				(object.Name == old.Name && (object.Namespace == "") != (old.Namespace == "") && bytes.Equal(object.JSON, old.JSON) ||
					placeholder.In(object.Name+object.Namespace) && p.previous[object.Identity()] == nil)
		})
	}
	for _, object := range unit.Current.Objects {
		isAdopted := inChange[object.Identity()] && !p.isRemovedByHelm() && object.MovesTo == "" && !object.IsInOtherOverlay
		if isTracked(object) && !retained[p.normalizeRef(object.Ref)] && !isAdopted && !mayBeRetained(object) {
			removed = append(removed, object)
			retained[p.normalizeRef(object.Ref)] = true
		}
	}
	return removed
}

// PredictRemoval uses the live object, as the tools do, or the current manifest if the live object is missing.
func (p *Plan) PredictRemoval(removed *model.Object) Removal {
	live := p.state.Live(removed)
	if live.Complete && live.Value == nil {
		return Retained
	}
	known := live.Value
	if known == nil {
		known = removed.JSON
	}
	meta, sync := MetadataOf(known), p.Unit.Sync
	hasPolicy := func(key, value string) bool { return p.getFluxPolicy(meta, key) == value }
	// An object's own option overrides its Application's.
	key, own := p.retainOptionKey(), meta.Annotations["argocd.argoproj.io/sync-options"]
	hasOption := func(value string) bool {
		return gitops.HasItem(own, key+value) || !strings.Contains(own, key) && slices.Contains(sync.Options, key+value)
	}
	prunes, isKept := sync.Prunes || p.Unit.Removed, meta.Annotations["helm.sh/resource-policy"] == "keep"
	switch {
	case p.Unit.MayPrune && (isKept || hasPolicy("prune", "disabled")), p.isRemovedByHelm() && isKept:
		return Retained
	case p.isRemovedByHelm():
		return Deleted
	case p.Unit.Applier.Tool == model.Flux &&
		(!prunes || hasPolicy("prune", "disabled") || hasPolicy("reconcile", "disabled") || hasPolicy("ssa", "ignore")):
		return Retained
	case p.Unit.Applier.Tool == model.Flux:
		return Deleted
	case p.Unit.Removed && (isKept || crd.Is(removed.Ref)):
		return Retained
	case hasOption("false"), crd.Is(removed.Ref) && meta.Annotations[gitops.TrackingAnnotation] == "":
		// Argo CD does not mark a CRD as its own. It prunes what has Helm's keep policy.
		return Retained
	case !prunes || hasOption("confirm") || p.wouldEmptyApplication():
		return AwaitsPrune
	default:
		return Deleted
	}
}

// wouldEmptyApplication reports whether an Application is left with nothing, which Argo CD does not sync automatically.
func (p *Plan) wouldEmptyApplication() bool {
	if p.Unit.Owner == nil || p.Unit.Removed || len(p.Unit.Objects) > 0 {
		return false
	}
	app := p.Unit.Owner.Map()
	return jsontree.At(app, "/spec/sources/1") == nil && jsontree.At(app, "/spec/syncPolicy/automated/allowEmpty") != true
}

// fluxGroup starts the labels and annotations that the unit's controller reads.
func (p *Plan) fluxGroup() string {
	if owner := p.Unit.Sync.Owner; owner.Kind == "ResourceSet" {
		return owner.Group()
	}
	return model.FluxKustomizeGroup
}

func (p *Plan) getFluxPolicy(meta metav1.ObjectMeta, name string) string {
	key := p.fluxGroup() + "/" + name
	return strings.ToLower(cmp.Or(meta.Annotations[key], meta.Labels[key]))
}

// RetainAnnotation returns the annotation with which the unit's tool leaves an object in place.
func (p *Plan) RetainAnnotation() string {
	switch {
	case p.isRemovedByHelm():
		return "helm.sh/resource-policy=keep"
	case p.Unit.Applier.Tool == model.Flux:
		return p.fluxGroup() + "/prune=disabled"
	default:
		return "argocd.argoproj.io/sync-options=" + p.retainOptionKey() + "false"
	}
}

// retainOptionKey is the sync option that Argo CD reads. It deletes, and does not prune, the objects of a deleted Application.
func (p *Plan) retainOptionKey() string {
	if p.Unit.Removed {
		return "Delete="
	}
	return "Prune="
}
