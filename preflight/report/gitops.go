package report

import (
	"bufio"
	"cmp"
	"fmt"

	"keda-preflight/preflight/internal/ignorepatch"
	"keda-preflight/preflight/internal/lists"
)

func writeArgoCD(w *bufio.Writer, fleet *Fleet, _ Style) error {
	return writeIgnoreRules(w, fleet, "Argo CD", func(spec ignorepatch.Spec) bool { return len(spec.IgnoreDifferences) > 0 })
}

func writeFlux(w *bufio.Writer, fleet *Fleet, _ Style) error {
	return writeIgnoreRules(w, fleet, "Flux", func(spec ignorepatch.Spec) bool {
		return len(spec.DriftDetection.Ignore)+len(spec.Ignore) > 0
	})
}

// writeIgnoreRules merges a tool's patches into one block for each Application or HelmRelease.
// Comments list each remediation, which is often preferable to a rule, and the findings that have no rule.
func writeIgnoreRules(w *bufio.Writer, fleet *Fleet, tool string, isForTool func(ignorepatch.Spec) bool) error {
	var patches []ignorepatch.Patch
	var withRule, withoutRule []*Finding
	for _, cluster := range fleet.Clusters {
		for _, finding := range cluster.listProblems() {
			if finding.Waiver != nil {
				continue
			}
			if patch := ignorepatch.Parse(finding.Patch); isForTool(patch.Spec) {
				patches, withRule = append(patches, patch), append(withRule, finding)
			} else {
				withoutRule = append(withoutRule, finding)
			}
		}
	}
	if len(patches) == 0 {
		fmt.Fprintf(w, "# No finding calls for an ignore rule in %s.\n", tool)
	}
	writeComments(w, "Before ignoring", withRule, func(f *Finding) string { return f.Remediation })
	writeComments(w, "Not answered by a rule here", withoutRule, func(f *Finding) string {
		return fmt.Sprintf("%s %s: %s %s", f.Status, f.Check, cmp.Or(f.Subject, f.Object.Kind+" "+f.Object.Name), f.Message)
	})
	for i, same := range lists.GroupBy(patches, func(patch ignorepatch.Patch) string { return patch.Owner }) {
		if i > 0 {
			fmt.Fprintln(w, "---")
		}
		fmt.Fprint(w, ignorepatch.Merge(same))
	}
	return nil
}

func writeComments(w *bufio.Writer, heading string, findings []*Finding, text func(*Finding) string) {
	const shown = 20
	groups := lists.GroupBy(findings, text)
	if len(groups) > 0 {
		fmt.Fprintf(w, "# %s:\n", heading)
	}
	for _, same := range groups[:min(shown, len(groups))] {
		fmt.Fprintf(w, "# - %s\n", escapeText(text(same[0])))
	}
	if len(groups) > shown {
		fmt.Fprintf(w, "# - and %d more, which -o table lists\n", len(groups)-shown)
	}
}
