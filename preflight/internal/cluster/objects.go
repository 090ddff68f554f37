package cluster

import (
	"context"
	"encoding/json/jsontext"

	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/parallel"
)

const (
	// Concurrency limits the simultaneous requests for the objects of a change.
	Concurrency = 16
	// listThreshold is the number of objects of one kind and namespace from which a list is cheaper than a GET for each.
	listThreshold = 50
)

func (l *Live) getObjects(ctx context.Context, queries []objectQuery) map[model.Ref]model.Fact[[]byte] {
	objects := make(map[model.Ref]model.Fact[[]byte], len(queries))
	var remaining []objectQuery
	for _, group := range lists.GroupBy(queries, objectQuery.collection) {
		if len(group) < listThreshold {
			remaining = append(remaining, group...)
			continue
		}
		listed, missing := l.getObjectsByListing(ctx, group)
		if missing != nil {
			remaining = append(remaining, group...)
			continue
		}
		for _, each := range group {
			objects[each.ref] = model.Known(listed[each.ref])
		}
	}
	responses := parallel.MapLimit(Concurrency, remaining, func(each objectQuery) model.Fact[[]byte] {
		return model.Found(l.Get(ctx, each.query, each.ref.Name))
	})
	for i, response := range responses {
		objects[remaining[i].ref] = response
	}
	return objects
}

// collection returns the query for all objects of the same kind and namespace.
func (q objectQuery) collection() objectQuery {
	q.ref = model.Ref{APIVersion: q.ref.APIVersion, Kind: q.ref.Kind, Namespace: q.ref.Namespace}
	return q
}

// getObjectsByListing returns those objects of group that exist. They must all have one kind and namespace.
func (l *Live) getObjectsByListing(ctx context.Context, group []objectQuery) (map[model.Ref][]byte, *model.MissingData) {
	isRequested := make(map[model.Ref]bool, len(group))
	for _, each := range group {
		isRequested[each.ref] = true
	}
	listed := l.listMatching(ctx, group[0].collection(), func(ref model.Ref) bool { return isRequested[ref] })
	objects := make(map[model.Ref][]byte, len(listed.Value))
	for _, object := range listed.Value {
		objects[object.Ref] = object.JSON
	}
	return objects, listed.Missing()
}

func (l *Live) listObjects(ctx context.Context, kind objectQuery) model.Fact[[]*model.Object] {
	return l.listMatching(ctx, kind, func(model.Ref) bool { return true })
}

func (l *Live) listMatching(ctx context.Context, kind objectQuery, matches func(model.Ref) bool) model.Fact[[]*model.Object] {
	return model.Found(List(ctx, l, kind.query, func(item *jsontext.Value) (*model.Object, bool) {
		object := NewObject(kind.ref, *item)
		if !matches(object.Ref) {
			return nil, false
		}
		// The items in the list of a built-in kind have no apiVersion or kind.
		fields := object.Map()
		fields["apiVersion"], fields["kind"] = kind.query.APIVersion, kind.ref.Kind
		object.JSON = jsontree.Encode(fields)
		return object, true
	}))
}
