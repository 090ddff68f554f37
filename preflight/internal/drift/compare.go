package drift

import (
	"bytes"
	"encoding/json"
	"reflect"

	"keda-preflight/preflight/internal/apiserver"
	"keda-preflight/preflight/internal/jsontree"
)

// comparison is Argo CD's comparison of a manifest with the object that syncing it left behind.
type comparison struct {
	subject
	Sync
	stored, predicted map[string]any
}

func (c comparison) findDifferences(desired map[string]any) []Difference {
	merge := c.threeWayMerge
	if c.Mode == StructuredMerge {
		merge = c.structuredMerge
	}
	live := c.normalize(c.convertThroughGoType(c.stored))
	expected, err := merge(desired, c.normalize(c.convertThroughGoType(desired)), live)
	if err != nil {
		return c.findInvalidListKeys(desired)
	}
	if reflect.DeepEqual(expected, live) {
		return nil
	}
	found := differ{desired: desired, predicted: c.predicted}
	found.walk("", c.withDefaults(expected), c.withDefaults(live))
	return found.found
}

// normalize returns a copy of an object as Argo CD prepares it.
func (c comparison) normalize(object map[string]any) map[string]any {
	object = jsontree.Clone(object)
	isRole := c.kind.Is("rbac.authorization.k8s.io", "Role") || c.kind.Is("rbac.authorization.k8s.io", "ClusterRole")
	if rules, ok := object["rules"].([]any); isRole && ok && len(rules) == 0 {
		object["rules"] = nil
	}
	if c.kind.Is("", "Secret") {
		for key := range jsontree.Map(object, "data") {
			jsontree.Fill(jsontree.Map(object, "data"), key, "")
		}
	}
	if c.Ignore != nil {
		// A rule may leave numbers of another type.
		return jsontree.Decode(jsontree.Encode(c.Ignore(object)))
	}
	return object
}

// convertThroughGoType drops zero values and normalises quantities, and adds nothing. Argo CD skips this
// for an object with any unknown field, but unlike a server it matches names in any case.
func (o subject) convertThroughGoType(object map[string]any) map[string]any {
	if !o.kind.InClientGo {
		return object
	}
	typed := o.kind.New()
	decoder := json.NewDecoder(bytes.NewReader(jsontree.Encode(object)))
	decoder.DisallowUnknownFields()
	if decoder.Decode(typed) != nil {
		return object
	}
	return projectOnto(jsontree.Decode(jsontree.Encode(typed)), object).(map[string]any)
}

// withDefaults adds the defaults that Argo CD knows, and leaves the rest of an object as it is.
func (c comparison) withDefaults(object map[string]any) map[string]any {
	if !c.kind.InClientGo {
		return object
	}
	before, err := c.kind.RoundTrip(object)
	if err != nil {
		return object
	}
	after := jsontree.Clone(before)
	c.goType.SetDefaults(after)
	return applyChange(jsontree.Clone(object), before, after, apiserver.Field{Type: c.goType}).(map[string]any)
}

// applyChange makes in value the change from before to after. As in a strategic merge patch,
// a list without a merge key is replaced whole, which also rids it of unknown fields.
func applyChange(value, before, after any, field apiserver.Field) any {
	switch changed := after.(type) {
	case map[string]any:
		original, _ := before.(map[string]any)
		fields, ok := value.(map[string]any)
		if !ok {
			fields = map[string]any{}
		}
		for _, key := range jsontree.Keys(original, changed) {
			if _, stays := changed[key]; !stays {
				delete(fields, key)
			} else if !reflect.DeepEqual(valueOf(original, key), changed[key]) {
				fields[key] = applyChange(fields[key], original[key], changed[key], field.Field(key))
			}
		}
		return fields
	case []any:
		original, _ := before.([]any)
		if items, _ := value.([]any); field.MergeKey != "" && len(items) == len(changed) && len(original) == len(changed) {
			for i := range items {
				items[i] = applyChange(items[i], original[i], changed[i], field.Field(""))
			}
			return items
		}
	}
	return after
}
