package apply

import (
	"bytes"
	"cmp"
	"slices"

	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/apply"
	"keda-preflight/preflight/internal/checkid"
	"keda-preflight/preflight/internal/checks/internal/kubectl"
	"keda-preflight/preflight/internal/checks/internal/writes"
	"keda-preflight/preflight/internal/crd"
	"keda-preflight/preflight/internal/gitops"
	"keda-preflight/preflight/internal/input"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/shell"
)

// DeletesCheck reports the objects that the change deletes, and the data that is lost with them.
var DeletesCheck = analysis.Check{
	ID:    checkid.ApplyDeletes,
	Title: "What does the change delete, and is any data lost?",
	Reads: input.Of(writes.Inputs, input.Current, input.DeletedInstances),
	Run:   runDeletesCheck,
}

func runDeletesCheck(p *analysis.Pass) []model.Finding {
	var findings []model.Finding
	currentCount := 0
	for _, unit := range p.Change().Units {
		if unit.IsUnrendered() || isAppliedByKubectl(p, unit) {
			continue
		}
		current := p.Get(input.Current, unit).Value
		if current == nil {
			continue
		}
		currentCount += len(current.Objects)
		plan := newUnitPlan(p, unit)
		findings = append(findings, checkRemovedObjects(p, plan)...)
		findings = append(findings, checkRecreatedHooks(p, plan)...)
	}
	if currentCount == 0 {
		return analysis.Skip(noUpgradedUnit)
	}
	return analysis.PassIfEmpty(findings, analysis.ChangeSubject, nothingDeleted.With(currentCount))
}

// isAppliedByKubectl is true if kubectl, which prunes nothing, applies the unit or the removed Application that owned it.
func isAppliedByKubectl(p *analysis.Pass, unit *model.Unit) bool {
	if unit.MayPrune {
		return p.Change().Applier.Tool == model.Kubectl && (unit.Removed || unit.Applier.Tool == model.Kubectl)
	}
	return unit.Applier.Tool == model.Kubectl
}

func checkRemovedObjects(p *analysis.Pass, plan *apply.Plan) []model.Finding {
	var findings []model.Finding
	harmless := map[apply.Removal][]message.Message{}
	for _, object := range plan.Unit.RemovedObjects {
		impact, removal := assessDeletion(p, plan, object), plan.PredictRemoval(object)
		switch {
		case removal == apply.Retained, object.MovesTo != "" && impact.status == model.Pass:
		case plan.Unit.MayPrune && (impact.status == model.Pass || impact.status == model.Warn):
			// With an unknown tool, only a loss of data is reported.
		case impact.status == model.Pass:
			harmless[removal] = append(harmless[removal], message.Verbatim(object.Describe()))
		default:
			findings = append(findings, newDeletionFinding(p, plan, object, impact))
		}
	}
	groupCRDFindings(plan, findings, selectRetentionTemplate(plan))
	for _, removal := range []apply.Removal{apply.AwaitsPrune, apply.Deleted} {
		names := harmless[removal]
		if len(names) == 0 {
			continue
		}
		reason := harmlessDeletions.With(objectList{len(names), message.Truncate(names), removal == apply.AwaitsPrune})
		finding := model.Finding{Status: model.Pass, Subject: plan.Unit.Subject(), Reason: reason, Evidence: names}
		findings = append(findings, analysis.AsRemark(finding))
	}
	return findings
}

func newDeletionFinding(p *analysis.Pass, plan *apply.Plan, object *model.Object, impact deletionImpact) model.Finding {
	unit, removal := plan.Unit, plan.PredictRemoval(object)
	template, status := objectDeleted, impact.status
	if removal == apply.AwaitsPrune {
		template, status = objectAwaitsPrune, model.Warn
	}
	parameters := deletion{Tool: getToolName(plan), Impact: impact.description}
	isToolUnknown := unit.MayPrune && !gitops.IsTool(p.Change().Applier.Tool)
	switch {
	case object.MovesTo != "" && removal == apply.Deleted:
		template, parameters.Owner, parameters.MovesTo = ownerReplaced, unit.Owner.Describe(), object.MovesTo
		// An ApplicationSet deletes the old Application in the reconciliation that creates the new one, before that can sync.
		if status != model.Fail || unit.RemovedFrom.Kind != model.ApplicationSetKind {
			status = model.Warn
		}
	case isToolUnknown && unit.Removed:
		template, status, parameters.Owner = ownerMayBePruned, model.Unknown, unit.Owner.Describe()
	case isToolUnknown:
		template, status = objectMayBePruned, model.Unknown
	case unit.MayPrune && p.Change().Applier.Tool == model.ArgoCD:
		template, status = objectAwaitsPrune, model.Warn
	case plan.Reinstalls() && hasSameChartName(unit):
		template = releaseRenamed
	case plan.Reinstalls():
		template = chartRenamed
	case removal == apply.AwaitsPrune && unit.Removed:
		template = deletionAwaitsConfirmation
	case unit.MayMove:
		status, parameters.MayMove = model.Warn, true
	}

	finding := analysis.NewObjectFinding(object, status, template.With(parameters))
	finding.Source = model.Location{Origin: unit.Current.Origin}
	finding.Cause = getRemovalCause(unit)
	if impact.status == model.Fail && status != model.Fail && finding.Cause.Kind != "" {
		// A row shows its most severe findings, so among warnings a possible loss of data needs its own.
		finding.Cause.Kind = "data removal from"
	}
	if isToolUnknown {
		finding.Remediation = restoreOrNameTool
		return finding
	}
	ref := object.Ref
	if _, isKnown := p.ResourceOf(ref.APIVersion, ref.Kind); !isKnown {
		ref.Namespace = cmp.Or(ref.Namespace, unit.Namespace) // kubectl ignores it for a cluster-scoped kind.
	}
	finding.Remediation = selectRetentionTemplate(plan).With(newRetention(plan, ref))
	return finding
}

