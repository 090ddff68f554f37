package drift

import (
	"slices"

	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/gitops"
	"keda-preflight/preflight/internal/input"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/parallel"
)

// comparisonInputs determine which GitOps tool compares an object with the cluster, and how.
var comparisonInputs = input.Of(input.Owner, input.GitOps, input.LiveObjects)

// comparison is the configuration with which a GitOps tool compares the objects of one unit.
type comparison struct {
	*analysis.Pass
	unit  *model.Unit
	rules *gitops.Rules
	state model.LiveReader
}

// readOptionalState records no missing data: drift is predicted from the manifest, and a live object only refines the prediction.
func readOptionalState(p *analysis.Pass) model.LiveReader { return p.Unrecorded().LiveState() }

var (
	noGitOpsTool = message.FixedReason("no-gitops-tool",
		"no GitOps tool was specified or detected; specify one with --apply-with argocd or --apply-with flux")
	driftDetectionDisabled = message.Reason[model.Ref]("drift-detection-disabled",
		"{{.Describe}} does not detect drift: spec.driftDetection.mode is disabled, which is the default")
	addPatch = message.Define[string]("add the patch to {{.}}")
)

func suggestPatch(unit *model.Unit) message.Message { return addPatch.With(gitops.PatchPlace(unit)) }

// withFallback appends the second choice to a remediation.
func withFallback(remediation, fallback message.Message) message.Message {
	return message.Join("; otherwise, ", remediation, fallback)
}

// evaluateCompared calls evaluate in parallel for each selected object that Argo CD or Flux compares, and returns their count.
func evaluateCompared(p *analysis.Pass, state model.LiveReader, units []*model.Unit,
	isSelected func(*model.Object) bool, evaluate func(comparison, *model.Object) []model.Finding,
) (findings []model.Finding, objectCount int) {
	change := p.Change()
	for _, unit := range units {
		objects := lists.Filter(unit.Objects, isSelected)
		if len(objects) == 0 {
			continue
		}
		p.Get(input.Owner, unit)
		if !gitops.IsTool(unit.Applier.Tool) {
			continue
		}
		if unit.Applier.Tool == model.ArgoCD {
			p.Get(input.ArgoCDSettings, unit)
		}
		rules := gitops.For(unit, state)
		objects = slices.DeleteFunc(objects, func(object *model.Object) bool { return rules.Mode(object) == gitops.NotCompared })
		objectCount += len(objects)
		results := parallel.Map(objects, func(object *model.Object) []model.Finding {
			if change.AlreadyChecked[object] || p.IsCancelled() {
				return nil
			}
			return evaluate(comparison{p, unit, rules, state}, object)
		})
		findings = append(findings, slices.Concat(results...)...)
		p.RecordMissing(input.GitOps, rules.MissingData())
	}
	return findings, objectCount
}

func isCompared(unit *model.Unit) bool {
	return gitops.IsTool(unit.Applier.Tool) && !unit.Sync.NoDriftDetection
}

// skipIfNotCompared returns the result of a drift check if no tool compares any of the units, and otherwise nil.
func skipIfNotCompared(p *analysis.Pass, units ...*model.Unit) []model.Finding {
	if slices.ContainsFunc(units, isCompared) {
		return nil
	}
	reason := noGitOpsTool
	for _, unit := range slices.Backward(units) {
		sync := p.Get(input.Owner, unit).Value
		if unit.Applier.Tool == model.Flux {
			reason = driftDetectionDisabled.With(sync.Owner)
		}
	}
	return analysis.Skip(reason)
}

// listUnitsWithKEDA returns the change's units, followed by the unit of a KEDA whose objects are not in the input.
func listUnitsWithKEDA(p *analysis.Pass) []*model.Unit {
	change := p.Change()
	if change.KEDAUnit == nil {
		return change.Units
	}
	return append(slices.Clone(change.Units), change.KEDAUnit)
}

func newWarning(object *model.Object, path string, reason message.Message) model.Finding {
	finding := analysis.NewObjectFinding(object, model.Warn, reason)
	finding.Path = path
	return finding
}

func isHPA(object *model.Object) bool { return object.Is("autoscaling", "HorizontalPodAutoscaler") }
