// Package lists has the slice and map functions that the standard library lacks. None of them modifies its argument.
package lists

import (
	"cmp"
	"slices"
)

// Map returns the result of convert for each item.
func Map[T, R any](items []T, convert func(T) R) []R {
	converted := slices.Grow([]R(nil), len(items))
	for _, item := range items {
		converted = append(converted, convert(item))
	}
	return converted
}

// Filter returns the items that match.
func Filter[T any](items []T, matches func(T) bool) (filtered []T) {
	for _, item := range items {
		if matches(item) {
			filtered = append(filtered, item)
		}
	}
	return filtered
}

// Find returns the first item that matches.
func Find[T any](items []T, matches func(T) bool) (found T, exists bool) {
	if index := slices.IndexFunc(items, matches); index >= 0 {
		return items[index], true
	}
	return found, false
}

// Distinct returns each item once, sorted.
func Distinct[T cmp.Ordered](items []T) []T {
	return slices.Compact(slices.Sorted(slices.Values(items)))
}

// GroupBy groups the items that share a key, in the order in which each key first appears.
func GroupBy[T any, K comparable](items []T, keyOf func(T) K) (groups [][]T) {
	positions := map[K]int{}
	for _, item := range items {
		key := keyOf(item)
		index, seen := positions[key]
		if !seen {
			index, positions[key], groups = len(groups), len(groups), append(groups, nil)
		}
		groups[index] = append(groups[index], item)
	}
	return groups
}
