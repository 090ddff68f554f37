package pipeline

import (
	"context"

	"keda-preflight/preflight/internal/collect"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/render"
	"keda-preflight/preflight/internal/render/renderer"
	"keda-preflight/preflight/internal/source"
	"keda-preflight/preflight/internal/source/fetch"
	"keda-preflight/preflight/internal/source/vfs"
	"keda-preflight/preflight/internal/variant"
	"keda-preflight/preflight/internal/worker"
)

// caches are shared by the change and its baseline.
type caches struct {
	fetcher *fetch.Fetcher
	renders *renderer.Cache
	// parses is nil without --baseline.
	parses *source.ParseCache
}

// revision is one side of a run: the change or its baseline. It is immutable.
type revision struct {
	collect.Request
	caches
	ctx        context.Context
	session    *collect.Session
	fileSystem vfs.FS
}

// openBaseline returns the revision of --baseline. It has only the paths of -f, so what other flags supply counts as new.
func (r *revision) openBaseline() (*revision, error) {
	fileSystem, err := source.OpenBaseline(r.ctx, r.fetcher, r.Baseline, r.Manifests)
	if err != nil {
		return nil, err
	}
	request := r.Request
	request.Chart.Ref, request.Chart.Version = "", ""
	request.ArgoCDApp, request.FluxRelease, request.Progress = "", "", nil
	return &revision{Request: request, caches: r.caches, ctx: r.ctx, session: r.session.Fork(request), fileSystem: fileSystem}, nil
}

func (r *revision) reportProgress(stage string) {
	if r.Progress != nil {
		r.Progress(stage)
	}
}

// localInput is the part of the change that can be read without the cluster.
type localInput struct {
	files  *source.Files
	charts flagCharts
}

func (r *revision) readInput() (localInput, error) {
	if !r.NamesObjects() {
		return localInput{}, nil
	}
	r.reportProgress("reading the change")
	// Reading standard input or a pipe may block forever.
	return worker.Wait(r.ctx, "reading the change", func() (local localInput, err error) {
		request := source.Request{Paths: r.Manifests, Exclude: r.Exclude, Stdin: r.Stdin, Cache: r.parses}
		local.files, err = source.Read(r.ctx, r.fileSystem, request)
		if err != nil {
			return local, err
		}
		worker.Prepare(local.files.CountRenders(render.IsOwner))
		if r.Chart.Ref != "" && !needsFetch(&r.Request) {
			local.charts, err = r.readCharts()
		}
		return local, err
	})
}

// splitVariants splits f by destination and by conflicting definitions, and returns notes for the report.
func (r *revision) splitVariants(f *model.Facts, requestedKEDA *model.KEDA) (variants []*model.Facts, notes []string) {
	variants, notes = variant.Split(f)
	if len(variants) > 1 {
		for _, each := range variants {
			_ = r.deriveFacts(each, requestedKEDA) // The whole change was validated against the flags.
		}
	}
	return variants, notes
}

// collectVariants runs the collect stage for the baseline.
func (r *revision) collectVariants(change renderedChange) []*model.Facts {
	facts := r.session.ReadCluster(change.forCollectors)
	r.session.CompleteUnits(facts)
	variants, _ := r.splitVariants(facts, change.requestedKEDA)
	r.session.ReadVariants(variants)
	return variants
}

// assumeBaselineKEDA treats the baseline's KEDA as installed if the change upgrades it, and no cluster or flag specifies one.
func (r *revision) assumeBaselineKEDA(whole *model.Facts, variants []*model.Facts) {
	for _, f := range variants {
		if f.Change.Baseline == nil || !f.Cluster.APIsOnly || !r.FromKEDA.IsZero() {
			continue
		}
		old, next := f.Change.Baseline.Change.KEDA, f.Change.KEDA
		if old != nil && next != nil && (old.Version != next.Version || old.Chart != next.Chart) {
			installed := model.Known([]model.KEDA{*old})
			f.Cluster.KEDA, f.Cluster.Operators = installed, installed
			whole.Cluster.KEDA, whole.Change.KEDA = installed, next
		}
	}
}
