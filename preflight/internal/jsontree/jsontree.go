// Package jsontree reads and changes decoded JSON, in which integers are int64, and names its values by JSON pointer.
package jsontree

import (
	"encoding/json"
	"iter"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"
)

// Encode marshals decoded JSON or an API type. Marshaling those cannot fail.
func Encode(value any) []byte {
	text, _ := json.Marshal(value)
	return text
}

// Clone returns a deep copy of object.
func Clone(object map[string]any) map[string]any { return runtime.DeepCopyJSON(object) }

// Map returns the map at the path keys, or nil if there is none.
func Map(object map[string]any, keys ...string) map[string]any {
	for _, key := range keys {
		object, _ = object[key].(map[string]any)
	}
	return object
}

// List returns the list under key, or nil if there is none.
func List(object map[string]any, key string) []any {
	list, _ := object[key].([]any)
	return list
}

// Maps yields the items of a list that are maps.
func Maps(object map[string]any, key string) iter.Seq[map[string]any] {
	return func(yield func(map[string]any) bool) {
		for _, value := range List(object, key) {
			if entry, ok := value.(map[string]any); ok && !yield(entry) {
				return
			}
		}
	}
}

// Child returns the map under key, and creates it if it is absent.
func Child(parent map[string]any, key string) map[string]any {
	child, ok := parent[key].(map[string]any)
	if !ok {
		child = map[string]any{}
		parent[key] = child
	}
	return child
}

// SetDotted sets the field at a dotted path, and creates its parents. A map takes precedence over another value, in any order of calls.
func SetDotted(object map[string]any, path string, value any) {
	if key, rest, isNested := strings.Cut(path, "."); isNested {
		SetDotted(Child(object, key), rest, value)
	} else if Map(object, key) == nil {
		object[key] = value
	}
}

// Fill sets a field that has no value to a copy of value.
func Fill(fields map[string]any, name string, value any) {
	if fields[name] == nil && value != nil {
		fields[name] = runtime.DeepCopyJSONValue(value)
	}
}

// Keys returns the sorted union of the keys of a and b.
func Keys(a, b map[string]any) []string {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(keys)
	return slices.Compact(keys)
}

// IsZero reports whether value is null, false, 0 or empty.
func IsZero(value any) bool {
	switch v := value.(type) {
	case map[string]any:
		return len(v) == 0
	case []any:
		return len(v) == 0
	default:
		return v == nil || v == "" || v == false || v == int64(0)
	}
}

// WithoutNulls returns a copy of an object without its null fields, as kubectl apply creates it.
func WithoutNulls(object map[string]any) map[string]any {
	return removeNulls(object).(map[string]any)
}

func removeNulls(value any) any {
	switch v := value.(type) {
	case map[string]any:
		copied := make(map[string]any, len(v))
		for key, field := range v {
			if field != nil {
				copied[key] = removeNulls(field)
			}
		}
		return copied
	case []any:
		copied := make([]any, len(v))
		for i := range v {
			copied[i] = removeNulls(v[i])
		}
		return copied
	default:
		return value
	}
}
