// Package cluster is the transport to a cluster: discovery, reads, access reviews and dry runs against an API server,
// and the stored forms of a cluster. Package collect converts the objects into facts.
package cluster

import (
	"context"
	"maps"
	"strings"

	"keda-preflight/preflight/internal/model"
)

// Reader reads a cluster. Live implements it for an API server, and Stored for a snapshot and for an offline run.
type Reader interface {
	// Discover returns the server's version and the APIs that it serves.
	Discover(ctx context.Context) (model.Server, error)
	// getObjects returns the JSON of each object in queries, or nil for one that does not exist.
	getObjects(ctx context.Context, queries []objectQuery) map[model.Ref]model.Fact[[]byte]
	// listObjects returns all objects of a kind.
	listObjects(ctx context.Context, kind objectQuery) model.Fact[[]*model.Object]
}

// objectQuery is an object or a kind, with the resource that serves it.
type objectQuery struct {
	ref   model.Ref
	query Query
}

// Objects reads objects by reference, in whichever version of their group is served.
type Objects struct {
	discovery model.Discovery
	reader    Reader
}

// NewObjects returns an Objects that resolves kinds with discovery and reads from reader.
func NewObjects(discovery model.Discovery, reader Reader) *Objects {
	return &Objects{discovery: discovery, reader: reader}
}

// Get returns the JSON of each object, or nil for one that does not exist.
func (o *Objects) Get(ctx context.Context, refs []model.Ref) map[model.Ref]model.Fact[[]byte] {
	objects := make(map[model.Ref]model.Fact[[]byte], len(refs))
	var queries []objectQuery
	for _, ref := range refs {
		if _, isDuplicate := objects[ref]; isDuplicate {
			continue
		}
		query, missing := o.resolveQuery(ref)
		objects[ref] = model.Found[[]byte](nil, missing)
		if query != nil && ref.Name != "" {
			queries = append(queries, objectQuery{ref: ref, query: *query})
		}
	}
	maps.Copy(objects, o.reader.getObjects(ctx, queries))
	return objects
}

// List returns all objects of a kind.
func (o *Objects) List(ctx context.Context, kind model.Ref) model.Fact[[]*model.Object] {
	query, missing := o.resolveQuery(kind)
	if query == nil {
		return model.Found[[]*model.Object](nil, missing)
	}
	return o.reader.listObjects(ctx, objectQuery{ref: kind, query: *query})
}

// resolveQuery prefers ref's own apiVersion to the other versions of its group.
func (o *Objects) resolveQuery(ref model.Ref) (*Query, *model.MissingData) {
	if query, _ := ResolveQuery(o.discovery, ref); query != nil {
		return query, nil
	}
	return ResolveQueryInGroup(o.discovery, ref, strings.Compare)
}

// NewObject returns a listed item of kind as an object, with the namespace and name of its metadata.
func NewObject(kind model.Ref, data []byte) *model.Object {
	var header struct {
		Metadata model.Ref `json:"metadata"`
	}
	object := &model.Object{Ref: kind, JSON: data}
	_ = object.Decode(&header) // An item without valid metadata gets no name, so no lookup matches it.
	object.Namespace, object.Name = header.Metadata.Namespace, header.Metadata.Name
	return object
}
