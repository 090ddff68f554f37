package drift

import (
	"iter"
	"strings"

	"keda-preflight/preflight/internal/jsontree"
)

// absent represents a key that a map does not have, as distinct from null.
type absent struct{}

func valueOf(object map[string]any, key string) any {
	if value, ok := object[key]; ok {
		return value
	}
	return absent{}
}

// lookup returns the value at a JSON pointer, or absent.
func lookup(value any, path string) any {
	if found, ok := jsontree.Lookup(value, path); ok {
		return found
	}
	return absent{}
}

func isZero(value any) bool { return jsontree.IsZero(value) || value == absent{} }

// isDeepZero is isZero, and also true of a map that holds nothing else.
func isDeepZero(value any) bool {
	fields, isMap := value.(map[string]any)
	for _, field := range fields {
		if !isDeepZero(field) {
			return false
		}
	}
	return isMap || isZero(value)
}

// projectOnto returns value without the map keys that shape lacks. Items beyond shape's stay whole.
func projectOnto(value, shape any) any {
	switch v := value.(type) {
	case map[string]any:
		if keys, ok := shape.(map[string]any); ok {
			kept := make(map[string]any, len(keys))
			for key := range keys {
				if field, ok := v[key]; ok {
					kept[key] = projectOnto(field, keys[key])
				}
			}
			return kept
		}
	case []any:
		if items, ok := shape.([]any); ok {
			kept := append([]any{}, v...)
			for i := range min(len(v), len(items)) {
				kept[i] = projectOnto(v[i], items[i])
			}
			return kept
		}
	}
	return value
}

// ancestors yields a path, then each shorter one.
func ancestors(path string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for rest := path; rest != "" && yield(rest); {
			rest = rest[:strings.LastIndex(rest, "/")]
		}
	}
}
