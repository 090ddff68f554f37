package drift

import (
	"reflect"
	"slices"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/apiserver"
	"keda-preflight/preflight/internal/checks/internal/target"
	"keda-preflight/preflight/internal/checks/internal/writes"
	"keda-preflight/preflight/internal/gitops"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
)

// HPADryRunCheck reports the HPAs for which a server-side dry run returns extra metrics.
var HPADryRunCheck = analysis.Check{
	ID:           "drift.hpa-dry-run",
	Placeholders: analysis.ComparesSubtrees,
	Title:        "Will a server-side dry run of an HPA show metrics that it does not have?",
	Reads:        comparisonInputs,
	Run:          runHPADryRunCheck,
}

// fluxCorrectedVersion is the only API version for which Flux removes the extra metrics from a dry run's response.
const fluxCorrectedVersion = "autoscaling/v2"

type corruptDryRun struct {
	Kubernetes   matrix.Version
	EmptyMetrics int
	Differ       string
}

var (
	hpaDryRunsCorrect  = message.Reason[int]("hpa-dry-runs-correct", `no dry run will show a false change in {{count . "HPA"}}`)
	hpaDryRunCorrupted = message.Reason[corruptDryRun]("hpa-dry-run-corrupted",
		"has no metric for CPU utilization, so a dry run on Kubernetes {{.Kubernetes}} repeats its "+
			`{{if gt .EmptyMetrics 0}}first metric and appends {{count .EmptyMetrics "empty one"}}{{else}}metric{{end}}, `+
			"and {{.Differ}} reports a change every time")

	hpaStoredAsV1 = message.Define[matrix.Version](
		"predicted: before {{.}}, Kubernetes stores every HPA as autoscaling/v1, and its dry runs convert twice")
	fluxCorrectsResponse = message.Fixed("Flux corrects such a response for " + fluxCorrectedVersion +
		"; for autoscaling/v2beta2 it did so only from January 2022 to April 2026")

	upgradeOrAddCPUMetric = message.Define[matrix.Version](
		"upgrade Kubernetes to ≥{{.}}, or add a metric for CPU utilization at the end of spec.metrics")
	useCorrectedVersion = message.Define[message.Message]("write the HPA as " + fluxCorrectedVersion + ", or {{.}}")
)

func runHPADryRunCheck(p *analysis.Pass) []model.Finding {
	change := p.Change()
	if skipped := skipIfNotCompared(p, change.Units...); skipped != nil && !slices.ContainsFunc(change.Units, usesKubectlServerSide) {
		return skipped
	}
	findings, hpaCount := evaluateCompared(p, readOptionalState(p), change.Units, isHPA, comparison.checkHPADryRun)
	for unit, object := range change.Objects() {
		if !usesKubectlServerSide(unit) || !isHPA(object) {
			continue
		}
		hpaCount++
		if finding, isCorrupted := predictCorruptDryRun(p, object, "kubectl diff --server-side"); isCorrupted {
			findings = append(findings, finding)
		}
	}
	return analysis.PassIfEmpty(findings, model.Topic("HPAs"), hpaDryRunsCorrect.With(hpaCount))
}

func usesKubectlServerSide(unit *model.Unit) bool {
	return unit.Applier.Tool == model.Kubectl && unit.Applier.ServerSide
}

func (c comparison) checkHPADryRun(object *model.Object) []model.Finding {
	mode := c.rules.Mode(object)
	if mode != gitops.ServerSideDiff && (mode != gitops.FluxDryRun || object.APIVersion == fluxCorrectedVersion) {
		return nil
	}
	finding, isCorrupted := predictCorruptDryRun(c.Pass, object, mode.String())
	if !isCorrupted {
		return nil
	}
	response, addedPaths := apiserver.CorruptDryRun(object.Map())
	if reflect.DeepEqual(c.rules.Strip(object, response), c.rules.Strip(object, object.Map())) {
		return nil
	}
	if mode == gitops.FluxDryRun {
		finding.Evidence = append(finding.Evidence, fluxCorrectsResponse)
		if c.Serves(fluxCorrectedVersion, object.Kind) == model.Served {
			finding.Remediation = useCorrectedVersion.With(finding.Remediation)
		}
	}
	finding.Remediation = withFallback(finding.Remediation, suggestPatch(c.unit))
	finding.Patch, finding.CanApplyPatch = gitops.Patch(c.unit, object, addedPaths...), true
	return []model.Finding{finding}
}

// predictCorruptDryRun takes the name of the command or diff mode that sends the dry run.
func predictCorruptDryRun(p *analysis.Pass, object *model.Object, differ string) (finding model.Finding, isCorrupted bool) {
	server := writes.NewServer(p)
	if !server.CorruptsDryRun(object.Map()) || p.Serves(object.APIVersion, object.Kind) == model.NotServed {
		return finding, false
	}
	quirk, _ := server.HPAQuirk()
	_, addedPaths := apiserver.CorruptDryRun(object.Map())
	finding = newWarning(object, "/spec/metrics", hpaDryRunCorrupted.With(corruptDryRun{target.Minor(p), len(addedPaths) - 1, differ}))
	finding.Evidence = []message.Message{hpaStoredAsV1.With(quirk.Ended)}
	finding.Remediation = upgradeOrAddCPUMetric.With(quirk.Ended)
	return finding, true
}
