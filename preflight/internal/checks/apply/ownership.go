package apply

import (
	"slices"

	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/apply"
	"keda-preflight/preflight/internal/checks/internal/kubectl"
	"keda-preflight/preflight/internal/checks/internal/writes"
	"keda-preflight/preflight/internal/collect/extract/inventory"
	"keda-preflight/preflight/internal/gitops"
	"keda-preflight/preflight/internal/input"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
)

const ownershipID = "apply.ownership"

// OwnershipCheck reports the existing objects and fields that the tool cannot take ownership of.
var OwnershipCheck = analysis.Check{
	ID:           ownershipID,
	Title:        "Can the tool take ownership of each existing object and field?",
	Reads:        input.Of(writes.Inputs, input.DryRun),
	NeedsCluster: true,
	NeedsObjects: true,
	Run:          runOwnershipCheck,
}

func runOwnershipCheck(p *analysis.Pass) []model.Finding {
	isSelected := func(write apply.Write) bool {
		return requiresAdoption(write) || isCreateOnlyHook(write) || mayConflict(write)
	}
	findings, objectCount := evaluateWrites(p, isSelected, func(write apply.Write) []model.Finding { return checkOwnership(p, write) })
	for _, unit := range p.Change().Units {
		findings = append(findings, checkDuplicateCreates(writes.NewPlan(p, unit))...)
	}
	if objectCount == 0 && len(findings) == 0 {
		return analysis.Skip(noOwnerChange)
	}
	return analysis.PassIfEmpty(findings, analysis.ChangeSubject, noOwnershipConflict.With(objectCount))
}

// requiresAdoption is false for an object of the stored manifest, whose ownership metadata Helm does not check.
func requiresAdoption(write apply.Write) bool {
	unit := write.Plan().Unit
	checksOwnership := unit.Applier.Tool == model.Helm || slices.Contains(unit.Sync.Options, gitops.KeepOwnership)
	return write.InManifest() && checksOwnership && !unit.Applier.TakeOwnership && !write.Released()
}

func isCreateOnlyHook(write apply.Write) bool {
	return write.Method == apply.Create && !write.Recreates && !write.Object.FromCRDDirectory
}

func mayConflict(write apply.Write) bool {
	return write.Method == apply.ServerSide && !write.Force && !write.Recreates
}

func checkOwnership(p *analysis.Pass, write apply.Write) []model.Finding {
	object, plan := write.Object, write.Plan()
	switch {
	case write.Live.Value == nil:
		return nil
	case isCreateOnlyHook(write) && isCRD(object):
		return []model.Finding{newFailure(object, "", hookExists, moveCRDOutOfHook)}
	case isCreateOnlyHook(write):
		return []model.Finding{newFailure(object, "", hookExists, deleteHookFirst.With(kubectl.Command("delete", object.Ref)))}
	}
	findings := checkFieldConflicts(p, write)
	if requiresAdoption(write) && plan.Unit.Chart.Installed.Complete && !plan.Owns(apply.MetadataOf(write.Live.Value)) {
		findings = append(findings, newAdoptionFinding(write))
	}
	return findings
}

func newAdoptionFinding(write apply.Write) model.Finding {
	unit, object := write.Plan().Unit, write.Object
	annotations := apply.MetadataOf(write.Live.Value).Annotations
	parameters := adoption{
		Release:      annotations[apply.ReleaseNameAnnotation],
		Namespace:    annotations[apply.ReleaseNamespaceAnnotation],
		LabelCommand: kubectl.Command("label", object.Ref, apply.ManagedByLabel+"=Helm", "--overwrite"),
		AnnotateCommand: kubectl.Command("annotate", object.Ref,
			apply.ReleaseNameAnnotation+"="+unit.Chart.Release, apply.ReleaseNamespaceAnnotation+"="+unit.Namespace, "--overwrite"),
	}
	hasOwner := parameters.Release != "" && parameters.Namespace != ""
	if hasOwner && (parameters.Release != unit.Chart.Release || parameters.Namespace != unit.Namespace) {
		return newFailure(object, "", ownedByOtherRelease.With(parameters), transferOwnership.With(parameters))
	}
	return newFailure(object, "", ownershipMetadataMissing.With(unit.Chart.Release), adoptObject.With(parameters))
}

func checkFieldConflicts(p *analysis.Pass, write apply.Write) []model.Finding {
	if dryRun, isAccepted := getAcceptedDryRun(p, write.Object); isAccepted && dryRun.Conflict == nil {
		return nil
	}
	conflicts, err := write.Conflicts()
	if err != nil {
		return reportMergeError(write, err)
	}
	if len(conflicts) == 0 {
		return nil
	}
	certain := lists.Filter(conflicts, func(conflict apply.Conflict) bool { return !conflict.Undecided })
	if len(certain) == 0 {
		missing := inventory.Withheld("the values of the fields that " + conflicts[0].Manager + " owns")
		return []model.Finding{analysis.NewUndecidedFinding(write.Object, "", missing)}
	}
	managers := slices.Compact(lists.Map(certain, func(conflict apply.Conflict) string { return conflict.Manager }))
	finding := newFailure(write.Object, "", fieldManagerConflict.With(conflictSummary{len(certain), managers}), forceConflicts)
	finding.Evidence = message.Truncate(lists.Map(certain, fieldOwner.With))
	if slices.Contains(managers, gitops.EnforcerManager) {
		finding.Remediation = forceEnforcerConflicts
	}
	return []model.Finding{finding}
}

// checkDuplicateCreates reports the objects that a client-side Helm install creates twice.
func checkDuplicateCreates(plan *apply.Plan) []model.Finding {
	unit := plan.Unit
	if !plan.KeepsRelease() || plan.Release != nil || unit.Applier.ServerSide {
		return nil
	}
	var findings []model.Finding
	createdBy := map[model.Ref]model.Location{}
	if unit.Applier.CreateNamespace {
		createdBy[model.NamespaceRef(unit.Namespace).Identity()] = model.Location{Origin: "--create-namespace"}
	}
	for _, object := range unit.Objects {
		write := plan.Write(object)
		if !write.InManifest() || !write.Live.Complete || write.Live.Value != nil || object.Name == "" {
			continue
		}
		if first, isDuplicate := createdBy[object.Identity()]; isDuplicate {
			finding := newFailure(object, "", createdTwice, removeDuplicateObject)
			finding.Evidence = []message.Message{firstCreatedBy.With(first)}
			findings = append(findings, finding)
		}
		createdBy[object.Identity()] = object.Source
	}
	return findings
}
