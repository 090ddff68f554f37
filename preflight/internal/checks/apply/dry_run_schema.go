package apply

import (
	"bytes"
	"slices"
	"strings"

	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/apiserver"
	"keda-preflight/preflight/internal/apply"
	"keda-preflight/preflight/internal/checkid"
	"keda-preflight/preflight/internal/checks/internal/helmvalues"
	"keda-preflight/preflight/internal/checks/internal/kedastate"
	"keda-preflight/preflight/internal/checks/internal/target"
	"keda-preflight/preflight/internal/collect/extract/autoscaling"
	"keda-preflight/preflight/internal/collect/extract/inventory"
	"keda-preflight/preflight/internal/input"
	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/placeholder"
)

// validate predicts the server's response without a request. hasSchema is false for a custom kind whose schema is not known.
func (v *validator) validate(p *analysis.Pass, write apply.Write) (findings []model.Finding, hasSchema bool) {
	object := write.Object
	problems := v.server.Validate(object)
	hasSchema = apiserver.IsBuiltIn(object.Ref)
	var matrixSchema *model.Schema
	if !hasSchema {
		schema := p.Get(input.Schema, object).Value
		if schema == nil && object.Group() == autoscaling.Group {
			matrixSchema = v.getKEDASchema(p, object.Kind)
			schema = matrixSchema
		}
		hasSchema = schema != nil
		problems = append(problems, v.validateCustomResource(p, write, schema)...)
	}
	for _, problem := range problems {
		switch {
		case problem.Kind != apiserver.UnknownField:
			findings = append(findings, newInvalidFieldFinding(write, problem))
		case matrixSchema != nil && kedastate.IsUnlistedField(matrixSchema.DecodeOpenAPI(), problem.Path) && len(p.KEDAAfter().Value) == 0:
			finding := model.Finding{Object: object.Ref, Source: object.Source, Path: problem.Path, AboutKey: true}
			findings = append(findings, kedastate.MarkUnlistedName(finding, hasField.With(message.Pointer(problem.Path))))
		default:
			findings = append(findings, v.newUnknownFieldFinding(write, problem))
		}
	}
	findings = append(findings, checkToolRequirements(write)...)
	if hasFailure(findings) {
		return findings, hasSchema
	}
	violations := v.downgradeTemplateFailures(write, dropUnchangedScaleTarget(write, v.checkRules(write)))
	return append(findings, dropUndecidedViolations(violations, findings)...), hasSchema
}

// dropUndecidedViolations removes the violations in a struct that has a field of a newer Kubernetes, which may satisfy the rule.
func dropUndecidedViolations(violations, fieldFindings []model.Finding) []model.Finding {
	return slices.DeleteFunc(violations, func(violation model.Finding) bool {
		return slices.ContainsFunc(fieldFindings, func(finding model.Finding) bool {
			parent, _ := jsontree.Cut(finding.Path)
			return finding.Status == model.Unknown && parent == violation.Path
		})
	})
}

// getKEDASchema returns the matrix's schema for a KEDA kind whose CRD is not in the input.
// It returns nil for a KEDA that is newer than the matrix, which may have more fields.
func (v *validator) getKEDASchema(p *analysis.Pass, kind string) *model.Schema {
	isUncovered := func(keda model.KEDA) bool { return !kedastate.HasKEDARules(keda.Version) }
	if slices.ContainsFunc(p.Unrecorded().KEDAAfter().Value, isUncovered) {
		p.KEDAAfter() // The version decides the result here, so its missing data is recorded.
		return nil
	}
	schema, _ := v.kedaSchemas.Do(kind, func() (*model.Schema, error) {
		openAPI := p.Matrix.KEDASchema(kind)
		if openAPI == nil {
			return nil, nil
		}
		return &model.Schema{OpenAPI: jsontree.Encode(openAPI), HasStatus: true}, nil
	})
	return schema
}

func (v *validator) validateCustomResource(p *analysis.Pass, write apply.Write, schema *model.Schema) []apiserver.Problem {
	if schema == nil || write.SendsNothing() {
		return nil
	}
	if v.canCompareWithPrevious(write, schema) {
		write = write.AssumeCurrentState()
	}
	object := write.Object.Map()
	var oldObject map[string]any
	if write.Updates() && !write.Redacted() {
		// A merge fails on unknown fields and wrong types, which validating the manifest finds too.
		if merged, err := write.Result(); err == nil {
			object, oldObject = merged, write.DecodeLive()
		}
	}
	problems, err := v.server.ValidateCustom(schema, object, oldObject)
	if err != nil {
		reason := "the schema of CRD " + schema.CRD + " is not structural"
		p.RecordMissing("change", &model.MissingData{Reason: reason, Remediation: "run with --server-dry-run"})
	}
	if write.Updates() && write.Redacted() && apiserver.HasTransitionRules(schema) {
		p.RecordMissing("change", inventory.Withheld("the live fields that the rules of CRD "+schema.CRD+" compare with"))
	}
	return problems
}

// canCompareWithPrevious reports whether the previous manifest can be the oldSelf of a schema's rules, in a run without a cluster.
func (v *validator) canCompareWithPrevious(write apply.Write, schema *model.Schema) bool {
	previous := write.GetReplacedManifest()
	if previous == nil || previous.APIVersion != write.Object.APIVersion || placeholder.In(previous.JSON) {
		return false
	}
	if !apiserver.HasTransitionRules(schema) {
		return false
	}
	// An invalid manifest was never stored.
	problems, err := v.server.ValidateCustom(schema, previous.Map(), nil)
	return err == nil && len(problems) == 0
}

