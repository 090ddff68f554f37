package model

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/go-openapi/jsonpointer"
)

// Values are a chart's values. Only their keys may reach a report.
type Values map[string]any

// Key is the path of one value.
type Key []string

// String formats the key in the syntax of --set.
func (k Key) String() string {
	parts := make([]string, len(k))
	for i, part := range k {
		parts[i] = escapeKey.Replace(part)
	}
	return strings.Join(parts, ".")
}

var escapeKey = strings.NewReplacer(`\`, `\\`, ".", `\.`, ",", `\,`, "=", `\=`, "[", `\[`)

// Pointer formats the key as a JSON pointer.
func (k Key) Pointer() (pointer string) {
	for _, part := range k {
		pointer += "/" + jsonpointer.Escape(part)
	}
	return pointer
}

// Under reports whether the key is parent or a descendant of parent.
func (k Key) Under(parent Key) bool {
	return len(k) >= len(parent) && slices.Equal(k[:len(parent)], parent)
}

// Last returns the last segment of the key.
func (k Key) Last() string { return k[len(k)-1] }

// With returns a descendant of this key.
func (k Key) With(parts ...string) Key { return slices.Concat(k, parts) }

// At returns the value of a key, and whether it is set.
func (v Values) At(key Key) (value any, found bool) {
	value, found = map[string]any(v), true
	for _, part := range key {
		fields, _ := value.(map[string]any)
		value, found = fields[part]
	}
	return value, found
}

// Below returns the values under a key.
func (v Values) Below(key Key) Values {
	value, _ := v.At(key)
	fields, _ := value.(map[string]any)
	return fields
}

// Leaves yields, in order, each value that is not a mapping of further values.
func (v Values) Leaves() iter.Seq2[Key, any] {
	return func(yield func(Key, any) bool) { v.yieldLeaves(nil, yield) }
}

func (v Values) yieldLeaves(parent Key, yield func(Key, any) bool) bool {
	for _, name := range slices.Sorted(maps.Keys(v)) {
		if nested, _ := v[name].(map[string]any); len(nested) > 0 {
			if !Values(nested).yieldLeaves(parent.With(name), yield) {
				return false
			}
		} else if !yield(parent.With(name), v[name]) {
			return false
		}
	}
	return true
}

// Subchart is a chart within another.
type Subchart struct {
	// Key is the path of its values, and is empty for the root chart.
	Key                       Key
	Name, Version, AppVersion string
}

// KEDA finds KEDA's own chart, which may be this one.
func (c *Chart) KEDA() (Subchart, bool) {
	if at := slices.IndexFunc(c.Subcharts, func(subchart Subchart) bool { return subchart.Name == KEDAChart }); at >= 0 {
		// A wrapper chart may have the same name as its dependency.
		if c.IsKEDA && len(c.Subcharts) > 1 && c.Subcharts[1].Name == KEDAChart {
			at = 1
		}
		return c.Subcharts[at], true
	}
	return Subchart{Name: c.Name, Version: c.Version, AppVersion: c.AppVersion}, c.IsKEDA
}

// Reuse is what an upgrade does with the values of the installed release. Each is named after Helm's flag.
type Reuse string

// Without any of these, Helm reuses the release's values only if no values are specified.
const (
	ResetValues          Reuse = "--reset-values"
	ReuseValues          Reuse = "--reuse-values"
	ResetThenReuseValues Reuse = "--reset-then-reuse-values"
)

// UnusedValue is a value that has an effect in the current chart and none in the target chart.
type UnusedValue struct {
	Key Key
	// MovedTo are the keys that restore that effect when set to the value.
	MovedTo []Key
	// Retyped is set if the chart expects another type for the value or for one of its ancestors.
	Retyped *Retyped
}

// Retyped is a user-supplied value whose type differs from that of its default.
type Retyped struct {
	Key                 Key
	Specified, Expected string
}

// IsStructural reports whether one of the two types is a list or a map.
func (r Retyped) IsStructural() bool { return !isScalar(r.Specified) || !isScalar(r.Expected) }

// TypeOf names the type of a value, as in "a list". It is empty for null.
func TypeOf(value any) string {
	switch value.(type) {
	case nil:
		return ""
	case map[string]any:
		return "a map"
	case []any:
		return "a list"
	case string:
		return "a string"
	case bool:
		return "a boolean"
	default:
		return "a number"
	}
}

// IsScalar reports whether a value is neither a list nor a map.
func IsScalar(value any) bool { return isScalar(TypeOf(value)) }

func isScalar(typeName string) bool { return typeName != "a map" && typeName != "a list" }

// Retyped returns the values that are of another type than their defaults.
func (v Values) Retyped(defaults Values) (retyped []Retyped) {
	for _, name := range slices.Sorted(maps.Keys(v)) {
		specifiedType, expectedType := TypeOf(v[name]), TypeOf(defaults[name])
		if specifiedType != expectedType && specifiedType != "" && expectedType != "" {
			retyped = append(retyped, Retyped{Key{name}, specifiedType, expectedType})
		} else if key := (Key{name}); specifiedType == "a map" {
			for _, below := range v.Below(key).Retyped(defaults.Below(key)) {
				below.Key = key.With(below.Key...)
				retyped = append(retyped, below)
			}
		}
	}
	return retyped
}

// RenderDifference is an object that differs between two renders of the same chart.
type RenderDifference struct {
	First, Second *Object
}
