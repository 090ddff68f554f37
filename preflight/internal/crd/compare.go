package crd

import (
	"bytes"
	"reflect"
	"slices"

	"keda-preflight/preflight/internal/model"
)

const preservesUnknown = "x-kubernetes-preserve-unknown-fields"

// Narrowed returns a version that both definitions serve and whose new schema may reject or prune
// what the old one stored. It prefers the version in which objects are stored.
func Narrowed(old, updated Definition) (before, after Version, found bool) {
	for _, candidate := range old.Versions {
		next, kept := updated.Version(candidate.Name)
		if kept && candidate.Served && next.Served && !Widens(candidate.Schema, next.Schema) && !before.Storage {
			before, after, found = candidate, next, true
		}
	}
	return before, after, found
}

// Widens reports whether the updated schema surely accepts and keeps all that the old one did.
func Widens(old, updated *model.Schema) bool {
	if old.KeepsUnknown && !updated.KeepsUnknown {
		return false
	}
	return bytes.Equal(old.OpenAPI, updated.OpenAPI) || widens(old.DecodeOpenAPI(), updated.DecodeOpenAPI())
}

// Same reports whether two schemas accept and keep the same objects.
func Same(a, b *model.Schema) bool { return Widens(a, b) && Widens(b, a) }

func widens(old, updated map[string]any) bool {
	// Without one of these, a schema keeps less. Without any other keyword, it accepts more.
	for _, keyword := range []string{"items", "additionalProperties", "nullable", preservesUnknown} {
		if old[keyword] != nil && old[keyword] != false && (updated[keyword] == nil || updated[keyword] == false) {
			return false
		}
	}
	for keyword := range updated {
		if !keywordWidens(keyword, old[keyword], updated[keyword]) {
			return false
		}
	}
	return propertiesWiden(old, updated)
}

func keywordWidens(keyword string, old, updated any) bool {
	oldSchema, _ := old.(map[string]any)
	switch keyword {
	case "description", "title", "example", "externalDocs", "default", "properties", "nullable", "x-kubernetes-map-type", preservesUnknown:
		return true
	case "required":
		return includes(old, updated)
	case "enum":
		return old != nil && includes(updated, old)
	case "items", "additionalProperties":
		if updatedSchema, isSchema := updated.(map[string]any); isSchema {
			return widens(oldSchema, updatedSchema)
		}
	case "x-kubernetes-list-type":
		if updated == "atomic" {
			return true
		}
	}
	return reflect.DeepEqual(old, updated)
}

func propertiesWiden(old, updated map[string]any) bool {
	oldProperties, _ := old["properties"].(map[string]any)
	newProperties, _ := updated["properties"].(map[string]any)
	for name, property := range oldProperties {
		before, _ := property.(map[string]any)
		after, kept := newProperties[name].(map[string]any)
		if kept && !widens(before, after) || !kept && updated[preservesUnknown] != true {
			return false
		}
	}
	// Where anything was stored, a new property constrains what is there already.
	return old[preservesUnknown] != true || len(newProperties) <= len(oldProperties)
}

// includes reports whether one list has every item of another.
func includes(whole, part any) bool {
	all, _ := whole.([]any)
	some, _ := part.([]any)
	for _, item := range some {
		if !slices.ContainsFunc(all, func(each any) bool { return reflect.DeepEqual(each, item) }) {
			return false
		}
	}
	return true
}

// Dropped returns the versions in which objects may be stored and that the updated definition lacks.
func (d Definition) Dropped(updated Definition) []string {
	return slices.DeleteFunc(slices.Clone(d.Stored), func(name string) bool {
		_, kept := updated.Version(name)
		return kept
	})
}

// Same reports whether two definitions serve, accept and keep the same objects.
func (d Definition) Same(other Definition) bool {
	return slices.EqualFunc(d.Versions, other.Versions, func(a, b Version) bool {
		return a.Name == b.Name && a.Served == b.Served && a.Storage == b.Storage && Same(a.Schema, b.Schema)
	})
}
