package editor

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"

	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/model"
)

// appendStep is the last step of a pointer that appends to a list.
const appendStep = "-"

// ApplyToValue returns root with edit applied, and does not modify root. Setting a field creates its missing parents.
// A move is a removal followed by a set. The field to remove or move must exist.
func ApplyToValue(root any, edit model.Edit) (any, error) {
	if edit.Path == "" {
		return nil, fmt.Errorf("the %s edit has no path", edit.Operation)
	}
	value, removed := normalize(edit.Value), edit.Path
	switch edit.Operation {
	case model.SetField:
		return setInValue(root, jsontree.Steps(edit.Path), value)
	case model.MoveField:
		removed = edit.From
	case model.RemoveField:
	default:
		return nil, fmt.Errorf("unsupported operation %q", edit.Operation)
	}
	value, exists := jsontree.Lookup(root, removed)
	if !exists || removed == "" {
		return nil, fmt.Errorf("%s is not set", jsontree.Field(removed))
	}
	parentPointer, name := jsontree.Cut(removed)
	var remaining any
	switch parent := jsontree.At(root, parentPointer).(type) {
	case map[string]any:
		fields := maps.Clone(parent)
		delete(fields, name)
		remaining = fields
	case []any:
		index, _ := strconv.Atoi(name) // Lookup found it.
		remaining = slices.Delete(slices.Clone(parent), index, index+1)
	}
	root, err := setInValue(root, jsontree.Steps(parentPointer), remaining)
	if err != nil || edit.Operation == model.RemoveField {
		return root, err
	}
	return setInValue(root, jsontree.Steps(edit.Path), value)
}

// setInValue copies the containers along steps. A missing parent is a list if its step is "-" or "0".
func setInValue(container any, steps []string, value any) (any, error) {
	if len(steps) == 0 {
		return value, nil
	}
	step := steps[0]
	if container == nil {
		container = map[string]any{}
		if step == appendStep || step == "0" {
			container = []any{}
		}
	}
	var err error
	switch typed := container.(type) {
	case map[string]any:
		fields := maps.Clone(typed)
		fields[step], err = setInValue(fields[step], steps[1:], value)
		return fields, err
	case []any:
		items := slices.Clone(typed)
		if step == appendStep || step == strconv.Itoa(len(items)) {
			step, items = strconv.Itoa(len(items)), append(items, nil)
		}
		index, err := strconv.Atoi(step)
		if err != nil || index < 0 || index >= len(items) {
			return nil, fmt.Errorf("the list has no index %s", step)
		}
		items[index], err = setInValue(items[index], steps[1:], value)
		return items, err
	}
	return nil, fmt.Errorf("the parent of %s is a scalar", step)
}

// normalize returns a copy of value in which every integer is an int64, and every collection is a map[string]any or a []any.
func normalize(value any) any {
	switch typed := value.(type) {
	case nil, string, bool, int64, uint64:
		return value
	case int:
		return int64(typed)
	case float64:
		if typed == math.Trunc(typed) && math.Abs(typed) < 1<<53 {
			return int64(typed)
		}
		return typed
	case map[string]any:
		fields := make(map[string]any, len(typed))
		for key, field := range typed {
			fields[key] = normalize(field)
		}
		return fields
	case []any:
		items := make([]any, len(typed))
		for i, item := range typed {
			items[i] = normalize(item)
		}
		return items
	}
	return jsontree.Decode(jsontree.Encode(map[string]any{"value": value}))["value"]
}
