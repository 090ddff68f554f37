// Package coverage reports the parts of a change that were not rendered, or that their GitOps tool does not apply.
package coverage

import (
	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/checkid"
	"keda-preflight/preflight/internal/model"
)

// CoverageCheck reports unrendered units and the problems that the renderers found.
var CoverageCheck = analysis.Check{
	ID:           checkid.ChangeCoverage,
	Placeholders: analysis.IgnoresValues,
	Title:        "Was every input of the change read and rendered?",
	NeedsObjects: true,
	Run:          checkCoverage,
}

func checkCoverage(p *analysis.Pass) []model.Finding {
	var findings []model.Finding
	objectCount := 0
	for _, unit := range p.Change().Units {
		objectCount += len(unit.Objects)
		if unit.MissingData != nil {
			findings = append(findings, reportUnrendered(unit))
		}
		for _, problem := range unit.Problems {
			findings = append(findings, reportProblem(problem))
		}
	}
	counts := renderedCounts{objectCount, p.Change().UnaffectedUnitCount}
	return analysis.PassIfEmpty(findings, analysis.ChangeSubject, allRendered.With(counts))
}

func reportUnrendered(unit *model.Unit) model.Finding {
	finding := analysis.NewUnresolvedUnitFinding(unit)
	if unit.MissingData.Kind == model.InvalidSource {
		finding.Status = model.Fail
	}
	if problem := unit.MissingData.Problem; problem != nil {
		finding.Remediation = templatesByKind[problem.Kind].remediation.With(newParameters(*problem))
	}
	return finding
}

func reportProblem(problem model.UnitProblem) model.Finding {
	status := model.Warn
	if problem.Certain {
		status = model.Fail
	}
	templates, parameters := templatesByKind[problem.Kind], newParameters(problem)
	finding := analysis.NewObjectFinding(problem.Object, status, templates.reason.With(parameters))
	finding.Path, finding.Remediation = problem.Path, templates.remediation.With(parameters)
	return finding
}

func newParameters(problem model.UnitProblem) problemParameters {
	parameters := problemParameters{Names: problem.Names, Field: problem.Field, Controller: problem.Controller, IsRejected: problem.IsRejected}
	if problem.Owner != nil {
		parameters.Owner, parameters.OwnerSource = problem.Owner.Describe(), problem.Owner.Source
	}
	if problem.Mutator != nil {
		parameters.Mutator = problem.Mutator.Describe()
	}
	return parameters
}
