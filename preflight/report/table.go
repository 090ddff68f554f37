package report

import (
	"bufio"
	"fmt"
	"regexp"
	"strings"
)

const (
	// minFindingWidth is the minimum legible width of the FINDING column.
	minFindingWidth = 38
	// maxGridRows bounds the work of measuring every cell; longer listings are stacked.
	maxGridRows = 300
	labelWidth  = len("Cluster  ")
)

var findingsHeader = []string{"STATUS", "CHECK", "SUBJECT", "FINDING"}

func writeTable(w *bufio.Writer, fleet *Fleet, style Style) error {
	p := textWriter{w, style}
	for _, r := range fleet.Clusters {
		p.writeCluster(r)
	}
	for _, stale := range fleet.StaleWaivers {
		p.writeField("Note", stale.describe())
	}
	if len(fleet.StaleWaivers) > 0 {
		p.writeLine("")
	}
	if !fleet.isSingleReport {
		p.writeOverview(fleet)
	}
	breaksAtCommas := strings.NewReplacer(", ", ", ", "; ", "; ", " ", string(noBreak))
	p.writeHanging(p.colorizeStatus(fleet.Verdict.label())+": ", breaksAtCommas.Replace(fleet.summary()), "")
	return nil
}

func (p textWriter) writeField(label, text string) {
	if text != "" {
		p.writeHanging(padRight(p.colorize(bold, label), labelWidth), text, "")
	}
}

func (p textWriter) writeCluster(r *Report) {
	p.writeField("Cluster", r.Cluster.describe())
	p.writeField("KEDA", r.KEDA.describe())
	p.writeField("Error", escapeText(r.Error))
	for _, note := range r.listFirstNotes(p.Verbose) {
		p.writeField("Note", note)
	}
	p.writeLine("")
	if r.Error != "" {
		return
	}
	o := newOutline(r, p.Verbose)
	p.writeFindings(o)
	p.writeFixes(o.fixes)
	p.writeEdits(r)
}

func (p textWriter) writeFindings(o *outline) {
	if len(o.rows) == 0 {
		return
	}
	defer p.writeLine("")
	status, check, subject := len(findingsHeader[0]), len(findingsHeader[1]), len(findingsHeader[2])
	for _, r := range o.rows {
		status, check, subject = max(status, len(r.label)), max(check, measureWidth(r.check)), max(subject, measureWidth(r.subject))
	}
	indent := status + check + subject + 3*len(gutter)
	if len(o.rows) > maxGridRows || p.Width > 0 && p.Width-indent < minFindingWidth {
		p.writeStacked(o, status+len(gutter), check+len(gutter))
		return
	}
	var cells [][]string
	for _, r := range o.rows {
		lead := []string{p.colorizeStatus(r.label), r.check, r.subject}
		for _, line := range p.formatFindingCell(o, r, indent) {
			cells = append(cells, append(lead, strings.ReplaceAll(line, string(noBreak), " ")))
			lead = []string{"", "", ""}
		}
	}
	p.writeGrid(findingsHeader, cells)
}

func (p textWriter) formatFindingCell(o *outline, r row, indent int) []string {
	lines := p.wrap(o.formatMessage(r), indent)
	for _, detail := range r.details {
		for _, line := range p.wrap(detail, indent) {
			lines = append(lines, p.colorize(dim, line))
		}
	}
	return lines
}

// writeStacked puts each message below its subject, for when four columns do not fit.
func (p textWriter) writeStacked(o *outline, statusWidth, checkWidth int) {
	margin := strings.Repeat(" ", statusWidth)
	for _, r := range o.rows {
		status := padRight(p.colorizeStatus(r.label), statusWidth)
		head := status + padRight(r.check, checkWidth)
		message := o.formatMessage(r)
		if r.minor && len(r.details) == 0 && p.fits(head, joinNonEmpty(": ", r.subject, message)) {
			p.writeLine(head + joinNonEmpty(": ", r.subject, message))
			continue
		}
		switch {
		case r.minor && r.subject == "" && len(r.details) == 0:
			p.writeHanging(status, r.check+gutter+message, "")
			continue
		case p.fits(head, r.subject):
			p.writeLine(head + p.colorize(bold, r.subject))
		default:
			p.writeLine(status + r.check)
			p.writeHanging(margin, r.subject, bold)
		}
		for _, line := range p.formatFindingCell(o, r, statusWidth) {
			p.writeLine(margin + line)
		}
	}
}

func (p textWriter) fits(head, text string) bool {
	return p.Width == 0 || measureWidth(head)+measureWidth(text) <= p.Width
}

func (p textWriter) writeFixes(fixes []*fix) {
	if len(fixes) == 0 {
		return
	}
	p.writeLine(p.colorize(bold, "To fix"))
	for _, x := range fixes {
		number := fmt.Sprintf("%d. ", x.number)
		margin := strings.Repeat(" ", len(number))
		p.writeRemediation(number, x.text)
		for _, patch := range x.patches {
			p.writeLine("")
			for _, line := range escapeLines(patch) {
				p.writeLine(margin + line)
			}
		}
		if x.morePatches {
			p.writeLine("")
			p.writeHanging(margin, morePatchesNote, dim)
		}
		if len(x.patches) > 0 && x != fixes[len(fixes)-1] {
			p.writeLine("")
		}
	}
	p.writeLine("")
}

// writeRemediation wraps a remediation, but writes a trailing command unwrapped on its own line, so that it can be pasted.
func (p textWriter) writeRemediation(number, text string) {
	found := trailingCommand.FindStringSubmatchIndex(text)
	if found == nil || p.fits(number, text) {
		p.writeHanging(number, text, "")
		return
	}
	start := found[2]
	p.writeHanging(number, text[:start], "")
	p.writeLine(strings.Repeat(" ", len(number)) + text[start:])
}

// trailingCommand matches a command that follows a colon.
var trailingCommand = regexp.MustCompile(`: (kubectl|helm|keda-preflight|argocd|flux|az|microk8s) `)

// writeOverview ends a fleet's report with a table of cluster by verdict.
func (p textWriter) writeOverview(fleet *Fleet) {
	rows := make([][]string, len(fleet.Clusters))
	widths := make([]int, len(overviewHeader))
	for i, r := range fleet.Clusters {
		rows[i] = r.formatOverviewRow()
		for column, cell := range rows[i] {
			widths[column] = max(widths[column], measureWidth(cell), len(overviewHeader[column]))
		}
		rows[i][1] = p.colorizeStatus(rows[i][1])
	}
	// Columns after the verdict repeat what is above, so those that do not fit are dropped.
	columns, used := 2, widths[0]+len(gutter)+widths[1]
	for ; columns < len(widths); columns++ {
		if used += len(gutter) + widths[columns]; p.Width > 0 && used > p.Width {
			break
		}
	}
	for i := range rows {
		rows[i] = rows[i][:columns]
	}
	defer p.writeLine("")
	p.writeGrid(overviewHeader[:columns], rows)
}
