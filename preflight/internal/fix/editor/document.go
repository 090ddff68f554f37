package editor

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/model"
)

// MaxDocumentSize limits one document, because the library's tree takes a hundred times the memory of the text.
const MaxDocumentSize = 2 << 20

// Document is one YAML document or JSON value. It is immutable.
type Document struct {
	text       string
	lineStarts []int
	root       *yaml.Node
	value      any
	// origins has, for each byte of text, its offset in the unedited text, or -1 if it was inserted. It is nil before the first edit.
	origins      []int32
	originalSize int
}

// Parse parses one document. Its errors never quote text.
func Parse(text string) (*Document, error) {
	if len(text) > MaxDocumentSize {
		return nil, fmt.Errorf("the document is larger than %d MiB", MaxDocumentSize>>20)
	}
	var node yaml.Node
	if yaml.Unmarshal(maskInvalidUTF8(text), &node) != nil {
		return nil, errors.New("the document is a template or is not valid YAML")
	}
	d := &Document{text: text, lineStarts: listLineStarts(text), originalSize: len(text)}
	if len(node.Content) == 0 {
		return d, nil
	}
	d.root = node.Content[0]
	retagAsJSON(d.root)
	if d.root.Decode(&d.value) != nil {
		return nil, errors.New("the document has a duplicate key, or a key that is not a scalar")
	}
	d.value = normalize(d.value)
	return d, nil
}

// maskInvalidUTF8 keeps every offset, so that a comment in a legacy encoding can be parsed and preserved.
func maskInvalidUTF8(text string) []byte {
	masked := []byte(text)
	for offset, character := range text {
		if character == utf8.RuneError && !strings.HasPrefix(text[offset:], "\uFFFD") {
			masked[offset] = '?'
		}
	}
	return masked
}

// retagAsJSON makes keys and timestamps decode as strings.
func retagAsJSON(node *yaml.Node) {
	for i, child := range node.Content {
		isKey := node.Kind == yaml.MappingNode && i%2 == 0 && child.Kind == yaml.ScalarNode
		if isKey && child.Tag != "!!merge" || child.Tag == "!!timestamp" {
			child.Tag = "!!str"
		}
		retagAsJSON(child)
	}
}

// Value returns the decoded document, with integers as int64. The caller must not modify it.
func (d *Document) Value() any { return d.value }

// Size returns the length of the text in bytes.
func (d *Document) Size() int { return len(d.text) }

// FindItem returns the pointer to the list item that starts on line, if the document is a List or an array, and otherwise "".
func (d *Document) FindItem(line int) string {
	for _, pointer := range []string{"", "/items"} {
		list, missing, err := d.resolve(pointer)
		if err != nil || len(missing) > 0 || list.value.Kind != yaml.SequenceNode {
			continue
		}
		if index := slices.IndexFunc(list.value.Content, func(item *yaml.Node) bool { return item.Line >= line }); index >= 0 {
			return jsontree.Item(pointer, index)
		}
	}
	return ""
}

var errNotExact = errors.New("the edit would also change another value, through an anchor, a merge key or a block scalar")

// Apply returns the document with edit applied, as ApplyToValue applies it.
func (d *Document) Apply(edit model.Edit) (*Document, error) {
	edit.Value = normalize(edit.Value)
	expected, err := ApplyToValue(d.value, edit)
	if err != nil {
		return nil, err
	}
	var edited *Document
	switch edit.Operation {
	case model.SetField:
		edited, err = d.setValue(edit.Path, edit.Value)
	case model.RemoveField:
		edited, err = d.removeEntry(edit.Path)
	case model.MoveField:
		edited, err = d.moveEntry(edit.From, edit.Path)
	}
	if err != nil {
		return nil, err
	}
	if !reflect.DeepEqual(edited.value, expected) {
		return nil, errNotExact
	}
	return edited, nil
}

// ApplyEmbedded applies edit to the YAML in the literal block scalar at pointer, such as an inline patch.
func (d *Document) ApplyEmbedded(pointer string, edit model.Edit) (*Document, error) {
	scalar, missing, err := d.resolve(pointer)
	if err != nil {
		return nil, err
	}
	if len(missing) > 0 || scalar.value.Style&yaml.LiteralStyle == 0 {
		return nil, fmt.Errorf("%s is not a literal block scalar", jsontree.Field(pointer))
	}
	start := d.findNextLine(d.findStart(scalar.value))
	embedded, err := Parse(d.text[start:max(start, d.findLineEnd(d.findEnd(scalar.value)))])
	if err == nil {
		embedded, err = embedded.Apply(edit)
	}
	if err != nil {
		return nil, err
	}
	splices := embedded.listSplices()
	for i := range splices {
		splices[i].start += start
		splices[i].end += start
	}
	edited, err := d.applySplices(splices...)
	if err != nil {
		return nil, err
	}
	expected, err := ApplyToValue(d.value, model.Edit{Operation: model.SetField, Path: pointer, Value: jsontree.At(edited.value, pointer)})
	if err != nil || !reflect.DeepEqual(edited.value, expected) {
		return nil, errNotExact
	}
	return edited, nil
}

// splice replaces the bytes from start up to end with text.
type splice struct {
	start, end int
	text       string
}

// applySplices takes splices that are in order and do not overlap.
func (d *Document) applySplices(splices ...splice) (*Document, error) {
	text, origins := d.text, slices.Clone(d.origins)
	if d.origins == nil {
		origins = make([]int32, len(text))
		for i := range origins {
			origins[i] = int32(i) //nolint:gosec // MaxDocumentSize bounds it.
		}
	}
	for _, s := range slices.Backward(splices) {
		if s.start > s.end || s.end > len(text) {
			return nil, errNotExact
		}
		text = text[:s.start] + s.text + text[s.end:]
		origins = slices.Replace(origins, s.start, s.end, slices.Repeat([]int32{-1}, len(s.text))...)
	}
	edited, err := Parse(text)
	if err != nil {
		return nil, errNotExact
	}
	edited.origins, edited.originalSize = origins, d.originalSize
	return edited, nil
}

// listSplices returns the changes from the unedited text.
func (d *Document) listSplices() (splices []splice) {
	if d.origins == nil {
		return nil
	}
	nextOrigin, insertedFrom := 0, 0
	for offset := 0; offset <= len(d.text); offset++ {
		origin := d.originalSize
		if offset < len(d.text) {
			origin = int(d.origins[offset])
		}
		if origin < 0 {
			continue
		}
		if origin > nextOrigin || offset > insertedFrom {
			splices = append(splices, splice{nextOrigin, origin, d.text[insertedFrom:offset]})
		}
		nextOrigin, insertedFrom = origin+1, offset+1
	}
	return splices
}
