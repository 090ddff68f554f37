package drift

import (
	"bytes"
	"errors"
	"reflect"
	"slices"
	"strconv"
	"sync/atomic"

	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/checkid"
	"keda-preflight/preflight/internal/checks/internal/target"
	"keda-preflight/preflight/internal/checks/internal/writes"
	"keda-preflight/preflight/internal/crd"
	"keda-preflight/preflight/internal/drift"
	"keda-preflight/preflight/internal/gitops"
	"keda-preflight/preflight/internal/input"
	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
)

// FieldCheck reports the fields that the server does not store as the GitOps tool sends them.
var FieldCheck = analysis.Check{
	ID:           checkid.DriftField,
	Placeholders: analysis.ComparesSubtrees,
	Title:        "Will the server store each field as the GitOps tool expects it?",
	Reads:        input.Of(comparisonInputs, input.Schema, input.DryRun, input.KEDA, input.Operators),
	Run:          runFieldCheck,
}

func runFieldCheck(p *analysis.Pass) []model.Finding {
	if skipped := skipIfNotCompared(p, listUnitsWithKEDA(p)...); skipped != nil {
		return skipped
	}
	var findings []model.Finding
	change := p.Change()
	if change.KEDAUnit != nil && skipIfNotCompared(p, change.KEDAUnit) == nil {
		findings = checkKEDAChartFields(p, *change.KEDAUnit)
	}
	if skipIfNotCompared(p, change.Units...) == nil {
		findings = append(findings, appendSummary(compareFields(p, change.Units))...)
	}
	return findings
}

// fieldCounters count objects by the source of their result.
type fieldCounters struct {
	predicted, dryRuns atomic.Int64
	// A rejected object cannot drift, because it is not stored. Other checks report it.
	rejected atomic.Int64
}

func compareFields(p *analysis.Pass, units []*model.Unit) ([]model.Finding, comparedCounts) {
	counters := new(fieldCounters)
	findings, _ := evaluateCompared(p, readOptionalState(p), units, func(*model.Object) bool { return true },
		func(c comparison, object *model.Object) []model.Finding { return c.checkFields(object, counters) })
	counts := comparedCounts{Predicted: int(counters.predicted.Load()), DryRuns: int(counters.dryRuns.Load())}
	counts.Total, counts.Rejected = counts.Predicted+counts.DryRuns, int(counters.rejected.Load())
	return findings, counts
}

// appendSummary adds a pass even after skipped findings, so that the skipped kinds do not hide that the others were compared.
func appendSummary(findings []model.Finding, counts comparedCounts) []model.Finding {
	switch {
	case slices.ContainsFunc(findings, model.Finding.IsProblem):
		return findings
	case counts.Total > 0:
		return append(findings, model.Finding{Status: model.Pass, Subject: analysis.ChangeSubject, Reason: fieldsInSync.With(counts)})
	case counts.Rejected > 0:
		return append(findings, newSkippedFinding(rejectedObjectsSkipped.With(counts.Rejected)))
	default:
		return analysis.PassIfEmpty(findings, analysis.ChangeSubject, noComparedObjects)
	}
}

func newSkippedFinding(reason message.Message) model.Finding {
	return model.Finding{Status: model.Skipped, Subject: analysis.ChangeSubject, Reason: reason}
}

func (c comparison) checkFields(object *model.Object, counters *fieldCounters) []model.Finding {
	if c.Serves(object.APIVersion, object.Kind) == model.NotServed {
		return []model.Finding{writes.NewNotServedFinding(object)}
	}
	mode := c.rules.Mode(object)
	sync := c.newSync(object, mode)
	differences, err := drift.Compare(writes.NewServer(c.Pass), sync)
	switch {
	case errors.Is(err, drift.ErrRejected):
		counters.rejected.Add(1)
		return nil
	case err != nil && (sync.Mode != drift.DryRun || !sync.ServerSide):
		return c.skipWithoutSchema(object)
	case sync.DryRunResponse != nil:
		counters.dryRuns.Add(1)
	default:
		counters.predicted.Add(1)
		c.Get(input.Schema, object)
	}
	findings := append(c.checkHPAVersion(object), c.checkAggregatedRules(object, mode)...)
	differences = slices.DeleteFunc(differences, func(d drift.Difference) bool { return c.isHidden(object, d) })
	if len(differences) == 0 {
		return findings
	}
	reporter := fieldReporter{comparison: c, object: object, mode: mode, isFromDryRun: sync.DryRunResponse != nil, live: c.decodeLive(object)}
	return append(findings, reporter.reportDifferences(differences)...)
}

func (c comparison) decodeLive(object *model.Object) map[string]any {
	return jsontree.Decode(c.state.Live(object).Value)
}

