package report

import (
	"bufio"
	"fmt"
	"strings"
)

var (
	githubLevels = map[Status]string{Fail: "error", Unknown: "error", Warn: "warning", Skipped: "notice"}

	githubData     = strings.NewReplacer("%", "%25", "\n", "%0A")
	githubProperty = strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
)

// writeGitHub writes the workflow commands that annotate a pull request.
func writeGitHub(w *bufio.Writer, fleet *Fleet, _ Style) error {
	for _, r := range fleet.Clusters {
		for _, note := range r.listNotes() {
			_, _ = fmt.Fprintf(w, "Note: %s\n", fleet.prefixCluster(r, note))
		}
		for _, f := range r.listProblems() {
			title := fleet.prefixCluster(r, f.label()+" "+f.Check)
			writeAnnotation(w, githubLevels[f.effectiveStatus()], title, f.annotationLocation(), strings.Join(f.formatLines(), "\n"))
		}
	}
	for _, stale := range fleet.StaleWaivers {
		writeAnnotation(w, "warning", stale.Problem+" waiver", parseLocation(stale.Source), stale.describe())
	}
	_, err := fmt.Fprintf(w, "%s: %s\n", fleet.Verdict.label(), fleet.summary())
	return err
}

func writeAnnotation(w *bufio.Writer, level, title string, location Location, message string) {
	properties := joinNonEmpty(",",
		addPrefix("file=", githubProperty.Replace(escapeText(location.File))),
		formatNonZero(location.Line, "line=%d"),
		formatNonZero(location.Column, "col=%d"),
		"title="+githubProperty.Replace(escapeText(title)))
	_, _ = fmt.Fprintf(w, "::%s %s::%s\n", level, properties, githubData.Replace(message))
}
