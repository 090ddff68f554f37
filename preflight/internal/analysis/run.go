package analysis

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
)

var (
	checkTimedOut  = message.Reason[message.External]("check-timed-out", "the check did not finish: {{.}}")
	raiseTimeout   = message.Fixed("run again with a longer --timeout")
	noResult       = message.FixedReason("no-result", "the check returned no result")
	clusterMissing = message.FixedReason("needs-cluster", model.NoCluster.Reason)
	// NoObjects is the reason to skip a check that reads the objects of a change.
	NoObjects = message.FixedReason("no-input", "no chart or manifests were specified")
)

// Run runs the checks concurrently on each variant of the change, and returns their findings.
func Run(selected []Check, variants ...*model.Facts) []model.Finding {
	return RunUntil(context.Background(), nil, selected, variants...)
}

// RunUntil is Run with a deadline: a check that has not finished when ctx ends is unknown. progress may be nil.
func RunUntil(ctx context.Context, progress func(stage string), selected []Check, variants ...*model.Facts) []model.Finding {
	results := make([]chan []model.Finding, len(selected))
	for i, check := range selected {
		results[i] = make(chan []model.Finding, 1)
		go func() {
			if findings := check.runOnVariants(ctx, variants); ctx.Err() == nil {
				results[i] <- findings
			}
		}()
	}
	var findings []model.Finding
	for i, check := range selected {
		if progress != nil {
			progress(fmt.Sprintf("running check %d of %d: %s", i+1, len(selected), check.ID))
		}
		findings = append(findings, check.awaitResult(ctx, results[i])...)
	}
	resolveExplanations(findings)
	countUndeployedPaths(findings)
	return findings
}

// awaitResult prefers a result that is ready to the end of ctx.
func (c Check) awaitResult(ctx context.Context, result <-chan []model.Finding) []model.Finding {
	select {
	case findings := <-result:
		return findings
	case <-ctx.Done():
	}
	if len(result) > 0 {
		return <-result
	}
	return []model.Finding{{
		Check:       c.ID,
		Status:      model.Unknown,
		Reason:      checkTimedOut.With(message.External(context.Cause(ctx).Error())),
		Remediation: raiseTimeout,
		Cause:       model.Cause{Kind: "timeout"},
	}}
}

func (c Check) runOnVariants(ctx context.Context, variants []*model.Facts) []model.Finding {
	var all, deployed []model.Finding
	var cache baselineCache
	isSpeculative := func(f *model.Facts) int { return lists.CountTrue(f.Change.IsSpeculative) }
	for _, variant := range slices.SortedStableFunc(slices.Values(variants), func(a, b *model.Facts) int {
		return isSpeculative(a) - isSpeculative(b)
	}) {
		findings := c.runOnVariant(ctx, variant)
		c.markBaseline(ctx, variant, findings, &cache)
		downgradeUnsetValues(&variant.Change, c.ID, findings)
		if variant.Change.IsSpeculative {
			findings = filterSpeculative(&variant.Change, findings, deployed)
		} else {
			deployed = append(deployed, findings...)
		}
		for i := range findings {
			findings[i].Check = c.ID
			if variant.Change.Destination != "" && dependsOnDestination(findings[i]) {
				findings[i].Destinations = []string{variant.Change.Destination}
			}
		}
		all = append(all, findings...)
	}
	keepPasses := len(variants) == 1 || !slices.ContainsFunc(all, model.Finding.IsProblem)
	if len(all) == 0 {
		all = []model.Finding{{Check: c.ID, Status: model.Skipped, Reason: nothingDeployed}}
	}
	return mergeFindings(all, keepPasses)
}

// runOnVariant is the only place where missing data becomes an unknown finding.
func (c Check) runOnVariant(ctx context.Context, f *model.Facts) []model.Finding {
	hasCurrentState := func(unit *model.Unit) bool { return unit.Current != nil }
	if c.NeedsCluster && f.Cluster.APIsOnly && (!c.AcceptsCurrentState || !slices.ContainsFunc(f.Change.Units, hasCurrentState)) {
		return Skip(clusterMissing)
	}
	if c.NeedsObjects && len(f.Change.Units) == 0 {
		return Skip(NoObjects)
	}
	p := NewPass(f, c.Reads)
	p.Named, p.IsCancelled = c.Named, func() bool { return ctx.Err() != nil }
	findings := c.dropPlaceholderFindings(&f.Change, c.Run(p))

	missingInputs, readChange := p.Missing()
	unknown := reportMissingInputs(f, missingInputs)
	if readChange {
		unknown = append(unknown, reportUnrenderedUnits(&f.Change, c.ID)...)
	}
	if len(unknown) > 0 {
		findings = slices.DeleteFunc(findings, func(finding model.Finding) bool { return !finding.IsProblem() })
		findings = append(findings, unknown...)
	}
	if len(findings) == 0 {
		return []model.Finding{{Status: model.Unknown, Reason: noResult}}
	}
	return findings
}

// reportMissingInputs returns one finding for each cause, in an order that does not depend on scheduling.
// Of the inputs that share a cause, the one with the shortest description is closest to it.
func reportMissingInputs(f *model.Facts, missingInputs []MissingInput) []model.Finding {
	slices.SortFunc(missingInputs, func(a, b MissingInput) int {
		return cmp.Or(
			cmp.Compare(a.RootCause(), b.RootCause()), len(a.Reason)-len(b.Reason), cmp.Compare(a.Reason, b.Reason), cmp.Compare(a.Input, b.Input),
		)
	})
	var findings []model.Finding
	for _, missingInput := range missingInputs {
		findings = append(findings, reportMissingInput(f, missingInput))
	}
	return slices.CompactFunc(findings, func(a, b model.Finding) bool {
		return a.Cause == b.Cause && a.Remediation.Key() == b.Remediation.Key()
	})
}
