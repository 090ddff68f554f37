package report

import (
	"fmt"
	"strings"
)

// FormatMarkdown formats the plan as a checklist for a change ticket.
func (p *Plan) FormatMarkdown() string {
	var w strings.Builder
	fmt.Fprintf(&w, "# Upgrade from %s to %s\n", describePair(p.From), describePair(p.To))
	if p.Context != "" {
		fmt.Fprintf(&w, "\nCluster: %s\n", EscapeMarkdown(p.Context))
	}
	for i, step := range p.Steps {
		title := EscapeMarkdown(formatStepTitle(step))
		if isUntested(step) {
			title += " (untested)"
		}
		fmt.Fprintf(&w, "\n## %d. %s\n\n", i+1, title)
		for _, item := range listStepItems(step) {
			w.WriteString(formatItemMarkdown(item))
		}
	}
	w.WriteString("\n## Summary\n\n")
	for _, note := range p.Notes {
		fmt.Fprintf(&w, "Note: %s\n\n", EscapeMarkdown(note))
	}
	w.WriteString(summarizeSteps(p) + "\n")
	if len(p.Steps) > 0 {
		fmt.Fprintf(&w, "\n**%s**\n", summarizeFindings(p))
	}
	return w.String()
}

func formatItemMarkdown(item planItem) string {
	box := ""
	if item.isTask {
		box = "[ ] "
	}
	text := strings.TrimSpace(fmt.Sprintf("- %s**%s:** %s", box, item.label, EscapeMarkdown(item.text))) + "\n"
	for _, detail := range item.details {
		text += "  - " + EscapeMarkdown(detail) + "\n"
	}
	// A command is one line that starts with a word, so nothing in it can close the fence.
	if item.command != "" {
		text += "  ```sh\n  " + escapeText(item.command) + "\n  ```\n"
	}
	return text
}
