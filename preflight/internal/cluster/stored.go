package cluster

import (
	"context"
	"sync"

	"keda-preflight/preflight/internal/model"
)

// Stored reads a cluster that is in memory: a snapshot, or the default cluster of an offline run.
// Its objects are redacted. It is safe for concurrent use.
type Stored struct {
	server    model.Server
	inventory model.Inventory
	// indexes caches a *kindIndex for each model.Ref that has only an apiVersion and a kind.
	indexes sync.Map
}

// kindIndex contains the objects of one kind in a snapshot.
type kindIndex struct {
	objects    []*model.Object
	byIdentity map[model.Ref][]byte
	missing    *model.MissingData
}

// NewStored returns a Reader of c.
func NewStored(c model.Cluster) *Stored { return &Stored{server: c.Server, inventory: c.Inventory} }

// Discover returns the stored version and APIs. It never fails.
func (s *Stored) Discover(context.Context) (model.Server, error) { return s.server, nil }

func (s *Stored) getObjects(_ context.Context, queries []objectQuery) map[model.Ref]model.Fact[[]byte] {
	objects := make(map[model.Ref]model.Fact[[]byte], len(queries))
	for _, each := range queries {
		objects[each.ref] = s.getObject(each.ref)
	}
	return objects
}

func (s *Stored) getObject(ref model.Ref) model.Fact[[]byte] {
	index := s.getIndex(ref)
	if object := index.byIdentity[ref.Identity()]; object != nil {
		return model.Known(object)
	}
	if ref.Namespace != "" && s.inventory.Namespace != "" && ref.Namespace != s.inventory.Namespace {
		return model.Fact[[]byte]{MissingData: model.OnlyNamespace(s.inventory.Namespace)}
	}
	return model.Found[[]byte](nil, index.missing)
}

func (s *Stored) listObjects(_ context.Context, kind objectQuery) model.Fact[[]*model.Object] {
	index := s.getIndex(kind.ref)
	// Each caller gets its own objects, because the index is shared.
	var objects []*model.Object
	for _, object := range index.objects {
		objects = append(objects, &model.Object{Ref: object.Ref, JSON: object.JSON})
	}
	if index.missing == nil && s.inventory.Namespace != "" {
		return model.Found(objects, model.OnlyNamespace(s.inventory.Namespace))
	}
	return model.Found(objects, index.missing)
}

// getIndex decodes the objects of ref's kind on first use.
func (s *Stored) getIndex(ref model.Ref) *kindIndex {
	kind := model.Ref{APIVersion: ref.APIVersion, Kind: ref.Kind}
	return computeOnce(&s.indexes, kind, func() *kindIndex {
		items, isListed := s.inventory.Kinds[model.InventoryKey(kind)]
		index := &kindIndex{byIdentity: map[model.Ref][]byte{}, missing: items.Missing()}
		if !isListed {
			index.missing = &model.MissingData{Reason: "the snapshot holds no " + kind.Kind + " objects", Kind: model.NeedsLive}
		}
		for _, data := range items.Value {
			object := NewObject(kind, data)
			index.objects = append(index.objects, object)
			index.byIdentity[object.Identity()] = data
		}
		return index
	})
}
