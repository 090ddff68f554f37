package analysis

import (
	"slices"

	"keda-preflight/preflight/internal/checkid"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
)

type otherUnits struct {
	Check string
	Count int
}

var moreUnits = message.Define[otherUnits]("{{.Check}} lists {{.Count}} more")

// NewUnresolvedUnitFinding returns the finding of a unit whose objects could not be read.
func NewUnresolvedUnitFinding(unit *model.Unit) model.Finding {
	finding := NewMissingFinding(unit.Subject(), unit.MissingData)
	finding.Source, finding.Baseline = unit.Source, unit.Unchanged
	return finding
}

// reportUnrenderedUnits returns at most two findings for a check that read the change: one for the units that
// could not be read, and one for the charts that do not render. The check that lists either kind gets none for it.
func reportUnrenderedUnits(change *model.Change, check string) []model.Finding {
	var findings []model.Finding
	unresolved := lists.Filter(change.Units, func(unit *model.Unit) bool { return unit.MissingData != nil })
	if len(unresolved) > 0 && check != checkid.ChangeCoverage {
		unit, addendum := selectRepresentative(unresolved, checkid.ChangeCoverage)
		finding := WithExplanation(checkid.ChangeCoverage, NewUnresolvedUnitFinding(unit))
		finding.Reason = newMissingReason(unit.MissingData, addendum)
		findings = append(findings, finding)
	}
	failed := lists.Filter(change.Units, func(unit *model.Unit) bool {
		return unit.HasRenderErrors() && (unit.MissingData == nil || check == checkid.ChangeCoverage)
	})
	if len(failed) > 0 && check != checkid.ChartRender {
		unit, addendum := selectRepresentative(failed, checkid.ChartRender)
		description := unit.Chart.RenderErrors[0].Message
		findings = append(findings, model.Finding{
			Status:      model.Unknown,
			Subject:     unit.Subject(),
			Reason:      chartNotRendered.With(missingParameters{Description: message.External(description), Addendum: addendum}),
			Remediation: fixRenderError,
			Cause:       model.Cause{Kind: "does not render:", Name: description},
			ExplainedBy: model.Explanation{Check: checkid.ChartRender},
			Baseline:    unit.Unchanged,
		})
	}
	return findings
}

var (
	chartNotRendered = message.Reason[missingParameters]("chart-not-rendered", "does not render: "+missingText)
	fixRenderError   = message.Fixed("correct the error that chart.render reports")
)

// selectRepresentative prefers a unit that the change touches. The addendum counts the other units.
func selectRepresentative(units []*model.Unit, check string) (unit *model.Unit, addendum message.Message) {
	if len(units) > 1 {
		addendum = moreUnits.With(otherUnits{check, len(units) - 1})
	}
	index := slices.IndexFunc(units, func(unit *model.Unit) bool { return !unit.Unchanged })
	return units[max(index, 0)], addendum
}
