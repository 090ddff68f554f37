package cli

import (
	"cmp"
	"io"
	"os"
	"strconv"

	"golang.org/x/term"

	"keda-preflight/preflight/report"
)

// terminalWidth reports whether w is a terminal, and its width if it knows one.
func terminalWidth(w io.Writer) (width int, isTerminal bool) {
	file, isFile := w.(*os.File)
	if !isFile || !term.IsTerminal(int(file.Fd())) {
		return 0, false
	}
	width, _, _ = term.GetSize(int(file.Fd()))
	return width, true
}

func supportsEscapes(w io.Writer) bool {
	_, isTerminal := terminalWidth(w)
	return isTerminal && os.Getenv("TERM") != "dumb"
}

// pipedWidth is the width of a report in a pipe or a file.
const pipedWidth = 120

// width is 0 for a pipe.
func (a *app) width() int {
	if columns, err := strconv.Atoi(os.Getenv("COLUMNS")); err == nil && columns > 0 {
		return columns
	}
	width, _ := terminalWidth(a.stdout)
	return width
}

// style returns the width and color settings of stdout.
func (a *app) style() report.Style {
	return report.Style{Width: cmp.Or(a.width(), pipedWidth), Color: supportsEscapes(a.stdout) && os.Getenv("NO_COLOR") == ""}
}