func newFieldProblem(problem apiserver.Problem) fieldProblem {
	return fieldProblem{Field: message.Pointer(problem.Path), Description: problem.Description}
}

func newInvalidFieldFinding(write apply.Write, problem apiserver.Problem) model.Finding {
	unit := write.Plan().Unit
	parameters := newFieldProblem(problem)
	finding := newFailure(write.Object, problem.Path, fieldInvalid.With(parameters), correctField.With(parameters))
	if problem.Kind == apiserver.MissingField {
		finding.Remediation = setField.With(parameters.Field)
	}
	if problem.Kind == apiserver.InvalidValue && unit.Chart != nil {
		finding = traceBuildMetadata(finding, write, parameters)
	}
	if problem.Kind == apiserver.UnquotedString {
		// Kustomize removes unnecessary quotes before Flux substitutes variables.
		finding.Remediation = quoteValue.With(unit.Owner != nil && bytes.Contains(unit.Owner.JSON, []byte(`"postBuild":`)))
	}
	if problem.Kind == apiserver.UnquotedString || problem.Kind == apiserver.WrongType {
		if remediation, cause := helmvalues.SuggestTypeChanges(unit); !remediation.IsZero() {
			finding.Remediation, finding.Cause = remediation, cause
		}
	}
	return finding
}

// traceBuildMetadata explains an invalid value that contains the build metadata that Flux adds to the chart's version.
func traceBuildMetadata(finding model.Finding, write apply.Write, problem fieldProblem) model.Finding {
	chart := write.Plan().Unit.Chart
	if chart.BuildMetadata == model.NoBuildMetadata {
		return finding
	}
	version, _, hasOwnMetadata := strings.Cut(chart.Version, "+")
	value, _ := jsontree.At(write.Object.Map(), finding.Path).(string)
	if hasOwnMetadata || !strings.Contains(value, version+"+") {
		return finding
	}
	origin := buildMetadataOrigins[chart.BuildMetadata]
	finding.Reason = buildMetadataInvalid.With(buildMetadataProblem{problem.Field, origin.explanation})
	finding.Remediation = replacePlusSign.With(origin.alternative)
	finding.Evidence = append(finding.Evidence, fieldProblemEvidence.With(problem))
	return finding
}

func (v *validator) newUnknownFieldFinding(write apply.Write, problem apiserver.Problem) model.Finding {
	object := write.Object
	parameters := unknownField{
		Field:      message.Pointer(problem.Path),
		IsBuiltIn:  apiserver.IsBuiltIn(object.Ref) || strings.HasPrefix(problem.Path, "/metadata/"),
		Kubernetes: target.Minor(v.pass),
		Tool:       getToolName(write.Plan()),
	}
	finding := newFailure(object, problem.Path, unknownFieldRejected.With(parameters), correctFieldName)
	finding.AboutKey = true
	if !problem.Introduced.IsZero() {
		finding.Remediation = upgradeForField.With(problem.Introduced)
	}
	_, newest := v.pass.Matrix.KubernetesRange()
	switch {
	case parameters.IsBuiltIn && parameters.Kubernetes.CompareMinor(newest) > 0:
		parameters.Kubernetes = newest
		finding.Status, finding.Reason, finding.Remediation = model.Unknown, fieldBeyondMatrix.With(parameters), dryRunOrUpgrade
	case write.Strict || write.Method == apply.ServerSide:
	case !v.hasServerFieldValidation() && !object.FromCRDDirectory:
		// The tool validates the object against the server's OpenAPI document.
	default:
		parameters.IsArgoCD = write.Plan().Unit.Applier.Tool == model.ArgoCD
		finding.Status, finding.Reason = model.Warn, unknownFieldDropped.With(parameters)
		finding.ExplainedBy = model.Explanation{Check: checkid.DriftField, Path: problem.Path}
	}
	if !parameters.IsBuiltIn && v.isKeptByCurrentCRD(object, problem.Path) {
		finding.Reason = fieldRemovedFromCRD.With(removedField{parameters.Field, parameters.Tool, finding.Status == model.Fail})
		finding.Remediation = moveSetting
	}
	return finding
}

// checkToolRequirements reports what the server accepts in a create request, but the tool cannot apply.
func checkToolRequirements(write apply.Write) []model.Finding {
	object := write.Object
	var findings []model.Finding
	for _, keyError := range write.FindDuplicateKeys() {
		text := message.External(strings.TrimPrefix(keyError.Error(), "."))
		findings = append(findings, newFailure(object, "", duplicateListKey.With(text), removeDuplicateEntry))
	}
	// The tool first gets every object by name, except a hook.
	isCreateOnly := write.Method == apply.Create || write.Recreates && write.Plan().Unit.Applier.Tool == model.ArgoCD
	if object.Name != "" || isCreateOnly {
		return findings
	}
	metadata, tool := jsontree.Map(object.Map(), "metadata"), getToolName(write.Plan())
	switch {
	case metadata["name"] != nil && metadata["name"] != "":
		return findings // Validation reports the wrong type.
	case metadata["generateName"] != nil:
		return append(findings, newFailure(object, "/metadata/name", generateNameUnsupported.With(tool), setName))
	default:
		return append(findings, newFailure(object, "/metadata/name", nameEmpty.With(tool), setNameVariable))
	}
}
