package editor

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"keda-preflight/preflight/internal/jsontree"
)

var (
	// lineBreak has the breaks that the library counts.
	lineBreak = regexp.MustCompile("\r\n|[\r\n\u0085\u2028\u2029]")
	// properties are the anchor and the tag, which the library includes in a node's position.
	properties   = regexp.MustCompile(`^([&!][^\s,\]}]*\s*)*`)
	quotedScalar = regexp.MustCompile(`(?s)^("([^"\\]|\\.)*"|'([^']|'')*')`)
	// flowTrailer is what can follow the last entry of a flow collection, with the closing bracket.
	flowTrailer = regexp.MustCompile(`^([\s,:]|#[^\r\n]*)*[\]}]`)
	keyTrailer  = regexp.MustCompile(`^\s*:`)
)

func listLineStarts(text string) []int {
	starts := []int{0}
	for offset, character := range text {
		switch character {
		case '\r', '\n', '\u0085', '\u2028', '\u2029':
			if !strings.HasPrefix(text[offset:], "\r\n") {
				starts = append(starts, offset+utf8.RuneLen(character))
			}
		}
	}
	return starts
}

// entry is a key with its value, an item of a sequence, or the root, which has no parent.
type entry struct {
	parent, key, value *yaml.Node
	index              int
}

func countEntries(collection *yaml.Node) int {
	if collection.Kind == yaml.MappingNode {
		return len(collection.Content) / 2
	}
	return len(collection.Content)
}

func getEntry(collection *yaml.Node, index int) entry {
	if collection.Kind == yaml.MappingNode {
		return entry{collection, collection.Content[2*index], collection.Content[2*index+1], index}
	}
	return entry{collection, nil, collection.Content[index], index}
}

func findEntry(collection *yaml.Node, step string) (entry, bool) {
	for index := range countEntries(collection) {
		e := getEntry(collection, index)
		if e.key != nil && e.key.Value == step || e.key == nil && step == strconv.Itoa(index) {
			return e, true
		}
	}
	return entry{}, false
}

func isFlow(node *yaml.Node) bool { return node.Style&yaml.FlowStyle != 0 }

func isBlockScalar(node *yaml.Node) bool { return node.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 }

// isOmitted is true for the null in "key:", which has no text.
func isOmitted(node *yaml.Node) bool { return node.Tag == "!!null" && node.Value == "" }

// resolve returns the last entry along pointer that exists, and the steps below it that do not.
func (d *Document) resolve(pointer string) (last entry, missing []string, err error) {
	if d.root == nil {
		return entry{}, nil, errors.New("the document is empty")
	}
	last = entry{value: d.root}
	steps := jsontree.Steps(pointer)
	for depth, step := range steps {
		if last.value.Kind == yaml.AliasNode {
			return entry{}, nil, fmt.Errorf("%s is a YAML alias", jsontree.Field(jsontree.Join("", steps[:depth]...)))
		}
		next, exists := findEntry(last.value, step)
		if exists {
			last = next
			continue
		}
		reached := jsontree.Join("", steps[:depth+1]...)
		if _, isMerged := jsontree.Lookup(d.value, reached); isMerged {
			return entry{}, nil, fmt.Errorf("%s comes from a YAML merge key", jsontree.Field(reached))
		}
		return last, steps[depth:], nil
	}
	return last, nil, nil
}

// findStart converts the library's line and column to an offset.
func (d *Document) findStart(node *yaml.Node) int {
	offset := d.lineStarts[min(node.Line, len(d.lineStarts))-1]
	for range node.Column - 1 {
		_, size := utf8.DecodeRuneInString(d.text[offset:])
		offset += size
	}
	return offset
}

// findContent returns the offset after the node's anchor and tag.
func (d *Document) findContent(node *yaml.Node) int {
	start := d.findStart(node)
	return start + len(properties.FindString(d.text[start:]))
}

// findEnd returns the offset after the node's last token, which the library does not record.
func (d *Document) findEnd(node *yaml.Node) int {
	switch {
	case node.Kind == yaml.AliasNode:
		return d.findStart(node) + len("*") + len(node.Value)
	case isOmitted(node):
		return d.findStart(node)
	case node.Kind != yaml.ScalarNode:
		end := d.findContent(node) + len("{")
		if count := countEntries(node); count > 0 {
			end = d.findEntryEnd(getEntry(node, count-1))
		}
		if isFlow(node) {
			end += len(flowTrailer.FindString(d.text[end:]))
		}
		return end
	}
	end := d.findContent(node)
	if node.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0 {
		return end + len(quotedScalar.FindString(d.text[end:]))
	}
	if isBlockScalar(node) {
		end = d.findLineEnd(end)
	}
	// Plain and block scalars have no escapes, so their words appear in the text in order.
	for word := range strings.FieldsFuncSeq(node.Value, func(r rune) bool { return strings.ContainsRune(" \t\r\n", r) }) {
		end = min(len(d.text), end+max(0, strings.Index(d.text[end:], word))+len(word))
	}
	return end
}

// findEntryStart returns the offset of the key, or of the dash of an item in a block sequence.
func (d *Document) findEntryStart(e entry) int {
	switch {
	case e.key != nil:
		return d.findStart(e.key)
	case isFlow(e.parent):
		return d.findStart(e.value)
	}
	return max(0, strings.LastIndexByte(d.text[:d.findStart(e.value)], '-'))
}

// findIndicatorEnd returns the offset after the entry's colon or dash.
func (d *Document) findIndicatorEnd(e entry) int {
	if e.key == nil {
		return d.findEntryStart(e) + len("-")
	}
	end := d.findEnd(e.key)
	return end + len(keyTrailer.FindString(d.text[end:]))
}

func (d *Document) findEntryEnd(e entry) int {
	if isOmitted(e.value) && e.value.Anchor == "" {
		return d.findIndicatorEnd(e)
	}
	return d.findEnd(e.value)
}

func (d *Document) findLineStart(offset int) int {
	index, isStart := slices.BinarySearch(d.lineStarts, offset)
	if isStart {
		return offset
	}
	return d.lineStarts[index-1]
}

// findLineEnd returns the offset of the next line break, or the length of the text.
func (d *Document) findLineEnd(offset int) int {
	if index := strings.IndexAny(d.text[offset:], "\r\n"); index >= 0 {
		return offset + index
	}
	return len(d.text)
}

func (d *Document) findNextLine(offset int) int {
	end := d.findLineEnd(offset)
	return end + len(lineBreak.FindString(d.text[end:]))
}

// getLinePrefix returns the text of the line before offset.
func (d *Document) getLinePrefix(offset int) string { return d.text[d.findLineStart(offset):offset] }

func (d *Document) startsLine(offset int) bool {
	return strings.TrimSpace(d.getLinePrefix(offset)) == ""
}

// getIndentation returns the leading whitespace of the line that contains offset.
func (d *Document) getIndentation(offset int) string {
	line := d.text[d.findLineStart(offset):]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// getLineBreak returns the line break after offset, or else the document's first one.
func (d *Document) getLineBreak(offset int) string {
	for _, text := range []string{d.text[d.findLineEnd(offset):], d.text[d.findLineEnd(0):]} {
		if text != "" {
			return lineBreak.FindString(text)
		}
	}
	return "\n"
}
