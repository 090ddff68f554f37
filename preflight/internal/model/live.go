package model

// LiveState is the cluster's state of the objects and units of a change. The collector creates it, and a check reads it
// through its Pass. The zero LiveState is that of a run without a cluster. Its maps are never modified after collection.
type LiveState struct {
	// Objects has the JSON of each live object, with its managedFields, or nil if the object does not exist.
	// It may contain Secret data.
	Objects map[Ref]Fact[[]byte]
	// Redacted is true if Objects come from a snapshot, and so contain only the fields that package inventory retains.
	Redacted bool
	// NamespacePhases has the phase of each namespace, or "" if the namespace does not exist.
	NamespacePhases map[string]Fact[string]
	// Schemas has, by apiVersion and kind, the CRD schema after the change. It is nil for a kind that no CRD defines.
	Schemas map[Ref]Fact[*Schema]
	// Instances has the custom resources of each CRD that the change narrows.
	Instances map[*Object]Fact[[]*Object]
	// DeletedInstances has the custom resources of each CRD that the change removes.
	DeletedInstances map[*Object]Fact[[]*Object]
	// Volumes has the JSON of the PersistentVolume of each claim that the change removes.
	Volumes map[*Object]Fact[[]byte]
	// PolicyObjects has the admission policies, AppProjects and classes, and the objects that they refer to, by the references
	// of package policy. They may contain Secret data.
	PolicyObjects map[Ref]Fact[[]*Object]
	// DryRuns has the server's response to each write that was sent as a dry run.
	DryRuns map[*Object]Fact[DryRun]
	// Denials has the permissions that the write of each object needs and the current identity lacks.
	Denials map[*Object]Fact[[]Denial]
	// UnitDenials has the same for the release record of each unit, and for the objects that Helm deletes from it.
	UnitDenials map[*Unit]Fact[[]Denial]
}

// LiveReader is the part of LiveState that the models of kubectl, Helm, Argo CD and Flux depend on.
type LiveReader interface {
	// Live returns the JSON of the live object. A complete fact with a nil value means that the object does not exist.
	Live(*Object) Fact[[]byte]
	// Schema returns the object's CRD schema. A complete fact with a nil value means that no CRD defines the kind.
	Schema(*Object) Fact[*Schema]
	// IsRedacted reports whether the live objects come from a snapshot.
	IsRedacted() bool
}

// Live implements LiveReader.
func (s *LiveState) Live(object *Object) Fact[[]byte] { return LookupFact(s.Objects, object.Ref) }

// Schema implements LiveReader.
func (s *LiveState) Schema(object *Object) Fact[*Schema] {
	return LookupFact(s.Schemas, object.TypeRef())
}

// IsRedacted implements LiveReader.
func (s *LiveState) IsRedacted() bool { return s.Redacted }

// LookupFact returns the fact of a key in a map of LiveState. The collector omits only the facts that cannot exist in the run.
func LookupFact[K comparable, T any](facts map[K]Fact[T], key K) Fact[T] {
	if fact, found := facts[key]; found {
		return fact
	}
	return Fact[T]{MissingData: NoCluster}
}

// TypeRef returns the apiVersion and the kind, without the namespace and the name.
func (r Ref) TypeRef() Ref { return Ref{APIVersion: r.APIVersion, Kind: r.Kind} }
