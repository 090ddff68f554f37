package fix

import (
	"slices"

	"keda-preflight/preflight/internal/fix/editor"
	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/report"
)

// isSensitive reports whether an edit of the fix may contain a Secret value or a Helm value.
func (f *Fix) isSensitive() bool {
	for object, edits := range f.objectEdits {
		for _, edit := range edits {
			overlaps := func(pointer string) bool {
				return isWithin(pointer, edit.Path) || isWithin(edit.Path, pointer) || isWithin(pointer, edit.From)
			}
			if object.Kind == "Secret" || slices.ContainsFunc(valuePointers, overlaps) {
				return true
			}
		}
	}
	return len(f.objectEdits) == 0
}

// ListEdits returns the fix as a report shows it.
func (f *Fix) ListEdits() (edits []report.Edit) {
	isSensitive := f.isSensitive()
	for _, edit := range f.edits {
		described := report.Edit{
			File: edit.file.name, Operation: string(edit.Operation), Embedded: edit.embedded, Path: edit.Path, From: edit.From,
		}
		if edit.Operation == model.SetField && !isSensitive {
			described.Value = jsontree.Encode(edit.Value)
		}
		edits = append(edits, described)
	}
	return edits
}

// ListReplacements returns the fix as changes of text, or nil if they may contain a sensitive value.
// It must be called before the workspace changes.
func (f *Fix) ListReplacements() (replacements []report.Replacement) {
	if f.isSensitive() {
		return nil
	}
	var listed []documentKey
	for _, edit := range f.edits {
		if slices.Contains(listed, edit.documentKey) {
			continue
		}
		listed = append(listed, edit.documentKey)
		locate := func(p editor.Position) report.Location {
			return report.Location{File: edit.file.name, Line: p.Line, Column: p.Column}
		}
		for _, r := range edit.file.parsed.ListReplacements(edit.index, f.documents[edit.documentKey]) {
			replacements = append(replacements, report.Replacement{Start: locate(r.Start), End: locate(r.End), Text: r.Text})
		}
	}
	return replacements
}
