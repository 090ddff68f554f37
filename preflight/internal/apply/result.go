package apply

import (
	"reflect"
	"slices"
	"strings"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/strategicpatch"

	"keda-preflight/preflight/internal/jsontree"
)

// Result returns the object that an update gives, before the server defaults and validates it.
// Conflicts are taken as forced.
func (w Write) Result() (map[string]any, error) { return w.result(w.desired()) }

func (w Write) result(desired map[string]any) (map[string]any, error) {
	// Without its managers, an assumed object is merged as by a patch from the current manifest.
	if w.Assumed && !w.hasAssumedManagers && w.Method != Replace {
		w.Method = HelmPatch
	}
	if w.Method == ServerSide {
		return w.merge(desired, true)
	}
	request, err := w.request(desired)
	if err != nil {
		return nil, err
	}
	result, live := request.Body, w.Live.Value
	switch request.Patch {
	case types.StrategicMergePatchType:
		result, err = strategicpatch.StrategicMergePatch(live, request.Body, w.kind().New())
	case types.MergePatchType:
		result, err = jsonpatch.MergePatch(live, request.Body)
	}
	return jsontree.Decode(result), err
}

// RetainsRollingUpdate reports whether a Deployment turns to the Recreate strategy and is left with
// the rollingUpdate that the server once defaulted, which no server-side apply removes.
func RetainsRollingUpdate(result map[string]any) bool {
	return result["kind"] == "Deployment" && jsontree.At(result, "/spec/strategy/type") == "Recreate" &&
		jsontree.At(result, "/spec/strategy/rollingUpdate") != nil
}

// SendsNothing reports whether a client-side tool computes an empty patch.
func (w Write) SendsNothing() bool {
	if !w.Updates() || w.Redacted() {
		return false
	}
	request, err := w.Request()
	return err == nil && request.Empty()
}

// extractOwnedFields returns the fields of a live object that a manager set.
// It replaces the stored manifest or last-applied annotation, which a snapshot lacks.
func extractOwnedFields(manager string, live []byte) []byte {
	var own, all []map[string]any
	for _, entry := range MetadataOf(live).ManagedFields {
		if entry.FieldsV1 != nil {
			all = append(all, jsontree.Decode(entry.FieldsV1.GetRawBytes()))
			if entry.Manager == manager {
				own = append(own, all[len(all)-1])
			}
		}
	}
	owned := map[string]any{}
	for _, fields := range own {
		copyOwned(owned, jsontree.Decode(live), fields, all)
	}
	return jsontree.Encode(owned)
}

// copyOwned follows the fields of one manager, and those of all.
func copyOwned(into, from, owned map[string]any, all []map[string]any) {
	for name, value := range from {
		below, isOwned := owned["f:"+name].(map[string]any)
		var allBelow []map[string]any
		for _, fields := range all {
			allBelow = append(allBelow, jsontree.Map(fields, "f:"+name))
		}
		switch value := value.(type) {
		case map[string]any:
			if len(below) > 0 {
				copyOwned(jsontree.Child(into, name), value, below, allBelow)
				continue
			}
		case []any:
			from[name] = slices.DeleteFunc(value, func(item any) bool {
				return !hasItem(below, item) && slices.ContainsFunc(allBelow, func(fields map[string]any) bool { return hasItem(fields, item) })
			})
		}
		if isOwned {
			into[name] = from[name]
		}
	}
}

// hasItem reports whether a manager's fields in a keyed list name an item.
func hasItem(fields map[string]any, item any) bool {
	for entry := range fields {
		text, isKeyed := strings.CutPrefix(entry, "k:")
		key := jsontree.Decode([]byte(text))
		differs := func(name string) bool { return !reflect.DeepEqual(jsontree.At(item, "/"+name), key[name]) }
		if isKeyed && !slices.ContainsFunc(jsontree.Keys(key, nil), differs) {
			return true
		}
	}
	return false
}
