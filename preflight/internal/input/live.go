package input

import "keda-preflight/preflight/internal/model"

type liveState = model.LiveState

// The cluster's state of the objects and units of the change. The fields of model.LiveState describe each one.
var (
	Live   = Keyed[*model.Object, []byte]{LiveObjects, func(f *model.Facts, o *model.Object) model.Fact[[]byte] { return f.LiveState.Live(o) }}
	Schema = Keyed[*model.Object, *model.Schema]{"schemas", func(f *model.Facts, o *model.Object) model.Fact[*model.Schema] {
		return f.LiveState.Schema(o)
	}}

	NamespacePhase = ofLiveState(LiveObjects, func(s *liveState) map[string]model.Fact[string] { return s.NamespacePhases })
	BoundVolume    = ofLiveState(LiveObjects, func(s *liveState) byObject[[]byte] { return s.Volumes })
	DryRun         = ofLiveState("dry run", func(s *liveState) byObject[model.DryRun] { return s.DryRuns })
	Denied         = ofLiveState(Permissions, func(s *liveState) byObject[[]model.Denial] { return s.Denials })
	UnitDenied     = ofLiveState(Permissions, func(s *liveState) map[*model.Unit]model.Fact[[]model.Denial] { return s.UnitDenials })

	PolicyObjects = ofLiveState("policies", func(s *liveState) map[model.Ref]model.Fact[[]*model.Object] { return s.PolicyObjects })

	Instances        = ofLiveState("custom resources", func(s *liveState) byObject[[]*model.Object] { return s.Instances })
	DeletedInstances = ofLiveState("objects of a deleted CRD", func(s *liveState) byObject[[]*model.Object] { return s.DeletedInstances })
)

type byObject[T any] = map[*model.Object]model.Fact[T]

func ofLiveState[K comparable, T any](name Name, selectMap func(*liveState) map[K]model.Fact[T]) Keyed[K, T] {
	return Keyed[K, T]{name, func(f *model.Facts, key K) model.Fact[T] { return model.LookupFact(selectMap(&f.LiveState), key) }}
}
