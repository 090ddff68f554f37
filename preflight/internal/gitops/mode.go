// Package gitops reads the configuration of Argo CD and Flux: how each compares an object,
// what it has been told to ignore, and what to tell it so that it ignores more.
package gitops

import (
	"slices"
	"strings"

	"keda-preflight/preflight/internal/model"
)

// Mode is the way that a tool compares one object with its live counterpart.
type Mode int

const (
	// NotCompared is an object that no GitOps tool compares, such as a hook.
	NotCompared Mode = iota
	// ThreeWay is Argo CD's default diff, which uses the last-applied annotation.
	ThreeWay
	// StructuredMerge is Argo CD's diff under ServerSideApply=true, in the releases that have it.
	StructuredMerge
	// ServerSideDiff is Argo CD's diff by dry run.
	ServerSideDiff
	// FluxDryRun is Flux's drift detection, also by dry run.
	FluxDryRun
)

// String names the mode in a finding.
func (m Mode) String() string {
	return [...]string{"no comparison", "Argo CD's default diff", "Argo CD's structured merge diff",
		"Argo CD's server-side diff", "Flux's drift detection"}[m]
}

const (
	syncOptionsKey    = "argocd.argoproj.io/sync-options"
	compareOptionsKey = "argocd.argoproj.io/compare-options"
	serverSideApply   = "ServerSideApply=true"
	fluxOptOut        = model.FluxHelmGroup + "/driftDetection"
)

// IsTool reports whether a tool keeps comparing what it has applied.
func IsTool(tool model.Tool) bool { return tool == model.ArgoCD || tool == model.Flux }

// Mode returns how the unit's tool compares an object.
func (r *Rules) Mode(object *model.Object) Mode {
	switch r.unit.Applier.Tool {
	case model.ArgoCD:
		return argoCDMode(r.unit, object)
	case model.Flux:
		if r.unit.Sync.NoDriftDetection || r.exemptFromFlux(object) {
			return NotCompared
		}
		return FluxDryRun
	default:
		return NotCompared
	}
}

func argoCDMode(unit *model.Unit, object *model.Object) Mode {
	annotations := metadataIf(object.JSON, `/hook"`, syncOptionsKey).Annotations
	_, argoCDHook := annotations["argocd.argoproj.io/hook"]
	helmHook, isHelmHook := annotations["helm.sh/hook"]
	hasStructuredMerge := unit.Controllers.HasBehaviour("StructuredMergeDiff")
	// The server-side diff replaces it for the Application's sync option, and not for an object's annotation.
	byDryRun := unit.Sync.Settings.Value.ServerSideDiff || unit.Applier.ServerSide && !hasStructuredMerge
	if unit.Sync.ServerSideDiff != nil {
		byDryRun = *unit.Sync.ServerSideDiff
	}
	switch {
	case argoCDHook, isHelmHook && helmHook != "crd-install":
		return NotCompared
	case byDryRun && unit.Controllers.HasBehaviour("ServerSideDiff"):
		return ServerSideDiff
	case !hasStructuredMerge:
		return ThreeWay
	// ServerSideApply=false on an object changes how it is applied, and not how it is compared.
	case unit.Applier.ServerSide, HasItem(annotations[syncOptionsKey], serverSideApply):
		return StructuredMerge
	default:
		return ThreeWay
	}
}

// TracksByAnnotation reports whether Argo CD adds its tracking annotation to the unit's objects.
func TracksByAnnotation(unit *model.Unit) bool {
	if method := unit.Sync.Settings.Value.TrackingMethod; method != "" {
		return strings.HasPrefix(method, "annotation")
	}
	return unit.Applier.Tool == model.ArgoCD && unit.Controllers.HasBehaviour("AnnotationTracking")
}

// exemptFromFlux reports whether Flux leaves a whole object out of its comparison.
func (r *Rules) exemptFromFlux(object *model.Object) bool {
	if object.Hook != "" || object.FromCRDDirectory {
		return true // Flux compares the release's manifest, which holds neither.
	}
	for _, side := range [][]byte{object.JSON, r.state.Live(object).Value} {
		if r.optsOut(metadataIf(side, fluxOptOut, model.FluxKustomizeGroup)) {
			return true
		}
	}
	return slices.ContainsFunc(r.matching(object), func(rule *rule) bool { return slices.Contains(rule.JSONPointers, "") })
}

// optsOut reads the markers of the controller that applies the unit, or of both when that is not known.
func (r *Rules) optsOut(meta metadata) bool {
	owner := r.unit.Sync.Owner.Kind
	if owner != Kustomization.Kind && meta.says(fluxOptOut, "disabled") {
		return true
	}
	if owner == HelmRelease.Kind || r.unit.Chart != nil {
		return false
	}
	return meta.says(model.FluxKustomizeGroup+"/reconcile", "disabled") ||
		meta.says(model.FluxKustomizeGroup+"/ssa", "Ignore") ||
		meta.says(model.FluxKustomizeGroup+"/ssa", "IfNotPresent")
}

// AppliesServerSide reports whether an object is applied server-side, which Argo CD lets each object choose.
func AppliesServerSide(unit *model.Unit, object *model.Object) bool {
	if unit.Applier.Tool != model.ArgoCD {
		return unit.Applier.ServerSide
	}
	if HasSyncOption(unit, object, "ServerSideApply=false") {
		return false
	}
	return unit.Applier.ServerSide || HasSyncOption(unit, object, serverSideApply)
}

// HasSyncOption reports whether Argo CD syncs an object with an option such as "Replace=true",
// set on its Application or on the object itself.
func HasSyncOption(unit *model.Unit, object *model.Object, option string) bool {
	return unit.Applier.Tool == model.ArgoCD && (slices.Contains(unit.Sync.Options, option) || hasOwnOption(object.JSON, option))
}

// AsksFor reports whether an object, or its live counterpart, has a sync option in its own annotation.
func AsksFor(object *model.Object, live []byte, option string) bool {
	return hasOwnOption(object.JSON, option) || hasOwnOption(live, option)
}

func hasOwnOption(objectJSON []byte, option string) bool {
	return HasItem(metadataIf(objectJSON, option).Annotations[syncOptionsKey], option)
}

// HasItem reports whether a comma-separated list, such as an annotation of options, has an item.
func HasItem(list, item string) bool {
	for each := range strings.SplitSeq(list, ",") {
		if strings.TrimSpace(each) == item {
			return true
		}
	}
	return false
}
