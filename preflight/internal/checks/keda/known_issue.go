package keda

import (
	"slices"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/checkid"
	"keda-preflight/preflight/internal/checks/internal/kedastate"
	"keda-preflight/preflight/internal/checks/keda/internal/objectrules"
	"keda-preflight/preflight/internal/collect/extract/autoscaling"
	"keda-preflight/preflight/internal/input"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
)

// KnownIssueCheck reports the matrix's known defects that apply to the objects and the chart values.
var KnownIssueCheck = analysis.Check{
	ID:    "keda.known-issue",
	Title: "Does this KEDA or chart version have a known defect that applies here?",
	Reads: input.Of(objectrules.Inputs, kedastate.ValueInputs),
	Run:   checkKnownIssues,
}

type (
	defectSummary struct {
		Count int
		// NewestKnown is set if the KEDA is a later patch.
		NewestKnown matrix.Version
	}
	objectDefect struct {
		Usage     message.Message
		Component string
		Version   string `message:"volatile"`
		Defect    message.Message
	}
)

var (
	noDefectApplies = message.Reason[defectSummary]("no-known-defect",
		`has {{if .Count}}{{count .Count "known defect"}}, but not for the objects and values that were read{{else}}no known defect{{end}}`+
			"{{if set .NewestKnown}}; the matrix covers its minor only up to {{.NewestKnown}}{{end}}")
	objectHasDefect = message.Reason[objectDefect]("known-defect-affects-object",
		"{{.Usage}}; in {{.Component}}{{with .Version}} {{.}}{{end}} {{.Defect}}")
)

// defectSearch accumulates the findings of the known defects of each KEDA.
type defectSearch struct {
	pass      *analysis.Pass
	evaluator *objectrules.Evaluator
	subjects  []objectrules.Subject

	checkedIDs []string
	findings   []model.Finding
}

func checkKnownIssues(p *analysis.Pass) []model.Finding {
	evaluator := objectrules.NewEvaluator(p)
	search := defectSearch{pass: p, evaluator: evaluator, subjects: evaluator.ListSubjects()}
	if !kedastate.IsUnderReview(p) && len(search.subjects) == 0 {
		return analysis.Skip(kedaUnchanged)
	}
	targets := kedastate.ListTargets(p).Value
	if len(targets) == 0 {
		return analysis.Skip(kedaNotFound)
	}
	for _, keda := range targets {
		p.RecordMissing(input.Name(keda.Describe()), findMissingRules(p, keda))
		search.checkIssues(keda, p.Matrix.KnownIssues(keda.Version, kedastate.ChartVersion(p, keda)))
		search.checkAlternativePatches(keda)
	}
	summary := defectSummary{Count: len(search.checkedIDs)}
	if row, found := p.Matrix.KEDA(targets[0].Version); found && targets[0].Version.Compare(row.Newest()) > 0 {
		summary.NewestKnown = row.Newest()
	}
	return analysis.PassIfEmpty(search.findings, targets[0].Subject(), noDefectApplies.With(summary))
}

func (s *defectSearch) checkAlternativePatches(keda model.KEDA) {
	firstIndex := len(s.findings)
	for _, patch := range kedastate.ListAlternativePatches(s.pass, keda) {
		isChecked := func(issue matrix.KnownIssue) bool { return slices.Contains(s.checkedIDs, issue.ID) }
		s.checkIssues(patch, slices.DeleteFunc(s.pass.Matrix.KnownIssues(patch.Version, matrix.Version{}), isChecked))
	}
	for i := firstIndex; i < len(s.findings); i++ {
		s.findings[i] = markPatchDependent(s.findings[i])
	}
}

// activeDefect is a known issue whose versions and chart values apply.
type activeDefect struct {
	issue matrix.KnownIssue
	// summary has KEDA or its chart as the subject.
	summary model.Finding
	// selector is nil if the issue does not depend on an object.
	selector *objectrules.Selector
	findings []model.Finding
}

func (s *defectSearch) checkIssues(keda model.KEDA, issues []matrix.KnownIssue) {
	var defects []*activeDefect
	for _, issue := range issues {
		s.checkedIDs = append(s.checkedIDs, issue.ID)
		if (issue.Match != nil || kedastate.IsUnderReview(s.pass)) && kedastate.MatchesDefectValues(s.pass, issue) {
			defects = append(defects, s.newActiveDefect(keda, issue))
		}
	}
	objectDefects := lists.Filter(defects, func(defect *activeDefect) bool { return defect.selector != nil })
	for _, subject := range s.subjects {
		if len(objectDefects) == 0 || !autoscaling.Watches(keda, subject.Namespace) {
			continue
		}
		document := s.evaluator.NewDocument(subject)
		for _, defect := range objectDefects {
			for _, match := range s.evaluator.FindMatches(document, defect.selector, nil, keda.Version) {
				defect.findings = append(defect.findings, s.reportMatch(keda, defect, subject, match))
			}
		}
	}
	for _, defect := range defects {
		s.findings = append(s.findings, defect.findings...)
	}
}

func (s *defectSearch) newActiveDefect(keda model.KEDA, issue matrix.KnownIssue) *activeDefect {
	summary := kedastate.NewDefectFinding(s.pass, keda, issue)
	if unit := kedastate.FindChartUnit(s.pass); issue.StopsRendering && unit != nil && len(unit.Chart.RenderErrors) > 0 {
		summary.ExplainedBy.Check = checkid.ChartRender
	}
	if issue.Match == nil {
		return &activeDefect{findings: []model.Finding{summary}}
	}
	return &activeDefect{issue: issue, summary: summary, selector: objectrules.NewSelector(*issue.Match)}
}

func (s *defectSearch) reportMatch(
	keda model.KEDA, defect *activeDefect, subject objectrules.Subject, match objectrules.Match,
) model.Finding {
	issue, summary := defect.issue, defect.summary
	parameters := objectDefect{match.Description, summary.Subject.Key, summary.Subject.Version, summary.Reason}
	finding := newFieldFinding(subject, summary.Status, match.Path, objectHasDefect.With(parameters))
	finding.Evidence, finding.Remediation, finding.Cause = summary.Evidence, summary.Remediation, summary.Cause
	if issue.SparesStored && match.IsStored {
		finding.Status = model.Warn
	}
	if issue.Workaround != "" {
		installed := kedastate.InstalledVersion(s.pass, keda)
		finding.Remediation = addTiming(s.pass.Matrix, summary.Remediation, issue.WorkaroundSince, installed, keda.Version)
	}
	return finding
}
