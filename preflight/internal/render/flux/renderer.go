// Package flux renders the objects of Flux and of the Flux Operator as their controllers do.
package flux

import (
	"bytes"
	"cmp"
	"context"
	"path/filepath"

	"keda-preflight/preflight/internal/gitops"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/render/renderer"
)

// FluxRenderer renders Kustomizations and HelmReleases, and expands the Flux Operator's ResourceSets and FluxInstances.
type FluxRenderer struct{}

// fluxJob is a job whose owner is one of those kinds.
type fluxJob struct{ *renderer.Job }

func findRenderFunc(kind model.Ref) func(*fluxJob, context.Context) error {
	switch {
	case kind.Is(model.FluxHelmGroup, "HelmRelease"):
		return (*fluxJob).renderHelmRelease
	case kind.Is(model.FluxKustomizeGroup, "Kustomization"):
		return (*fluxJob).renderKustomization
	case kind.Is(model.FluxOperatorGroup, "ResourceSet"):
		return (*fluxJob).expandResourceSet
	case kind.Is(model.FluxOperatorGroup, "FluxInstance"):
		return (*fluxJob).expandFluxInstance
	}
	return nil
}

// Handles implements renderer.Renderer.
func (FluxRenderer) Handles(kind model.Ref) bool { return findRenderFunc(kind) != nil }

// GetPhase implements renderer.Renderer.
func (FluxRenderer) GetPhase(job *renderer.Job) renderer.Phase {
	switch job.Owner.Kind {
	case gitops.Kustomization.Kind:
		return (&fluxJob{job}).getKustomizationPhase()
	case gitops.HelmRelease.Kind:
		return renderer.NeedsValues
	case "ResourceSet":
		return renderer.NeedsClustersOrInputs
	}
	return renderer.NeedsNothing
}

// Render implements renderer.Renderer.
func (FluxRenderer) Render(ctx context.Context, job *renderer.Job) error {
	return findRenderFunc(job.Owner.Ref)(&fluxJob{job}, ctx)
}

// ListPaths implements renderer.Renderer.
func (FluxRenderer) ListPaths(owner *model.Object) (paths []string, isBootstrap bool) {
	if owner.Kind != gitops.Kustomization.Kind {
		return nil, false
	}
	spec := renderer.Decode[fluxKustomization](owner).Spec
	isBootstrap = spec.SourceRef.Name == bootstrapSource
	if spec.SourceRef.Kind != "GitRepository" && !isBootstrap {
		return nil, false
	}
	return []string{spec.Path}, isBootstrap
}

// ListCharts implements renderer.Renderer.
func (FluxRenderer) ListCharts(owner *model.Object) []string {
	spec := renderer.Decode[helmRelease](owner).Spec
	name := cmp.Or(spec.Chart.Spec.Chart, spec.Chart.Spec.URL, spec.ChartRef.Name)
	if owner.Kind != gitops.HelmRelease.Kind || name == "" {
		return nil
	}
	return []string{filepath.Base(name)}
}

// HasSource implements renderer.Renderer.
func (r FluxRenderer) HasSource(owner *model.Object) bool {
	return renderer.Decode[helmRelease](owner).Spec.Chart.Kind != "" || len(r.ListCharts(owner)) > 0
}

// GetDestination implements renderer.Renderer.
func (FluxRenderer) GetDestination(owner *model.Object) string {
	if renderer.Decode[helmRelease](owner).Spec.KubeConfig != nil {
		return "the cluster in its kubeConfig"
	}
	return ""
}

// ListDependencies returns the identities of the objects in spec.dependsOn of a Kustomization or a HelmRelease.
func ListDependencies(owner *model.Object) (refs []model.Ref) {
	var fields struct {
		Spec struct {
			DependsOn []fluxReference `json:"dependsOn"`
		} `json:"spec"`
	}
	if owner.Group() == model.FluxOperatorGroup || !bytes.Contains(owner.JSON, []byte(`"dependsOn"`)) || owner.Decode(&fields) != nil {
		return nil
	}
	for _, dependency := range fields.Spec.DependsOn {
		namespace := cmp.Or(dependency.Namespace, owner.Namespace)
		refs = append(refs, model.Ref{APIVersion: owner.Group(), Kind: owner.Kind, Namespace: namespace, Name: dependency.Name})
	}
	return refs
}
