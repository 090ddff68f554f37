package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"keda-preflight/preflight/internal/lists"
)

// This file has the text that all formats share. Every result is escaped with escapeText.

func (s Status) label() string { return strings.ToUpper(string(s.normalize())) }

const (
	waivedLabel   = "WAIVED"
	baselineLabel = "OLD"
)

func (f *Finding) label() string {
	switch {
	case f.Baseline:
		return baselineLabel
	case f.Waiver != nil:
		return waivedLabel
	}
	return f.Status.label()
}

func (o Object) describe() string {
	if o.Name == "" {
		return escapeText(joinNonEmpty(" in namespace ", o.Kind, o.Namespace))
	}
	return escapeText(joinNonEmpty(" ", o.Kind, joinNonEmpty("/", o.Namespace, o.Name)))
}

func (f *Finding) describeSubject() string { return cmp.Or(f.Object.describe(), escapeText(f.Subject)) }

// formatSummary returns the subject, followed by the message.
func (f *Finding) formatSummary() string {
	return joinNonEmpty(": ", f.describeSubject(), escapeText(f.Message))
}

// describeLocation returns the field's path, its file and line, and the destinations.
func (f *Finding) describeLocation() string {
	pointer := f.Path
	if pointer == "/apiVersion" {
		pointer = ""
	}
	source := cmp.Or(f.FieldSource, f.Source)
	return escapeText(joinNonEmpty(" ", addPrefix("at ", pointer), addPrefix("in ", source), addPrefix("for ", f.Destination)))
}

// describePolicy describes how the policy or the baseline affects the finding.
func (f *Finding) describePolicy() string {
	switch {
	case f.Baseline:
		return string(f.Status.normalize()) + ", as in the baseline"
	case f.Waiver != nil:
		return escapeText(fmt.Sprintf("%s, waived%s: %s", f.Status, addPrefix(" until ", f.Waiver.Expires), f.Waiver.Reason))
	case f.Escalated:
		return "this warning fails the run (--fail-on)"
	default:
		return ""
	}
}

// formatLines returns the full text of a finding, for formats that have one entry for each.
func (f *Finding) formatLines() []string {
	lines := slices.Concat([]string{f.formatSummary()}, f.formatDetails(), []string{addPrefix("To fix: ", escapeText(f.Remediation))})
	return append(lists.Map(lists.Filter(lines, isNonEmpty), escapeWorkflowCommand), escapeLines(f.Patch)...)
}

// formatDetails returns the finding's location, evidence and policy result. Some may be empty.
func (f *Finding) formatDetails() []string {
	return slices.Concat([]string{f.describeLocation()}, lists.Map(f.Evidence, escapeText), []string{f.describePolicy()})
}

func (c Cluster) describe() string {
	source := c.Source
	if source == "live" {
		source = ""
	}
	distribution := c.Distribution
	if distribution == c.Context {
		distribution = ""
	}
	described := joinNonEmpty(", ", c.Context, source, distribution, addPrefix("Kubernetes ", formatUpgrade(c.Version, c.TargetVersion)))
	if c.EndOfLife != "" {
		described += " (end of life since " + c.EndOfLife + ")"
	}
	return escapeText(described)
}

// listNotes returns the report's notes, and the remarks among its findings.
func (r *Report) listNotes() []string {
	notes := lists.Map(r.Notes, escapeText)
	for i := range r.Findings {
		if f := &r.Findings[i]; f.Remark && !f.Status.isProblem() {
			notes = append(notes, joinNonEmpty(" ", f.describeSubject(), escapeText(f.Message)))
		}
	}
	return notes
}

// maxNoteCount is the number of notes that a human-readable report shows without Style.Verbose.
const maxNoteCount = 5

func (r *Report) listFirstNotes(verbose bool) []string {
	notes := r.listNotes()
	if verbose || len(notes) <= maxNoteCount {
		return notes
	}
	return append(notes[:maxNoteCount-1], fmt.Sprintf("%d more notes; -v lists them", len(notes)-maxNoteCount+1))
}

func (k KEDA) describe() string {
	return escapeText(joinNonEmpty(" ", formatUpgrade(k.Version, k.TargetVersion), addPrefix("in namespace ", k.Namespace)))
}

func formatUpgrade(from, to string) string {
	if from == to {
		return from
	}
	return joinNonEmpty(" → ", from, to)
}

func (s StaleWaiver) describe() string {
	what := joinNonEmpty(" ", s.Check, addPrefix("on ", cmp.Or(s.Object.describe(), s.Subject)), addPrefix("in ", s.Source))
	if s.Problem == expired {
		return escapeText(fmt.Sprintf("the waiver of %s expired on %s: fix its findings, or renew it", what, s.Expires))
	}
	return escapeText(fmt.Sprintf("the waiver of %s is unused: delete it, unless another run needs it", what))
}
