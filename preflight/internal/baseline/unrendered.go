package baseline

import (
	"cmp"
	"slices"

	"keda-preflight/preflight/internal/model"
)

// describeUnrendered returns why the current objects of a baseline's unit are unknown.
// If it failed, its tool still runs an earlier commit.
func describeUnrendered(old *model.Unit) *model.MissingData {
	if old.State() != model.Failed {
		return old.MissingData.Wrap(model.BaselineOrigin + " was not read")
	}
	return &model.MissingData{
		Reason: old.Name + " does not render at the baseline, so the objects that it deploys now are unknown", Kind: model.FailedBaseline,
	}
}

// setUnknownState marks the current state of unit as unknown, unless the cluster has supplied it.
func setUnknownState(unit *model.Unit, missing *model.MissingData) {
	if unit.Current == nil {
		unit.Current = &model.CurrentState{Origin: model.BaselineOrigin, MissingData: missing}
	}
}

// listChangedUnrendered returns the units of the baseline that were not rendered, and whose inputs the change modifies.
func (c *comparison) listChangedUnrendered() (units []*model.Unit) {
	isUnchanged := map[model.Checksum]bool{}
	for _, node := range c.Graph.ListUnrendered() {
		isUnchanged[node.InputDigest] = true
	}
	for _, old := range c.baseline.Units {
		if old.IsUnrendered() && !isUnchanged[old.Node.InputDigest] && !isExternallyDeployed(old) {
			units = append(units, old)
		}
	}
	return units
}

// isExternallyDeployed is true for a file that another program applies, so that it shares no objects with the graph.
func isExternallyDeployed(unit *model.Unit) bool {
	return unit.MissingData != nil && (unit.MissingData.Kind == model.Helmfile || unit.MissingData.Kind == model.Terraform)
}

// propagateUnrendered makes the current state unknown for all that an unrendered node of the baseline may have deployed.
// The baseline's graph lacks that node's descendants, so they only appear to be new.
func (c *comparison) propagateUnrendered() {
	roots := map[string]*model.GraphNode{}
	for _, node := range c.Graph.ListRoots() {
		roots[node.Root.Name] = node
	}
	for _, old := range c.listChangedUnrendered() {
		successor := roots[old.Node.Root.Name]
		if old.Node.Owner != nil {
			successor = c.findSuccessor(old.Node)
		}
		if old.Unreferenced && (successor == nil || successor.Unreferenced) {
			continue
		}
		missing := describeUnrendered(old)
		if successor != nil {
			c.markSubtree(successor, missing, map[*model.GraphNode]bool{})
		}
		// An owner's own units report its unknown deletions. A root's objects and a set's Applications have no such unit.
		isSet := old.Owner != nil && old.Owner.Kind == model.ApplicationSetKind
		isManifests := old.Node.Owner == nil && old.MissingData != nil && old.MissingData.Kind != model.UnrenderedChart
		isRendered := successor != nil && successor.State() == model.Rendered
		if isManifests && (successor == nil || isRendered) || isSet && isRendered {
			c.addUnknownRemovals(old, missing)
		}
	}
}

func (c *comparison) markSubtree(node *model.GraphNode, missing *model.MissingData, isVisited map[*model.GraphNode]bool) {
	if isVisited[node] {
		return
	}
	isVisited[node] = true
	for _, unit := range node.Units {
		if !c.isPaired[unit] {
			setUnknownState(unit, missing)
		}
	}
	if node.Owner == nil {
		for _, manifests := range c.Graph.Manifests {
			if manifests.Destination == node.Cluster && slices.ContainsFunc(node.Units, sharesObjectsWith(manifests)) {
				setUnknownState(manifests, missing)
			}
		}
	}
	for _, child := range node.Children {
		c.markSubtree(child, missing, isVisited)
	}
}

func sharesObjectsWith(manifests *model.Unit) func(*model.Unit) bool {
	return func(unit *model.Unit) bool {
		return slices.ContainsFunc(unit.Objects, func(object *model.Object) bool { return slices.Contains(manifests.Objects, object) })
	}
}

// addUnknownRemovals adds an empty unit for the objects that old may have deployed and the change may remove.
func (c *comparison) addUnknownRemovals(old *model.Unit, missing *model.MissingData) {
	destination, isManaged := c.findCurrentName(old.Destination)
	if !isManaged && old.Destination != "" {
		return
	}
	unit := &model.Unit{Name: old.Name, Destination: destination, Namespace: old.Namespace, Applier: old.Applier, MayPrune: true}
	unit.Applier.Tool = cmp.Or(unit.Applier.Tool, model.Kubectl)
	setUnknownState(unit, missing)
	c.Graph.Units = append(c.Graph.Units, unit)
}
