package conversion

import (
	"slices"

	"k8s.io/apimachinery/pkg/runtime"

	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
)

// cursor is a position in an object that is being converted. The paths that its methods take are JSON pointers relative to it.
type cursor struct {
	object  map[string]any
	pointer string
	result  *Result
}

func (c cursor) descend(path string) cursor {
	c.pointer += path
	return c
}

// get returns the value at path, or nil.
func (c cursor) get(path string) any { return jsontree.At(c.object, c.pointer+path) }

// listItems returns a cursor for each item of the list at path.
func (c cursor) listItems(path string) []cursor {
	list, _ := c.get(path).([]any)
	items := make([]cursor, len(list))
	for index := range list {
		items[index] = c.descend(jsontree.Item(path, index))
	}
	return items
}

func (c cursor) run(steps ...step) {
	for _, step := range steps {
		step(c)
	}
}

// edit applies an edit whose paths are relative to the cursor, and appends it to the result.
func (c cursor) edit(edit model.Edit) {
	edit.Path = c.pointer + edit.Path
	if edit.Operation == model.MoveField {
		edit.From = c.pointer + edit.From
	}
	if !applyEdit(c.object, edit) {
		c.requireDecision(correctParent.With(message.Pointer(edit.Path)))
		return
	}
	c.result.Edits = append(c.result.Edits, edit)
}

func (c cursor) describeChange(change message.Message) {
	c.result.Changes = appendUnique(c.result.Changes, change)
}

func (c cursor) requireDecision(decision message.Message) {
	c.result.Decisions = appendUnique(c.result.Decisions, decision)
}

// appendUnique requires that the parameters of added are comparable.
func appendUnique(messages []message.Message, added message.Message) []message.Message {
	if slices.Contains(messages, added) {
		return messages
	}
	return append(messages, added)
}

// applyEdit changes object, and reports false if a parent of edit.Path is not a map.
func applyEdit(object map[string]any, edit model.Edit) bool {
	switch edit.Operation {
	case model.RemoveField:
		jsontree.Remove(object, edit.Path)
		return true
	case model.MoveField:
		value := jsontree.At(object, edit.From)
		jsontree.Remove(object, edit.From)
		return setValue(object, edit.Path, value)
	default:
		return setValue(object, edit.Path, runtime.DeepCopyJSONValue(edit.Value))
	}
}

// setValue creates the parents of pointer that are absent or null.
func setValue(object map[string]any, pointer string, value any) bool {
	parent, name := jsontree.Cut(pointer)
	if jsontree.At(object, parent) == nil && !setValue(object, parent, map[string]any{}) {
		return false
	}
	fields, _ := jsontree.At(object, parent).(map[string]any)
	if fields == nil {
		return false
	}
	fields[name] = value
	return true
}
