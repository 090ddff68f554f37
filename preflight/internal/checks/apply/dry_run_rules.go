package apply

import (
	"fmt"
	"slices"
	"strings"

	"keda-preflight/preflight/internal/apiserver"
	"keda-preflight/preflight/internal/apply"
	"keda-preflight/preflight/internal/checks/internal/kubectl"
	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
)

// checkRules validates the object that the server validates: a new object as written, and an update merged with the live object.
func (v *validator) checkRules(write apply.Write) []model.Finding {
	object := write.Object
	if write.Updates() {
		return v.checkUpdateRules(write)
	}
	if !apiserver.HasRules(object.Ref) {
		return nil
	}
	if previous := write.GetReplacedManifest(); previous != nil && v.isValidManifest(previous) {
		return v.checkAssumedUpdate(write, previous)
	}
	// An object whose live state is missing may exist, so the manifest may be only a part of the result.
	problems := v.server.FindViolations(object.Ref, object.JSON, nil, write.Live.Complete)
	// But Helm merges only with what the release wrote, unless it takes ownership.
	if !write.Live.Complete && (write.Method == apply.Create || requiresAdoption(write)) {
		wholeProblems := v.server.FindViolations(object.Ref, object.JSON, nil, true)
		if len(wholeProblems) > len(problems) {
			wholeProblems = v.server.FindViolations(object.Ref, object.JSON, write.AssumeCurrentState().Live.Value, true)
		}
		isNew := func(problem apiserver.Problem) bool { return !slices.Contains(problems, problem) }
		problems = append(problems, lists.Filter(wholeProblems, isNew)...)
	}
	return newInvalidFieldFindings(write, problems)
}

// isValidManifest reports whether a server can create an object from a manifest, which is then no patch of another's object.
func (v *validator) isValidManifest(manifest *model.Object) bool {
	isRejected := func(problem apiserver.Problem) bool { return problem.Kind != apiserver.UnknownField }
	return !slices.ContainsFunc(v.server.Validate(manifest), isRejected) &&
		len(v.server.FindViolations(manifest.Ref, manifest.JSON, nil, true)) == 0
}

// checkAssumedUpdate validates an update without a cluster. The live object is what the tool has made of the previous manifest.
func (v *validator) checkAssumedUpdate(write apply.Write, previous *model.Object) []model.Finding {
	object, assumed := write.Object, write.AssumeCurrentState()
	switch {
	case assumed.Method == apply.Skip:
		return nil
	// The model cannot convert the live object to another API version.
	case assumed.Updates() && previous.APIVersion == object.APIVersion && !isCRD(object):
		return v.checkUpdateRules(assumed.AssumeFieldOwnership())
	default:
		return newInvalidFieldFindings(write, v.server.FindViolations(object.Ref, object.JSON, nil, true))
	}
}

func (v *validator) checkUpdateRules(write apply.Write) []model.Finding {
	object := write.Object
	hasRules := apiserver.HasRules(object.Ref)
	switch {
	case !apiserver.IsBuiltIn(object.Ref) || write.Method == apply.ServerSide && !hasRules:
		return nil
	case write.Method == apply.ServerSide && isCRD(object):
		// A CRD is large, and its versions are replaced, not merged.
		return newInvalidFieldFindings(write, v.server.FindViolations(object.Ref, object.JSON, nil, false))
	}
	merged, err := write.Result()
	if findings := checkMerge(write, merged, err); findings != nil || !hasRules {
		return findings
	}
	var problems []apiserver.Problem
	// Of the kinds that have rules, a snapshot has enough fields only for a Service.
	if err != nil || write.Redacted() && !object.Is("", "Service") {
		problems = v.server.FindViolations(object.Ref, object.JSON, nil, write.Assumed)
	} else {
		problems = v.server.FindViolations(object.Ref, jsontree.Encode(merged), write.Live.Value, true)
	}
	if len(problems) == 0 {
		return nil
	}
	manifestProblems := v.server.FindViolations(object.Ref, object.JSON, nil, true)
	return lists.Map(problems, func(problem apiserver.Problem) model.Finding {
		// The merge can move a list item, so the paths are not compared.
		isSameRule := func(other apiserver.Problem) bool { return other.Description == problem.Description }
		if slices.ContainsFunc(manifestProblems, isSameRule) {
			return newInvalidFieldFinding(write, problem)
		}
		parameters := newFieldProblem(problem)
		parameters.MergedBy = getToolName(write.Plan())
		return newFailure(object, problem.Path, fieldInvalid.With(parameters), suggestLiveEdit(write, merged, problem.Path))
	})
}

