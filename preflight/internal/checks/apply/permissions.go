package apply

import (
	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/apply"
	"keda-preflight/preflight/internal/checkid"
	"keda-preflight/preflight/internal/checks/internal/writes"
	"keda-preflight/preflight/internal/input"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
)

// PermissionsCheck reports the permissions that the change needs and the current identity lacks.
var PermissionsCheck = analysis.Check{
	ID:    checkid.ApplyPermissions,
	Title: "Is this identity authorized for every write of the change?",
	Reads: input.Of(writes.Inputs, input.Permissions),
	Run:   runPermissionsCheck,
}

type permission struct {
	Verbs                      []string
	Resource, Group, Namespace string
}

const permissionText = `{{join .Verbs ", "}} on {{.Resource}}{{with .Group}}.{{.}}{{end}}{{with .Namespace}} in namespace {{.}}{{end}}`

var (
	permissionsNotRequested = message.FixedReason("permissions-not-requested", "not requested: use --check-permissions")
	writesPermitted         = message.Reason[int]("writes-permitted", `this identity may write all of {{count . "object"}}`)
	permissionDenied        = message.Reason[permission]("permission-denied", "needs "+permissionText+", which this identity lacks")
	privilegeEscalation     = message.FixedReason("privilege-escalation",
		"grants permissions that this identity does not have, which RBAC forbids")

	roleMissing     = message.Define[model.Ref]("{{.Kind}} {{.Name}} does not exist, so this identity cannot have its permissions")
	helmSkipsDelete = message.Fixed("Helm 3 leaves the object in the cluster, and Helm 4 fails")

	grantPermission  = message.Define[permission]("grant " + permissionText)
	grantRulesOrVerb = message.Define[permission]("grant the identity those permissions, or " + permissionText)
)

func runPermissionsCheck(p *analysis.Pass) []model.Finding {
	switch change := p.Unrecorded().Change(); {
	case !change.CheckPermissions:
		return analysis.Skip(permissionsNotRequested)
	case len(change.Units) == 0:
		return analysis.Skip(analysis.NoObjects)
	}
	findings, objectCount := evaluateWrites(p, func(apply.Write) bool { return true }, func(write apply.Write) []model.Finding {
		return checkWritePermissions(write, p.Get(input.Denied, write.Object).Value)
	})
	for _, unit := range p.Change().Units {
		findings = append(findings, checkUnitPermissions(unit, p.Get(input.UnitDenied, unit).Value)...)
	}
	return analysis.PassIfEmpty(findings, analysis.ChangeSubject, writesPermitted.With(objectCount))
}

func checkWritePermissions(write apply.Write, denials []model.Denial) []model.Finding {
	var findings []model.Finding
	var required []model.Denial
	for _, denial := range denials {
		if denial.Grant != nil {
			findings = append(findings, checkEscalation(write, denial)...)
		} else {
			required = append(required, denial)
		}
	}
	base := model.Finding{Status: model.Fail, Object: write.Object.Ref, Source: write.Object.Source}
	return append(findings, reportDenials(base, required)...)
}

// checkEscalation applies RBAC's rule that an identity without the escalate or bind verb grants only permissions that it has.
func checkEscalation(write apply.Write, denial model.Denial) []model.Finding {
	grant, _ := write.Grant()
	evidence := []message.Message{roleMissing.With(grant.Role)}
	if denial.Grant.Role != nil {
		evidence = lists.Map(grant.ListUncoveredRules(denial.Grant.Role, denial.Grant.IdentityRules), message.Verbatim)
	}
	if len(evidence) == 0 {
		return nil
	}
	finding := newFailure(write.Object, "", privilegeEscalation, grantRulesOrVerb.With(mergeDenials([]model.Denial{denial})))
	finding.Evidence = message.Truncate(evidence)
	return []model.Finding{finding}
}

func checkUnitPermissions(unit *model.Unit, denials []model.Denial) []model.Finding {
	var fatal, tolerated []model.Denial
	for _, denial := range denials {
		// Helm 3 continues when it cannot delete an object that is removed from the release.
		if denial.Verb == "delete" && !unit.Applier.ServerSide {
			tolerated = append(tolerated, denial)
		} else {
			fatal = append(fatal, denial)
		}
	}
	warning := model.Finding{Status: model.Warn, Subject: unit.Subject(), Evidence: []message.Message{helmSkipsDelete}}
	failure := model.Finding{Status: model.Fail, Subject: unit.Subject()}
	return append(reportDenials(warning, tolerated), reportDenials(failure, fatal)...)
}

// reportDenials returns a copy of base for each resource and namespace in denials.
func reportDenials(base model.Finding, denials []model.Denial) []model.Finding {
	groups := lists.GroupBy(denials, func(denial model.Denial) [3]string { return [3]string{denial.Resource, denial.Group, denial.Namespace} })
	return lists.Map(groups, func(group []model.Denial) model.Finding {
		finding, denied := base, mergeDenials(group)
		finding.Reason, finding.Remediation = permissionDenied.With(denied), grantPermission.With(denied)
		return finding
	})
}

// mergeDenials takes denials of one resource in one namespace.
func mergeDenials(denials []model.Denial) permission {
	verbs := lists.Distinct(lists.Map(denials, func(denial model.Denial) string { return denial.Verb }))
	return permission{Verbs: verbs, Resource: denials[0].Resource, Group: denials[0].Group, Namespace: denials[0].Namespace}
}
