package report

import (
	"fmt"
	"strings"
)

// The ANSI colors of a plan.
const (
	red    = "31"
	yellow = "33"
)

// FormatText formats the plan for a terminal.
func (p *Plan) FormatText(style Style) string {
	var w strings.Builder
	fmt.Fprintf(&w, "From  %s\nTo    %s\n\n", describePair(p.From), describePair(p.To))
	for i, step := range p.Steps {
		number := fmt.Sprintf("%d. ", i+1)
		w.WriteString(number + escapeText(formatStepTitle(step)))
		if isUntested(step) {
			w.WriteString("  " + textWriter{Style: style}.colorize(yellow, "UNTESTED"))
		}
		w.WriteString("\n")
		for _, item := range listStepItems(step) {
			w.WriteString(formatItemText(item, len(number), style))
		}
		w.WriteString("\n")
	}
	for _, note := range p.Notes {
		w.WriteString(style.Paragraph("", "Note: "+note))
	}
	w.WriteString(style.Paragraph("", summarizeSteps(p)))
	if len(p.Steps) > 0 {
		w.WriteString(summarizeFindings(p) + "\n")
	}
	return w.String()
}

// formatItemText puts the label in the margin of the first line.
func formatItemText(item planItem, indent int, style Style) string {
	const labelWidth = len("Blocker: ")
	margin, text := strings.Repeat(" ", indent+labelWidth), ""
	for _, paragraph := range append([]string{item.text}, item.details...) {
		if paragraph != "" {
			text += style.Paragraph(margin, paragraph)
		}
	}
	if item.command != "" {
		// Never wrapped, so that it can be pasted.
		text += margin + escapeText(item.command) + "\n"
	}
	label := fmt.Sprintf("%-*s", labelWidth, item.label+":")
	if item.label == blockerLabel {
		label = textWriter{Style: style}.colorize(red, label)
	}
	return margin[:indent] + label + strings.TrimPrefix(text, margin)
}
