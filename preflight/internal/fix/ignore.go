package fix

import (
	"reflect"
	"slices"
	"strings"

	"keda-preflight/preflight/internal/fix/editor"
	"keda-preflight/preflight/internal/ignorepatch"
	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/model"
)

var (
	// ignoreLists are the lists that an ignorepatch.Patch can add to.
	ignoreLists = []string{"/spec/ignoreDifferences", "/spec/syncPolicy/syncOptions", "/spec/driftDetection/ignore", "/spec/ignore"}
	// pathLists are the keys of an ignore rule that list fields. Its other keys select the object.
	pathLists = []string{"jsonPointers", "jqPathExpressions", "paths"}
)

// convertIgnorePatch returns the edits of owner that add patch. A rule is merged into an existing one for the same object.
func convertIgnorePatch(owner *model.Object, patch string) (edits []model.Edit) {
	document, err := editor.Parse(patch)
	if err != nil {
		return nil
	}
	fields := owner.Map()
	for _, pointer := range ignoreLists {
		items, _ := jsontree.At(document.Value(), pointer).([]any)
		existing, _ := jsontree.At(fields, pointer).([]any)
		for _, item := range items {
			index := slices.IndexFunc(existing, func(other any) bool { return reflect.DeepEqual(getSelector(other), getSelector(item)) })
			if index < 0 {
				edits = append(edits, model.Edit{Operation: model.SetField, Path: pointer + "/-", Value: item})
				continue
			}
			for _, key := range pathLists {
				paths := slices.Concat(listStrings(existing[index], key), listStrings(item, key))
				if len(listStrings(item, key)) > 0 {
					path := jsontree.Join(jsontree.Item(pointer, index), key)
					edits = append(edits, model.Edit{Operation: model.SetField, Path: path, Value: ignorepatch.RemovalOrder(paths)})
				}
			}
		}
	}
	return edits
}

// getSelector returns a rule without its paths. Any other item is returned as it is.
func getSelector(item any) any {
	rule, isRule := item.(map[string]any)
	if !isRule {
		return item
	}
	selector := jsontree.Clone(rule)
	for _, key := range pathLists {
		delete(selector, key)
	}
	return selector
}

func listStrings(rule any, key string) []string {
	items, _ := jsontree.At(rule, "/"+key).([]any)
	return lists.Map(items, func(item any) string { text, _ := item.(string); return text })
}

// canAppendBoth is true for two appends to one list, unless they add rules for the same object, which must be merged.
func canAppendBoth(a, b model.Edit) bool {
	return a.Path == b.Path && strings.HasSuffix(a.Path, "/-") && !reflect.DeepEqual(getSelector(a.Value), getSelector(b.Value))
}
