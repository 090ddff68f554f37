package report

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"keda-preflight/preflight/internal/english"
	"keda-preflight/preflight/internal/lists"
)

// Edit is one change that the fix command makes to a YAML or JSON document.
type Edit struct {
	File string `json:"file"`
	// Embedded is the JSON pointer of a string that contains YAML, such as an inline patch. Path and From are then in that YAML.
	Embedded string `json:"embedded,omitempty"`
	// Operation is set, remove or move.
	Operation string `json:"op"`
	// Path and From are JSON pointers in the document.
	Path string `json:"path"`
	From string `json:"from,omitempty"`
	// Value is omitted if it may be a Secret value or a Helm value.
	Value json.RawMessage `json:"value,omitempty"`
}

// Replacement replaces the text from Start up to End. Columns count UTF-16 code units.
type Replacement struct {
	Start, End Location
	Text       string
}

// writeEdits lists the edited files and the reasons for manual fixes, or the number of findings that the fix command can resolve.
func (p textWriter) writeEdits(r *Report) {
	fixableCount := 0
	var manual []*Finding
	for i := range r.Findings {
		switch f := &r.Findings[i]; {
		case f.Waiver != nil, f.ExplainedBy != "":
		case len(f.Edits) > 0:
			fixableCount++
		case f.ManualFix != "" && r.IsFixResult:
			manual = append(manual, f)
		}
	}
	if fixableCount > 0 {
		p.writeHanging("", fmt.Sprintf("`%s fix` can apply the edits for %s; add --diff to see them.",
			toolName, english.Count(fixableCount, "finding")), "")
		p.writeLine("")
	}
	if len(manual) > 0 {
		p.writeLine(p.colorize(bold, "Needs a manual fix"))
		for _, f := range manual {
			p.writeHanging("- ", joinNonEmpty(" ", f.Check, f.describeSubject())+": "+escapeText(f.ManualFix), "")
		}
		p.writeLine("")
	}
	if r.IsFixResult {
		p.writeFixedFiles(r)
	}
}

func (p textWriter) writeFixedFiles(r *Report) {
	checksByFile := map[string][]string{}
	var files []string
	for _, f := range r.Fixed {
		for _, edit := range f.Edits {
			checksByFile[edit.File], files = append(checksByFile[edit.File], f.Check), append(files, edit.File)
		}
	}
	slices.Sort(files)
	files = slices.Compact(files)
	// The table shows a finding that another explains in that one's row.
	fixedCount := max(1, len(lists.Filter(r.Fixed, func(f Finding) bool { return f.ExplainedBy == "" })))
	heading := "Fixed " + english.Count(fixedCount, "finding") + " in " + english.Count(len(files), "file")
	switch {
	case len(files) == 0:
		heading = "No file to change"
	case r.IsDryRun:
		heading = "Would fix" + strings.TrimPrefix(heading, "Fixed")
	}
	p.writeLine(p.colorize(bold, heading))
	for _, file := range files {
		p.writeHanging("- ", escapeText(file)+": "+strings.Join(lists.Distinct(checksByFile[file]), ", "), "")
	}
	p.writeLine("")
}
