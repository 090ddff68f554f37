package apply

import (
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"

	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/apiserver"
	"keda-preflight/preflight/internal/apply"
	"keda-preflight/preflight/internal/checkid"
	"keda-preflight/preflight/internal/checks/internal/kubectl"
	"keda-preflight/preflight/internal/checks/internal/writes"
	"keda-preflight/preflight/internal/crd"
	"keda-preflight/preflight/internal/input"
	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/parallel"
)

// DryRunCheck validates each object against the model of the API server, and reports the result of a server-side dry run.
var DryRunCheck = analysis.Check{
	ID:           checkid.ApplyDryRun,
	Title:        "Will the server accept each object?",
	Reads:        input.Of(writes.Inputs, input.DryRun, input.KEDA),
	NeedsObjects: true,
	Run:          runDryRunCheck,
}

func runDryRunCheck(p *analysis.Pass) []model.Finding {
	v := &validator{pass: p, server: writes.NewServer(p)}
	findings, objectCount := evaluateWrites(p, writes.IsSent, v.checkWrite)
	findings = append(findings, checkNamespaces(p)...)

	counts := validationCounts{DryRuns: int(v.dryRunCount.Load()), WithoutSchema: int(v.noSchemaCount.Load()), IsEmpty: objectCount == 0}
	counts.Validated = objectCount - counts.DryRuns - counts.WithoutSchema
	if len(findings) == 0 && objectCount > 0 && counts.WithoutSchema == objectCount {
		return analysis.Skip(noSchemaKnown)
	}
	return analysis.PassIfEmpty(findings, analysis.ChangeSubject, objectsValid.With(counts))
}

// validator is the state of one run of DryRunCheck. It is safe for concurrent use.
type validator struct {
	pass                       *analysis.Pass
	server                     apiserver.Server
	dryRunCount, noSchemaCount atomic.Int64
	kedaSchemas                parallel.Memo[string, *model.Schema]
	currentSchemas             parallel.Memo[model.Ref, *model.Schema]
}

func (v *validator) checkWrite(write apply.Write) []model.Finding {
	dryRun := v.pass.Get(input.DryRun, write.Object)
	if !dryRun.Complete {
		findings, hasSchema := v.validate(v.pass, write)
		if !hasSchema {
			v.noSchemaCount.Add(1)
		}
		return findings
	}
	// The server's response decides, whatever data the local validation lacks.
	v.dryRunCount.Add(1)
	predicted, _ := v.validate(v.pass.Unrecorded(), write)
	findings := v.mergeResponse(write, predicted, dryRun.Value.Rejection)
	if conflict := dryRun.Value.Conflict; conflict != nil {
		findings = append(findings, analysis.WithExplanation(ownershipID, newRejectionFinding(write.Object, "", conflict.Message, nil)))
	}
	return findings
}

// mergeResponse combines the predicted findings with the server's response, which is authoritative for its own version.
func (v *validator) mergeResponse(write apply.Write, predicted []model.Finding, rejection *model.Rejection) []model.Finding {
	if rejection == nil {
		// For a hook, or an object without a name, the dry run is a create although the tool may send an apply.
		isSameRequest := !write.Recreates && write.Object.Name != ""
		if isSameRequest && !v.pass.UpgradesKubernetes() && v.hasServerFieldValidation() {
			return lists.Filter(predicted, func(finding model.Finding) bool { return finding.Status == model.Warn })
		}
		return predicted
	}
	finding := newRejectionFinding(write.Object, "", rejection.Message, nil)
	namesFields := len(rejection.Causes) > 0 && rejection.Causes[0].Field != "" && rejection.Causes[0].Field != "patch"
	switch {
	case rejection.Reason == "AlreadyExists":
		return append(predicted, analysis.WithExplanation(ownershipID, finding))
	case namesFields:
		return append(predicted, v.reportCauses(write, predicted, rejection.Causes)...)
	case hasFailure(predicted) && rejection.Code != http.StatusForbidden:
		return predicted // The server could not decode the object, for the predicted reasons.
	default:
		return append(predicted, finding)
	}
}

