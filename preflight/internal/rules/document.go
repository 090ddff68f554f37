package rules

import (
	"path"
	"strings"

	"keda-preflight/preflight/internal/jsontree"
)

// Document is an object, or the values of a Helm release. It caches what several selectors need, and is not safe for concurrent use.
type Document struct {
	subject Ref
	// chart is empty for an object.
	chart  string
	fields map[string]any

	fieldsWithoutNulls map[string]any
	itemsByPattern     map[string][]item
}

// item is a part of a Document that is tested separately.
type item struct {
	pointer string
	value   any
}

// NewObjectDocument returns the Document of an object that has apiVersion and kind. A null field is an absent field.
func NewObjectDocument(object map[string]any) *Document {
	metadata := jsontree.Map(object, "metadata")
	apiVersion, _ := object["apiVersion"].(string)
	kind, _ := object["kind"].(string)
	namespace, _ := metadata["namespace"].(string)
	name, _ := metadata["name"].(string)
	group, _ := path.Split(apiVersion)
	return &Document{subject: Ref{Kind: group + kind, Namespace: namespace, Name: name}, fields: object, itemsByPattern: map[string][]item{}}
}

// NewValuesDocument returns the Document of the values of a release of chart. values may be nil.
func NewValuesDocument(release Ref, chart string, values map[string]any) *Document {
	return &Document{subject: release, chart: chart, fields: values, itemsByPattern: map[string][]item{}}
}

func (d *Document) getFieldsWithoutNulls() map[string]any {
	if d.fieldsWithoutNulls == nil {
		d.fieldsWithoutNulls = jsontree.WithoutNulls(d.fields)
	}
	return d.fieldsWithoutNulls
}

// listItems returns the values that are not null at a pointer in which * is every index of a list. The result must not be modified.
func (d *Document) listItems(pattern string) []item {
	if pattern == "" {
		return []item{{"", d.fields}}
	}
	items, isCached := d.itemsByPattern[pattern]
	if !isCached {
		items = expandPattern(item{"", d.fields}, pattern)
		d.itemsByPattern[pattern] = items
	}
	return items
}

func expandPattern(parent item, pattern string) []item {
	head, tail, hasWildcard := strings.Cut(pattern+"/", "/*/")
	if !hasWildcard {
		if value := jsontree.At(parent.value, pattern); value != nil {
			return []item{{parent.pointer + pattern, value}}
		}
		return nil
	}
	var items []item
	list, _ := jsontree.At(parent.value, head).([]any)
	for index, value := range list {
		items = append(items, expandPattern(item{jsontree.Item(parent.pointer+head, index), value}, strings.TrimSuffix("/"+tail, "/"))...)
	}
	return items
}
