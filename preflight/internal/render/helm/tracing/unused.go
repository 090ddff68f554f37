// Package tracing finds the values that a new chart version ignores, and the keys that replace them.
// It renders both versions with edited values, and compares the output. The result is that of editing one value at a time, with fewer
// renders: none if both versions render the same objects, one for all values that are printed, and one for all that have no effect.
package tracing

import (
	"context"
	"maps"
	"slices"
	"sync"

	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/parallel"
	"keda-preflight/preflight/internal/render/helm"
	"keda-preflight/preflight/internal/worker"
)

// FindUnusedValues returns the values that affect the unit's current chart and do not affect its next chart.
func FindUnusedValues(ctx context.Context, unit *model.Unit) model.Fact[[]model.UnusedValue] {
	next, current := helm.GetJob(unit.Chart), helm.GetJob(unit.Current.Chart)
	if len(unit.Chart.Values) == 0 || equalCharts(next.Chart, current.Chart) || equalRenders(current, next) {
		return model.Known[[]model.UnusedValue](nil)
	}
	out, err := traceJob.Run(ctx, next.Activity(), traceInput{Current: current, Next: next})
	switch {
	case err != nil && ctx.Err() != nil:
		reason := "the check for unused values timed out: " + context.Cause(ctx).Error()
		return model.Found[[]model.UnusedValue](nil, &model.MissingData{Reason: reason, Kind: model.TimedOut})
	case err != nil:
		return newFailedResult(err.Error())
	case len(out.Errors) > 0:
		return newFailedResult(out.Errors[0].Message)
	}
	return model.Known(out.Unused)
}

func newFailedResult(cause string) model.Fact[[]model.UnusedValue] {
	missing := &model.MissingData{Reason: "the check for unused values failed: " + cause, Kind: model.UntracedValues}
	return model.Found[[]model.UnusedValue](nil, missing)
}

// comparison evaluates the values of one release against two versions of its chart.
type comparison struct {
	next *probe
	// current is nil for a stored chart that cannot be rendered without its subcharts.
	current    *probe
	currentJob *helm.Job
	// userValues are the next chart's values. suppliedValues exclude those that come from a wrapper chart's values.yaml.
	userValues, suppliedValues, currentDefaults model.Values
	nextObjects                                 objectIndex
	search                                      *replacementSearch
	// storedSettings caches the settings of the stored manifest.
	storedSettings settingsByObject
}

type traceInput struct{ Current, Next *helm.Job }

type traceOutput struct {
	Unused []model.UnusedValue
	Errors []model.RenderError
}

var traceJob = worker.Define("trace", compareValues)

func compareValues(input traceInput) traceOutput {
	c, renderErrors := newComparison(input)
	if len(renderErrors) > 0 {
		return traceOutput{Errors: renderErrors}
	}
	unused := c.confirmUnused(c.findSuspects())
	return traceOutput{Unused: append(unused, c.findMisinterpreted(unused)...)}
}

func newComparison(input traceInput) (*comparison, []model.RenderError) {
	j := input.Next
	next, currentJob := j.WithWrapperValues(), input.Current.WithWrapperValues()
	c := &comparison{currentJob: currentJob, userValues: next.Values, suppliedValues: j.Values, currentDefaults: currentJob.Chart.Root.Values}
	if currentJob.Stored {
		currentJob = withLibraryTemplates(currentJob, next)
	}
	var err, currentErr error
	var preparing sync.WaitGroup
	preparing.Go(func() { c.current, currentErr = newProbe(currentJob) })
	c.next, err = newProbe(next)
	preparing.Wait()
	if err != nil {
		return nil, helm.ConvertTemplateError(err, j.NewRedactor())
	}
	switch {
	case currentErr == nil:
		c.currentDefaults = c.current.defaults
	case currentJob.Stored:
		c.current = nil
	default:
		return nil, helm.ConvertTemplateError(currentErr, currentJob.NewRedactor())
	}
	return c, nil
}

// findSuspects returns the values that both charts receive, and that the next chart does not read or expects in another type.
func (c *comparison) findSuspects() (suspects []model.UnusedValue) {
	var edits []edit
	retyped := c.userValues.Retyped(c.next.defaults)
	isOutputEqual := c.current != nil && equalOutputs(c.current, c.next)
	for key, value := range c.userValues.Leaves() {
		mayBeLost := !isOutputEqual || c.currentJob.Stored && c.isOutsideRecord(key)
		if !mayBeLost || !c.isCurrentOverride(key, value) {
			continue
		}
		if index := slices.IndexFunc(retyped, func(r model.Retyped) bool { return key.Under(r.Key) && r.IsStructural() }); index >= 0 {
			suspects = append(suspects, model.UnusedValue{Key: key, Retyped: &retyped[index]})
		} else if e, changesValues := c.next.newRemoval(key); changesValues {
			edits = append(edits, e)
		} else {
			edits = append(edits, c.next.newMutation(key))
		}
	}
	for _, key := range c.next.findUnreadKeys(c.next.omitPrintedValues(edits)) {
		suspects = append(suspects, model.UnusedValue{Key: key})
	}
	return suspects
}

