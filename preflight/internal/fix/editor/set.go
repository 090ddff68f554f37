package editor

import (
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"keda-preflight/preflight/internal/jsontree"
)

func (d *Document) setValue(pointer string, value any) (*Document, error) {
	last, missing, err := d.resolve(pointer)
	if err != nil {
		return nil, err
	}
	if len(missing) == 0 {
		return d.updateValue(pointer, last, value)
	}
	child, err := setInValue(nil, missing[1:], value)
	if err != nil {
		return nil, err
	}
	if countEntries(last.value) > 0 {
		return d.appendEntry(last.value, missing[0], child)
	}
	steps := jsontree.Steps(pointer)
	collection, err := setInValue(jsontree.At(d.value, jsontree.Join("", steps[:len(steps)-len(missing)]...)), missing[:1], child)
	if err != nil {
		return nil, err
	}
	return d.replaceValue(last, collection)
}

// updateValue edits only the entries that differ, so that the others keep their comments and order.
func (d *Document) updateValue(pointer string, e entry, value any) (edited *Document, err error) {
	current := jsontree.At(d.value, pointer)
	currentFields, _ := current.(map[string]any)
	currentItems, _ := current.([]any)
	fields, _ := value.(map[string]any)
	items, _ := value.([]any)
	edited = d
	switch {
	case reflect.DeepEqual(current, value):
	case len(currentFields) > 0 && len(fields) > 0:
		for _, key := range slices.Sorted(maps.Keys(fields)) {
			if edited, err = edited.setValue(jsontree.Join(pointer, key), fields[key]); err != nil {
				return nil, err
			}
		}
		for _, key := range slices.Sorted(maps.Keys(currentFields)) {
			if _, remains := fields[key]; !remains && err == nil {
				edited, err = edited.removeEntry(jsontree.Join(pointer, key))
			}
		}
	case len(currentItems) > 0 && len(items) >= len(currentItems):
		for index := 0; index < len(items) && err == nil; index++ {
			edited, err = edited.setValue(jsontree.Item(pointer, index), items[index])
		}
	default:
		return d.replaceValue(e, value)
	}
	return edited, err
}

func isCollection(value any) bool {
	kind := reflect.ValueOf(value).Kind()
	return kind == reflect.Map || kind == reflect.Slice
}

func (d *Document) replaceValue(e entry, value any) (*Document, error) {
	old := e.value
	isInFlow := e.parent == nil || isFlow(e.parent)
	switch {
	case old.Kind == yaml.AliasNode:
		return nil, errors.New("the value is a YAML alias")
	case old.Kind == yaml.ScalarNode && !isOmitted(old) && !isBlockScalar(old) && !isCollection(value):
		return d.applySplices(splice{d.findContent(old), d.findEnd(old), d.formatScalar(value, old, isInFlow)})
	case isInFlow && isOmitted(old) && e.key != nil:
		end := d.findIndicatorEnd(e)
		return d.applySplices(splice{end, end, " " + d.formatFlow(value, end)})
	case isInFlow, isFlow(old) && countEntries(old) > 0:
		start := d.findContent(old)
		return d.applySplices(splice{start, d.findEnd(old), d.formatFlow(value, start)})
	case old.Anchor != "":
		return nil, errors.New("the value has a YAML anchor")
	}
	// The placeholder key and the dash are cut off.
	text := strings.TrimPrefix(d.formatBlock(map[string]any{"k": value}, e), "k:")
	if e.key == nil {
		text = strings.TrimPrefix(d.formatBlock([]any{value}, e), "-")
	}
	return d.replaceBlockText(e, text)
}

// replaceBlockText replaces the text after the entry's colon or dash. A comment on the first line stays there.
func (d *Document) replaceBlockText(e entry, text string) (*Document, error) {
	firstLine := text
	if index := strings.IndexAny(text, "\r\n"); index >= 0 {
		firstLine = text[:index]
	}
	otherLines := text[len(firstLine):]
	start, end := d.findIndicatorEnd(e), d.findEntryEnd(e)
	if firstLineEnd := d.findLineEnd(start); d.findStart(e.value) > firstLineEnd {
		return d.applySplices(splice{start, start, firstLine}, splice{firstLineEnd, d.findLineEnd(end), otherLines})
	}
	return d.applySplices(splice{start, end, firstLine}, splice{d.findLineEnd(end), d.findLineEnd(end), otherLines})
}

// appendEntry adds value after the last entry of collection, in that entry's style. A sequence ignores key.
func (d *Document) appendEntry(collection *yaml.Node, key string, value any) (*Document, error) {
	last := getEntry(collection, countEntries(collection)-1)
	start, end := d.findEntryStart(last), d.findEntryEnd(last)
	if !isFlow(collection) {
		var wrapped any = map[string]any{key: value}
		if last.key == nil {
			wrapped = []any{value}
		}
		end = d.findLineEnd(end)
		return d.applySplices(splice{end, end, d.getLineBreak(end) + strings.Repeat(" ", d.getColumn(last)) + d.formatBlock(wrapped, last)})
	}
	space := " "
	if d.isJSON() && !strings.Contains(d.text, `": `) {
		space = ""
	}
	text := d.formatFlow(value, start)
	if last.key != nil {
		text = d.formatScalar(key, last.key, true) + ":" + space + text
	}
	if d.startsLine(start) {
		space = d.getLineBreak(start) + d.getIndentation(start)
	}
	return d.applySplices(splice{end, end, "," + space + text})
}
