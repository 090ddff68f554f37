package jsontree

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/go-openapi/jsonpointer"
)

// Join appends keys to the pointer parent, which is "" for the root.
func Join(parent string, keys ...string) string {
	for _, key := range keys {
		parent += "/" + jsonpointer.Escape(key)
	}
	return parent
}

// Item returns the pointer to an item of a list.
func Item(list string, index int) string { return list + "/" + strconv.Itoa(index) }

// Cut splits pointer into the pointer of its parent and its last key or index.
func Cut(pointer string) (parent, name string) {
	slash := strings.LastIndexByte(pointer, '/')
	return pointer[:max(0, slash)], jsonpointer.Unescape(pointer[slash+1:])
}

// Steps returns the keys and indexes of a pointer.
func Steps(pointer string) []string {
	steps := strings.Split(pointer, "/")[1:]
	for i, step := range steps {
		steps[i] = jsonpointer.Unescape(step)
	}
	return steps
}

// Lookup returns the value at a pointer, and whether there is one. It may be null.
func Lookup(value any, pointer string) (any, bool) { return LookupSteps(value, Steps(pointer)) }

// LookupSteps is Lookup for the result of Steps.
func LookupSteps(value any, steps []string) (any, bool) {
	for _, step := range steps {
		found := false
		switch v := value.(type) {
		case map[string]any:
			value, found = v[step]
		case []any:
			if index, err := strconv.Atoi(step); err == nil && index >= 0 && index < len(v) {
				value, found = v[index], true
			}
		}
		if !found {
			return nil, false
		}
	}
	return value, true
}

// At returns the value at a pointer, or nil.
func At(value any, pointer string) any {
	value, _ = Lookup(value, pointer)
	return value
}

// Remove deletes the field at a pointer.
func Remove(object map[string]any, pointer string) {
	parent, name := Cut(pointer)
	fields, _ := At(object, parent).(map[string]any)
	delete(fields, name)
}

var fieldStep = regexp.MustCompile(`\[[^\]]*\]|[^.\[]+`)

// Pointer turns a field in a server's notation, such as spec.ports[0].port, into a pointer.
func Pointer(field string) (pointer string) {
	if field == "<nil>" {
		return ""
	}
	for _, step := range fieldStep.FindAllString(field, -1) {
		pointer = Join(pointer, strings.Trim(step, "[]"))
	}
	return pointer
}

// Field turns a pointer into a server's notation.
func Field(pointer string) string {
	var field strings.Builder
	for _, step := range Steps(pointer) {
		if strings.Trim(step, "0123456789") == "" && step != "" || strings.ContainsAny(step, "./") {
			field.WriteString("[" + step + "]")
		} else {
			field.WriteString("." + step)
		}
	}
	return strings.TrimPrefix(field.String(), ".")
}
