package cli

import (
	"cmp"
	"fmt"
	"strings"

	"keda-preflight/matrix"
	"keda-preflight/preflight/report"
)

var (
	supportMarks  = map[matrix.Support]string{matrix.Tested: "✓", matrix.Untested: "·", matrix.Broken: "✗"}
	supportColors = map[matrix.Support]string{matrix.Tested: "32", matrix.Untested: "33", matrix.Broken: "31"}
)

func colorizeSupport(style report.Style, support matrix.Support, text string) string {
	if !style.Color {
		return text
	}
	return "\x1b[" + supportColors[support] + "m" + text + "\x1b[0m"
}

// formatText is the grid, or a list if a flag selects one row or column.
func (v *matrixView) formatText(style report.Style) string {
	var text strings.Builder
	if v.filter == (matrix.Pair{}) {
		v.writeGrid(&text, style)
	} else {
		v.writeList(&text, style)
	}
	if v.filter.KEDA.IsZero() {
		text.WriteString("\n" + v.formatAddOnSummary(style))
	}
	if !v.Cluster.Kubernetes.IsZero() {
		fmt.Fprintf(&text, "\nThis cluster: %s\n", describePair(v.Cluster))
	}
	return text.String()
}

func describePair(pair matrix.Pair) string {
	if pair.KEDA.IsZero() {
		return "Kubernetes " + pair.Kubernetes.String()
	}
	return fmt.Sprintf("KEDA %s on Kubernetes %s", pair.KEDA, pair.Kubernetes)
}

func (v *matrixView) writeGrid(text *strings.Builder, style report.Style) {
	header := "KEDA "
	for _, kubernetes := range v.Kubernetes {
		header += fmt.Sprintf("%3d", kubernetes.Minor)
	}
	fmt.Fprintf(text, "      Kubernetes 1.x\n%s\n", header)
	for _, row := range v.KEDA {
		line := fmt.Sprintf("%-6s", row.Version)
		for _, kubernetes := range v.Kubernetes {
			support := row.supportOn(kubernetes)
			cell := " %s "
			if v.isClusterCell(row.Version, kubernetes) {
				cell = "[%s]"
			}
			line += fmt.Sprintf(cell, colorizeSupport(style, support, supportMarks[support]))
		}
		fmt.Fprintln(text, strings.TrimRight(line, " "))
	}
	fmt.Fprint(text, "\n✓ tested   · untested   ✗ broken: lacks an API that KEDA needs")
	if !v.Cluster.Kubernetes.IsZero() {
		fmt.Fprint(text, "   [ ] you")
	}
	fmt.Fprintln(text)
}

// isClusterCell marks one cell, or the whole column of a cluster with no KEDA.
func (v *matrixView) isClusterCell(keda, kubernetes matrix.Version) bool {
	return v.Cluster.Kubernetes.CompareMinor(kubernetes) == 0 && (v.Cluster.KEDA.IsZero() || v.Cluster.KEDA.CompareMinor(keda) == 0)
}

func (v *matrixView) writeList(text *strings.Builder, style report.Style) {
	lastHeading := "BROKEN ON"
	if !v.filter.Kubernetes.IsZero() {
		lastHeading = "ON " + v.Kubernetes[0].String()
	}
	var rows [][]string
	for _, row := range v.KEDA {
		lastCell := formatMinorRanges(row.Broken)
		if !v.filter.Kubernetes.IsZero() {
			support := row.supportOn(v.Kubernetes[0])
			lastCell = colorizeSupport(style, support, string(support))
		}
		rows = append(rows, []string{
			row.Version.String(), row.Release.String(), cmp.Or(row.Chart.String(), "none"), cmp.Or(row.Window.String(), "unpublished"), lastCell,
		})
	}
	text.WriteString(style.Table([]string{"KEDA", "RELEASE", "CHART", "TESTED ON", lastHeading}, rows))
	if v.filter.KEDA.IsZero() {
		return
	}
	fmt.Fprintln(text, "\nNeeds")
	for _, kind := range v.KEDA[0].Requires {
		fmt.Fprintln(text, " ", escapeLine(kind.String()))
	}
}

// formatMinorRanges returns "1.16–1.22, 1.30" for ordered minors.
func formatMinorRanges(minors []matrix.Version) string {
	var ranges []string
	for first := 0; first < len(minors); {
		end := first
		for end+1 < len(minors) && minors[end+1] == minors[end].NextMinor() {
			end++
		}
		ranges = append(ranges, matrix.Window{Min: minors[first], Max: minors[end]}.String())
		first = end + 1
	}
	return cmp.Or(strings.Join(ranges, ", "), "none")
}
