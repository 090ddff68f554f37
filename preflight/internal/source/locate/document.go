package locate

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/placeholder"
	"keda-preflight/preflight/internal/render/kustomize"
)

// locator reads each file once, and parses each of its documents on first use.
type locator struct {
	read  ReadFunc
	files map[string]*sourceFile
	// destination is that of the variant that is being searched.
	destination string
}

type sourceFile struct {
	lines []string
	// parsed is keyed by a document's first line.
	parsed map[int][]document
}

// document is a YAML document of a file, or one that is embedded in a block scalar, such as an inline patch.
type document struct {
	node *yaml.Node
	file string
	// lineOffset counts the file's lines before its first.
	lineOffset int
	// parent is the mapping that contains an embedded document, and key is its key there.
	parent *yaml.Node
	key    string
}

func (d document) locationOf(node *yaml.Node) model.Location {
	location := model.Location{File: d.file, Line: d.lineOffset + node.Line}
	// The columns of an inline document are relative to its indentation.
	if d.parent == nil {
		location.Column = node.Column
	}
	return location
}

// readLines returns nil if file cannot be read.
func (l locator) readLines(file string) []string {
	if l.files[file] == nil {
		l.files[file] = &sourceFile{parsed: map[int][]document{}}
		if text, err := l.read(file); err == nil {
			l.files[file].lines = strings.Split(string(text), "\n")
		}
	}
	return l.files[file].lines
}

// In a larger document a finding keeps its object's line, since the library's tree takes a hundred times the text.
const maxDocumentLines, maxDocumentBytes = 20_000, 512 << 10

// parseAround returns the document that has a line, counted from 0, followed by those within it, and the line after it.
func (l locator) parseAround(file string, line int) (documents []document, end int) {
	lines := l.readLines(file)
	start, end := min(line, len(lines)), line+1
	for start > 0 && line-start < maxDocumentLines && !strings.HasPrefix(lines[start-1], "---") {
		start--
	}
	for end < len(lines) && end-start < maxDocumentLines && !strings.HasPrefix(lines[end], "---") {
		end++
	}
	documents, isParsed := l.files[file].parsed[start]
	if !isParsed && line < len(lines) && end-start < maxDocumentLines {
		documents = parseDocument(strings.Join(lines[start:end], "\n"), document{file: file, lineOffset: start})
		l.files[file].parsed[start] = documents
	}
	return documents, end
}

func parseDocument(text string, d document) []document {
	var root yaml.Node
	if len(text) > maxDocumentBytes || yaml.Unmarshal([]byte(text), &root) != nil || len(root.Content) == 0 {
		return nil
	}
	d.node = root.Content[0]
	documents := []document{d}
	var visit func(*yaml.Node)
	visit = func(node *yaml.Node) {
		for i, child := range node.Content {
			if node.Kind == yaml.MappingNode && i%2 == 1 && child.Style&yaml.LiteralStyle != 0 {
				if key := node.Content[i-1].Value; key == "patch" || strings.HasPrefix(key, "values") {
					embedded := document{file: d.file, lineOffset: d.lineOffset + child.Line, parent: node, key: key}
					documents = append(documents, parseDocument(child.Value, embedded)...)
				}
			}
			visit(child)
		}
	}
	visit(d.node)
	return documents
}

func (l locator) parseDocuments(file string) (all []document) {
	for line := 0; line < len(l.readLines(file)); line++ {
		documents, end := l.parseAround(file, line)
		all, line = append(all, documents...), end
	}
	return all
}

// documentAt returns the object that starts at a source's line, which may be an item of a list.
func (l locator) documentAt(source model.Location) document {
	file, line := source.File, source.Line
	if line == 0 {
		return document{}
	}
	documents, _ := l.parseAround(file, line-1)
	if len(documents) == 0 {
		return document{}
	}
	d := documents[0]
	items, _ := findChild(d.node, "items")
	if d.node.Kind == yaml.SequenceNode {
		items = d.node
	}
	for _, item := range cmp.Or(items, &yaml.Node{}).Content {
		if d.lineOffset+item.Line == line {
			d.node = item
		}
	}
	return d
}

// findChild returns a mapping's value and key.
func findChild(mapping *yaml.Node, name string) (value, key *yaml.Node) {
	for i := 0; mapping != nil && mapping.Kind == yaml.MappingNode && i+1 < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == name {
			value, key = mapping.Content[i+1], mapping.Content[i]
		}
	}
	return value, key
}

func lookupText(node *yaml.Node, names ...string) string {
	for _, name := range names {
		node, _ = findChild(node, name)
	}
	return cmp.Or(node, &yaml.Node{}).Value
}

