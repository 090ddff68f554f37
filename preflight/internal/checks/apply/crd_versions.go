package apply

import (
	"slices"
	"strings"

	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/apiserver"
	"keda-preflight/preflight/internal/apply"
	"keda-preflight/preflight/internal/checkid"
	"keda-preflight/preflight/internal/checks/internal/kubectl"
	"keda-preflight/preflight/internal/checks/internal/writes"
	"keda-preflight/preflight/internal/collect/extract/inventory"
	"keda-preflight/preflight/internal/crd"
	"keda-preflight/preflight/internal/input"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/shell"
)

const crdVersionsID = "apply.crd-versions"

// CRDVersionsCheck reports CRDs that are applied too late or not at all, and those that invalidate stored objects.
var CRDVersionsCheck = analysis.Check{
	ID:                  crdVersionsID,
	Title:               "Are CRDs applied before their objects, and compatible with stored ones?",
	Reads:               input.Of(writes.Inputs, input.Instances, input.DeletedInstances, input.Current),
	NeedsCluster:        true,
	AcceptsCurrentState: true,
	NeedsObjects:        true,
	Run:                 runCRDVersionsCheck,
}

func runCRDVersionsCheck(p *analysis.Pass) []model.Finding {
	checker := crdChecker{pass: p, server: writes.NewServer(p), inChange: map[model.Ref]bool{}}
	for _, object := range p.Change().Objects() {
		checker.inChange[object.Identity()] = true
	}
	findings, crdCount := evaluateUpdates(p, func(write apply.Write) bool { return isCRD(write.Object) }, checker.checkUpdate)
	for _, unit := range p.Change().Units {
		plan := writes.NewPlan(p, unit)
		// Without a cluster, an unknown kind may already be served.
		if !p.Cluster.APIsOnly {
			findings = append(findings, checkCRDOrder(p, plan)...)
		}
		if plan.KeepsRelease() {
			removed := lists.Filter(unit.RemovedObjects, isCRD)
			findings = append(findings, checkRemovedCRDs(p, plan, removed)...)
			crdCount += len(removed)
		}
	}
	return analysis.PassIfEmpty(findings, analysis.ChangeSubject, crdsCompatible.With(crdCount))
}

func isCRD(object *model.Object) bool { return crd.Is(object.Ref) }

type crdChecker struct {
	pass   *analysis.Pass
	server apiserver.Server
	// inChange has the objects of the change, which apply.dry-run validates against the new schema.
	inChange map[model.Ref]bool
}

func (c crdChecker) checkUpdate(write apply.Write) []model.Finding {
	object := write.Object
	switch {
	case !write.Live.Complete:
		return nil
	case write.Method == apply.Skip && object.FromCRDDirectory:
		return checkCRDDirectory(write)
	case !write.Updates():
		return nil
	}
	installed, updated := crd.Parse(write.Live.Value), crd.Parse(object.JSON)
	findings := c.checkInstances(write, installed, updated)
	for _, version := range installed.Dropped(updated) {
		findings = append(findings, newStoredVersionFinding(object, installed, updated, version))
	}
	return findings
}

func newStoredVersionFinding(object *model.Object, installed, updated crd.Definition, droppedVersion string) model.Finding {
	migration := storageMigration{Dropped: droppedVersion, Storage: installed.Storage()}
	if _, isRetained := updated.Version(migration.Storage); !isRetained {
		migration.Storage, migration.NeedsTransitionCRD = updated.Storage(), true
	}
	migration.GetCommand = shell.Command("kubectl", "get", "-A", "-o", "json", "--", object.Name)
	patch := `{"status":{"storedVersions":["` + migration.Storage + `"]}}`
	migration.PatchCommand = kubectl.Command("patch", object.Ref, "--subresource=status", "--type=merge", "-p", patch)
	return newFailure(object, "/spec/versions", storedVersionDropped.With(droppedVersion), migrateStorage.With(migration))
}

func (c crdChecker) checkInstances(write apply.Write, installed, updated crd.Definition) []model.Finding {
	before, after, isNarrowed := crd.Narrowed(installed, updated)
	if !isNarrowed {
		return nil
	}
	instances := c.pass.Get(input.Instances, write.Object).Value
	if write.Assumed {
		instances = write.Plan().ListCurrentInstances(installed)
	}
	var findings []model.Finding
	for _, instance := range instances {
		switch {
		case c.inChange[instance.Identity()]:
		case write.Redacted():
			missing := inventory.Withheld("the fields of the live objects, which the new schema may reject")
			return []model.Finding{analysis.NewUndecidedFinding(write.Object, "", missing)}
		default:
			findings = append(findings, c.checkInstance(instance, before.Schema, after.Schema)...)
		}
	}
	return findings
}

// checkInstance reports the problems that a live object has under the new schema and not under the old one.
func (c crdChecker) checkInstance(instance *model.Object, before, after *model.Schema) []model.Finding {
	// apply.dry-run reports a schema that cannot be compiled.
	problems, _ := c.server.ValidateCustom(after, instance.Map(), nil)
	if len(problems) == 0 {
		return nil
	}
	existingProblems, _ := c.server.ValidateCustom(before, instance.Map(), nil)
	var findings []model.Finding
	for _, problem := range problems {
		if slices.Contains(existingProblems, problem) || after.HasStatus && strings.HasPrefix(problem.Path, "/status/") {
			continue
		}
		finding := analysis.NewObjectFinding(instance, model.Warn, instanceInvalid.With(newFieldProblem(problem)))
		finding.Path, finding.Remediation = problem.Path, updateInstance
		finding.Evidence = []message.Message{crdName.With(after.CRD)}
		if problem.Kind == apiserver.UnknownField {
			finding.Reason, finding.Remediation = instanceFieldPruned.With(message.Pointer(problem.Path)), moveSetting
			finding.AboutKey = true
		}
		findings = append(findings, finding)
	}
	return findings
}

// checkCRDDirectory reports a CRD in a chart's crds/ directory that Helm skips although it is new or changed.
func checkCRDDirectory(write apply.Write) []model.Finding {
	reason := crdNotUpgraded.With(write.Assumed)
	if write.Live.Value == nil {
		reason = crdNotInstalled
	} else if crd.Parse(write.Live.Value).Same(crd.Parse(write.Object.JSON)) {
		return nil
	}
	finding := analysis.NewObjectFinding(write.Object, model.Warn, reason)
	finding.Remediation = suggestCRDUpgrade(write.Plan().Unit)
	return []model.Finding{finding}
}

func suggestCRDUpgrade(unit *model.Unit) message.Message {
	if unit.Applier.Tool == model.Flux {
		return replaceCRDsInFlux
	}
	return applyChartCRDs.With(unit.Chart.Version)
}

func checkRemovedCRDs(p *analysis.Pass, plan *apply.Plan, crds []*model.Object) []model.Finding {
	var findings []model.Finding
	for _, removed := range crds {
		p.Get(input.Live, removed)
		if plan.PredictRemoval(removed) != apply.Deleted {
			continue
		}
		instances := p.Unrecorded().Get(input.DeletedInstances, removed)
		reason := crdDeleted.With(instanceCount{Count: len(instances.Value), IsKnown: instances.Complete})
		finding := analysis.NewObjectFinding(removed, model.Warn, reason)
		finding.Remediation = retainInChart.With(newRetention(plan, removed.Ref))
		findings = append(findings, analysis.WithExplanation(checkid.ApplyDeletes, finding))
	}
	groupCRDFindings(plan, findings, retainInChart)
	return findings
}
