package cluster

import (
	"context"
	"encoding/json/jsontext"

	"k8s.io/apimachinery/pkg/fields"

	"keda-preflight/preflight/internal/model"
)

// Find returns the object of a group and kind in its newest served version, or nil when there is none.
func (l *Live) Find(ctx context.Context, discovery model.Discovery, ref model.Ref) (*model.Object, *model.MissingData) {
	query, missing := ResolveQueryInGroup(discovery, ref, CompareByStability)
	if query == nil {
		return nil, missing
	}
	data, missing := l.Get(ctx, *query, ref.Name)
	if data == nil {
		return nil, missing
	}
	ref.APIVersion = query.APIVersion
	return &model.Object{Ref: ref, JSON: data}, nil
}

// searchPageSize is small because an Application's status lists all its objects and its history.
const searchPageSize = 100

// Search converts each object of ref's kind. If ref has a namespace or a name, only the objects that match are read.
func Search[T any](
	ctx context.Context, l *Live, discovery model.Discovery, ref model.Ref, convert func(*model.Object) T,
) ([]T, *model.MissingData) {
	if ref.Namespace != "" && ref.Name != "" {
		object, missing := l.Find(ctx, discovery, ref)
		if object == nil {
			return nil, missing
		}
		return []T{convert(object)}, nil
	}
	query, missing := ResolveQueryInGroup(discovery, ref, CompareByStability)
	if query == nil {
		return nil, missing
	}
	query.PageSize = searchPageSize
	if ref.Name != "" {
		query.Fields = fields.OneTermEqualSelector("metadata.name", ref.Name).String()
	}
	kind := model.Ref{APIVersion: query.APIVersion, Kind: ref.Kind}
	return List(ctx, l, *query, func(item *jsontext.Value) (T, bool) { return convert(NewObject(kind, *item)), true })
}
