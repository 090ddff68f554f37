package analysis

import (
	"slices"
	"sync"
	"sync/atomic"

	"keda-preflight/preflight/internal/input"
	"keda-preflight/preflight/internal/model"
)

// embeddedFacts is an unexported alias, so that no other package can select the embedded field.
type embeddedFacts = model.Facts

// Pass is one check's view of the facts. It exposes their methods, the matrix, the date and the scope. The cluster and the change
// are accessible only through methods that record missing data. It is safe for concurrent use.
type Pass struct {
	*embeddedFacts
	Cluster *model.Server
	// Named is true if the user selected this check by its ID or a prefix.
	Named bool
	// IsCancelled reports whether the timeout has expired. The findings are then discarded, so a long loop may skip its work.
	IsCancelled func() bool

	reads     input.Set
	accessLog *accessLog
}

type accessLog struct {
	readChange atomic.Bool
	mu         sync.Mutex
	missing    []MissingInput
	seen       map[MissingInput]bool
}

// MissingInput is missing data that a check has encountered.
type MissingInput struct {
	model.MissingData
	Input input.Name
}

// NewPass returns a view of f that permits only the inputs in reads.
func NewPass(f *model.Facts, reads input.Set) *Pass {
	return &Pass{
		embeddedFacts: f, Cluster: &f.Cluster.Server, IsCancelled: func() bool { return false },
		reads: reads, accessLog: &accessLog{seen: map[MissingInput]bool{}},
	}
}

// Read returns an input of the cluster. If any of it is missing, the check can no longer pass.
func (p *Pass) Read[T any](in input.OfCluster[T]) model.Fact[T] {
	return p.record(in.Name, *in.At(&p.embeddedFacts.Cluster))
}

// Get returns an input's value for a key. If any of it is missing, the check can no longer pass.
func (p *Pass) Get[K, T any](in input.Keyed[K, T], key K) model.Fact[T] {
	return p.record(in.Name, in.At(p.embeddedFacts, key))
}

func (p *Pass) record[T any](name input.Name, fact model.Fact[T]) model.Fact[T] {
	// An undeclared input is collected only if another selected check declares it.
	if !slices.Contains(p.reads, name) {
		panic("the check does not declare the input " + name)
	}
	p.RecordMissing(name, fact.Missing())
	return fact
}

// RecordMissing records missing data that the check detected itself, such as a version that the matrix does not cover, and reports
// whether any data is missing. Inapplicable evidence does not count as missing.
func (p *Pass) RecordMissing(subject input.Name, missingData *model.MissingData) bool {
	if missingData == nil || missingData.Inapplicable {
		return false
	}
	p.accessLog.mu.Lock()
	defer p.accessLog.mu.Unlock()
	if missing := (MissingInput{*missingData, subject}); !p.accessLog.seen[missing] {
		p.accessLog.seen[missing], p.accessLog.missing = true, append(p.accessLog.missing, missing)
	}
	return true
}

// Missing returns the recorded missing inputs, and whether the change was read. If so, the change's missing data also applies.
func (p *Pass) Missing() (missing []MissingInput, readChange bool) {
	return p.accessLog.missing, p.accessLog.readChange.Load()
}

// Change returns the change. If part of it was not read or rendered, the check can no longer pass.
func (p *Pass) Change() *model.Change {
	if !p.accessLog.readChange.Load() {
		p.accessLog.readChange.Store(true)
	}
	return &p.embeddedFacts.Change
}

// KEDAAfter returns the KEDA that will run: the one that the change deploys, if any, and otherwise each installed one.
func (p *Pass) KEDAAfter() model.Fact[[]model.KEDA] {
	p.Change()
	return p.record(input.KEDA.Name, p.embeddedFacts.KEDAAfter())
}

// Unrecorded returns a view whose missing data is ignored. Data read through it may affect a finding's text, and must not affect its
// status.
func (p *Pass) Unrecorded() *Pass { return NewPass(p.embeddedFacts, p.reads) }

// WithoutCRDs returns the same pass before the change's own CRDs are applied.
func (p *Pass) WithoutCRDs() *Pass {
	before, f := *p, *p.embeddedFacts
	f.Change.Defined, f.Change.Withdrawn, before.embeddedFacts = nil, nil, &f
	return &before
}