// getRemovalCause is equal for all objects that one owner stops deploying, directly or through the owners that it deployed.
// What a chart stops rendering has no shared cause, since it is seldom intended.
func getRemovalCause(unit *model.Unit) model.Cause {
	var owner model.Ref
	switch {
	case unit.Removed:
		owner = unit.RemovedFrom
	case unit.Chart != nil:
		return model.Cause{}
	case unit.Owner != nil:
		owner = unit.Owner.Ref
	}
	return model.Cause{Kind: "removal from", Name: cmp.Or(owner.Describe(), "the input files")}
}

func hasSameChartName(unit *model.Unit) bool {
	return unit.Current.Chart != nil && unit.Current.Chart.Name == unit.Chart.Name
}

func selectRetentionTemplate(plan *apply.Plan) message.Template[retention] {
	switch {
	case !plan.Reinstalls():
		return retainInUnit
	case hasSameChartName(plan.Unit):
		return retainReleaseName
	default:
		return updateChartInPlace
	}
}

func newRetention(plan *apply.Plan, ref model.Ref) retention {
	return retention{
		Unit:    plan.Unit.Name,
		Owner:   plan.Unit.Sync.Owner.Describe(),
		Tool:    getToolName(plan),
		Command: kubectl.Command("annotate", ref, plan.RetainAnnotation(), "--overwrite"),
	}
}

// groupCRDFindings sets one cause and one command in the findings about the CRDs that are removed from a unit,
// because a row of the report shows only a few remediations.
func groupCRDFindings(plan *apply.Plan, findings []model.Finding, remediation message.Template[retention]) {
	var crdFindings []*model.Finding
	arguments := []string{"kubectl", "annotate", "--overwrite", "--", "crd"}
	for i, finding := range findings {
		if crd.Is(finding.Object) {
			crdFindings = append(crdFindings, &findings[i])
			arguments = append(arguments, finding.Object.Name)
		}
	}
	if len(crdFindings) < 2 {
		return
	}
	parameters := newRetention(plan, crdFindings[0].Object)
	parameters.IsPlural = true
	parameters.Command = shell.Command(append(arguments, plan.RetainAnnotation())...)
	for _, finding := range crdFindings {
		finding.Cause = cmp.Or(finding.Cause, model.Cause{Kind: "CRDs that leave", Name: plan.Unit.Name})
		finding.Remediation = remediation.With(parameters)
	}
}

// checkRecreatedHooks reports a Namespace, or a claim that a workload mounts, that is a hook and so is recreated by each upgrade.
func checkRecreatedHooks(p *analysis.Pass, plan *apply.Plan) []model.Finding {
	unit := plan.Unit
	if unit.Applier.Tool == model.Flux && unit.Chart == nil {
		return nil
	}
	var findings []model.Finding
	for _, hook := range unit.Objects {
		isNamespace := hook.Is("", "Namespace")
		if !isNamespace && !hook.Is("", "PersistentVolumeClaim") || !isHook(hook) {
			continue
		}
		live := p.Get(input.Live, hook)
		isCurrent := slices.ContainsFunc(unit.Current.Objects, func(current *model.Object) bool { return current.Ref == hook.Ref })
		exists := live.Value != nil || !live.Complete && isCurrent
		write := plan.Write(hook)
		if exists && write.Recreates && writes.IsSent(write) && (isNamespace || isClaimMounted(unit, hook.Name)) {
			impact := assessDeletion(p, plan, hook)
			reason := hookRecreated.With(deletion{Tool: getToolName(plan), Impact: impact.description})
			finding := analysis.NewObjectFinding(hook, impact.status, reason)
			finding.Remediation = removeHookAnnotation
			findings = append(findings, finding)
		}
	}
	return findings
}

func isClaimMounted(unit *model.Unit, claimName string) bool {
	return slices.ContainsFunc(unit.Objects, func(object *model.Object) bool {
		return !isHook(object) && bytes.Contains(object.JSON, []byte(`"claimName":"`+claimName+`"`))
	})
}

func isHook(object *model.Object) bool {
	return object.Hook != "" || bytes.Contains(object.JSON, []byte(`"argocd.argoproj.io/hook":`))
}
