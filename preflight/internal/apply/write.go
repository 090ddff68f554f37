// Package apply computes the write that Helm, kubectl, Argo CD or Flux makes for each object,
// and what that write does to the live object.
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
)

// Method is how a tool writes an object.
type Method int

const (
	// Skip is no write, as for a delete hook, or for crds/ on an upgrade.
	Skip Method = iota
	// Create never updates: it is rejected when the object exists.
	Create
	// ClientSide is kubectl's three-way patch, from the last-applied annotation.
	ClientSide
	// HelmPatch is Helm's client-side patch, from the stored manifest.
	HelmPatch
	// ServerSide is a server-side apply.
	ServerSide
	// Replace is an update of the whole object.
	Replace
)

// Write is what one tool does with one object.
type Write struct {
	Object *model.Object
	// Live is the JSON of the live object. A complete fact with a nil value means that the object does not exist.
	Live   model.Fact[[]byte]
	Method Method
	// Manager is the name under which the server records the tool's fields.
	Manager string
	// Force takes fields from other managers.
	Force bool
	// Strict asks the server to reject unknown fields.
	Strict bool
	// Recreates marks a write that deletes the live object first, or when an update is rejected.
	Recreates bool
	// Assumed marks a live object that is only the current manifest. See AssumeCurrentState.
	Assumed bool

	// hasAssumedManagers is true if the assumed live object has managedFields. See AssumeFieldOwnership.
	hasAssumedManagers bool
	plan               *Plan
}

// Plan gives the writes of one unit.
type Plan struct {
	Unit *model.Unit
	// Release is the Helm release that is upgraded, or nil.
	Release *model.Release

	state    model.LiveReader
	released map[model.Ref]bool
	previous map[model.Ref]*model.Object
}

// NewPlan returns the plan of a unit whose applier is resolved.
func NewPlan(unit *model.Unit, state model.LiveReader) *Plan {
	plan := &Plan{Unit: unit, state: state}
	if unit.Current != nil {
		plan.previous = map[model.Ref]*model.Object{}
		for _, object := range unit.Current.Objects {
			if object.JSON != nil {
				plan.previous[object.Identity()] = object
			}
		}
	}
	if !plan.KeepsRelease() {
		return plan
	}
	// Over the history of an uninstalled release, Helm installs afresh.
	switch installed := unit.Chart.Installed; {
	case installed.Value != nil && installed.Value.LatestStatus != "uninstalled":
		plan.Release = installed.Value
	case installed.Value == nil && !installed.Complete && unit.Current != nil:
		plan.Release = &model.Release{Name: unit.Chart.Release, Namespace: unit.Namespace}
	default:
		plan.previous = nil
		return plan
	}
	plan.released = map[model.Ref]bool{}
	for _, ref := range plan.Release.Objects {
		plan.released[plan.withReleaseNamespace(ref)] = true
	}
	return plan
}

// KeepsRelease reports whether Helm's own code applies the unit, as it does inside Flux too.
func (p *Plan) KeepsRelease() bool {
	tool := p.Unit.Applier.Tool
	return p.Unit.Chart != nil && (tool == model.Helm || tool == model.Flux)
}

// withReleaseNamespace fills in the namespace that a stored manifest omits, even for a cluster-scoped kind.
func (p *Plan) withReleaseNamespace(ref model.Ref) model.Ref {
	ref.Namespace = cmp.Or(ref.Namespace, p.Unit.Namespace)
	return ref
}

// Write returns what the unit's tool does with one of its objects.
func (p *Plan) Write(object *model.Object) Write { return p.newWrite(object, p.state.Live(object)) }

func (p *Plan) newWrite(object *model.Object, live model.Fact[[]byte]) Write {
	applier := p.Unit.Applier
	write := Write{Object: object, Live: live, plan: p, Force: applier.ForceConflicts}
	switch {
	case applier.Tool == model.Helm || p.KeepsRelease():
		write.configureHelm()
	case applier.Tool == model.ArgoCD:
		write.configureArgoCD()
	case applier.Tool == model.Flux:
		write.configureKustomization()
	case applier.ServerSide:
		write.Method, write.Manager, write.Strict = ServerSide, "kubectl", true
	default:
		write.Method, write.Manager, write.Strict = ClientSide, kubectlClientSide, true
	}
	return write
}

const kubectlClientSide = "kubectl-client-side-apply"

func (w *Write) configureHelm() {
	applier := w.plan.Unit.Applier
	w.Method, w.Manager = HelmPatch, "helm"
	if applier.Tool == model.Flux {
		w.Manager, w.Force = "helm-controller", true
	}
	if applier.ServerSide {
		w.Method, w.Strict = ServerSide, true
	} else if w.hasOption(gitops.ForceReplace) && w.Released() {
		w.Method = Replace
	}
	w.Recreates = w.hasOption(gitops.Reinstall) && w.InManifest() && annotation(w.Object, "helm.sh/resource-policy") != "keep"
	switch {
	case w.Object.FromCRDDirectory:
		w.configureCRDDirectory()
	case w.Object.Hook != "":
		w.configureHelmHook()
	}
}

