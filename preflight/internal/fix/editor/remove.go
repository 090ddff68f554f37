package editor

import (
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"keda-preflight/preflight/internal/jsontree"
)

// resolveExisting returns the entry at pointer, which the caller has found in the document's value.
func (d *Document) resolveExisting(pointer string) (entry, error) {
	e, missing, err := d.resolve(pointer)
	if err == nil && len(missing) > 0 {
		err = errNotExact
	}
	return e, err
}

// removeEntry removes an entry with the comment at the end of its line. A comment on a line of its own above it stays.
func (d *Document) removeEntry(pointer string) (*Document, error) {
	e, err := d.resolveExisting(pointer)
	if err != nil {
		return nil, err
	}
	if isFlow(e.parent) {
		return d.applySplices(d.cutFlowEntry(e))
	}
	start, end := d.findEntryStart(e), d.findEntryEnd(e)
	if countEntries(e.parent) > 1 {
		return d.applySplices(d.cutBlockEntry(start, end))
	}
	empty := "{}"
	if e.parent.Kind == yaml.SequenceNode {
		empty = "[]"
	}
	parentPointer, _ := jsontree.Cut(pointer)
	parent, err := d.resolveExisting(parentPointer)
	if err != nil {
		return nil, err
	}
	if parent.key == nil || e.parent.Anchor != "" {
		return d.applySplices(splice{start, end, empty})
	}
	colonEnd := d.findIndicatorEnd(parent)
	return d.applySplices(splice{colonEnd, colonEnd, " " + empty}, d.cutBlockEntry(start, end))
}

func (d *Document) cutBlockEntry(start, end int) splice {
	lineStart, nextLine := d.findLineStart(start), d.findNextLine(end)
	switch {
	case !d.startsLine(start):
		// The entry follows a dash, which the next entry then follows.
		return splice{start, len(d.text) - len(strings.TrimLeft(d.text[nextLine:], " \t\r\n")), ""}
	case nextLine == d.findLineEnd(end) && lineStart > 0:
		// The text has no final line break, and must not gain one.
		return splice{d.findLineEnd(d.findLineStart(lineStart - 1)), nextLine, ""}
	}
	return splice{lineStart, nextLine, ""}
}

var commaTrailer = regexp.MustCompile(`^\s*,`)

// cutFlowEntry removes the entry with one separator, unless the separator contains a comment.
func (d *Document) cutFlowEntry(e entry) splice {
	start, end := d.findEntryStart(e), d.findEntryEnd(e)
	var cut span
	switch {
	case e.index+1 < countEntries(e.parent):
		cut = span{start, d.findEntryStart(getEntry(e.parent, e.index+1))}
	case e.index > 0:
		cut = span{d.findEntryEnd(getEntry(e.parent, e.index-1)), end}
	default:
		cut = span{d.findContent(e.parent) + len("{"), d.findEnd(e.parent) - len("}")}
	}
	if cut.start > start || cut.end < end || strings.Contains(d.text[cut.start:start]+d.text[end:cut.end], "#") {
		cut = span{start, end + len(commaTrailer.FindString(d.text[end:]))}
	}
	return splice{cut.start, cut.end, ""}
}
