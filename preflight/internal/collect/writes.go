package collect

import (
	"keda-preflight/preflight/internal/apply"
	"keda-preflight/preflight/internal/cluster"
	"keda-preflight/preflight/internal/crd"
	"keda-preflight/preflight/internal/input"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/parallel"
)

// writeCollector collects an input that depends on a variant's CRDs and on the tool that applies each unit.
// It needs no permission beyond those of input.LiveObjects and input.Owner, or else a flag enables it.
type writeCollector struct {
	input input.Name
	// collect returns state with the input added.
	collect func(v *variantCollection, state model.LiveState) model.LiveState
}

// writeCollectors run in this order, after the rows of collectors. The others depend on the schemas.
var writeCollectors = []writeCollector{
	{input.Schema.Name, (*variantCollection).collectSchemas},
	{input.Instances.Name, (*variantCollection).collectInstances},
	{input.PolicyObjects.Name, (*variantCollection).collectPolicyObjects},
	{input.DryRun.Name, (*variantCollection).collectDryRuns},
	{input.Permissions, (*variantCollection).collectDenials},
}

// variantCollection is the collection of one variant of the change.
type variantCollection struct {
	*collection
	facts  *model.Facts
	reader *cluster.Objects
	// changedKinds has the kinds whose schema differs from the one that the server has. collectSchemas sets it.
	changedKinds map[model.Ref]bool
	// earlierDryRuns has the dry runs of the earlier variants, which share objects with this one.
	earlierDryRuns map[*model.Object]model.Fact[model.DryRun]
}

// collectLiveStates returns the complete live state of each variant.
func (c *collection) collectLiveStates(variants []*model.Facts) []model.LiveState {
	states := make([]model.LiveState, len(variants))
	dryRuns := map[*model.Object]model.Fact[model.DryRun]{}
	for i, f := range variants {
		variant := &variantCollection{collection: c, facts: f, reader: c.objects(), earlierDryRuns: dryRuns}
		// A variant's own CRDs can change the scope of a kind, and so the Ref of an object.
		states[i] = c.readLiveObjects(f.LiveState, f)
		for _, row := range writeCollectors {
			if c.Inputs.Has(row.input) {
				states[i] = row.collect(variant, states[i])
			}
		}
	}
	return states
}

func (v *variantCollection) listWrites(state model.LiveState) []apply.Write {
	var writes []apply.Write
	for _, unit := range v.facts.Change.Units {
		plan := apply.NewPlan(unit, &state)
		for _, object := range unit.Objects {
			writes = append(writes, plan.Write(object))
		}
	}
	return writes
}

// listCRDWrites is listWrites for the CRDs only.
func (v *variantCollection) listCRDWrites(state model.LiveState) []apply.Write {
	var writes []apply.Write
	for _, unit := range v.facts.Change.Units {
		plan := apply.NewPlan(unit, &state)
		for _, object := range unit.Objects {
			if crd.Is(object.Ref) {
				writes = append(writes, plan.Write(object))
			}
		}
	}
	return writes
}

// collectInstances lists the custom resources of each CRD that the change narrows.
func (v *variantCollection) collectInstances(state model.LiveState) model.LiveState {
	if v.facts.Cluster.APIsOnly {
		return state
	}
	instances := map[*model.Object]model.Fact[[]*model.Object]{}
	for _, write := range v.listCRDWrites(state) {
		if !write.Updates() {
			continue
		}
		installed := crd.Parse(write.Live.Value)
		if version, _, isNarrowed := crd.Narrowed(installed, crd.Parse(write.Object.JSON)); isNarrowed {
			instances[write.Object] = v.reader.List(v.ctx, installed.KindAt(version.Name))
		}
	}
	state.Instances = instances
	return state
}

// collectDryRuns sends each write that the server can evaluate before the change is applied.
func (v *variantCollection) collectDryRuns(state model.LiveState) model.LiveState {
	if !v.ServerDryRun || v.facts.Cluster.APIsOnly {
		return state
	}
	const stage = "sending dry runs"
	v.progress(stage)
	writes := v.listWrites(state)
	created := apply.IndexCreatedObjects(writes)
	send := func(write apply.Write) model.Fact[model.DryRun] {
		return v.sendDryRun(write, state.NamespacePhases[write.Object.Namespace], created)
	}
	responses := parallel.MapLimit(cluster.Concurrency, writes, parallel.Counted(v.ctx, stage, len(writes), send))

	state.DryRuns = make(map[*model.Object]model.Fact[model.DryRun], len(writes))
	for i, write := range writes {
		state.DryRuns[write.Object] = responses[i]
		v.earlierDryRuns[write.Object] = responses[i]
	}
	return state
}

func (v *variantCollection) sendDryRun(write apply.Write, namespacePhase model.Fact[string], created apply.CreatedObjects) model.Fact[model.DryRun] {
	object := write.Object
	resource, isServed := v.facts.Cluster.Discovery.Resource(object.APIVersion, object.Kind)
	switch {
	case v.facts.Change.AlreadyChecked[object]:
		return model.LookupFact(v.earlierDryRuns, object)
	case write.Method == apply.Skip:
		return skipDryRun("the tool does not apply the object")
	case !write.Live.Complete:
		return model.Fact[model.DryRun]{MissingData: write.Live.Missing()}
	case !isServed || v.changedKinds[object.TypeRef()]:
		return skipDryRun("the server does not have its API or its new CRD yet")
	case object.Namespace != "" && namespacePhase.Complete && namespacePhase.Value != "Active" && !write.Updates():
		return skipDryRun("its namespace is not active")
	case !cluster.IsPathSafe(object.Ref):
		return skipDryRun("its name is not valid")
	}
	query := cluster.Query{APIVersion: object.APIVersion, Resource: resource.Name, Namespace: object.Namespace}
	return v.live.DryRun(v.ctx, query, write, created)
}

func skipDryRun(reason string) model.Fact[model.DryRun] {
	return model.Fact[model.DryRun]{MissingData: &model.MissingData{Reason: "no dry run was sent: " + reason, Inapplicable: true}}
}