func (w *Write) hasOption(option string) bool {
	return slices.Contains(w.plan.Unit.Sync.Options, option)
}

func (w *Write) configureCRDDirectory() {
	helm4 := w.Method == ServerSide && w.plan.Unit.Applier.Tool == model.Helm
	switch {
	case w.hasOption(gitops.ReplaceCRDs):
		w.Method = Replace
	case w.plan.Release != nil && !w.hasOption(gitops.CreateCRDs):
		w.Method = Skip
	case helm4:
		// On an install, Helm 4 applies crds/ even over what exists.
	case w.Live.Value != nil:
		w.Method = Skip
	case w.Method == HelmPatch:
		w.Method = Create
	}
}

func (w *Write) configureHelmHook() {
	action := "install"
	if w.plan.Release != nil {
		action = "upgrade"
	}
	if !gitops.HasItem(w.Object.Hook, "pre-"+action) && !gitops.HasItem(w.Object.Hook, "post-"+action) {
		w.Method = Skip
		return
	}
	policy := annotation(w.Object, "helm.sh/hook-delete-policy")
	w.Recreates = (policy == "" || gitops.HasItem(policy, "before-hook-creation")) && !crd.Is(w.Object.Ref)
	w.Force = false
	if w.Method == HelmPatch {
		w.Method = Create
	}
}

func (w *Write) configureArgoCD() {
	w.Method, w.Manager, w.Force = ClientSide, "argocd-controller", true
	switch unit := w.plan.Unit; {
	case gitops.HasSyncOption(unit, w.Object, "Replace=true"):
		w.Method = Replace
	case gitops.AppliesServerSide(unit, w.Object):
		w.Method = ServerSide
	}
	// Only an object can ask for that, and a server-side apply cannot be forced in this way.
	w.Recreates = w.Method != ServerSide && gitops.AsksFor(w.Object, w.Live.Value, "Force=true")
	hook := annotation(w.Object, "argocd.argoproj.io/hook")
	syncs := strings.Contains(hook, "Sync") ||
		hook == "" && (strings.Contains(w.Object.Hook, "-install") || strings.Contains(w.Object.Hook, "-upgrade"))
	switch {
	case syncs:
		// Under any other policy, one that an earlier sync has left is applied to as any object is.
		policy := annotation(w.Object, "argocd.argoproj.io/hook-delete-policy") + "," + annotation(w.Object, "helm.sh/hook-delete-policy")
		w.Recreates = w.Recreates || policy == "," || w.Object.Name == "" ||
			gitops.HasItem(policy, "BeforeHookCreation") || gitops.HasItem(policy, "before-hook-creation") ||
			w.Live.Value == nil && (gitops.HasItem(policy, "HookSucceeded") || gitops.HasItem(policy, "hook-succeeded"))
	case hook != "" || w.Object.Hook != "":
		w.Method = Skip
	}
}

func (w *Write) configureKustomization() {
	w.Method, w.Manager, w.Force = ServerSide, "kustomize-controller", true
	var meta metav1.ObjectMeta
	if bytes.Contains(w.Object.JSON, []byte(w.plan.fluxGroup()+"/")) {
		meta = MetadataOf(w.Object.JSON)
	}
	w.Recreates = w.hasOption(gitops.ForceRecreate) || w.plan.getFluxPolicy(meta, "force") == "enabled"
	policy := w.plan.getFluxPolicy(meta, "ssa")
	if policy == "ignore" || policy == "ifnotpresent" && w.Live.Value != nil {
		w.Method = Skip
	}
}

// Plan returns the plan that the write is part of.
func (w Write) Plan() *Plan { return w.plan }

// InManifest reports whether the object is part of a release's manifest, and so gets Helm's ownership metadata.
func (w Write) InManifest() bool {
	return w.plan.KeepsRelease() && w.Object.Hook == "" && !w.Object.FromCRDDirectory
}

// Released reports whether the installed release's manifest already has the object.
func (w Write) Released() bool { return w.plan.released[w.plan.withReleaseNamespace(w.Object.Ref)] }

// mayUpdate reports whether the write is an update when the object exists.
func (w Write) mayUpdate() bool { return w.Method != Skip && w.Method != Create && !w.Recreates }

// Updates reports whether the write updates an object that is known to exist.
func (w Write) Updates() bool { return w.mayUpdate() && w.Live.Value != nil }

// Redacted reports whether the live object comes from a snapshot.
func (w Write) Redacted() bool { return w.plan.state.IsRedacted() }

// DecodeLive decodes the live object. It returns nil if the object does not exist or could not be read.
func (w Write) DecodeLive() map[string]any { return jsontree.Decode(w.Live.Value) }

// annotation reads one annotation. Most objects lack it, and are not decoded.
func annotation(object *model.Object, key string) string {
	if !bytes.Contains(object.JSON, []byte(key)) {
		return ""
	}
	return MetadataOf(object.JSON).Annotations[key]
}
