package drift

import (
	"cmp"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/checks/internal/kedastate"
	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/model"
)

// checkKEDAChartFields checks a KEDA whose chart is not in the input, with the objects that the matrix records for that chart.
func checkKEDAChartFields(p *analysis.Pass, unit model.Unit) []model.Finding {
	chart := findTargetKEDAChart(p)
	if _, isKnown := p.Matrix.Chart(chart); !isKnown || !kedastate.HasChartRules(chart) {
		notInMatrix := &model.MissingData{
			Reason:      "the matrix does not describe its chart",
			Remediation: "specify the chart with --chart",
			// An installed KEDA need not come from the chart.
			Inapplicable: p.Change().KEDA == nil && chart.IsZero(),
		}
		return []model.Finding{analysis.NewMissingFinding(unit.Subject(), cmp.Or(p.KEDAAfter().Missing(), notInMatrix))}
	}
	for _, row := range p.Matrix.ChartDrift(chart) {
		unit.Objects = append(unit.Objects, newChartObject(row, chart))
	}
	findings, _ := compareFields(p, []*model.Unit{&unit})
	for i := range findings {
		findings[i].Edits = nil // The object is in no file of the user.
		if len(findings[i].Evidence) > 0 {
			findings[i].Evidence[0] = predictedFromDefaults
		}
	}
	subject := model.SubjectOfVersion("KEDA chart", chart)
	subject.Kind = model.KEDASubject
	return analysis.PassIfEmpty(findings, subject, defaultsInSync)
}

// findTargetKEDAChart returns the version of KEDA's chart after the change, or zero.
func findTargetKEDAChart(p *analysis.Pass) matrix.Version {
	for _, keda := range p.KEDAAfter().Value {
		if !keda.Chart.IsZero() {
			return keda.Chart
		}
		if chart, found := p.Matrix.ChartFor(keda.Version); found && p.Change().KEDA != nil && keda.Name == "" {
			return chart.Version
		}
	}
	return matrix.Version{}
}

func newChartObject(row matrix.ChartDrift, chart matrix.Version) *model.Object {
	object := &model.Object{Source: model.Location{Origin: "KEDA chart " + chart.String()}, JSON: jsontree.Encode(row.Object)}
	object.APIVersion, _ = row.Object["apiVersion"].(string)
	object.Kind, _ = row.Object["kind"].(string)
	object.Name, _ = jsontree.At(row.Object, "/metadata/name").(string)
	return object
}