// isCurrentOverride is false for a value that equals the current default, as most values in a copied values.yaml do.
func (c *comparison) isCurrentOverride(key model.Key, value any) bool {
	currentValue, isSupplied := model.Values(c.currentJob.Values).At(key)
	defaultValue, hasDefault := c.currentDefaults.At(key)
	if !isSupplied && c.currentJob.Stored {
		// A record merges a parent's values for a subchart with the subchart's defaults.
		_, isSuppliedNext := c.suppliedValues.At(key)
		return hasDefault && !isSuppliedNext && equalValues(defaultValue, value)
	}
	return isSupplied && (!hasDefault || !equalValues(currentValue, defaultValue))
}

func (c *comparison) confirmUnused(suspects []model.UnusedValue) (unused []model.UnusedValue) {
	effects := c.findCurrentEffects(suspects)
	if len(suspects) == 0 || len(effects) == 0 && !c.currentJob.Stored {
		return nil
	}
	c.nextObjects = newObjectIndex(c.next.base, collectObjectNames(c.getCurrentFiles()))
	var mutations []edit
	for _, suspect := range suspects {
		id := suspect.Key.Pointer()
		all, isTraced := effects[id]
		effects[id] = c.nextObjects.findUnmet(all)
		isInferred := !isTraced && c.currentJob.Stored && c.inferUnusedFromRecord(suspect.Key, effects)
		if isInferred || c.isUnused(suspect, all, effects[id]) {
			unused = append(unused, suspect)
			if suspect.Retyped == nil {
				mutations = append(mutations, c.next.newMutation(suspect.Key))
			}
		}
	}
	// A value that equals a default in a template is read, although only a different value changes the output.
	unread := c.next.findUnreadKeys(mutations)
	unused = slices.DeleteFunc(unused, func(value model.UnusedValue) bool {
		return value.Retyped == nil && !slices.ContainsFunc(unread, func(key model.Key) bool { return slices.Equal(key, value.Key) })
	})
	for i := range unused {
		if value := &unused[i]; value.Retyped == nil {
			value.MovedTo = c.findReplacementKeys(value.Key, effects[value.Key.Pointer()])
		}
	}
	return unused
}

func (c *comparison) getCurrentFiles() map[string]string {
	if c.currentJob.Stored {
		return map[string]string{"": c.currentJob.Manifest}
	}
	return c.current.base
}

// findMisinterpreted returns the remaining values of the old type that have a new effect in the next chart. For example, a map is true
// in a condition, even if it contains only enabled: false.
func (c *comparison) findMisinterpreted(unused []model.UnusedValue) (misinterpreted []model.UnusedValue) {
	current := sync.OnceValue(func() objectIndex { return newObjectIndex(c.getCurrentFiles(), collectObjectNames(c.next.base)) })
	for _, retyped := range c.userValues.Retyped(c.next.defaults) {
		currentValue, _ := c.currentDefaults.At(retyped.Key)
		isKnown := slices.ContainsFunc(unused, func(value model.UnusedValue) bool { return value.Key.Under(retyped.Key) })
		if isKnown || !retyped.IsStructural() || model.TypeOf(currentValue) != retyped.Specified {
			continue
		}
		changed, _ := c.next.findChangedFiles([]edit{{key: retyped.Key, unset: true}}, nil) // A required value yields no changes.
		suspect := model.UnusedValue{Key: retyped.Key, Retyped: &retyped}
		if effects := c.next.listEffects(changed); len(effects) > 0 && c.isUnused(suspect, effects, current().findUnmet(effects)) {
			misinterpreted = append(misinterpreted, suspect)
		}
	}
	return misinterpreted
}

// isUnused is false if the next chart produces the value's effects anyway. A value of another type is unused only if none of the
// settings that it added remains.
func (c *comparison) isUnused(suspect model.UnusedValue, all, unmet []effect) bool {
	if suspect.Retyped == nil {
		return len(unmet) > 0
	}
	currentValue, _ := c.currentDefaults.At(suspect.Retyped.Key)
	return model.TypeOf(currentValue) != suspect.Retyped.Expected && len(unmet) > 0 &&
		len(lists.Filter(unmet, effect.isAdded)) == len(lists.Filter(all, effect.isAdded))
}

// findCurrentEffects returns the effects of each suspect in the current chart, by JSON pointer.
func (c *comparison) findCurrentEffects(suspects []model.UnusedValue) map[string][]effect {
	effects := map[string][]effect{}
	if c.current == nil {
		return effects
	}
	var edits []edit
	var results []editResult
	for _, suspect := range suspects {
		if e, changesValues := c.current.newRemoval(suspect.Key); c.current.isSubchartToggle(e) {
			results = append(results, c.current.bisect([]edit{e}, nil)...)
		} else if changesValues {
			edits = append(edits, e)
		}
	}
	for _, o := range append(results, c.current.bisect(edits, nil)...) {
		// A required value cannot be unset, so it is mutated.
		if o.err != nil {
			o.changed, _ = c.current.findChangedFiles([]edit{c.current.newMutation(o.key)}, nil)
		}
		effects[o.key.Pointer()] = c.current.listEffects(o.changed)
	}
	return effects
}

func collectObjectNames(files map[string]string) map[objectName]bool {
	names := map[objectName]bool{}
	for _, objects := range parallel.Map(slices.Collect(maps.Values(files)), parseObjects) {
		for _, object := range objects {
			names[getObjectName(object)] = true
		}
	}
	return names
}