// isHidden reports whether Argo CD does not detect a difference.
func (c comparison) isHidden(object *model.Object, d drift.Difference) bool {
	if !dependsOnTracking(object, d) {
		return d.Cause == drift.Rewritten && c.rules.TrustsOwnerOf(object, d.Path)
	}
	live := c.state.Live(object).Value
	if live == nil {
		return gitops.TracksByAnnotation(c.unit)
	}
	return bytes.Contains(live, []byte(strconv.Quote(gitops.TrackingAnnotation)))
}

// dependsOnTracking is true for empty annotations, which Argo CD fills when it tracks objects by annotation.
func dependsOnTracking(object *model.Object, d drift.Difference) bool {
	return d.Path == "/metadata/annotations" && !crd.Is(object.Ref)
}

func (c comparison) newSync(object *model.Object, mode gitops.Mode) drift.Sync {
	sync := drift.Sync{Desired: object.JSON, Schema: c.state.Schema(object).Value, ServerSide: gitops.AppliesServerSide(c.unit, object)}
	// A dry run does not show what a server of another version stores.
	// A rejected object is predicted, because it still drifts after the rejection is fixed.
	if !c.UpgradesKubernetes() {
		sync.DryRunResponse = c.Get(input.DryRun, object).Value.Stored
	}
	if !c.rules.IsEmpty() {
		sync.Ignore = func(fields map[string]any) map[string]any { return c.rules.Strip(object, fields) }
	}
	switch mode {
	case gitops.StructuredMerge:
		sync.Mode = drift.StructuredMerge
	case gitops.ServerSideDiff:
		sync.Mode = drift.DryRun
	case gitops.FluxDryRun:
		// Flux rejects unknown fields in both modes, because Helm validates what it applies client-side.
		sync.Mode, sync.ServerSide = drift.DryRun, true
	}
	return sync
}

func (c comparison) skipWithoutSchema(object *model.Object) []model.Finding {
	template := crdNotInInput
	if _, isBuiltIn := c.Matrix.API(object.APIVersion, object.Kind); isBuiltIn || c.Get(input.Schema, object).Complete {
		template = kindWithoutSchema
	}
	return []model.Finding{newSkippedFinding(template.With(object.TypeRef()))}
}

// checkHPAVersion reports an HPA that Argo CD reads in a newer API version than the manifest's.
func (c comparison) checkHPAVersion(object *model.Object) []model.Finding {
	if c.unit.Applier.Tool != model.ArgoCD || !isHPA(object) {
		return nil
	}
	api, _ := c.Matrix.API(object.APIVersion, object.Kind)
	if api.Replacement == "" || c.Serves(api.Replacement, object.Kind) != model.Served {
		return nil
	}
	versions := hpaVersions{Sent: object.APIVersion, Preferred: api.Replacement, Kubernetes: target.Minor(c.Pass)}
	finding := newWarning(object, "/apiVersion", hpaVersionMismatch.With(versions))
	finding.Evidence = []message.Message{preferredHPAVersion.With(versions)}
	finding.Remediation = useHPAVersion.With(versions)
	return []model.Finding{finding}
}

const aggregationManager = "clusterrole-aggregation-controller"

// checkAggregatedRules reports the rules of an aggregated ClusterRole, which a controller overwrites.
// A dry run does not show that, so it needs a live object whose rules the controller has written.
func (c comparison) checkAggregatedRules(object *model.Object, mode gitops.Mode) []model.Finding {
	const path = "/rules"
	if !object.Is("rbac.authorization.k8s.io", "ClusterRole") || c.unit.Sync.Settings.Value.IgnoreAggregatedRoles {
		return nil
	}
	desired, live := c.rules.Strip(object, object.Map()), c.decodeLive(object)
	rules, hasRules := desired["rules"]
	if !hasRules || desired["aggregationRule"] == nil || live["rules"] == nil || reflect.DeepEqual(rules, live["rules"]) {
		return nil
	}
	managers := gitops.LiveOwnersOf(c.state.Live(object).Value, path)
	if !slices.Contains(managers, aggregationManager) || c.rules.Trusts(object, aggregationManager) {
		return nil
	}
	finding := newWarning(object, path, aggregatedRulesOverwritten.With(mode))
	finding.Evidence = []message.Message{rulesWrittenByController}
	finding.Remediation = withFallback(removeRules, suggestPatch(c.unit))
	finding.Edits = []model.Edit{{Operation: model.RemoveField, Path: path}}
	finding.Patch, finding.CanApplyPatch = gitops.Patch(c.unit, object, path), true
	return []model.Finding{finding}
}
