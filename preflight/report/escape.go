package report

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"keda-preflight/preflight/internal/lists"
)

// GitHub Actions and Azure Pipelines interpret these anywhere in a line of a job's log.
var logCommands = []string{"##[", "##vso["}

// escapeText converts user-supplied text to one line that no terminal or CI log interprets as a command.
func escapeText(text string) string {
	if strings.ContainsFunc(text, isUnsafe) {
		text = escapeUnsafeRunes(text)
	}
	if strings.Contains(text, "##") {
		for _, command := range logCommands {
			text = strings.ReplaceAll(text, command, `##\`+command[2:])
		}
	}
	return text
}

// isUnsafe matches control characters, characters that reorder or break a line, and invalid UTF-8.
func isUnsafe(r rune) bool {
	if r < utf8.RuneSelf {
		return r < ' ' || r == 0x7f
	}
	// The joiners are part of ordinary spelling in Persian and in emoji.
	if unicode.Is(unicode.Join_Control, r) {
		return false
	}
	return r == utf8.RuneError || r == 0xfffe || r == 0xffff || unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp)
}

func escapeUnsafeRunes(text string) string {
	var out strings.Builder
	for _, r := range strings.ReplaceAll(text, "\r\n", "\n") {
		switch {
		case r == '\n' || r == '\t':
			out.WriteByte(' ')
		case isUnsafe(r):
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

// escapeWorkflowCommand prevents a line from being a workflow command, which is any line that starts with two colons.
func escapeWorkflowCommand(line string) string {
	if strings.HasPrefix(strings.TrimSpace(line), "::") {
		return strings.Replace(line, "::", `\::`, 1)
	}
	return line
}

// escapeLines splits text whose line breaks matter, such as a patch, into safe lines.
func escapeLines(text string) []string {
	var lines []string
	for line := range strings.Lines(text) {
		lines = append(lines, escapeWorkflowCommand(escapeText(strings.TrimRight(line, "\r\n"))))
	}
	return lines
}

func isNonEmpty(text string) bool { return text != "" }

// joinNonEmpty joins the parts that are not empty.
func joinNonEmpty(separator string, parts ...string) string {
	return strings.Join(lists.Filter(parts, isNonEmpty), separator)
}

// addPrefix returns label followed by value, or "" if value is empty.
func addPrefix(label, value string) string {
	if value == "" {
		return ""
	}
	return label + value
}

func formatNonZero(n int, format string) string {
	if n == 0 {
		return ""
	}
	return fmt.Sprintf(format, n)
}
