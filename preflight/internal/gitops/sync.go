package gitops

import (
	"cmp"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"keda-preflight/preflight/internal/model"
)

// The kinds that own a set of objects and say how it is compared.
var (
	Application   = schema.GroupKind{Group: model.ArgoCDGroup, Kind: "Application"}
	HelmRelease   = schema.GroupKind{Group: model.FluxHelmGroup, Kind: "HelmRelease"}
	Kustomization = schema.GroupKind{Group: model.FluxKustomizeGroup, Kind: "Kustomization"}
)

// The options in a Sync of Flux. Snapshots store them, so none is ever renamed.
const (
	// ReplaceCRDs and CreateCRDs are what a release does with crds/ on an upgrade.
	ReplaceCRDs = "CreateReplace"
	CreateCRDs  = "Create"
	// ForceRecreate is a Kustomization's force, and ForceReplace is that of a release's upgrade.
	ForceRecreate = "ForceRecreate"
	ForceReplace  = "ForceReplace"
	// Reinstall uninstalls the release first, since its chart has another name.
	Reinstall         = "Reinstall"
	InstallServerSide = "InstallServerSide"
	KeepOwnership     = "DisableTakeOwnership"
)

// IsRenderable reports whether an object is an Application or a HelmRelease, whose source can be rendered.
func IsRenderable(ref model.Ref) bool {
	return ref.Is(Application.Group, Application.Kind) || ref.Is(HelmRelease.Group, HelmRelease.Kind)
}

// ToolOf returns the tool that an owner belongs to.
func ToolOf(owner model.Ref) model.Tool {
	if owner.Kind == Application.Kind || owner.Kind == "ApplicationSet" {
		return model.ArgoCD
	}
	return model.Flux
}

// SyncOf reads how an Application, a HelmRelease or a Kustomization compares its objects.
func SyncOf(owner *model.Object) (model.Sync, error) {
	read := kustomizationSync
	switch owner.Kind {
	case Application.Kind:
		read = applicationSync
	case HelmRelease.Kind:
		read = helmReleaseSync
	case "ResourceSet":
		// It has no rules to ignore a field by.
		return model.Sync{Owner: owner.Ref, ServerSideApply: new(true), NoDriftDetection: true, Prunes: true}, nil
	}
	sync, err := read(owner)
	sync.Owner = owner.Ref
	return sync, err
}

func applicationSync(object *model.Object) (model.Sync, error) {
	var application struct {
		Spec struct {
			IgnoreDifferences []model.IgnoreRule `json:"ignoreDifferences"`
			SyncPolicy        struct {
				SyncOptions []string `json:"syncOptions"`
				Automated   struct {
					Enabled  *bool `json:"enabled"`
					SelfHeal bool  `json:"selfHeal"`
					Prune    bool  `json:"prune"`
				} `json:"automated"`
			} `json:"syncPolicy"`
		} `json:"spec"`
	}
	err := object.Decode(&application)
	policy := application.Spec.SyncPolicy
	isAutomated := policy.Automated.Enabled == nil || *policy.Automated.Enabled
	sync := model.Sync{
		Ignore:          application.Spec.IgnoreDifferences,
		Options:         policy.SyncOptions,
		ServerSideApply: new(slices.Contains(policy.SyncOptions, serverSideApply)),
		CreateNamespace: slices.Contains(policy.SyncOptions, "CreateNamespace=true"),
		Prunes:          policy.Automated.Prune && isAutomated,
		Reverts:         policy.Automated.SelfHeal && isAutomated,
	}
	switch options := metadataOf(object.JSON).Annotations[compareOptionsKey]; {
	case HasItem(options, "ServerSideDiff=false"):
		sync.ServerSideDiff = new(false)
	case HasItem(options, "ServerSideDiff=true"):
		sync.ServerSideDiff = new(true)
	}
	return sync, err
}

type fluxRules []struct {
	Paths  []string         `json:"paths"`
	Target model.IgnoreRule `json:"target"`
}

func (written fluxRules) rules() []model.IgnoreRule {
	var rules []model.IgnoreRule
	for _, entry := range written {
		rule := entry.Target
		rule.JSONPointers, rule.JQPathExpressions, rule.ManagedFieldsManagers = entry.Paths, nil, nil
		rules = append(rules, rule)
	}
	return rules
}

func helmReleaseSync(object *model.Object) (model.Sync, error) {
	var release struct {
		Spec struct {
			DriftDetection struct {
				Mode   string    `json:"mode"`
				Ignore fluxRules `json:"ignore"`
			} `json:"driftDetection"`
			Install struct {
				CreateNamespace bool `json:"createNamespace"`
			} `json:"install"`
			Upgrade struct {
				ServerSideApply string `json:"serverSideApply"`
				CRDs            string `json:"crds"`
			} `json:"upgrade"`
		} `json:"spec"`
	}
	err := object.Decode(&release)
	mode := cmp.Or(release.Spec.DriftDetection.Mode, "disabled")
	if err == nil && !slices.Contains([]string{"enabled", "warn", "disabled"}, mode) {
		err = fmt.Errorf("spec.driftDetection.mode is %q, and must be enabled, warn or disabled", mode)
	}
	sync := model.Sync{
		Ignore:           release.Spec.DriftDetection.Ignore.rules(),
		NoDriftDetection: mode == "disabled",
		Reverts:          mode == "enabled",
		CreateNamespace:  release.Spec.Install.CreateNamespace,
	}
	if policy := cmp.Or(release.Spec.Upgrade.CRDs, CreateCRDs); policy == ReplaceCRDs || policy == CreateCRDs {
		sync.Options = []string{policy}
	}
	if method := release.Spec.Upgrade.ServerSideApply; method == "enabled" || method == "disabled" {
		sync.ServerSideApply = new(method == "enabled")
	}
	return sync, err
}

func kustomizationSync(object *model.Object) (model.Sync, error) {
	var kustomization struct {
		Spec struct {
			Ignore fluxRules `json:"ignore"`
			Prune  bool      `json:"prune"`
			Force  bool      `json:"force"`
		} `json:"spec"`
	}
	err := object.Decode(&kustomization)
	sync := model.Sync{Ignore: kustomization.Spec.Ignore.rules(), ServerSideApply: new(true), Reverts: true, Prunes: kustomization.Spec.Prune}
	if kustomization.Spec.Force {
		sync.Options = []string{ForceRecreate}
	}
	return sync, err
}
