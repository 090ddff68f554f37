// Package inventory queries the facts about workloads, webhooks and add-ons. The collector, the checks and the planner share it.
package inventory

import (
	"slices"

	"keda-preflight/preflight/internal/model"
)

// Located is a fact about one object.
type Located interface{ Where() model.Origin }

// Overlay returns a new list, in which the facts of changed replace those of live about the same objects.
func Overlay[T Located](live, changed []T) []T { return append(Without(live, changed), changed...) }

// Without returns a copy of all without the facts about the objects in others.
func Without[T, Other Located](all []T, others []Other) []T {
	if len(all) == 0 {
		return nil
	}
	replaced := make(map[model.Ref]bool, len(others))
	for _, other := range others {
		replaced[other.Where().Identity()] = true
	}
	return slices.DeleteFunc(slices.Clone(all), func(fact T) bool { return replaced[fact.Where().Identity()] })
}
