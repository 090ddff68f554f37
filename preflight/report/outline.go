package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"keda-preflight/preflight/internal/lists"
)

// The limits above which findings are collapsed into a count. Style.Verbose disables them.
const (
	maxRowsPerFix    = 5
	maxRowsPerCheck  = 20
	maxLinesPerRow   = 4
	maxChecksPerRow  = 3
	maxPatchesPerFix = 5
)

// outline is the human-readable layout of a report: one row for each cause, the most severe first, and each remediation once.
type outline struct {
	rows   []row
	fixes  []*fix
	fixFor map[string]*fix
}

// row contains escaped text.
type row struct {
	label, check, subject, message string
	details                        []string
	fixes                          []*fix
	// minor marks a pass, a skip or a count of collapsed findings.
	minor bool
}

type fix struct {
	number  int
	text    string
	patches []string
	seen    map[string]bool
	// morePatches is true if collapsed findings have their own patches.
	morePatches bool
}

func newOutline(r *Report, verbose bool) *outline {
	o := &outline{fixFor: map[string]*fix{}}
	if verbose {
		o.addAll(r)
		return o
	}
	getLabelAndCheck := func(c *causeGroup) [2]string { return [2]string{c.primary().label(), c.primary().Check} }
	for _, ofCheck := range lists.GroupBy(mergeSimilarGroups(r.groupProblems()), getLabelAndCheck) {
		o.addCheck(ofCheck)
	}
	return o
}

// addAll adds a row for every finding, with its evidence.
func (o *outline) addAll(r *Report) {
	for i := range r.Findings {
		f := &r.Findings[i]
		o.addRow(f, f.formatDetails()).fixes = o.registerFixes([]*Finding{f}, len(r.Findings))
	}
}

func (o *outline) addRow(f *Finding, details []string) *row {
	o.rows = append(o.rows, row{
		label: f.label(), check: escapeText(f.Check), subject: f.describeSubject(), message: escapeText(f.Message), minor: !f.Status.isProblem(),
		details: lists.Filter(details, isNonEmpty),
	})
	return &o.rows[len(o.rows)-1]
}

// mergeSimilarGroups merges the groups that differ only in their object.
func mergeSimilarGroups(causes []*causeGroup) []*causeGroup {
	type wording struct {
		label, check, message, fix, cause string
		waiver                            *Waiver
	}
	var joined []*causeGroup
	for _, same := range lists.GroupBy(causes, func(c *causeGroup) wording {
		f := c.primary()
		return wording{f.label(), f.Check, f.Message, f.Remediation, f.Cause, f.Waiver}
	}) {
		all := &causeGroup{}
		for _, c := range same {
			all.findings, all.duplicates = append(all.findings, c.findings...), append(all.duplicates, c.duplicates...)
		}
		joined = append(joined, all)
	}
	return joined
}

// addCheck lists the causes that one check found with one status.
func (o *outline) addCheck(causes []*causeGroup) {
	byFix := lists.GroupBy(causes, func(c *causeGroup) string { return c.primary().Remediation })
	// The row limit is divided among the remediations, so that one of them does not hide the others.
	limit := max(1, min(maxRowsPerFix, maxRowsPerCheck/len(byFix)))
	for i, group := range byFix {
		if i == maxRowsPerCheck {
			o.addFolded(slices.Concat(byFix[i:]...), "")
			return
		}
		shown := countVisible(len(group), limit)
		for _, c := range group[:shown] {
			o.addCause(c)
		}
		if shown < len(group) {
			o.addFolded(group[shown:], " like it")
		}
	}
}

// countVisible returns how many of n items to show. Collapsing a single item would save no line.
func countVisible(n, limit int) int {
	if n <= limit+1 {
		return n
	}
	return limit
}

