package manifest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/model"
)

// maxListDepth bounds lists within lists, whose innermost items are read once for each level.
const maxListDepth = 4

func (d document) parseList(list header, file string, depth int) ([]*model.Object, *Error) {
	if depth == maxListDepth {
		return nil, d.newLimitError(fmt.Sprintf("lists within lists pass the limit of %d levels", maxListDepth))
	}
	if list.Items == nil {
		return nil, nil
	}
	lines := d.findItemLines()
	var objects []*model.Object
	for i, item := range *list.Items {
		itemDocument := document{line: d.line}
		if len(lines) == len(*list.Items) {
			itemDocument.line = lines[i]
		}
		found, err := itemDocument.parseObjects(list.addItemType(item), file, depth+1)
		if err != nil {
			err.NotAnObject = false
			return nil, err
		}
		objects = append(objects, found...)
	}
	return objects, nil
}

// parseArray reads a top-level array as a List, if any item says what kind of object it is. A JSON patch is an array too.
func (d document) parseArray(data []byte, file string, depth int) ([]*model.Object, *Error) {
	var items rawItems
	_ = json.Unmarshal(data, &items) // It was converted to JSON.
	if !slices.ContainsFunc(items, func(item json.RawMessage) bool {
		var head header
		return jsontree.Unmarshal(item, &head) == nil &&
			isNonEmptyString(head.APIVersion) && isNonEmptyString(head.Kind) && head.Metadata != nil
	}) {
		return nil, &Error{Line: d.line, Problem: "not a Kubernetes object, but an array that holds none", NotAnObject: true}
	}
	return d.parseList(header{Kind: "List", Items: &items}, file, depth)
}

// addItemType sets apiVersion and kind on an item of a list such as PodList, where the server omits them.
func (h header) addItemType(item json.RawMessage) []byte {
	kind, _ := h.Kind.(string)
	var fields map[string]json.RawMessage
	if kind == "List" || json.Unmarshal(item, &fields) != nil || fields == nil || fields["kind"] != nil {
		return item
	}
	// All of it was just decoded from JSON.
	fields["apiVersion"], _ = json.Marshal(h.APIVersion)
	fields["kind"], _ = json.Marshal(strings.TrimSuffix(kind, "List"))
	typed, _ := json.Marshal(fields)
	return typed
}

// findItemLines finds the line of each of a list's items.
func (d document) findItemLines() (lines []int) {
	list, found := outlineOf(d.text, span{0, len(d.text)})
	if found && !list.isSequence {
		fields := list
		for entry := range fields.entries() {
			if string(bytes.Trim(fields.head(entry), "\": \t\r\n")) == "items" {
				list, found = fields.value(entry)
			}
		}
	}
	if !found || !list.isSequence {
		return nil
	}
	line, counted := d.line, 0
	for item := range list.entries() {
		start := item.start + len(blanks.Find(d.text[item.start:item.end]))
		line, counted = line+bytes.Count(d.text[counted:start], []byte("\n")), start
		lines = append(lines, line)
	}
	return lines
}
