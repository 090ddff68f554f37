package apply

import (
	"slices"
	"sync/atomic"

	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/apply"
	"keda-preflight/preflight/internal/checkid"
	"keda-preflight/preflight/internal/checks/internal/kubectl"
	"keda-preflight/preflight/internal/checks/internal/writes"
	"keda-preflight/preflight/internal/input"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/parallel"
)

// newUnitPlan returns the plan of a unit, and records whether its owner or its release is missing.
// Without the release, an upgrade would be evaluated as an install.
func newUnitPlan(p *analysis.Pass, unit *model.Unit) *apply.Plan {
	plan := writes.NewPlan(p, unit)
	p.Get(input.Owner, unit)
	if plan.KeepsRelease() {
		p.Get(input.Installed, unit.Chart)
	}
	return plan
}

type (
	writeFilter    = func(apply.Write) bool
	writeEvaluator = func(apply.Write) []model.Finding
)

// evaluateWrites calls evaluate in parallel for each write that isSelected accepts, and returns the count of those writes.
// It records a missing live object. A write of a kind that is not served is unknown.
func evaluateWrites(p *analysis.Pass, isSelected writeFilter, evaluate writeEvaluator) ([]model.Finding, int) {
	var findings []model.Finding
	var writeCount atomic.Int64
	change := p.Change()
	for _, unit := range change.Units {
		plan := newUnitPlan(p, unit)
		results := parallel.Map(unit.Objects, func(object *model.Object) []model.Finding {
			write := plan.Write(object)
			if !isSelected(write) {
				return nil
			}
			writeCount.Add(1)
			if change.AlreadyChecked[object] || p.IsCancelled() {
				return nil
			}
			if p.Serves(object.APIVersion, object.Kind) == model.NotServed {
				return []model.Finding{writes.NewNotServedFinding(object)}
			}
			p.Get(input.Live, object)
			return evaluate(write)
		})
		findings = append(findings, slices.Concat(results...)...)
	}
	return findings, int(writeCount.Load())
}

// evaluateUpdates is evaluateWrites for a check that needs the existing object.
// Without a cluster, it uses the object that the unit currently renders.
func evaluateUpdates(p *analysis.Pass, isSelected writeFilter, evaluate writeEvaluator) ([]model.Finding, int) {
	if !p.Cluster.APIsOnly {
		return evaluateWrites(p, isSelected, evaluate)
	}
	hasCurrentState := func(write apply.Write) bool {
		return isSelected(write) && p.Get(input.Current, write.Plan().Unit).Value != nil
	}
	return evaluateWrites(p, hasCurrentState, func(write apply.Write) []model.Finding {
		if write.IsUnchanged() {
			return nil
		}
		return evaluate(write.AssumeCurrentState())
	})
}

// getAcceptedDryRun returns the dry run of an object if the server accepted it, which overrides any prediction.
// A missing dry run is not recorded, because the prediction then decides.
func getAcceptedDryRun(p *analysis.Pass, object *model.Object) (dryRun model.DryRun, isAccepted bool) {
	response := p.Unrecorded().Get(input.DryRun, object)
	return response.Value, response.Complete && response.Value.Rejection == nil
}

var (
	mergeFailed     = message.FixedReason("merge-failed", "could not be merged with the live object")
	runServerDryRun = message.Fixed("run the check apply.dry-run with --server-dry-run")
	externalText    = message.Define[message.External]("{{.}}")
)

func reportMergeError(write apply.Write, err error) []model.Finding {
	finding := analysis.NewObjectFinding(write.Object, model.Unknown, mergeFailed)
	finding.Remediation = runServerDryRun
	finding.Evidence = []message.Message{externalText.With(redactError(write, err))}
	return []model.Finding{analysis.WithExplanation(checkid.ApplyDryRun, finding)}
}

func redactError(write apply.Write, err error) message.External {
	return message.External(write.NewRedactFunc()(err.Error()))
}

// newFailure returns a failure about the field of an object at path, or about the whole object if path is "".
func newFailure(object *model.Object, path string, reason, remediation message.Message) model.Finding {
	finding := analysis.NewObjectFinding(object, model.Fail, reason)
	finding.Path, finding.Remediation = path, remediation
	return finding
}

func hasFailure(findings []model.Finding) bool {
	return slices.ContainsFunc(findings, func(finding model.Finding) bool { return finding.Status == model.Fail })
}

func getToolName(plan *apply.Plan) string { return kubectl.ToolName(plan.Unit.Applier.Tool) }
