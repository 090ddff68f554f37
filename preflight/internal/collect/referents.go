package collect

import (
	"keda-preflight/preflight/internal/collect/extract/autoscaling"
	"keda-preflight/preflight/internal/input"
	"keda-preflight/preflight/internal/model"
)

// readAutoscalerDetails reads the objects that KEDA's objects refer to and, for a snapshot, the traits of their triggers' values.
func (c *collection) readAutoscalerDetails() store {
	f := c.change().Facts
	traits := readClusterWide(c, input.TriggerTraits, func() model.Fact[map[string][]model.TriggerTraits] {
		return model.Known[map[string][]model.TriggerTraits](nil)
	})
	var referents autoscaling.Referents
	if live := c.kedaObjects().Value; !f.Cluster.APIsOnly && len(live)+len(f.Change.KEDAObjects) > 0 {
		gathered := autoscaling.Gather(&f, live, c.foundKEDA().Value, func(refs []model.Ref) autoscaling.Referents {
			return c.readReferents(refs, traits.Missing())
		})
		if referents = gathered.Referents; c.AnyChange {
			traits.Value = gathered.Traits(c.Matrix)
		}
	}
	return func(f *model.Facts) {
		f.Cluster.Autoscaling.Traits, f.Cluster.Autoscaling.Referents = traits, referents
	}
}

// readReferents reads refs, and takes Deployments from the shared list.
// outdatedSnapshot is set if the snapshot predates the data that resolves references.
func (c *collection) readReferents(refs []model.Ref, outdatedSnapshot *model.MissingData) autoscaling.Referents {
	found := autoscaling.Referents{}
	var listed map[model.Ref]*model.Referent
	if c.live != nil && c.deployments().Complete {
		listed = map[model.Ref]*model.Referent{}
		for _, deployment := range c.deployments().Value {
			listed[deployment.Identity()] = &model.Referent{Environments: deployment.Environments}
		}
	}
	var rest []model.Ref
	for _, ref := range refs {
		switch {
		case outdatedSnapshot != nil:
			found[ref] = model.Fact[*model.Referent]{MissingData: outdatedSnapshot}
		case listed != nil && ref.Is("apps", "Deployment"):
			found[ref] = model.Known(listed[ref.Identity()])
		default:
			rest = append(rest, ref)
		}
	}
	for ref, object := range c.objects().Get(c.ctx, rest) {
		referent := model.Found[*model.Referent](nil, object.Missing())
		if object.Value != nil {
			referent.Value = autoscaling.ReadReferent(ref.Kind, object.Value)
			referent.Value.Redacted = referent.Value.Redacted || c.live == nil
		}
		// A snapshot of one namespace is not expected to contain the Secrets in KEDA's own namespace.
		if missing := referent.MissingData; missing != nil && missing.Kind == model.SnapshotScope {
			referent.MissingData = &model.MissingData{Reason: missing.Reason, Kind: model.NotCollected}
		}
		found[ref] = referent
	}
	return found
}