// followPointer follows a pointer as far as possible, and returns the last key or item. If every step exists, it returns the value too.
// built tells which item is meant where a patch lists only some.
func followPointer(node *yaml.Node, built any, steps []string) (last, value *yaml.Node) {
	last = node
	for _, step := range steps {
		built = jsontree.At(built, jsontree.Join("", step))
		next, key := findChild(node, step)
		if index, err := strconv.Atoi(step); node.Kind == yaml.SequenceNode && err == nil {
			if name, isNamed := jsontree.At(built, "/name").(string); isNamed && !placeholder.In(name) {
				index = slices.IndexFunc(node.Content, func(item *yaml.Node) bool { return lookupText(item, "name") == name })
			}
			if index >= 0 && index < len(node.Content) {
				next, key = node.Content[index], node.Content[index]
			}
		}
		if next == nil {
			return last, nil
		}
		node, last = cmp.Or(next.Alias, next), key
	}
	return last, node
}

// findAssignment returns the line of a patch that gives the object's field its value, and that value as written, or nil.
func (d document) findAssignment(object *model.Object, base document, fields map[string]any, steps []string) (line, written *yaml.Node) {
	pointer := jsontree.Join("", steps...)
	expected := jsontree.At(fields, pointer)
	if kind := lookupText(d.parent, "target", "kind"); kind != "" && kind != object.Kind {
		return nil, nil
	}
	if d.node.Kind == yaml.SequenceNode {
		for _, operation := range slices.Backward(d.node.Content) {
			prefix := jsontree.Steps(lookupText(operation, "path"))
			value, key := findChild(operation, "value")
			if value == nil || len(prefix) == 0 || len(prefix) > len(steps) ||
				!slices.EqualFunc(prefix, steps[:len(prefix)], func(a, b string) bool { return a == b || a == "-" }) {
				continue
			}
			last, found := followPointer(value, jsontree.At(fields, jsontree.Join("", steps[:len(prefix)]...)), steps[len(prefix):])
			if last == value {
				last = key
			}
			if matchesValue(found, expected) {
				return last, found
			}
		}
		return nil, nil
	}
	name := lookupText(d.node, "metadata", "name")
	isForIt := name == object.Name || name == lookupText(base.node, "metadata", "name") || lookupText(d.parent, "target", "kind") != ""
	// Every patch repeats the apiVersion, and none of this kind changes it.
	if !isForIt || lookupText(d.node, "kind") != object.Kind || pointer == "/apiVersion" {
		return nil, nil
	}
	if last, found := followPointer(d.node, fields, steps); matchesValue(found, expected) {
		return last, found
	}
	return nil, nil
}

// matchesValue compares scalars. A node with a variable, a mapping and a sequence match any value.
func matchesValue(node *yaml.Node, value any) bool {
	return node != nil && (node.Kind != yaml.ScalarNode || node.Value == fmt.Sprint(value) || strings.Contains(node.Value, "${"))
}

// visitValues visits the Helm values that files give a unit, in the order in which they are merged.
func (l locator) visitValues(unit *model.Unit, visit func(d document, path []string, key, value *yaml.Node)) {
	var walk func(d document, path []string, node *yaml.Node)
	walk = func(d document, path []string, node *yaml.Node) {
		for i, item := range cmp.Or(node, &yaml.Node{}).Content {
			if node.Kind == yaml.SequenceNode {
				visit(d, append(path, strconv.Itoa(i)), item, item)
				walk(d, append(path, strconv.Itoa(i)), item)
			} else if i%2 == 1 {
				visit(d, append(path, node.Content[i-1].Value), node.Content[i-1], item)
				walk(d, append(path, node.Content[i-1].Value), item)
			}
		}
	}
	var own document
	if unit.Owner != nil {
		own = l.documentAt(unit.Owner.Source)
	}
	var inline func(d document, node *yaml.Node)
	inline = func(d document, node *yaml.Node) {
		for i, item := range node.Content {
			switch {
			case node.Kind != yaml.MappingNode || i%2 == 0:
				inline(d, item)
			case node.Content[i-1].Value == "values", node.Content[i-1].Value == "valuesObject":
				walk(d, nil, item)
				for _, text := range parseDocument(item.Value, document{file: d.file, lineOffset: d.lineOffset + item.Line}) {
					walk(text, nil, text.node)
				}
			case node.Content[i-1].Value == "name" && lookupText(node, "value") != "":
				value, key := findChild(node, "value")
				visit(d, strings.Split(item.Value, "."), key, value)
			default:
				inline(d, item)
			}
		}
	}
	for _, file := range unit.Chart.ValueFiles {
		for _, d := range l.parseDocuments(file) {
			apiVersion, _ := findChild(d.node, "apiVersion")
			isValues := apiVersion == nil && !kustomize.IsKustomization(file) && d.node.Kind == yaml.MappingNode
			if isValues && d.key != "patch" && d.key != "values" {
				walk(d, nil, d.node)
			}
		}
	}
	if own.node == nil {
		return
	}
	inline(own, own.node)
	for _, file := range unit.Owner.Inputs {
		for _, d := range l.parseDocuments(file) {
			name := lookupText(d.node, "metadata", "name")
			targetsOwner := name == lookupText(own.node, "metadata", "name") || lookupText(d.parent, "target", "kind") != ""
			if d.node != own.node && lookupText(d.node, "kind") == unit.Owner.Kind && targetsOwner {
				inline(d, d.node)
			}
		}
	}
}
