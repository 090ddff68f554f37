package api

import (
	"bytes"
	"slices"
	"strings"

	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/apply"
	"keda-preflight/preflight/internal/crschema"
	"keda-preflight/preflight/internal/gitops"
	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/placeholder"
	"keda-preflight/preflight/internal/scaler"
)

// dropUnresolved removes the violations that depend on a value that is not known: a placeholder,
// or a variable in a file that no GitOps object renders, and that may therefore be substituted before it is applied.
// It also removes the missing fields of an excerpt that only supplies rules.
func (r resource) dropUnresolved(violations []crschema.Violation) []crschema.Violation {
	if len(violations) == 0 {
		return nil
	}
	object, unit := r.Map(), r.plan.Unit
	return slices.DeleteFunc(violations, func(violation crschema.Violation) bool {
		if violation.Kind == crschema.MissingField {
			return r.isToolObject && suppliesOnlyRules(r.Ref, object)
		}
		isAboutValue := violation.Kind == crschema.InvalidValue || violation.Kind == crschema.WrongType && violation.Actual == "string"
		if !isAboutValue {
			return false
		}
		value := jsontree.Encode(jsontree.At(object, violation.Path))
		return placeholder.In(value) || unit.Owner == nil && unit.Chart == nil && bytes.Contains(value, []byte("${"))
	})
}

// reportViolation takes the description of the schema. isCertain is false if the installed CRD may accept the field.
func (r resource) reportViolation(violation crschema.Violation, schema message.Message, isCertain bool) model.Finding {
	parameters := violationParameters{message.Pointer(violation.Path), schema, violation.Expected, violation.Actual}
	finding := analysis.NewObjectFinding(r.Object, model.Fail, message.Message{})
	finding.Path = violation.Path
	switch violation.Kind {
	case crschema.UnknownField:
		_, name := jsontree.Cut(violation.Path)
		finding.Reason, finding.AboutKey = fieldNotInSchema.With(parameters), true
		finding.Remediation = correctFieldName.With(similarField{name, scaler.Nearest(name, violation.Siblings)})
		write := r.plan.Write(r.Object)
		isCertain = isCertain && (write.Strict || write.Method == apply.ServerSide) && !r.mayBePartial()
	case crschema.MissingField:
		finding.Reason, finding.Remediation = requiredFieldMissing.With(parameters), setRequiredField.With(parameters)
		isCertain = isCertain && !r.mayBePartial()
	case crschema.WrongType:
		finding.Reason, finding.Remediation = fieldTypeMismatch.With(parameters), correctFieldType.With(parameters)
	case crschema.InvalidValue:
		finding.Reason, finding.Remediation = valueRejected.With(parameters), correctFieldValue.With(parameters)
	}
	if !isCertain {
		finding.Status = model.Warn
	}
	return finding
}

// mayBePartial reports whether the object may be merged into another: as a patch that no kustomization in the input names,
// or by a server-side apply that is marked as partial.
func (r resource) mayBePartial() bool {
	annotations := apply.MetadataOf(r.JSON).Annotations
	return r.isUndeployed() || bytes.Contains(r.JSON, []byte(`"$patch":`)) && r.plan.Unit.Owner == nil ||
		strings.EqualFold(annotations["kustomize.toolkit.fluxcd.io/ssa"], "merge") ||
		strings.Contains(annotations["argocd.argoproj.io/sync-options"], "Validate=false")
}

// isUndeployed reports whether no GitOps object of the repository deploys the object's file.
// Without a baseline, the renderer marks such a file only by assigning it a forced server-side apply.
func (r resource) isUndeployed() bool {
	unit := r.plan.Unit
	return unit.Unreferenced || unit.Applier == model.Applier{Tool: model.Kubectl, ServerSide: true, ForceConflicts: true}
}

// suppliesOnlyRules reports whether object is an Application or a HelmRelease without a source.
// Users pass such an excerpt to -f for its sync options and ignore rules.
func suppliesOnlyRules(ref model.Ref, object map[string]any) bool {
	spec := jsontree.Map(object, "spec")
	isSet := func(field string) bool { return spec[field] != nil }
	return gitops.IsRenderable(ref) && !slices.ContainsFunc([]string{"source", "sources", "sourceHydrator", "chart", "chartRef"}, isSet)
}
