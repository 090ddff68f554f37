package conversion

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/runtime"

	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
)

// step converts a part of an object. The paths of a step are relative to the cursor that it runs on.
type step func(cursor)

// condition selects the cursors on which steps run.
type condition func(cursor) bool

func isSet(path string) condition {
	return func(c cursor) bool { return c.get(path) != nil }
}

// isEmpty is true for a field that is absent, null, zero or empty.
func isEmpty(path string) condition {
	return func(c cursor) bool { return jsontree.IsZero(c.get(path)) }
}

// isOneOf compares a field with scalar values.
func isOneOf(path string, values ...any) condition {
	return func(c cursor) bool { return slices.Contains(values, c.get(path)) }
}

func not(negated condition) condition {
	return func(c cursor) bool { return !negated(c) }
}

// when runs steps if the condition is true before the first of them.
func when(isTrue condition, steps ...step) step {
	return func(c cursor) {
		if isTrue(c) {
			c.run(steps...)
		}
	}
}

// within runs steps on the field at path, if it is set.
func within(path string, steps ...step) step {
	return when(isSet(path), func(c cursor) { c.descend(path).run(steps...) })
}

// forEach runs steps on each item of the list at path.
func forEach(path string, steps ...step) step {
	return func(c cursor) {
		for _, item := range c.listItems(path) {
			item.run(steps...)
		}
	}
}

// setField sets a field to a constant, whose type must be one of decoded JSON.
func setField(path string, value any) step {
	return func(c cursor) {
		c.edit(model.Edit{Operation: model.SetField, Path: path, Value: value})
		text := fmt.Sprint(value)
		switch value.(type) {
		case map[string]any, []any:
			text = string(jsontree.Encode(value))
		}
		c.describeChange(fieldSet.With(fieldValue{message.Pointer(path), text}))
	}
}

// setDefault sets a field that is absent or null.
func setDefault(path string, value any) step { return when(not(isSet(path)), setField(path, value)) }

func removeField(path string) step {
	return func(c cursor) {
		if _, exists := jsontree.Lookup(c.object, c.pointer+path); exists {
			c.edit(model.Edit{Operation: model.RemoveField, Path: path})
			c.describeChange(fieldRemoved.With(message.Pointer(path)))
		}
	}
}

// moveField moves a field that is set, and removes one that is null. It never overwrites a value.
func moveField(from, to string) step {
	return func(c cursor) {
		paths := fieldPair{message.Pointer(from), message.Pointer(to)}
		switch {
		case c.get(from) == nil:
			c.run(removeField(from))
		case !jsontree.IsZero(c.get(to)):
			c.requireDecision(chooseField.With(fieldPair{message.Pointer(c.pointer + from), message.Pointer(c.pointer + to)}))
		default:
			c.edit(model.Edit{Operation: model.MoveField, From: from, Path: to})
			c.describeChange(fieldMoved.With(paths))
		}
	}
}

// copyField copies a field that is set to one that is empty.
func copyField(from, to string) step {
	return func(c cursor) {
		if c.get(from) == nil || !jsontree.IsZero(c.get(to)) {
			return
		}
		c.edit(model.Edit{Operation: model.SetField, Path: to, Value: runtime.DeepCopyJSONValue(c.get(from))})
		c.describeChange(fieldCopied.With(fieldPair{message.Pointer(from), message.Pointer(to)}))
		c.result.CopiesValues = true
	}
}

// requireDecision leaves the conversion to the user, because of the field at path.
func requireDecision(path string, decision message.Template[message.Pointer]) step {
	return func(c cursor) { c.requireDecision(decision.With(message.Pointer(c.pointer + path))) }
}

// rejectField requires a decision if the field at path is not empty.
func rejectField(path string, decision message.Template[message.Pointer]) step {
	return when(not(isEmpty(path)), requireDecision(path, decision))
}
