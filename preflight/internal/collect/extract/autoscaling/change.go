package autoscaling

import (
	"slices"

	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/parallel"
)

// ChangedObjects reads KEDA's objects out of the change.
func ChangedObjects(change *model.Change) []model.KEDAObject {
	return ReadChange(change, ReadObject, Group, KEDAKinds...)
}

// ReadChange returns the facts of the objects of the change that have group and one of kinds.
func ReadChange[T any](change *model.Change, read Reader[T], group string, kinds ...string) []T {
	var objects []*model.Object
	for _, object := range change.Objects() {
		if slices.Contains(kinds, object.Kind) && object.Group() == group {
			objects = append(objects, object)
		}
	}
	return parallel.Map(objects, func(object *model.Object) T {
		// A field of the wrong type is reported by the apply checks. The other fields are still checked.
		value, _ := read(model.Origin{Ref: object.Ref, InChange: true, Source: object.Source}, object.JSON)
		return value
	})
}
