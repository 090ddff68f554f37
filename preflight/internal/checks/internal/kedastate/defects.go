package kedastate

import (
	"cmp"
	"slices"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/rules"
	"keda-preflight/preflight/internal/upgrade"
)

// componentVersion is a version of KEDA or of its chart.
type componentVersion struct {
	Component string
	Version   matrix.Version
}

type defectParameters struct {
	Summary string
	FixedIn componentVersion
}

type upgradeParameters struct {
	componentVersion
	Method message.Message
}

var (
	fixedDefect   = message.Reason[defectParameters]("known-defect", "{{.Summary}} (fixed in {{.FixedIn.Component}} {{.FixedIn.Version}})")
	unfixedDefect = message.Reason[defectParameters]("known-defect-unfixed", "{{.Summary}} (no release is known to fix it)")

	confirmAKSPatch = message.Define[componentVersion]("confirm on a test cluster that AKS installs {{.Component}} {{.Version}} or later")
	chooseVersion   = message.Define[componentVersion]("choose {{.Component}} {{.Version}} or later")
	upgradeToFixed  = message.Define[upgradeParameters]("upgrade to {{.Component}} {{.Version}} or later{{if set .Method}}: {{.Method}}{{end}}")
)

// FindRenderingDefect returns the known defect that prevents the change's KEDA chart from rendering.
func FindRenderingDefect(p *analysis.Pass) (model.Finding, bool) {
	keda := p.Change().KEDA
	for _, issue := range p.Matrix.KnownIssues(keda.Version, keda.Chart) {
		if issue.StopsRendering && MatchesDefectValues(p, issue) {
			return NewDefectFinding(p, *keda, issue), true
		}
	}
	return model.Finding{}, false
}

// MatchesDefectValues reports whether the chart's values meet the conditions of issue.
func MatchesDefectValues(p *analysis.Pass, issue matrix.KnownIssue) bool {
	if len(issue.Values) == 0 {
		return true
	}
	// The user's values replace the stored values, so the first non-empty source decides.
	for _, source := range append(ListValueSources(p), inferValuesFromOperator(p)) {
		if len(source.Paths) == 0 {
			continue
		}
		document := source.newDocument()
		return slices.ContainsFunc(issue.ValueSelectors(), func(selector matrix.Selector) bool {
			return len(rules.NewSelector(selector).FindMatches(document)) > 0
		})
	}
	return false
}

// NewDefectFinding returns the finding for a known defect. Its subject is the KEDA or the chart that has the defect.
func NewDefectFinding(p *analysis.Pass, keda model.KEDA, issue matrix.KnownIssue) model.Finding {
	finding := model.Finding{
		Status:   model.Warn,
		Subject:  keda.Subject(),
		Evidence: []message.Message{message.Verbatim(issue.Source)},
		Cause:    model.Cause{Name: issue.Source},
	}
	if issue.Breaks {
		finding.Status = model.Fail
	}
	fixedIn := componentVersion{"KEDA", issue.KEDA.Fixed}
	if issue.Chart != (matrix.Affected{}) {
		finding.Subject = model.SubjectOfVersion("chart keda", ChartVersion(p, keda))
		fixedIn = componentVersion{"chart", issue.Chart.Fixed}
	}
	workaround := message.Verbatim(issue.Workaround)
	if issue.KEDA.Fixed.IsZero() && issue.Chart.Fixed.IsZero() {
		finding.Reason, finding.Remediation = unfixedDefect.With(defectParameters{Summary: issue.Summary}), workaround
		return finding
	}
	finding.Reason = fixedDefect.With(defectParameters{issue.Summary, fixedIn})
	finding.Remediation = message.Join("; or ", workaround, describeUpgradeToFix(p, keda, issue, fixedIn))
	return finding
}

// describeUpgradeToFix returns how to install the first release without a defect, for the installer of keda.
func describeUpgradeToFix(p *analysis.Pass, keda model.KEDA, issue matrix.KnownIssue, fixedIn componentVersion) message.Message {
	chart, _ := p.Matrix.ChartFor(issue.KEDA.Fixed)
	release := issue.KEDA.Fixed
	if !issue.Chart.Fixed.IsZero() {
		chart, _ = p.Matrix.Chart(issue.Chart.Fixed)
		release = chart.AppVersion
	}
	olderPatches := ListAlternativePatches(p, model.KEDA{Version: release, Installer: keda.Installer})
	switch {
	case len(olderPatches) > 0 && release.CompareMinor(keda.Version) == 0:
		return confirmAKSPatch.With(fixedIn)
	case p.Change().KEDA != nil && !IsPlatformManaged(keda):
		return chooseVersion.With(fixedIn)
	}
	return upgradeToFixed.With(upgradeParameters{fixedIn, DescribeUpgradeMethod(p, keda, release, chart.Version)})
}

// DescribeUpgradeMethod returns the command or the procedure that upgrades keda, or zero if its installer is not known.
func DescribeUpgradeMethod(p *analysis.Pass, keda model.KEDA, release, chart matrix.Version) message.Message {
	// ByManifests is a heuristic result, which is too uncertain for a command.
	if keda.Installer == "" || keda.Installer == model.ByManifests {
		return message.Message{}
	}
	method := upgrade.KEDA(p.Matrix, keda, release, chart)
	return message.Verbatim(cmp.Or(method.Command, method.Advice))
}
