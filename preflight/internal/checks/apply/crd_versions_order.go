package apply

import (
	"strings"

	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/apply"
	"keda-preflight/preflight/internal/checks/internal/writes"
	"keda-preflight/preflight/internal/crd"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
)

// checkCRDOrder reports the objects of a new kind that the tool resolves before it has created the CRD.
func checkCRDOrder(p *analysis.Pass, plan *apply.Plan) []model.Finding {
	crdWrites := map[string]apply.Write{}
	for _, object := range lists.Filter(plan.Unit.Objects, isCRD) {
		crdWrites[object.Name] = plan.Write(object)
	}
	var findings []model.Finding
	for _, object := range plan.Unit.Objects {
		resource, isDefined := model.Discovery{Served: p.Change().Defined}.Resource(object.APIVersion, object.Kind)
		crdWrite, isInUnit := crdWrites[crd.Ref(resource.Name, object.Group()).Name]
		_, isServed := p.Cluster.Discovery.Resource(object.APIVersion, object.Kind)
		_, hasDiscoveryError := p.Cluster.Discovery.Failed[object.APIVersion]
		if !isDefined || !isInUnit || isServed || hasDiscoveryError {
			continue
		}
		if write := plan.Write(object); writes.IsSent(write) {
			findings = append(findings, checkCRDAvailable(write, crdWrite)...)
		}
	}
	return findings
}

func checkCRDAvailable(write, crdWrite apply.Write) []model.Finding {
	plan := write.Plan()
	isResolvedBeforeCRD := write.InManifest() || crdWrite.InManifest() && strings.Contains(write.Object.Hook, "pre-")
	var finding model.Finding
	switch {
	case plan.KeepsRelease() && crdWrite.Method == apply.Skip:
		finding = newFailure(write.Object, "", requiredCRDSkipped, suggestCRDUpgrade(plan.Unit))
	case plan.KeepsRelease() && !crdWrite.Object.FromCRDDirectory && isResolvedBeforeCRD:
		finding = newFailure(write.Object, "", crdInTemplates, installCRDFirst)
	case plan.Unit.Applier.Tool == model.Kubectl:
		finding = analysis.NewObjectFinding(write.Object, model.Warn, crdInSameApply)
		finding.Remediation = applyCRDsFirst
	default:
		return nil
	}
	finding.Evidence = []message.Message{crdLocation.With(locatedName{crdWrite.Object.Name, crdWrite.Object.Source})}
	return []model.Finding{finding}
}
