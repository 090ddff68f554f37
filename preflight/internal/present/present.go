// Package present renders typed findings as the findings of a report. It is the only place where their text is made.
package present

import (
	"cmp"
	"strings"

	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/report"
)

var substitutedBy = message.Define[[]string]("the value is substituted by {{list .}}")

// Findings converts findings, in the same order.
func Findings(findings []model.Finding) []report.Finding { return lists.Map(findings, convert) }

func convert(finding model.Finding) report.Finding {
	text := finding.Reason
	if len(finding.SubstitutedBy) > 0 {
		owners := lists.Distinct(lists.Map(finding.SubstitutedBy, model.Ref.Describe))
		text = message.Join("; ", text, substitutedBy.With(owners))
	}
	converted := report.Finding{
		Check:       finding.Check,
		Status:      report.Status(finding.Status),
		Reason:      finding.Reason.Code(),
		Subject:     finding.Subject.Name,
		Object:      report.Object(finding.Object),
		Path:        finding.Path,
		Source:      finding.Source.String(),
		Destination: strings.Join(finding.Destinations, ", "),
		Message:     text.String(),
		Evidence:    lists.Map(finding.Evidence, message.Message.String),
		Remediation: finding.Remediation.String(),
		Patch:       finding.Patch,
		Cause:       finding.Cause.String(),
		ExplainedBy: finding.ExplainedBy.Check,
		Remark:      finding.Remark,
		Baseline:    finding.Baseline,
	}
	location := cmp.Or(finding.FieldSource, finding.Source)
	converted.Location = report.Location{File: location.File, Line: location.Line, Column: location.Column}
	// Only the cause of missing data has a name and no kind.
	converted.CausedByMissingData = finding.Status == model.Unknown && finding.Cause.Kind == "" && finding.Cause.Name != ""
	if fieldSource := finding.FieldSource.String(); fieldSource != converted.Source {
		converted.FieldSource = fieldSource
	}
	return converted
}
