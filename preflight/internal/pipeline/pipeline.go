// Package pipeline wires the stages that produce the facts of a run: source, render, baseline and collect.
package pipeline

import (
	"context"
	"slices"
	"sync"

	"keda-preflight/preflight/internal/baseline"
	"keda-preflight/preflight/internal/collect"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/parallel"
	"keda-preflight/preflight/internal/render/renderer"
	"keda-preflight/preflight/internal/source"
	"keda-preflight/preflight/internal/source/fetch"
	"keda-preflight/preflight/internal/source/manifest"
	"keda-preflight/preflight/internal/source/vfs"
	"keda-preflight/preflight/internal/worker"
)

// Result is the input of the analysis.
type Result struct {
	// Facts has the whole change.
	Facts *model.Facts
	// Variants are what the checks run on: the change, split so that no variant has two different objects with the same name.
	Variants []*model.Facts
	Notes    []string
	// BaselineUnits are the units of --baseline. BaselineDestinations maps each destination of the change to its name there.
	BaselineUnits        []*model.Unit
	BaselineDestinations map[string]string
}

// Run reads, renders and compares the files of request, and collects the cluster's facts.
// Data that is not read before request.Timeout is recorded as missing.
//
// The stages overlap: each starts at once, and waits for an earlier one only when it needs that stage's value.
func Run(caller context.Context, request collect.Request) (Result, error) {
	limited, cancel := context.WithTimeoutCause(caller, request.Timeout, request.TimedOut())
	defer cancel()
	ctx, stop := context.WithCancel(
		worker.WithLimits(parallel.WithProgress(manifest.WithBudget(limited), request.Progress), request.Limits),
	)
	defer stop()
	failure, setFailure := context.WithCancelCause(context.Background())
	defer setFailure(nil)
	fail := func(err error) {
		setFailure(err)
		stop()
	}
	session, err := collect.Open(ctx, request, fail)
	if err != nil {
		return Result{}, err
	}
	shared := caches{fetcher: fetch.NewFetcher(request.NoFetch, request.AllowLocalRepos...), renders: renderer.NewCache(request.NoFetch)}
	if request.Cleanup != nil {
		defer request.Cleanup.Go(shared.fetcher.Close)
	} else {
		defer shared.fetcher.Close()
	}
	if request.Baseline != "" {
		shared.parses = new(source.ParseCache)
	}

	// Source.
	head := &revision{Request: request, caches: shared, ctx: ctx, session: session, fileSystem: vfs.FS{}.WithOverlay(request.Overlay)}
	awaitInput := start(head.readInput)

	// Render and compare.
	var base *revision
	getGraphs := head.buildGraph
	var awaitBase func() (renderedChange, error)
	if request.Baseline != "" {
		base, err = head.openBaseline()
		if err != nil {
			return Result{}, err
		}
		getGraphs, awaitBase = head.startBaseline(base, awaitInput)
	}
	awaitChange := sync.OnceValue(func() renderedChange {
		change, err := head.renderChange(awaitInput, getGraphs)
		if err != nil {
			fail(err)
		}
		return change
	})

	// Collect.
	facts := session.ReadCluster(func() collect.Change { return awaitChange().forCollectors() })
	if err := context.Cause(failure); err != nil {
		return Result{}, err
	}
	change := awaitChange()
	notes := slices.Concat(change.notes, session.CompleteUnits(facts))
	if request.AnyChange {
		return Result{Facts: facts}, caller.Err()
	}
	variants, splitNotes := head.splitVariants(facts, change.requestedKEDA)
	result := Result{Facts: facts, Variants: variants, Notes: append(notes, splitNotes...)}
	if base != nil && change.Change.Graph != nil {
		baseChange, _ := awaitBase()
		baseline.PairVariants(change.destinations, variants, base.collectVariants(baseChange))
		result.BaselineUnits, result.BaselineDestinations = baseChange.Change.ListAllUnits(), change.destinations
		head.assumeBaselineKEDA(facts, variants)
	}
	session.ReadVariants(variants)
	result.Notes = append(result.Notes, readSuppliedSchemas(ctx, request, variants)...)
	return result, caller.Err()
}

// start runs work in a goroutine, and returns a function that waits for its result.
func start[T any](work func() (T, error)) func() (T, error) {
	await := sync.OnceValues(work)
	go await() //nolint:errcheck // The caller receives the result.
	return await
}
