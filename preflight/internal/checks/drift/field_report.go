package drift

import (
	"cmp"
	"strings"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/checkid"
	"keda-preflight/preflight/internal/checks/internal/target"
	"keda-preflight/preflight/internal/checks/internal/writes"
	"keda-preflight/preflight/internal/drift"
	"keda-preflight/preflight/internal/gitops"
	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
)

// fieldReporter converts one object's differences to findings.
// It shows no value of the manifest except a zero value, because any other may be a secret.
type fieldReporter struct {
	comparison
	object       *model.Object
	mode         gitops.Mode
	isFromDryRun bool
	live         map[string]any
}

func (r fieldReporter) reportDifferences(differences []drift.Difference) []model.Finding {
	// The keys that the server adds to one map have one cause and one remediation.
	groups := lists.GroupBy(differences, func(d drift.Difference) string {
		if d.Cause == drift.Filled {
			return d.Parent() + "/"
		}
		return d.Path
	})
	return lists.Map(groups, r.reportGroup)
}

func (r fieldReporter) reportGroup(group []drift.Difference) model.Finding {
	first := group[0]
	parameters := r.newParameters(group)
	reason, remediation := r.selectTemplates(first, &parameters)
	finding := newWarning(r.object, first.Path, reason.With(parameters))
	finding.Remediation = remediation.With(parameters)
	finding.Evidence = []message.Message{r.describeSource()}
	finding.AboutKey = first.Cause == drift.Unknown || first.Cause == drift.Unsupported || first.Cause == drift.Gated
	finding.Edits = r.suggestEdits(group)

	if missing := target.MissingFromMatrix(r.Pass); missing != nil && first.Cause == drift.Unknown && !r.isFromDryRun {
		finding.Status, finding.Remediation, finding.Edits = model.Unknown, runServerDryRun, nil
		finding.Reason = fieldMayBeNew.With(uncoveredField{first.Name(), message.External(missing.Reason)})
	}
	if dependsOnTracking(r.object, first) {
		finding.Evidence = append(finding.Evidence, onlyWithLabelTracking)
	}
	if !first.Ignorable() {
		return finding
	}
	if gitops.IsWebhookConfiguration(r.object.Ref) && strings.Contains(first.Path, "/namespaceSelector") {
		finding.ExplainedBy.Check = checkid.DriftWebhookSelector
	}
	finding.Patch = gitops.Patch(r.unit, r.object, lists.Map(group, func(d drift.Difference) string { return d.Path })...)
	finding.CanApplyPatch = finding.Status == model.Warn && r.describeOverwrite(first).IsZero()
	finding.Remediation = withFallback(finding.Remediation, r.suggestIgnoring(first))
	return finding
}

func (r fieldReporter) newParameters(group []drift.Difference) driftedField {
	d := group[0]
	parameters := driftedField{
		Name: d.Name(), Parent: message.Pointer(d.Parent()), Value: d.Value, Hint: d.Hint,
		Kind: r.object.Kind, IsCustom: r.state.Schema(r.object).Value != nil,
		Mode: r.mode, Kubernetes: target.Minor(r.Pass),
		ComparisonFails: d.Cause == drift.BadListKey || r.mode == gitops.ServerSideDiff && !d.Ignorable(),
	}
	if d.Cause == drift.Filled {
		parameters.Filled = lists.Map(group, func(d drift.Difference) filledField { return filledField{d.Name(), d.Value} })
	}
	return parameters
}

// selectTemplates returns the templates for a difference, and sets the parameters that only they use.
func (r fieldReporter) selectTemplates(d drift.Difference, parameters *driftedField) (reason, remediation message.Template[driftedField]) {
	switch d.Cause {
	case drift.Unknown:
		return unknownFieldPruned, correctUnknownField
	case drift.Unsupported, drift.Gated:
		return selectUnsupportedReason(d, parameters), removeUnsupportedField
	case drift.Dropped:
		return fieldDropped, removeDroppedField
	case drift.ZeroDropped:
		if row, isKnown := r.findKEDAChartRow(d); isKnown {
			parameters.FixedIn = row.Fixed
			return zeroValueOmitted, upgradeKEDAChart
		}
		return zeroValueOmitted, removeZeroValue
	case drift.ZeroReplaced:
		return zeroValueReplaced, removeOrSetValue
	case drift.Filled:
		return fieldDefaulted, addDefaultedFields
	case drift.BadListKey:
		return listKeyInvalid, makeListKeysUnique
	case drift.ForbiddenNull:
		return nullForbidden, removeNull
	}
	quirk, isStoredAsV1 := writes.NewServer(r.Pass).HPAQuirk()
	switch {
	case isStoredAsV1 && isHPA(r.object) && d.Path == "/spec/metrics":
		parameters.FixedIn = quirk.Ended
		return hpaMetricsReordered, moveCPUMetric
	case d.Cause == drift.Reordered:
		return listReordered, useLiveOrder
	default:
		return valueRewritten, useLiveValue
	}
}

