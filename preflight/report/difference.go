package report

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/rogpeppe/go-internal/diff"
	"go.yaml.in/yaml/v2"

	"keda-preflight/preflight/internal/lists"
)

// maxMarkdownDiffBytes leaves room for the report in GitHub's job summary of 1 MiB.
const maxMarkdownDiffBytes = 512 << 10

// Difference is how the objects of a change differ from those of its baseline.
type Difference struct {
	Objects []ObjectChange
	// Unrendered are the units of either side that could not be compared.
	Unrendered UnrenderedUnits
}

// ObjectChange is one object in both revisions. Before is nil if the change adds it, and After if the change removes it.
type ObjectChange struct{ Before, After *RenderedObject }

func (c ObjectChange) action() string {
	switch {
	case c.Before == nil:
		return "added"
	case c.After == nil:
		return "removed"
	}
	return "changed"
}

func (c ObjectChange) describe() string {
	object := c.After
	if object == nil {
		object = c.Before
	}
	return object.Object.describe() + " " + c.action() + escapeText(addPrefix(" in ", object.Unit)+addPrefix(" for ", object.Destination))
}

// formatHunks returns the escaped lines of a unified diff, without its header.
func (c ObjectChange) formatHunks() ([]string, error) {
	var texts [2][]byte
	for i, object := range []*RenderedObject{c.Before, c.After} {
		if object == nil {
			continue
		}
		text, err := yaml.Marshal(object.Content)
		if err != nil {
			return nil, err
		}
		texts[i] = text
	}
	const headerLineCount = 3
	lines := escapeLines(string(diff.Diff("before", texts[0], "after", texts[1])))
	return lines[min(headerLineCount, len(lines)):], nil
}

func (d *Difference) summarize() string {
	counts := map[string]int{}
	for _, change := range d.Objects {
		counts[change.action()]++
	}
	summary := joinNonEmpty(", ",
		formatNonZero(counts["added"], "%d added"),
		formatNonZero(counts["changed"], "%d changed"),
		formatNonZero(counts["removed"], "%d removed"))
	if summary == "" {
		summary = "none differs"
	}
	return "Objects: " + summary + formatNonZero(len(d.Unrendered), "; units not compared: %d")
}

// DifferenceFormats returns the names that [Difference.Write] accepts.
func DifferenceFormats() []string { return []string{"text", "markdown"} }

// Write writes the difference in one of the [DifferenceFormats].
func (d *Difference) Write(w io.Writer, format string, style Style) error {
	buffered := bufio.NewWriter(w)
	var err error
	switch format {
	case "text":
		err = d.writeText(textWriter{buffered, style})
	case "markdown":
		err = d.writeMarkdown(markdown{buffered})
	default:
		err = fmt.Errorf("unknown format %q: use one of %s", format, strings.Join(DifferenceFormats(), ", "))
	}
	if err != nil {
		return err
	}
	return buffered.Flush()
}

var diffColors = map[string]string{"+": "32", "-": "31", "@": "36"}

func (d *Difference) writeText(p textWriter) error {
	for _, change := range d.Objects {
		lines, err := change.formatHunks()
		if err != nil {
			return err
		}
		p.writeLine(p.colorize(bold, change.describe()))
		for _, line := range lines {
			p.writeLine(p.colorize(diffColors[line[:min(1, len(line))]], line))
		}
		p.writeLine("")
	}
	for _, unit := range d.Unrendered {
		p.writeLine(unit.Describe())
	}
	p.writeLine(d.summarize())
	return nil
}

func (d *Difference) writeMarkdown(m markdown) error {
	m.printf("\n### Rendered changes\n\n%s\n", EscapeMarkdown(d.summarize()))
	if len(d.Unrendered) > 0 {
		m.printf("\n")
	}
	for _, line := range lists.Map(d.Unrendered, UnrenderedUnit.Describe) {
		m.printf("- %s\n", EscapeMarkdown(line))
	}
	remainingBytes, omittedCount := maxMarkdownDiffBytes, 0
	for _, change := range d.Objects {
		lines, err := change.formatHunks()
		if err != nil {
			return err
		}
		title, hunks := EscapeMarkdown(change.describe()), strings.Join(lines, "\n")
		if len(title)+len(hunks) > remainingBytes {
			omittedCount++
			continue
		}
		remainingBytes -= len(title) + len(hunks)
		fence := chooseFence(hunks)
		m.printf("\n**%s**\n\n%sdiff\n%s\n%s\n", title, fence, hunks, fence)
	}
	if omittedCount > 0 {
		m.printf("\nObjects omitted for size: %d. The text format lists all of them.\n", omittedCount)
	}
	return nil
}
