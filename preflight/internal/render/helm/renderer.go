package helm

import (
	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/model"
)

// controllerRows names the rows of matrix/data/controllers.yaml that describe the Helm in one GitOps tool.
type controllerRows struct {
	controller, displayName                      string
	helm4, helm42, helm43, rejectsExternalSchema string
}

var rowsByTool = map[model.Tool]controllerRows{
	model.ArgoCD: {model.ArgoCDController, "Argo CD", "ArgoCDHelm4", "ArgoCDHelm4.2", "ArgoCDHelm4.3", "ArgoCDRejectsExternalSchemaRef"},
	model.Flux:   {model.HelmController, "Flux", "FluxHelm4", "FluxHelm4.2", "FluxHelm4.3", "FluxRejectsExternalSchemaRef"},
}

// The template functions that Helm 4.2 and Helm 4.3 added (helm/helm pkg/engine/funcs.go).
var (
	helm42Functions = []string{"mustToToml"}
	helm43Functions = []string{
		"mustToDuration", "durationNanoseconds", "durationMicroseconds", "durationMilliseconds", "durationSeconds",
		"durationMinutes", "durationHours", "durationDays", "durationWeeks", "durationRoundTo", "durationTruncateTo",
	}
)

// WithController returns the target as tool renders it, where tool is Argo CD or Flux. hasBehaviour evaluates a row for controllers.
// --helm-version takes precedence over the controller's release. If neither is known, the latest Helm 4 renders.
func (t Target) WithController(tool model.Tool, controllers model.Controllers, hasBehaviour func(name string) bool) Target {
	bundled := getBundledHelm(rowsByTool[tool], controllers, hasBehaviour)
	switch {
	case t.Renderer.Evidence == model.FromFlag && t.Renderer.Major != bundled.Major:
	case bundled.Evidence == model.NoEvidence && (t.Renderer.Evidence == model.FromFlag || t.Renderer.Evidence == model.FromStoredRelease):
	default:
		t.Renderer = bundled
	}
	t.AnyAPIVersion = tool == model.Flux
	return t
}

func getBundledHelm(rows controllerRows, controllers model.Controllers, hasBehaviour func(name string) bool) model.Renderer {
	renderer := model.Renderer{Major: 3}
	if hasBehaviour(rows.helm4) {
		renderer.Major = 4
		if !hasBehaviour(rows.helm42) {
			renderer.KeepsNullDefaults, renderer.MissingFunctions = true, append(renderer.MissingFunctions, helm42Functions...)
		}
		if !hasBehaviour(rows.helm43) {
			renderer.MissingFunctions = append(renderer.MissingFunctions, helm43Functions...)
		}
	}
	if !hasBehaviour(rows.rejectsExternalSchema) {
		renderer.ExternalRefs = model.ResolvesExternalRefs
	}
	release := controllers.Find(rows.controller).Release
	if release.IsZero() {
		return renderer
	}
	renderer.Evidence, renderer.Controller = model.FromController, rows.displayName+" "+release.String()
	// A release without a patch number rejects for certain only if its first patch does.
	firstPatch := matrix.Version{Major: release.Major, Minor: release.Minor, Patch: release.Patch, HasPatch: true}
	controllers.Detected = []model.Controller{{Name: rows.controller, Release: firstPatch}}
	if controllers.HasBehaviour(rows.rejectsExternalSchema) {
		renderer.ExternalRefs = model.RejectsExternalRefs
	}
	return renderer
}
