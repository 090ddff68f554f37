// Package livefacts reads facts from a live cluster. Each method selects the objects to request from package cluster,
// and converts each object with an extractor as it arrives, so that no full list is kept in memory.
package livefacts

import (
	"keda-preflight/preflight/internal/cluster"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/parallel"
)

// Client reads facts over a connection. It is safe for concurrent use.
type Client struct{ *cluster.Live }

// readEach calls read for all keys concurrently, and joins the results in the order of keys.
func readEach[Key, T any](keys []Key, read func(Key) ([]T, *model.MissingData)) model.Fact[[]T] {
	return model.Join(parallel.MapLimit(len(keys), keys, func(key Key) model.Fact[[]T] { return model.Found(read(key)) })...)
}

// readAll calls all reads concurrently, and joins their results in order.
func readAll[T any](reads ...func() model.Fact[[]T]) model.Fact[[]T] {
	return model.Join(parallel.MapLimit(len(reads), reads, func(read func() model.Fact[[]T]) model.Fact[[]T] { return read() })...)
}
