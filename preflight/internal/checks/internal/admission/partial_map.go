package admission

import (
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"
)

// unknownValue is CEL's unknown. It propagates through every operator, except that false && unknown and true || unknown are definite.
var unknownValue = types.NewUnknown(0, nil)

// partialMap is a CEL map of which only some entries are known: a key that it lacks is unknown, and a key with a nil value is absent.
// CEL's attribute patterns cannot express this, because they list what is unknown.
type partialMap struct {
	traits.Mapper
	entries map[string]any
}

func newPartialMap(entries map[string]any) partialMap {
	return partialMap{types.NewStringInterfaceMap(partialAdapter{}, entries), entries}
}

// newCompleteMap returns a value for a partialMap's entry in which a missing key is absent. An empty map is itself absent.
func newCompleteMap[V any](entries map[string]V) any {
	if len(entries) == 0 {
		return nil
	}
	return types.DefaultTypeAdapter.NativeToValue(entries)
}

func (m partialMap) Find(key ref.Val) (ref.Val, bool) {
	name, _ := key.Value().(string)
	value, isKnown := m.entries[name]
	switch {
	case !isKnown:
		return unknownValue, true
	case value == nil:
		return nil, false
	}
	return partialAdapter{}.NativeToValue(value), true
}

func (m partialMap) Get(key ref.Val) ref.Val {
	if value, found := m.Find(key); found {
		return value
	}
	return types.NewErr("no such key")
}

func (m partialMap) Contains(key ref.Val) ref.Val {
	value, found := m.Find(key)
	if types.IsUnknown(value) {
		return value
	}
	return types.Bool(found)
}

// partialMapType lacks the Sizer trait, so that size() is an error. The Size method must stay definite for CEL's cost tracker.
var partialMapType = types.NewObjectType("partialMap", traits.ContainerType, traits.IterableType)

func (partialMap) Type() ref.Type { return partialMapType }

func (partialMap) Equal(other ref.Val) ref.Val {
	if _, isMap := other.(traits.Mapper); isMap {
		return unknownValue
	}
	return types.False
}

// Iterator yields one unknown key in place of the keys, so that a comprehension over them is unknown.
func (partialMap) Iterator() traits.Iterator {
	return types.NewRefValList(partialAdapter{}, []ref.Val{unknownValue}).Iterator()
}

// partialAdapter converts decoded JSON to CEL values, with a partialMap for each nested object.
type partialAdapter struct{}

func (a partialAdapter) NativeToValue(value any) ref.Val {
	switch typed := value.(type) {
	case map[string]any:
		return newPartialMap(typed)
	case []any:
		return types.NewDynamicList(a, typed)
	}
	return types.DefaultTypeAdapter.NativeToValue(value)
}