// reportCauses returns a finding for each cause of a rejection that no predicted failure covers.
func (v *validator) reportCauses(write apply.Write, predicted []model.Finding, causes []model.RejectionCause) []model.Finding {
	var findings []model.Finding
	violations := listKnownViolations(v.server, write)
	for _, cause := range causes {
		isPredicted := func(finding model.Finding) bool {
			return finding.Status == model.Fail && coversCause(finding.Path, cause)
		}
		if slices.ContainsFunc(predicted, isPredicted) {
			continue
		}
		path := jsontree.Pointer(cause.Field)
		text := strings.TrimPrefix(cause.Field+": ", "<nil>: ") + cause.Message
		finding := newRejectionFinding(write.Object, path, text, listNestedFields(path, write.ListChangedFields(path)))
		violation, isKnown := lists.Find(violations, func(violation knownViolation) bool { return coversCause(violation.path, cause) })
		if isKnown {
			finding.ExplainedBy.Check = violation.check
			finding.Remediation = message.First(violation.remediation, finding.Remediation)
		}
		findings = append(findings, finding)
	}
	return findings
}

func (v *validator) hasServerFieldValidation() bool {
	return v.server.Behaves("ServerSideFieldValidation")
}

// knownViolation is a field that the server rejects for a reason that another check reports.
type knownViolation struct {
	check, path string
	remediation message.Message
}

func listKnownViolations(server apiserver.Server, write apply.Write) []knownViolation {
	var violations []knownViolation
	changes, _ := write.FindImmutableChanges(server.Behaves) // apply.immutable reports a merge error.
	for _, change := range changes {
		violations = append(violations, knownViolation{checkid.ApplyImmutable, change.Path, suggestRecreation(write.Object.Ref, change.Path)})
	}
	if size, _ := write.MeasureOversizedAnnotations(); size > 0 {
		violations = append(violations, knownViolation{check: annotationSizeID, path: "/metadata/annotations"})
	}
	if isCRD(write.Object) && len(crd.Parse(write.Live.Value).Dropped(crd.Parse(write.Object.JSON))) > 0 {
		violations = append(violations, knownViolation{check: crdVersionsID, path: "/status/storedVersions"})
	}
	return violations
}

// coversCause reports whether a problem in the field at path explains a cause of the server's rejection.
// The server may name the field's parent or child, or spell it as in its internal type.
func coversCause(path string, cause model.RejectionCause) bool {
	path = strings.ToLower(path)
	causePath := strings.ToLower(jsontree.Pointer(cause.Field))
	// The server names the mount of a subPath without its index.
	if strings.HasSuffix(causePath, "/volumemounts/subpath") {
		causePath = strings.TrimSuffix(causePath, "/subpath")
	}
	isImmutable := strings.Contains(cause.Message, "immutable") || strings.Contains(cause.Message, "may not change")
	return strings.HasPrefix(path, causePath) ||
		strings.HasPrefix(causePath, path) && (isImmutable || path != "/spec") ||
		isImmutable && strings.HasPrefix(path, "/spec")
}

// webhookServiceURL matches the name and the namespace of a webhook's Service in the server's message.
var webhookServiceURL = regexp.MustCompile(`https://([a-z0-9-]+)\.([a-z0-9-]+)\.svc:`)

// newRejectionFinding takes the server's text, and the fields below path that differ from the live object.
func newRejectionFinding(object *model.Object, path, text string, changedFields []message.Pointer) model.Finding {
	finding := newFailure(object, path, rejectedByServer.With(serverRejection{message.External(text), changedFields}), followServerMessage)
	finding.Evidence = describeChangedFields(changedFields)
	switch {
	case strings.Contains(text, "failed calling webhook"):
		finding.Remediation = repairWebhook
		if service := webhookServiceURL.FindStringSubmatch(text); service != nil {
			finding.Cause = writes.NewServiceCause(model.Ref{Namespace: service[2], Name: service[1]})
		}
	case strings.Contains(text, "exceeded quota"):
		finding.Remediation = raiseQuota.With(kubectl.Command("describe", model.NamespaceRef(object.Namespace)))
	case strings.HasPrefix(text, "admission webhook"), strings.Contains(text, "AdmissionPolicy"), strings.Contains(text, "PodSecurity"):
		finding.Remediation = meetPolicy
	case strings.Contains(text, "Apply failed with"):
		finding.Remediation = forceConflicts
	}
	return finding
}
