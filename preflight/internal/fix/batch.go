package fix

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"keda-preflight/preflight/internal/fix/editor"
	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/model"
)

// applyEdits returns the documents that edits change. They start from edited, or else from their file.
func applyEdits(edited map[documentKey]*editor.Document, edits []fileEdit) (map[documentKey]*editor.Document, error) {
	documents := map[documentKey]*editor.Document{}
	for _, edit := range edits {
		document, err := edit.file.parsed.ParseDocument(edit.index)
		for _, source := range []map[documentKey]*editor.Document{edited, documents} {
			if source[edit.documentKey] != nil {
				document = source[edit.documentKey]
			}
		}
		switch {
		case edit.file.readOnlyErr != nil:
			err = edit.file.readOnlyErr
		case err == nil && edit.embedded != "":
			document, err = document.ApplyEmbedded(edit.embedded, edit.Edit)
		case err == nil:
			document, err = document.Apply(edit.Edit)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", edit.file.name, err)
		}
		documents[edit.documentKey] = document
	}
	return documents, nil
}

func (e fileEdit) isEqual(other fileEdit) bool {
	return e.scope == other.scope && reflect.DeepEqual(e.Edit, other.Edit)
}

// listAffectedPointers includes the whole list if the edit renumbers its items.
func (e fileEdit) listAffectedPointers() []string {
	removed := e.From
	if e.Operation == model.RemoveField {
		removed = e.Path
	}
	if removed == "" {
		return []string{e.embedded + e.Path}
	}
	if parent, name := jsontree.Cut(removed); strings.Trim(name, "0123456789") == "" {
		removed = parent
	}
	return []string{e.embedded + e.Path, e.embedded + removed}
}

func (e fileEdit) conflictsWith(other fileEdit) bool {
	for _, a := range e.listAffectedPointers() {
		for _, b := range other.listAffectedPointers() {
			if isWithin(a, b) || isWithin(b, a) {
				return !canAppendBoth(e.Edit, other.Edit)
			}
		}
	}
	return false
}

// batch is a set of fixes that do not conflict, and their result.
type batch struct {
	fixes     []*Fix
	edits     map[documentKey][]fileEdit
	documents map[documentKey]*editor.Document
}

// newBatch omits each fix that conflicts with an earlier one. The first fix is always included.
func newBatch(fixes []*Fix) *batch {
	b := &batch{edits: map[documentKey][]fileEdit{}, documents: map[documentKey]*editor.Document{}}
	for _, fix := range fixes {
		b.addFix(fix)
	}
	return b
}

func (b *batch) addFix(fix *Fix) {
	var edits []fileEdit
	sharesDocument := false
	for _, edit := range fix.edits {
		earlier := b.edits[edit.documentKey]
		sharesDocument = sharesDocument || len(earlier) > 0
		// The overlays of one base make the same edit.
		if slices.ContainsFunc(earlier, edit.isEqual) {
			continue
		}
		if slices.ContainsFunc(earlier, edit.conflictsWith) {
			return
		}
		edits = append(edits, edit)
	}
	documents := fix.documents
	if sharesDocument {
		var err error
		if documents, err = applyEdits(b.documents, edits); err != nil {
			return
		}
	}
	maps.Copy(b.documents, documents)
	for _, edit := range edits {
		b.edits[edit.documentKey] = append(b.edits[edit.documentKey], edit)
	}
	b.fixes = append(b.fixes, fix)
}

func (b *batch) encodeFiles() map[*sourceFile][]byte {
	byFile := map[*sourceFile]map[int]*editor.Document{}
	for key, document := range b.documents {
		if byFile[key.file] == nil {
			byFile[key.file] = map[int]*editor.Document{}
		}
		byFile[key.file][key.index] = document
	}
	contents := map[*sourceFile][]byte{}
	for file, documents := range byFile {
		contents[file] = file.parsed.Encode(documents)
	}
	return contents
}
