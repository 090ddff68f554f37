package collect

import (
	"context"
	"fmt"
	"strings"
	"sync"

	"keda-preflight/preflight/internal/cluster"
	"keda-preflight/preflight/internal/collect/livefacts"
	"keda-preflight/preflight/internal/input"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/parallel"
)

// collection contains the data sources of one run. All collectors start concurrently, and each blocks only on the functions that it
// calls. Those functions are memoized, and their results are never modified.
type collection struct {
	Request
	source
	ctx context.Context
	// fail cancels the run with an error. Callers that wait for the failed computation receive a zero value.
	fail context.CancelCauseFunc

	server        func() model.Server
	change        func() Change
	deployments   func() model.Fact[[]livefacts.Deployment]
	releases      func() model.Fact[[]model.Release]
	kedaRecords   func() model.Fact[[]model.Release]
	kedaObjects   func() model.Fact[[]model.KEDAObject]
	webhooks      func() model.Fact[[]model.Webhook]
	controllersIn sync.Map
	templatesIn   parallel.Memo[string, model.Fact[[]model.PodSet]]

	installedControllers func() []model.Controller
}

func memoizeOrFail[T any](c *collection, work func() (T, error)) func() T {
	return sync.OnceValue(func() T {
		value, err := work()
		if err != nil {
			c.fail(err)
		}
		return value
	})
}

// collectFacts runs the collectors concurrently, and then stores their results in the facts.
func (c *collection) collectFacts() *model.Facts {
	reads := []func(*collection) store{(*collection).liveObjects, (*collection).validateScope}
	for _, row := range collectors {
		if c.Inputs.Has(row.input) || c.AnyChange || c.live == nil {
			reads = append(reads, row.read)
		}
	}
	stores := parallel.MapLimit(len(reads), reads, func(read func(*collection) store) store { return read(c) })
	f := c.change().Facts
	for _, store := range stores {
		store(&f)
	}
	return &f
}

func (c *collection) progress(stage string) {
	if c.Progress != nil {
		c.Progress(stage)
	}
}

func (c *collection) objects() *cluster.Objects {
	return cluster.NewObjects(c.server().Discovery, c.clusterReader)
}

func (c *collection) listScopeNotes(f *model.Facts) []string {
	if f.Scope == "" || f.Cluster.APIsOnly || !c.Inputs.Has(input.Releases, input.KEDAReleases, input.KEDAObjects, input.APIUse) {
		return nil
	}
	return []string{"of what is installed, only namespace " + f.Scope + " was read"}
}

func listFetchNotes(f *model.Facts) (notes []string) {
	for _, unit := range f.Change.Units {
		if unit.Chart != nil && unit.Chart.Fetched != nil {
			notes = append(notes, "fetched for the schema of chart "+unit.Chart.Name+": "+strings.Join(unit.Chart.Fetched, ", "))
		}
	}
	return lists.Distinct(notes)
}

// validateScope rejects an audit of a nonexistent namespace, where every check would pass vacuously. It accepts a change, which may
// create the namespace, and a snapshot, which is taken for a later change.
func (c *collection) validateScope() store {
	f := c.change()
	if f.Scope != "" && c.storedScope == "" && !c.AnyChange && !f.Cluster.APIsOnly && len(f.Change.Units) == 0 {
		scope := model.NamespaceRef(f.Scope)
		if found := c.objects().Get(c.ctx, []model.Ref{scope})[scope]; found.Complete && found.Value == nil {
			c.fail(fmt.Errorf("namespace %s does not exist: correct -n, or leave it out to check all namespaces", f.Scope))
		}
	}
	return func(*model.Facts) {}
}
