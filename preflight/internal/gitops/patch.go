package gitops

import (
	"cmp"
	"regexp"

	"keda-preflight/preflight/internal/ignorepatch"
	"keda-preflight/preflight/internal/model"
)

// Patch returns the YAML that makes the unit's tool ignore JSON pointers in this one object.
func Patch(unit *model.Unit, object *model.Object, pointers ...string) string {
	return Ignoring(unit, object, pointers...).String()
}

// PatchAndKeep is Patch for a live value that must stay. Argo CD would otherwise hide the difference, and overwrite it with each sync.
func PatchAndKeep(unit *model.Unit, object *model.Object, pointers ...string) string {
	patch := Ignoring(unit, object, pointers...)
	if unit.Applier.Tool == model.ArgoCD {
		patch.Spec.SyncPolicy.SyncOptions = []string{"RespectIgnoreDifferences=true"}
	}
	return patch.String()
}

// Ignoring is Patch before it is written, for a caller that has more to add.
func Ignoring(unit *model.Unit, object *model.Object, pointers ...string) ignorepatch.Patch {
	patch := ignorepatch.Patch{Owner: unit.Sync.Owner.Describe()}
	target := ignorepatch.Target{Group: object.Group(), Kind: object.Kind, Name: object.Name}
	// Otherwise the namespace is this run's default, and the tool's may be another.
	if patch.Owner != "" || metadataOf(object.JSON).Namespace != "" {
		target.Namespace = object.Namespace
	}
	pointers = ignorepatch.RemovalOrder(pointers)
	if unit.Applier.Tool == model.ArgoCD {
		patch.Spec.IgnoreDifferences = []ignorepatch.ArgoCDRule{{Target: target, JSONPointers: pointers}}
		return patch
	}
	target.Name = regexp.QuoteMeta(target.Name)
	rules := []ignorepatch.FluxRule{{Target: target, Paths: pointers}}
	if unit.Sync.Owner.Kind == Kustomization.Kind {
		patch.Spec.Ignore = rules
	} else {
		patch.Spec.DriftDetection.Ignore = rules
	}
	return patch
}

// PatchPlace says where Patch's text goes, such as "ignoreDifferences in Application argocd/keda".
func PatchPlace(unit *model.Unit) string {
	owner := unit.Sync.Owner.Describe()
	switch {
	case unit.Applier.Tool == model.ArgoCD:
		return "ignoreDifferences in " + cmp.Or(owner, "the Application")
	case unit.Sync.Owner.Kind == Kustomization.Kind:
		return "spec.ignore in " + owner + " (Flux 2.9 or later)"
	default:
		return "driftDetection.ignore in " + cmp.Or(owner, "the HelmRelease")
	}
}
