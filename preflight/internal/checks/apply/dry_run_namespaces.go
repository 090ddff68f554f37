package apply

import (
	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/apply"
	"keda-preflight/preflight/internal/checks/internal/writes"
	"keda-preflight/preflight/internal/input"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/shell"
)

// checkNamespaces reports, once each, the namespaces in which the change's new objects cannot be created.
func checkNamespaces(p *analysis.Pass) []model.Finding {
	if p.Cluster.APIsOnly {
		return nil
	}
	checker := &namespaceChecker{pass: p, unrecorded: p.Unrecorded(), inChange: map[string]bool{}, visited: map[string]bool{}}
	for _, object := range p.Change().Objects() {
		if object.Is("", "Namespace") {
			checker.inChange[object.Name] = true
		}
	}
	for _, unit := range p.Change().Units {
		checker.checkUnit(writes.NewPlan(p, unit))
	}
	return checker.findings
}

type namespaceChecker struct {
	// A phase is read through unrecorded until it is known to decide a result.
	pass, unrecorded *analysis.Pass
	findings         []model.Finding
	// inChange has the namespaces that the change defines. visited has those that are already created or reported.
	inChange, visited map[string]bool
}

func (c *namespaceChecker) checkUnit(plan *apply.Plan) {
	unit := plan.Unit
	phase := c.unrecorded.Get(input.NamespacePhase, unit.Namespace).Value
	if unit.Applier.CreateNamespace && phase == "" {
		c.visited[unit.Namespace] = true
	}
	isInstall := plan.KeepsRelease() && plan.Release == nil && len(unit.Objects) > 0
	if isInstall && c.visitUnusable(unit.Namespace) {
		finding := newNamespaceFinding(unit.Namespace, phase, dependent{"release", unit.Chart.Release})
		if phase == "" && unit.Applier.Tool == model.Helm {
			finding.Remediation = passCreateNamespace.With(finding.Remediation)
		}
		c.findings = append(c.findings, finding)
	}
	for _, object := range unit.Objects {
		write := plan.Write(object)
		switch {
		case !writes.IsSent(write) || write.Updates():
		case object.Is("", "Namespace"):
			c.visited[object.Name] = true
		case object.Namespace != "":
			c.checkObject(unit, object)
		}
	}
}

func (c *namespaceChecker) checkObject(unit *model.Unit, object *model.Object) {
	phase := c.unrecorded.Get(input.NamespacePhase, object.Namespace).Value
	isCreatedLater := c.inChange[object.Namespace] && phase == ""
	// Every tool except kubectl creates namespaces first.
	if isCreatedLater && unit.Applier.Tool != model.Kubectl || !c.visitUnusable(object.Namespace) {
		return
	}
	neededBy := dependent{object.Kind, object.Name}
	finding := newNamespaceFinding(object.Namespace, phase, neededBy)
	finding.Source = object.Source
	if isCreatedLater {
		finding.Status, finding.Reason, finding.Remediation = model.Warn, namespaceCreatedLate.With(neededBy), moveNamespaceFirst
	}
	c.findings = append(c.findings, finding)
}

// visitUnusable returns true on the first call for a namespace that does not exist or is being deleted.
func (c *namespaceChecker) visitUnusable(name string) bool {
	if c.visited[name] || c.unrecorded.Get(input.NamespacePhase, name).Value == "Active" {
		return false
	}
	c.visited[name] = true
	return c.pass.Get(input.NamespacePhase, name).Complete
}

func newNamespaceFinding(name, phase string, neededBy dependent) model.Finding {
	finding := model.Finding{Status: model.Fail, Object: model.NamespaceRef(name)}
	if phase == "" {
		finding.Reason = namespaceMissing.With(neededBy)
		finding.Remediation = createNamespace.With(shell.Command("kubectl", "create", "namespace", "--", name))
	} else {
		finding.Reason = namespaceTerminating.With(neededBy)
		finding.Remediation = waitForNamespaceDeletion.With(shell.Command("kubectl", "describe", "namespace", "--", name))
	}
	return finding
}
