package flux

import (
	"keda-preflight/preflight/internal/gitops"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/placeholder"
	"keda-preflight/preflight/internal/render/renderer"
)

// SubstituteOwnVariables returns a Kustomization with its own postBuild.substitute applied, as Flux stores one that deploys itself.
// It returns any other object unchanged.
func SubstituteOwnVariables(object *model.Object) *model.Object {
	if !object.Is(model.FluxKustomizeGroup, gitops.Kustomization.Kind) || DisablesSubstitution(object) {
		return object
	}
	postBuild := renderer.Decode[fluxKustomization](object).Spec.PostBuild
	if postBuild == nil {
		return object
	}
	text, _, err := placeholder.Variables{Values: postBuild.Substitute, Partial: true}.Substitute(object.JSON)
	if err != nil {
		return object // Rendering the Kustomization reports the error.
	}
	return renderer.WithJSON(object, text)
}