func selectUnsupportedReason(d drift.Difference, parameters *driftedField) message.Template[driftedField] {
	field := d.Field
	parameters.Name = field.Name
	if isRemovedField(d, parameters.Kubernetes) {
		parameters.Boundary = field.Removed
		return fieldRemoved
	}
	if field.Gate == "" || !field.Enabled.IsZero() {
		parameters.FixedIn = cmp.Or(field.Enabled, field.Introduced)
	}
	if d.Cause == drift.Gated {
		parameters.Gate = field.Gate
		return featureGateDisabled
	}
	parameters.Boundary = field.Introduced
	return fieldNotIntroduced
}

func isRemovedField(d drift.Difference, version matrix.Version) bool {
	return d.Cause == drift.Unsupported && d.Field.Introduced.CompareMinor(version) <= 0
}

// suggestEdits returns the edits that resolve a group, or nil if a person must choose between several corrections.
func (r fieldReporter) suggestEdits(group []drift.Difference) []model.Edit {
	d := group[0]
	siblings, isInMap := jsontree.At(r.object.Map(), d.Parent()).(map[string]any)
	_, isHintSet := siblings[d.Hint]
	switch {
	case !isInMap:
		return nil
	case d.Cause == drift.Unknown && d.Hint != "" && !isHintSet:
		return []model.Edit{{Operation: model.MoveField, From: d.Path, Path: jsontree.Join(d.Parent(), d.Hint)}}
	case d.Cause == drift.ZeroDropped && !r.describeOverwrite(d).IsZero():
		return nil // Without the zero value, the live value may remain.
	case d.Cause == drift.ZeroDropped, d.Cause == drift.ZeroReplaced, d.Cause == drift.ForbiddenNull, isRemovedField(d, r.KubeVersion()):
		return []model.Edit{{Operation: model.RemoveField, Path: d.Path}}
	case d.Cause == drift.Filled:
		return suggestDefaults(group)
	default:
		return nil
	}
}

// suggestDefaults returns nil if a value comes from a webhook, because that value is not known.
func suggestDefaults(group []drift.Difference) []model.Edit {
	var edits []model.Edit
	for _, d := range group {
		if d.Value == "" {
			return nil
		}
		// Decode takes an object, and keeps integers as int64.
		value := jsontree.Decode([]byte(`{"value":` + d.Value + `}`))["value"]
		edits = append(edits, model.Edit{Operation: model.SetField, Path: d.Path, Value: value})
	}
	return edits
}

func (r fieldReporter) describeSource() message.Message {
	if r.isFromDryRun {
		return observedInDryRun
	}
	source := predictionSource{Kubernetes: target.Minor(r.Pass), DryRunRequested: r.Change().ServerDryRun}
	if schema := r.state.Schema(r.object).Value; schema != nil {
		source.CRD = schema.CRD
	}
	return predictedFromSchema.With(source)
}

func (r fieldReporter) suggestIgnoring(d drift.Difference) message.Message {
	if overwrite := r.describeOverwrite(d); !overwrite.IsZero() {
		return syncBeforeIgnoring.With(delayedPatch{overwrite, suggestPatch(r.unit)})
	}
	return suggestPatch(r.unit)
}

// describeOverwrite returns why a zero value must be synced once, or zero if it overwrites nothing.
func (r fieldReporter) describeOverwrite(d drift.Difference) message.Message {
	row, _ := r.findKEDAChartRow(d)
	if row.BeforeIgnoring == "" && d.Cause == drift.ZeroDropped && d.IsSetIn(r.live) {
		return overwritesLiveValue
	}
	return message.Verbatim(row.BeforeIgnoring)
}

func (r fieldReporter) findKEDAChartRow(d drift.Difference) (matrix.ChartDrift, bool) {
	chart := findTargetKEDAChart(r.Unrecorded())
	return lists.Find(r.Matrix.ChartDrift(chart), func(row matrix.ChartDrift) bool {
		return row.Path == d.Path && newChartObject(row, chart).Ref == r.object.Ref
	})
}
