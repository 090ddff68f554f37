// Package argocd renders Applications and ApplicationSets as Argo CD does.
package argocd

import (
	"cmp"
	"context"
	"path/filepath"

	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/render/renderer"
)

// ArgoRenderer renders Applications and expands ApplicationSets.
type ArgoRenderer struct{}

// argoJob is a job whose owner is an Application or an ApplicationSet.
type argoJob struct{ *renderer.Job }

// Handles implements renderer.Renderer.
func (ArgoRenderer) Handles(kind model.Ref) bool {
	return kind.Is(model.ArgoCDGroup, "Application") || kind.Is(model.ArgoCDGroup, model.ApplicationSetKind)
}

// GetPhase implements renderer.Renderer. Only a cluster Secret shows whether a name and a server are the same destination.
func (ArgoRenderer) GetPhase(job *renderer.Job) renderer.Phase {
	if job.Owner.Kind == model.ApplicationSetKind || getDestination(job.Owner) != "" {
		return renderer.NeedsClustersOrInputs
	}
	return renderer.NeedsNothing
}

// Render implements renderer.Renderer.
func (ArgoRenderer) Render(ctx context.Context, job *renderer.Job) error {
	if job.Owner.Kind == model.ApplicationSetKind {
		return (&argoJob{job}).expandApplicationSet(ctx)
	}
	return (&argoJob{job}).renderApplication(ctx)
}

// ListPaths implements renderer.Renderer.
func (ArgoRenderer) ListPaths(owner *model.Object) (paths []string, isBootstrap bool) {
	for _, source := range renderer.Decode[application](owner).sources() {
		if source.Path != "" && !source.isChart() {
			paths = append(paths, source.Path)
		}
	}
	return paths, false
}

// ListCharts implements renderer.Renderer.
func (ArgoRenderer) ListCharts(owner *model.Object) (names []string) {
	for _, source := range renderer.Decode[application](owner).sources() {
		if source.isChart() {
			names = append(names, filepath.Base(cmp.Or(source.Chart, source.RepoURL)))
		}
	}
	return names
}

// HasSource implements renderer.Renderer.
func (ArgoRenderer) HasSource(owner *model.Object) bool {
	var app application
	return owner.Decode(&app) != nil || len(app.sources()) > 0
}

// GetDestination implements renderer.Renderer.
func (ArgoRenderer) GetDestination(owner *model.Object) string { return getDestination(owner) }
