package report

import (
	"io"
	"strings"
	"unicode/utf8"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/pkg/twwidth"
	"github.com/olekukonko/tablewriter/renderer"
	"github.com/olekukonko/tablewriter/tw"

	"keda-preflight/preflight/internal/lists"
)

const (
	gutter = "  "
	// noBreak is a space at which no line is wrapped. User-supplied text cannot contain it, because escapeText escapes it.
	noBreak = '\x1f'
	// minTextWidth keeps text legible on a very narrow terminal.
	minTextWidth = 20

	bold     = "1"
	dim      = "2"
	endColor = "\x1b[0m"
)

var labelColors = map[string]string{
	"FAIL": "1;31", "UNKNOWN": "1;35", "WARN": "1;33", "PASS": "32", "SKIPPED": dim, waivedLabel: "36", baselineLabel: dim,
}

// textWriter formats text for a terminal.
type textWriter struct {
	w io.StringWriter
	Style
}

// Table returns rows as aligned columns below a header. Cells are written as they are, and may be colored.
func (s Style) Table(header []string, rows [][]string) string {
	return s.renderText(func(p textWriter) { p.writeGrid(header, rows) })
}

// Paragraph returns text after a head, wrapped to the width, with its further lines indented to match.
// The text may be untrusted: no terminal or CI log interprets the result as a command.
func (s Style) Paragraph(head, text string) string {
	return s.renderText(func(p textWriter) { p.writeHanging(head, escapeText(text), "") })
}

func (s Style) renderText(on func(textWriter)) string {
	var text strings.Builder
	on(textWriter{&text, s})
	return text.String()
}

func (p textWriter) writeLine(text string) {
	text = strings.ReplaceAll(strings.TrimRight(text, " "), string(noBreak), " ")
	_, _ = p.w.WriteString(escapeWorkflowCommand(text) + "\n")
}

func (p textWriter) colorize(color, text string) string {
	if !p.Color || color == "" || text == "" {
		return text
	}
	return "\x1b[" + color + "m" + escapeWorkflowCommand(text) + endColor
}

func (p textWriter) colorizeStatus(label string) string { return p.colorize(labelColors[label], label) }

// writeHanging writes text after a head, with its further lines indented to match.
func (p textWriter) writeHanging(head, text, color string) {
	indent := measureWidth(head)
	for _, line := range p.wrap(text, indent) {
		p.writeLine(head + p.colorize(color, line))
		head = strings.Repeat(" ", indent)
	}
}

// wrap breaks text at spaces, to fit after an indent. A word is never broken, so that names can be copied.
func (p textWriter) wrap(text string, indent int) []string {
	available := max(p.Width-indent, minTextWidth)
	if p.Width == 0 || len(text) <= available {
		return []string{text}
	}
	var lines []string
	start, end, used := 0, 0, 0
	for word := range strings.SplitSeq(text, " ") {
		width := measureWidth(word)
		if used > 0 && used+width > available {
			lines = append(lines, text[start:end-1])
			start, used = end, 0
		}
		end += len(word) + 1
		used += width + 1
	}
	return append(lines, text[start:])
}

func measureWidth(text string) int {
	if strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf || r == '\x1b' }) {
		return twwidth.Width(text)
	}
	return len(text)
}

func padRight(text string, width int) string {
	return text + strings.Repeat(" ", max(0, width-measureWidth(text)))
}

// writeGrid writes cells, which are already wrapped and colored, as aligned columns.
func (p textWriter) writeGrid(header []string, rows [][]string) {
	var out strings.Builder
	table := tablewriter.NewTable(&out,
		tablewriter.WithRenderer(renderer.NewBlueprint(tw.Rendition{
			Borders:  tw.BorderNone,
			Settings: tw.Settings{Lines: tw.LinesNone, Separators: tw.SeparatorsNone},
		})),
		tablewriter.WithPadding(tw.Padding{Right: gutter, Overwrite: true}),
		tablewriter.WithRowAlignment(tw.AlignLeft),
		tablewriter.WithRowAutoWrap(tw.WrapNone),
		tablewriter.WithTrimSpace(tw.Off),
	)
	titles := lists.Map(header, func(title string) string { return p.colorize(bold, title) })
	// These calls cannot fail: the cells are strings, and the writer is a strings.Builder.
	_ = table.Bulk(append([][]string{titles}, rows...))
	_ = table.Render()
	for line := range strings.Lines(out.String()) {
		line = strings.TrimRight(line, " \n")
		// tablewriter inserts the padding of a colored cell before its reset sequence.
		if text, isColored := strings.CutSuffix(line, endColor); isColored {
			line = strings.TrimRight(text, " ") + endColor
		}
		p.writeLine(line)
	}
}
