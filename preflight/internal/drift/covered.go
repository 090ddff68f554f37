package drift

import (
	"reflect"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/structured-merge-diff/v7/schema"

	"keda-preflight/preflight/internal/apiserver"
	"keda-preflight/preflight/internal/jsontree"
)

// isCovered reports whether the server stores the manifest as written and only adds what the tool's merge keeps.
// That is true of most objects, and spares them the merge, which takes ten times as long.
func (c comparison) isCovered() bool {
	var rule mergeRule = patchRule{}
	switch {
	// A webhook may add a key beside those that a patch retains.
	case c.DryRunResponse != nil, c.Mode == StructuredMerge && !c.kind.InClientGo:
		return false
	case c.Mode == StructuredMerge:
		converter, _ := c.kind.TypeConverter() // Only a CRD's schema can fail.
		empty := new(unstructured.Unstructured)
		empty.SetGroupVersionKind(c.kind.GroupVersionKind)
		typed, err := converter.ObjectToTyped(empty)
		if err != nil {
			return false
		}
		rule = applyRule{types: typed.Schema()}.resolve(typed.TypeRef())
	case c.kind.InClientGo:
		rule = patchRule{Type: c.goType}
	}
	return covers(c.stored, c.desired, rule) && (c.Ignore == nil || covers(c.normalize(c.stored), c.normalize(c.desired), rule))
}

func covers(stored, written any, rule mergeRule) bool {
	switch written := written.(type) {
	case map[string]any:
		fields, isMap := stored.(map[string]any)
		if !isMap || len(written) == 0 && len(fields) > 0 {
			return false
		}
		for key, value := range written {
			if field := fields[key]; isScalar(value) && field != value || !isScalar(value) && !covers(field, value, rule.getChild(key)) {
				return false
			}
		}
		return !rule.isAtomic() || reflect.DeepEqual(fields, written)
	case []any:
		items, _ := stored.([]any)
		if len(items) != len(written) || len(items) == 0 {
			return false
		}
		key, seen := rule.listKey(), make(map[any]bool, len(items))
		for i, item := range written {
			if key != "" {
				fields, _ := item.(map[string]any)
				item = fields[key]
			}
			// A merge may drop or reject an item that is repeated, or whose key is.
			if key != "" || isScalar(item) {
				if !isScalar(item) || jsontree.IsZero(item) && key != "" || seen[item] {
					return false
				}
				seen[item] = true
			}
			if !covers(items[i], written[i], rule.getChild("")) {
				return false
			}
		}
		return key != "" || reflect.DeepEqual(items, written)
	default:
		return written != nil && stored == written
	}
}

// isScalar is false of null, which a tool may take for a deletion.
func isScalar(value any) bool {
	switch value.(type) {
	case string, bool, int64, float64:
		return true
	default:
		return false
	}
}

// mergeRule says how a tool merges one value.
type mergeRule interface {
	getChild(key string) mergeRule
	// isAtomic is true of a map that is replaced whole.
	isAtomic() bool
	// listKey is the field that identifies the items of a list, and is empty for a list that is replaced whole.
	listKey() string
}

// patchRule is that of a strategic merge patch, and without a type that of a JSON merge patch.
type patchRule apiserver.Field

func (r patchRule) getChild(key string) mergeRule { return patchRule(r.Field(key)) }
func (patchRule) isAtomic() bool                  { return false }
func (r patchRule) listKey() string               { return r.MergeKey }

// applyRule is that of a server-side apply.
type applyRule struct {
	schema.Atom
	types *schema.Schema
}

func (r applyRule) resolve(ref schema.TypeRef) applyRule {
	r.Atom, _ = r.types.Resolve(ref)
	return r
}

func (r applyRule) getChild(key string) mergeRule {
	switch {
	case r.Map != nil:
		if field, listed := r.FindField(key); listed {
			return r.resolve(field.Type)
		}
		return r.resolve(r.Map.ElementType)
	case r.List != nil:
		return r.resolve(r.List.ElementType)
	default:
		return r
	}
}

func (r applyRule) isAtomic() bool { return r.Map == nil || r.Map.ElementRelationship == schema.Atomic }

func (r applyRule) listKey() string {
	if r.List == nil || len(r.Keys) == 0 {
		return ""
	}
	return r.Keys[0]
}
