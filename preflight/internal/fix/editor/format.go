package editor

import (
	"cmp"
	"encoding/json"
	"strings"

	"go.yaml.in/yaml/v3"
)

// defaultIndent is for a document that has no nested mapping.
const defaultIndent = 2

// findNested returns the first entry of a block mapping whose value is a block collection of the specified kind.
func findNested(node *yaml.Node, kind yaml.Kind) (entry, bool) {
	for index := range countEntries(node) {
		e := getEntry(node, index)
		if e.key != nil && e.value.Kind == kind && !isFlow(e.value) {
			return e, true
		}
		if nested, exists := findNested(e.value, kind); exists {
			return nested, true
		}
	}
	return entry{}, false
}

// measureIndent returns the number of columns by which the document indents a collection of the specified kind.
func (d *Document) measureIndent(kind yaml.Kind) int {
	e, exists := findNested(d.root, kind)
	if !exists {
		return defaultIndent
	}
	return d.getColumn(getEntry(e.value, 0)) - d.getColumn(e)
}

// getColumn returns the number of bytes before the entry on its line.
func (d *Document) getColumn(e entry) int { return len(d.getLinePrefix(d.findEntryStart(e))) }

// formatBlock returns value in block style, with the indentation of the document. Its first line goes at the column of sibling.
func (d *Document) formatBlock(value any, sibling entry) string {
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	indent := max(defaultIndent, d.measureIndent(yaml.MappingNode))
	encoder.SetIndent(indent)
	if d.measureIndent(yaml.SequenceNode) < indent {
		encoder.CompactSeqIndent()
	}
	_ = encoder.Encode(value) // A normalized value always encodes.
	lines := shiftLines(strings.TrimSuffix(text.String(), "\n"), d.getColumn(sibling))
	return strings.ReplaceAll(lines, "\n", d.getLineBreak(d.findEntryStart(sibling)))
}

// shiftLines moves every line but the first by a number of columns, which may be negative. Empty lines stay empty.
func shiftLines(text string, columns int) string {
	starts := append(listLineStarts(text), len(text))
	var shifted strings.Builder
	shifted.WriteString(text[:starts[1]])
	for i := 1; i+1 < len(starts); i++ {
		line := text[starts[i]:starts[i+1]]
		content := strings.TrimLeft(line, " ")
		if strings.Trim(line, "\r\n") != "" {
			shifted.WriteString(strings.Repeat(" ", max(0, len(line)-len(content)+columns)))
		}
		shifted.WriteString(content)
	}
	return shifted.String()
}

// isJSON is also true for JSON with a comment or a trailing comma.
func (d *Document) isJSON() bool {
	return isFlow(d.root) && (json.Valid([]byte(d.text)) || len(d.root.Content) > 0 && d.root.Content[0].Style == yaml.DoubleQuotedStyle)
}

// formatFlow returns value in flow style, for the line that contains offset. JSON is indented as the document is.
func (d *Document) formatFlow(value any, offset int) string {
	if !d.isJSON() {
		// Inside a sequence, the library quotes what a flow collection cannot contain.
		var node yaml.Node
		_ = node.Encode([]any{value}) // A normalized value always encodes.
		node.Style = yaml.FlowStyle
		text, _ := yaml.Marshal(&node)
		return string(text[len("[") : len(text)-len("]\n")])
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if len(d.root.Content) > 0 && d.root.Content[0].Line > d.root.Line {
		unit := strings.TrimPrefix(d.getIndentation(d.findStart(d.root.Content[0])), d.getIndentation(d.findStart(d.root)))
		encoder.SetIndent(d.getIndentation(offset), unit)
	}
	_ = encoder.Encode(value)
	return strings.ReplaceAll(strings.TrimSuffix(text.String(), "\n"), "\n", d.getLineBreak(offset))
}

// formatScalar returns value on one line. A string keeps the quotes of replaced.
func (d *Document) formatScalar(value any, replaced *yaml.Node, isInFlow bool) string {
	text, isString := value.(string)
	quotes := replaced.Style & (yaml.SingleQuotedStyle | yaml.DoubleQuotedStyle)
	switch {
	case d.isJSON(), isInFlow && (!isString || quotes == 0):
		return d.formatFlow(value, 0)
	case isString && lineBreak.MatchString(text):
		quotes = yaml.DoubleQuotedStyle
	}
	var node yaml.Node
	_ = node.Encode(value) // A scalar always encodes.
	if isString {
		node.Style = cmp.Or(quotes, node.Style)
	}
	encoded, _ := yaml.Marshal(&node)
	return strings.TrimSuffix(string(encoded), "\n")
}
