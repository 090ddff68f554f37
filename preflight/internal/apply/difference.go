package apply

import (
	"reflect"
	"regexp"
	"strings"

	"keda-preflight/preflight/internal/jsontree"
)

var listIndex = regexp.MustCompile(`/\d+/`)

// Differences returns the JSON pointers at which two values differ.
func Differences(pointer string, before, after any) []string {
	if reflect.DeepEqual(before, after) {
		return nil
	}
	beforeFields, wasMap := before.(map[string]any)
	afterFields, isMap := after.(map[string]any)
	beforeItems, wasList := before.([]any)
	afterItems, isList := after.([]any)
	var found []string
	switch {
	case wasMap || isMap:
		for _, key := range jsontree.Keys(beforeFields, afterFields) {
			found = append(found, Differences(jsontree.Join(pointer, key), beforeFields[key], afterFields[key])...)
		}
	case (wasList || isList) && len(beforeItems) == len(afterItems):
		for i := range beforeItems {
			found = append(found, Differences(jsontree.Item(pointer, i), beforeItems[i], afterItems[i])...)
		}
	case !sameQuantity(pointer, before, after) && !claimTemplateType.MatchString(pointer):
		found = []string{pointer}
	}
	return found
}

func sameQuantity(pointer string, before, after any) bool {
	return strings.Contains(pointer, "/resources/") && !quantity(before).IsZero() && quantity(before).Cmp(*quantity(after)) == 0
}

// claimTemplateType is the pointer of a claim template's type, which a server ignores.
var claimTemplateType = regexp.MustCompile(`/volumeClaimTemplates/\d+/(apiVersion|kind)$`)

// ListChangedFields returns the pointers of the leaves, at or below pointer, that the update changes.
// It returns nil if that cannot be computed, as for a create or for a live object from a snapshot.
func (w Write) ListChangedFields(pointer string) []string {
	if pointer == "" || !w.Updates() || w.Redacted() {
		return nil
	}
	result, err := w.Result()
	if err != nil {
		return nil
	}
	before, beforeErr := w.normalize(w.DecodeLive())
	after, afterErr := w.normalize(result)
	if beforeErr != nil || afterErr != nil {
		return nil
	}
	return Differences(pointer, jsontree.At(before, pointer), jsontree.At(after, pointer))
}
