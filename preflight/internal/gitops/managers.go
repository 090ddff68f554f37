package gitops

import (
	"encoding/json"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/model"
)

// Trusts reports whether Argo CD has been told to accept a field manager's changes to an object.
func (r *Rules) Trusts(object *model.Object, manager string) bool {
	return slices.ContainsFunc(r.matching(object), func(rule *rule) bool {
		return slices.Contains(rule.ManagedFieldsManagers, manager)
	})
}

// TrustsOwnerOf reports whether a trusted manager owns the field at a pointer in the live object.
// Argo CD then ignores a changed value there. It does not ignore a field that only one side has.
func (r *Rules) TrustsOwnerOf(object *model.Object, pointer string) bool {
	if !slices.ContainsFunc(r.matching(object), func(rule *rule) bool { return len(rule.ManagedFieldsManagers) > 0 }) {
		return false
	}
	return slices.ContainsFunc(LiveOwnersOf(r.state.Live(object).Value, pointer), func(manager string) bool { return r.Trusts(object, manager) })
}

// LiveOwnersOf returns the managers that own the field at a pointer in the live object.
func LiveOwnersOf(liveJSON []byte, pointer string) []string {
	var live any
	if json.Unmarshal(liveJSON, &live) != nil {
		return nil
	}
	var managers []string
	for _, entry := range metadataOf(liveJSON).ManagedFields {
		if owns(entry.FieldsV1, live, jsontree.Steps(pointer)) {
			managers = append(managers, entry.Manager)
		}
	}
	return managers
}

// owns follows a path through a value and its FieldsV1 set together. A leaf of the set owns all below it.
func owns(set map[string]any, value any, path []string) bool {
	if len(path) == 0 {
		return true
	}
	var member any
	switch parent := value.(type) {
	case map[string]any:
		member, value = set["f:"+path[0]], parent[path[0]]
	case []any:
		index, err := strconv.Atoi(path[0])
		if err != nil || index < 0 || index >= len(parent) {
			return false
		}
		member, value = memberFor(set, parent[index]), parent[index]
	}
	below, found := member.(map[string]any)
	return found && (len(below) == 0 || owns(below, value, path[1:]))
}

// memberFor finds a list item in a FieldsV1 set, which names it by its value or by its key fields.
func memberFor(set map[string]any, item any) any {
	for name, member := range set {
		prefix, encoded, _ := strings.Cut(name, ":")
		var expected any
		if json.Unmarshal([]byte(encoded), &expected) != nil {
			continue
		}
		if prefix == "v" && reflect.DeepEqual(expected, item) || prefix == "k" && hasKeys(item, expected) {
			return member
		}
	}
	return nil
}

func hasKeys(item, keys any) bool {
	fields, _ := item.(map[string]any)
	expected, _ := keys.(map[string]any)
	for key, value := range expected {
		if !reflect.DeepEqual(fields[key], value) {
			return false
		}
	}
	return len(expected) > 0
}