func newInvalidFieldFindings(write apply.Write, problems []apiserver.Problem) []model.Finding {
	return lists.Map(problems, func(problem apiserver.Problem) model.Finding { return newInvalidFieldFinding(write, problem) })
}

// downgradeTemplateFailures turns a failure in a StatefulSet's template into a warning if the server does not validate the template.
func (v *validator) downgradeTemplateFailures(write apply.Write, findings []model.Finding) []model.Finding {
	if !write.Object.Is("apps", "StatefulSet") {
		return findings
	}
	isValidated := v.server.Behaves("StatefulSetPodValidation")
	for i, finding := range findings {
		parameters, isInvalidField := fieldInvalid.Match(finding.Reason)
		isInPodSpec := strings.HasPrefix(finding.Path, "/spec/template/spec/") && !strings.HasSuffix(finding.Path, "/restartPolicy")
		switch {
		case !isInvalidField:
		case isInPodSpec && !isValidated:
			findings[i].Status, findings[i].Reason = model.Warn, podTemplateInvalid.With(parameters)
		// No server validates the claim templates of an update. They are immutable, which apply.immutable reports.
		case strings.HasPrefix(finding.Path, "/spec/volumeClaimTemplates/") && (!isValidated || write.AssumeCurrentState().Updates()):
			findings[i].Status, findings[i].Reason = model.Warn, claimTemplateInvalid.With(parameters)
		}
	}
	return findings
}

// dropUnchangedScaleTarget removes the finding on the apiVersion of an HPA's target if an update does not change that field.
// A server validates it only when it changes. A snapshot that omits the target is no evidence of a change.
func dropUnchangedScaleTarget(write apply.Write, findings []model.Finding) []model.Finding {
	const path = apiserver.ScaleTargetVersionPath
	return slices.DeleteFunc(findings, func(finding model.Finding) bool {
		if finding.Path != path {
			return false
		}
		assumed := write.AssumeCurrentState()
		live := assumed.DecodeLive()
		isOmitted := jsontree.Map(live, "spec", "scaleTargetRef") == nil
		return assumed.Updates() && (isOmitted || jsontree.At(live, path) == jsontree.At(write.Object.Map(), path))
	})
}

// suggestLiveEdit includes a command for the usual case, a Service whose live port number was edited.
func suggestLiveEdit(write apply.Write, merged map[string]any, path string) message.Message {
	if write.Assumed {
		return removeRetainedField.With(message.Pointer(path))
	}
	_, field := jsontree.Cut(path)
	name := jsontree.At(merged, path)
	if write.Object.Is("", "Service") && field == "name" && name != nil {
		for i, port := range jsontree.List(jsontree.Map(write.DecodeLive(), "spec"), "ports") {
			if jsontree.At(port, "/name") == name {
				patch := fmt.Sprintf(`[{"op":"replace","path":"/spec/ports/%d/name","value":"edited-%[1]d"}]`, i)
				return renameLivePort.With(kubectl.Command("patch", write.Object.Ref, "--type=json", "-p", patch))
			}
		}
	}
	return removeLiveField.With(message.Pointer(path))
}

const rollingUpdatePath = "/spec/strategy/rollingUpdate"

// checkMerge reports a patch that cannot be computed, and a field that a server-side apply cannot remove.
func checkMerge(write apply.Write, merged map[string]any, mergeError error) []model.Finding {
	switch {
	case mergeError != nil && write.Method != apply.ServerSide && !write.Redacted():
		return []model.Finding{newFailure(write.Object, "", patchFailed.With(redactError(write, mergeError)), makeListKeysUnique)}
	case apply.RetainsRollingUpdate(merged) && write.Assumed:
		// An edit of the live object would not change the baseline, so the finding would remain.
		if jsontree.At(write.Object.Map(), rollingUpdatePath) != nil {
			return nil // The manifest itself violates the rule.
		}
		remediation := ownRollingUpdateFirst.With(getToolName(write.Plan()))
		return []model.Finding{newFailure(write.Object, rollingUpdatePath, rollingUpdateRetained, remediation)}
	case apply.RetainsRollingUpdate(merged):
		const patch = `{"spec":{"strategy":{"type":"Recreate","rollingUpdate":null}}}`
		remediation := patchLiveStrategy.With(kubectl.Command("patch", write.Object.Ref, "--type=merge", "-p", patch))
		return []model.Finding{newFailure(write.Object, rollingUpdatePath, rollingUpdateRetained, remediation)}
	default:
		return nil
	}
}
