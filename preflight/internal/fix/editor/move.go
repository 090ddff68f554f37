package editor

import (
	"strings"

	"go.yaml.in/yaml/v3"

	"keda-preflight/preflight/internal/jsontree"
)

// moveEntry renames a key in place. Any other move between two keys copies the value's text, with its comments and quotes.
func (d *Document) moveEntry(from, to string) (*Document, error) {
	source, err := d.resolveExisting(from)
	if err != nil || from == to {
		return d, err
	}
	fromParent, _ := jsontree.Cut(from)
	toParent, name := jsontree.Cut(to)
	_, overwrites := jsontree.Lookup(d.value, to)
	if source.key != nil && fromParent == toParent && !overwrites {
		key := d.formatScalar(name, source.key, isFlow(source.parent))
		return d.applySplices(splice{d.findContent(source.key), d.findEnd(source.key), key})
	}
	// The removal comes last where the order has no effect, so that it does not leave an empty mapping in between.
	removesFirst := source.key == nil || strings.HasPrefix(to, from+"/") || strings.HasPrefix(from, to+"/")
	edited := d
	if removesFirst {
		edited, err = edited.removeEntry(from)
	}
	if err == nil {
		edited, err = edited.setValue(to, jsontree.At(d.value, from))
	}
	if err == nil {
		edited, err = edited.copyText(to, d, source)
	}
	if err == nil && !removesFirst {
		edited, err = edited.removeEntry(from)
	}
	return edited, err
}

// copyText replaces the value at pointer with the text of source in original, if that text is valid there.
func (d *Document) copyText(pointer string, original *Document, source entry) (*Document, error) {
	target, missing, err := d.resolve(pointer)
	if err != nil || len(missing) > 0 || source.key == nil || target.key == nil || isFlow(source.parent) != isFlow(target.parent) {
		return d, err
	}
	start, end := original.findIndicatorEnd(source), original.findEntryEnd(source)
	if !isFlow(source.parent) {
		end = original.findLineEnd(end)
	} else if source.value.Kind != yaml.ScalarNode && d.isJSON() && len(d.lineStarts) > 1 {
		// JSON may be indented with tabs, which shiftLines does not move.
		text := strings.ReplaceAll(original.text[start:end], "\n"+original.getIndentation(start), "\n"+d.getIndentation(d.findEntryStart(target)))
		return d.applySplices(splice{d.findIndicatorEnd(target), d.findEntryEnd(target), text})
	}
	text := shiftLines(original.text[start:end], d.getColumn(target)-original.getColumn(source))
	return d.applySplices(splice{d.findIndicatorEnd(target), d.findEntryEnd(target), text})
}
