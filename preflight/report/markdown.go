package report

import (
	"bufio"
	"fmt"
	"regexp"
	"strings"

	"keda-preflight/preflight/internal/lists"
)

var markdownEscaper = strings.NewReplacer(
	"&", "&amp;", "<", "&lt;", ">", "&gt;", "|", "&#124;", `\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`,
	"[", `\[`, "]", `\]`, "~", `\~`, "$", `\$`, "#", `\#`, "://", `\://`, "::", `\:\:`, string(noBreak), " ",
	"www.", `www\.`,
)

// GitHub detects mentions, issue references and emoji in the rendered text, after escapes are resolved.
var rendersAsLink = regexp.MustCompile(`(@|\\#|\b(?i:gh)-|\B:)(\w)`)

// EscapeMarkdown returns Markdown that renders text literally, with no markup, link or mention.
func EscapeMarkdown(text string) string {
	return rendersAsLink.ReplaceAllString(escapeText(markdownEscaper.Replace(text)), "$1<!-- -->$2")
}

// markdown writes GitHub's dialect, for a job summary or a comment on a pull request.
type markdown struct{ w *bufio.Writer }

func writeMarkdown(w *bufio.Writer, fleet *Fleet, style Style) error {
	m := markdown{w}
	m.printf("## %s: %s\n\n%s\n", toolName, fleet.Verdict.label(), fleet.summary())
	if !fleet.isSingleReport {
		m.writeHeader("Cluster", "Verdict", "Kubernetes", "KEDA", "Findings")
		for _, r := range fleet.Clusters {
			m.writeRow(lists.Map(r.formatOverviewRow(), EscapeMarkdown)...)
		}
	}
	for _, r := range fleet.Clusters {
		o := newOutline(r, style.Verbose)
		if !fleet.isSingleReport {
			m.printf("\n### %s\n", EscapeMarkdown(fleet.prefixCluster(r, r.Verdict.label())))
		}
		m.writeCluster(r, o, style.Verbose)
	}
	if len(fleet.StaleWaivers) > 0 {
		m.printf("\n")
	}
	for _, stale := range fleet.StaleWaivers {
		m.writeItem("Note", stale.describe())
	}
	return nil
}

func (m markdown) printf(format string, args ...any) { _, _ = fmt.Fprintf(m.w, format, args...) }

func (m markdown) writeItem(label, text string) {
	if text != "" {
		m.printf("- **%s:** %s\n", label, EscapeMarkdown(text))
	}
}

func (m markdown) writeHeader(titles ...string) {
	m.printf("\n")
	m.writeRow(titles...)
	m.printf("|%s\n", strings.Repeat("---|", len(titles)))
}

func (m markdown) writeRow(cells ...string) { m.printf("| %s |\n", strings.Join(cells, " | ")) }

func (m markdown) writeCluster(r *Report, o *outline, verbose bool) {
	m.printf("\n")
	m.writeItem("Cluster", r.Cluster.describe())
	m.writeItem("KEDA", r.KEDA.describe())
	for _, note := range r.listFirstNotes(verbose) {
		m.writeItem("Note", note)
	}
	if len(o.rows) > 0 {
		m.writeHeader("Status", "Check", "Subject", "Finding")
	}
	for _, row := range o.rows {
		label := row.label
		if !row.minor {
			label = "**" + label + "**"
		}
		finding := lists.Map(append([]string{o.formatMessage(row)}, row.details...), EscapeMarkdown)
		m.writeRow(label, EscapeMarkdown(row.check), EscapeMarkdown(row.subject), strings.Join(finding, "<br>"))
	}
	if len(o.fixes) > 0 {
		m.printf("\n**To fix**\n")
	}
	for _, x := range o.fixes {
		m.writeFix(x)
	}
}

func (m markdown) writeFix(x *fix) {
	number := fmt.Sprintf("%d. ", x.number)
	margin := strings.Repeat(" ", len(number))
	m.printf("\n%s%s\n", number, EscapeMarkdown(strings.TrimSpace(x.text)))
	for _, patch := range x.patches {
		fence := chooseFence(patch)
		m.printf("\n%s%syaml\n", margin, fence)
		for _, line := range escapeLines(patch) {
			m.printf("%s%s\n", margin, line)
		}
		m.printf("%s%s\n", margin, fence)
	}
	if x.morePatches {
		m.printf("\n%s%s\n", margin, morePatchesNote)
	}
}

// chooseFence returns a code fence that no run of backticks in text can close.
func chooseFence(text string) string {
	fence := "```"
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '`' }) {
		fence = max(fence, run+"`")
	}
	return fence
}
