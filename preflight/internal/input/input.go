// Package input names each kind of data that a check can read. Package collect has a collector for each,
// and a check reads them through an analysis.Pass.
package input

import (
	"encoding/json"
	"slices"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/model"
)

// The inputs from the cluster. Package collect has the collector, the scope and the permissions of each.
var (
	Distribution = ofCluster("distribution", func(c *model.Cluster) *model.Fact[string] { return &c.Distribution })
	KEDA         = ofCluster("KEDA", func(c *model.Cluster) *model.Fact[[]model.KEDA] { return &c.KEDA })
	Operators    = ofCluster("KEDA's operator", func(c *model.Cluster) *model.Fact[[]model.KEDA] { return &c.Operators })
	Releases     = ofCluster("Helm releases", func(c *model.Cluster) *model.Fact[[]model.Release] { return &c.Releases })
	KEDAReleases = ofCluster("KEDA's release", func(c *model.Cluster) *model.Fact[[]model.Release] { return &c.KEDAReleases })
	KEDAObjects  = ofCluster("KEDA's objects", func(c *model.Cluster) *model.Fact[[]model.KEDAObject] { return &c.Autoscaling.Objects })
	HPAs         = ofCluster("HPAs", func(c *model.Cluster) *model.Fact[[]model.HPA] { return &c.Autoscaling.HPAs })
	Workloads    = ofCluster("workloads", func(c *model.Cluster) *model.Fact[[]model.Workload] { return &c.Autoscaling.Workloads })
	LimitRanges  = ofCluster("LimitRanges", func(c *model.Cluster) *model.Fact[[]model.LimitRange] { return &c.Autoscaling.LimitRanges })
	MetricsAPI   = ofCluster("external metrics API",
		func(c *model.Cluster) *model.Fact[*model.MetricsAPI] { return &c.Autoscaling.MetricsAPI })
	TriggerTraits = ofCluster(AutoscalerDetails,
		func(c *model.Cluster) *model.Fact[map[string][]model.TriggerTraits] { return &c.Autoscaling.Traits })
	Referent = Keyed[model.Ref, *model.Referent]{AutoscalerDetails, func(f *model.Facts, ref model.Ref) model.Fact[*model.Referent] {
		return f.Cluster.Autoscaling.Referents[ref.Identity()]
	}}

	APIWrites = Keyed[matrix.Kind, []model.APIWrite]{APIUse, func(f *model.Facts, kind matrix.Kind) model.Fact[[]model.APIWrite] {
		return f.Cluster.APIUse.Writes[kind]
	}}
	APIRequests = ofCluster(APIUse, func(c *model.Cluster) *model.Fact[[]model.APIResource] { return &c.APIUse.Requested })
)

// The inputs that describe the current state of the change's units.
var (
	Installed = keyed("installed release", func(c *model.Chart) model.Fact[*model.Release] { return c.Installed })

	// Current is what a unit deploys before the change. It is nil for a first install, and if that state has no source.
	Current      = keyed("what runs today", (*model.Unit).CurrentFact)
	UnusedValues = keyed("traced values", func(c *model.Chart) model.Fact[[]model.UnusedValue] { return c.UnusedValues })
	SecondRender = keyed("second render", func(c *model.Chart) model.Fact[[]model.RenderDifference] { return c.Nondeterministic })

	// Owner is which GitOps tool applies a unit, and how.
	Owner          = keyed("GitOps owner", func(u *model.Unit) model.Fact[*model.Sync] { return model.Found(&u.Sync, u.Sync.MissingData) })
	ArgoCDSettings = keyed(GitOps, func(u *model.Unit) model.Fact[model.ArgoCDSettings] { return u.Sync.Settings })
	KEDAWebhooks   = ofCluster(GitOps, func(c *model.Cluster) *model.Fact[json.RawMessage] { return &c.GitOps.KEDAWebhooks })
)

// The inputs that have several parts.
const (
	APIUse      Name = "API clients"
	LiveObjects Name = "live objects"
	ChartLimits Name = "installed charts"
	Permissions Name = "permissions"
	GitOps      Name = "GitOps settings"

	AutoscalerDetails Name = "autoscalers' details"
)

// Name identifies an input, and is the subject of a finding about its missing data.
type Name string

// Set is what a check reads, or a run collects.
type Set []Name

// Input is one input, or a set of them.
type Input interface{ names() Set }

func (n Name) names() Set { return Set{n} }
func (s Set) names() Set  { return s }

// Of returns the set of these inputs.
func Of(inputs ...Input) Set {
	var set Set
	for _, in := range inputs {
		set = append(set, in.names()...)
	}
	return set
}

// Has reports whether the set contains any of these inputs.
func (s Set) Has(inputs ...Input) bool {
	return slices.ContainsFunc(Of(inputs...), func(name Name) bool { return slices.Contains(s, name) })
}

// OfCluster is an input with one value for the cluster.
type OfCluster[T any] struct {
	Name
	// At returns the field of model.Cluster, and therefore of a snapshot, that stores the input.
	At func(*model.Cluster) *model.Fact[T]
}

func ofCluster[T any](name Name, accessor func(*model.Cluster) *model.Fact[T]) OfCluster[T] {
	return OfCluster[T]{name, accessor}
}

// Keyed is an input with a value for each object, unit or kind.
type Keyed[K, T any] struct {
	Name
	// At returns the value for a key.
	At func(*model.Facts, K) model.Fact[T]
}

func keyed[K, T any](name Name, accessor func(K) model.Fact[T]) Keyed[K, T] {
	return Keyed[K, T]{name, func(_ *model.Facts, key K) model.Fact[T] { return accessor(key) }}
}
