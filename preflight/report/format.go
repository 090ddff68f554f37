package report

import (
	"bufio"
	"fmt"
	"io"
	"strings"
)

const toolName = "keda-preflight"

// Style configures the human-readable formats.
type Style struct {
	// Width is the number of columns to fit. Zero means that lines are not wrapped.
	Width int
	// Color allows terminal colors.
	Color bool
	// Verbose lists every finding instead of collapsing long lists.
	Verbose bool
}

// A writer may leave errors of w unchecked: the final Flush returns them.
var formats = []struct {
	name  string
	write func(w *bufio.Writer, fleet *Fleet, style Style) error
}{
	{"table", writeTable},
	{"json", writeJSON},
	{"yaml", writeYAML},
	{"junit", writeJUnit},
	{"sarif", writeSARIF},
	{"markdown", writeMarkdown},
	{"github", writeGitHub},
	{"argocd", writeArgoCD},
	{"flux", writeFlux},
}

// Formats returns the names that Write accepts.
func Formats() []string {
	names := make([]string, len(formats))
	for i, format := range formats {
		names[i] = format.name
	}
	return names
}

// Write writes the report in one of the [Formats].
func (r *Report) Write(w io.Writer, format string, style Style) error {
	return r.asFleet().Write(w, format, style)
}

// Write writes the fleet in one of the [Formats].
func (f *Fleet) Write(w io.Writer, format string, style Style) error {
	for _, candidate := range formats {
		if candidate.name != format {
			continue
		}
		buffered := bufio.NewWriterSize(w, 64<<10)
		if err := candidate.write(buffered, f, style); err != nil {
			return err
		}
		return buffered.Flush()
	}
	return fmt.Errorf("unknown format %q: use one of %s", format, strings.Join(Formats(), ", "))
}