func (o *outline) addCause(c *causeGroup) {
	lead, others := c.primary(), c.findings[1:]
	details := []string{lead.describeLocation()}
	shown := countVisible(len(others), maxLinesPerRow)
	for _, f := range others[:shown] {
		subject, message := f.describeSubject(), escapeText(f.Message)
		if subject == lead.describeSubject() {
			subject = ""
		}
		if f.Message == lead.Message {
			message = ""
		}
		details = append(details, addPrefix("also ", joinNonEmpty(" ", joinNonEmpty(": ", subject, message), f.describeLocation())))
	}
	hiddenCount := len(others) - shown + c.countOtherSubjects()
	details = append(details, formatNonZero(hiddenCount, "and %d more; --verbose lists them"), c.otherChecks())
	if lead.Waiver != nil {
		details = append(details, lead.describePolicy())
	}
	o.addRow(lead, details).fixes = o.registerFixes(c.findings, maxPatchesPerFix)
}

// countOtherSubjects counts the subjects that have no line because their check lacks the same data as for the primary finding.
func (c *causeGroup) countOtherSubjects() int {
	primary, subjects := c.primary(), map[string]bool{}
	for _, f := range c.duplicates {
		if f.CausedByMissingData && f.Check == primary.Check && f.describeSubject() != primary.describeSubject() {
			subjects[f.describeSubject()] = true
		}
	}
	return len(subjects)
}

// otherChecks names the checks that are unknown because of the same missing data.
func (c *causeGroup) otherChecks() string {
	var checks []string
	for _, f := range c.duplicates {
		if id := escapeText(f.Check); f.Check != c.primary().Check && f.ExplainedBy == "" && !slices.Contains(checks, id) {
			checks = append(checks, id)
		}
	}
	shown := countVisible(len(checks), maxChecksPerRow)
	return addPrefix("also affects ", strings.Join(checks[:shown], ", ")+formatNonZero(len(checks)-shown, " and %d more checks"))
}

func (o *outline) addFolded(causes []*causeGroup, suffix string) {
	findings := flattenGroups(causes)
	like := findings[0]
	message := fmt.Sprintf("and %d more%s; --verbose lists them", len(findings), suffix)
	folded := row{label: like.label(), check: escapeText(like.Check), message: message, minor: true}
	if suffix != "" {
		folded.fixes = o.registerFixes(slices.DeleteFunc(findings, func(f *Finding) bool { return f.Remediation != like.Remediation }), 0)
	}
	o.rows = append(o.rows, folded)
}

// registerFixes numbers the remediations of a row's findings. It includes the patches of the first few, and records whether the
// others have any.
func (o *outline) registerFixes(findings []*Finding, patches int) []*fix {
	var fixes []*fix
	for i, f := range findings {
		if f.Remediation == "" || f.effectiveStatus() == Skipped || f.Status == Pass {
			continue
		}
		x := o.fixFor[f.Remediation]
		if x == nil && len(fixes) > maxLinesPerRow {
			continue
		}
		if x == nil {
			x = &fix{number: len(o.fixes) + 1, text: escapeText(f.Remediation), seen: map[string]bool{"": true}}
			o.fixFor[f.Remediation], o.fixes = x, append(o.fixes, x)
		}
		if !slices.Contains(fixes, x) {
			fixes = append(fixes, x)
		}
		switch {
		case x.seen[f.Patch]:
		case i < patches:
			x.patches, x.seen[f.Patch] = append(x.patches, f.Patch), true
		default:
			x.morePatches = true
		}
	}
	return fixes
}

const morePatchesNote = "The findings not listed have patches too; --verbose prints them."

// formatMessage returns the row's message, with references to its remediations if there are several.
func (o *outline) formatMessage(r row) string {
	if len(r.fixes) == 0 || len(o.fixes) == 1 {
		return r.message
	}
	numbers := lists.Map(r.fixes, func(x *fix) string { return string(noBreak) + strconv.Itoa(x.number) })
	return fmt.Sprintf("%s (fix%s)", r.message, strings.Join(numbers, ","))
}
