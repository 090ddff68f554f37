package api

import (
	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/conversion"
	"keda-preflight/preflight/internal/crd"
	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
)

// fix is the remediation of one object, with its edits if they can be applied now.
type fix struct {
	remediation message.Message
	edits       []model.Edit
}

// fixFunc returns the fix of an object, which is nil if only its kind is known.
// It is called only for the objects that have a finding, because a conversion decodes the whole object.
type fixFunc func(*model.Object) fix

// fixManually returns the same remediation for every object.
func fixManually(remediation message.Message) fixFunc {
	return func(*model.Object) fix { return fix{remediation: remediation} }
}

// fixLater drops the edits of rewrite, because the cluster does not serve their apiVersion yet, and extends its remediation.
func fixLater(rewrite fixFunc, addPrerequisite func(message.Message) message.Message) fixFunc {
	return func(object *model.Object) fix { return fix{remediation: addPrerequisite(rewrite(object).remediation)} }
}

type convertFunc func(object *model.Object, apiVersion string) conversion.Result

// rewriteAs returns the fix that converts an object to apiVersion.
func (use kindUse) rewriteAs(apiVersion string, convert convertFunc) fixFunc {
	rewrite := use.suggestAPIVersion(apiVersion)
	return func(object *model.Object) fix {
		if object == nil || use.isFromChart {
			return fix{remediation: rewrite}
		}
		result := convert(object, apiVersion)
		if result.CopiesValues && substitutesVariables(use.owner) {
			// The object has the variables' values, which may come from a Secret and must not replace the variables in the file.
			result.Edits = nil
		}
		if len(result.Changes)+len(result.Decisions) == 0 {
			return fix{rewrite, result.Edits}
		}
		parameters := fieldChanges{rewrite, message.Truncate(result.Decisions), message.Truncate(result.Changes)}
		return fix{rewriteWithChanges.With(parameters), result.Edits}
	}
}

// substitutesVariables reports whether owner is a Flux Kustomization with post-build substitution.
func substitutesVariables(owner *model.Object) bool {
	return owner != nil && jsontree.At(owner.Map(), "/spec/postBuild") != nil
}

// rewriteCustom returns the fix that changes the version of a custom resource, with edits if the schemas of both versions are known.
func (use kindUse) rewriteCustom(p *analysis.Pass, apiVersion string) fixFunc {
	if use.isFromChart {
		return fixManually(use.suggestAPIVersion(apiVersion))
	}
	oldSchema, newSchema := findSchemasInChange(p, use.kind, apiVersion)
	if oldSchema == nil || newSchema == nil {
		oldSchema, newSchema = conversion.FindEmbeddedSchemas(p.Matrix.GroupSchema(model.GroupOf(apiVersion)), use.kind, apiVersion)
	}
	if oldSchema == nil {
		return fixManually(use.suggestAPIVersion(apiVersion))
	}
	return use.rewriteAs(apiVersion, func(object *model.Object, apiVersion string) conversion.Result {
		return conversion.ConvertCustom(object, apiVersion, oldSchema, newSchema)
	})
}

// findSchemasInChange returns the schemas of kind and of its other apiVersion, from a CRD of the change that declares both.
func findSchemasInChange(p *analysis.Pass, kind matrix.Kind, apiVersion string) (oldSchema, newSchema map[string]any) {
	for _, resource := range p.Change().Withdrawn[kind.APIVersion] {
		if resource.Kind != kind.Kind {
			continue
		}
		name := crd.Ref(resource.Name, model.GroupOf(apiVersion)).Name
		for _, object := range p.Change().Objects() {
			if object.Name != name || !crd.Is(object.Ref) {
				continue
			}
			definition := crd.Parse(object.JSON)
			oldVersion, hasOld := definition.Version(crd.VersionOf(kind.APIVersion))
			newVersion, hasNew := definition.Version(crd.VersionOf(apiVersion))
			if hasOld && hasNew {
				return oldVersion.Schema.DecodeOpenAPI(), newVersion.Schema.DecodeOpenAPI()
			}
		}
	}
	return nil, nil
}
