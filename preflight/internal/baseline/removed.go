package baseline

import (
	"bytes"
	"cmp"
	"slices"

	"keda-preflight/preflight/internal/apply"
	"keda-preflight/preflight/internal/gitops"
	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/model"
)

// newRemovedUnit returns an empty unit that replaces old if the change deletes old's objects, and otherwise nil.
func (c *comparison) newRemovedUnit(old *model.Unit) *model.Unit {
	cluster, isManaged := c.findCurrentName(old.Node.Cluster)
	destination, _ := c.findCurrentName(old.Destination)
	removed := &model.Unit{
		Name: old.Name, Source: old.Source, File: old.File, Owner: old.Owner,
		Destination: destination, Namespace: old.Namespace, Applier: old.Applier, Sync: old.Sync,
	}
	// sibling is another source of the same Application that remains.
	sibling := c.pairedByKey[newUnitKey(old, old.Destination)]
	isRootUnrendered := slices.ContainsFunc(c.Graph.Units, func(unit *model.Unit) bool {
		return unit.IsUnrendered() && unit.Owner == nil && unit.Node.Root.Name == old.Node.Root.Name
	})
	switch {
	case !isManaged, c.baseline.RegisteredClusters[old.Destination] && !c.Graph.RegisteredClusters[destination]:
		return nil // No controller reaches a cluster whose directory or Secret is removed.
	case isRootUnrendered:
		return nil
	case sibling != nil && old.Applier.Tool == model.ArgoCD:
		removed.Sync = sibling.Sync
	case c.isOwnerRemoved(old.Node) && c.isDeletedWithObjects(old.Node):
		removed.Removed, removed.RemovedFrom = true, c.findRemainingAncestor(old.Node)
		removed.MayPrune = c.isPruningUnknown(old.Node)
		c.Destinations[destination] = old.Destination
	default:
		return nil
	}
	removed.MayMove = c.isPartial[cluster] || c.isPartial[destination]
	return removed
}

// findCurrentName returns the change's name for a destination of the baseline, and whether the change has it.
func (c *comparison) findCurrentName(old string) (string, bool) {
	for name, atBaseline := range c.Destinations {
		if atBaseline == old {
			return name, true
		}
	}
	return old, false
}

// findSuccessor returns the change's node for an owner of the baseline, or nil if the change removes the owner.
func (c *comparison) findSuccessor(old *model.GraphNode) *model.GraphNode {
	cluster, _ := c.findCurrentName(old.Cluster)
	return c.Graph.FindDeployed(model.OwnerKey{Cluster: cluster, Ref: old.Owner.Identity()})
}

// isOwnerRemoved also considers an owner removed if only other overlays still define one with its name.
func (c *comparison) isOwnerRemoved(old *model.GraphNode) bool {
	return c.findSuccessor(old) == nil || old.Parent.Owner == nil && c.isRemovedFromOverlay(old.Cluster, old.Owner.Namespace, old.Owner)
}

// findRemainingAncestor returns the closest owner above node that the change keeps, or the zero Ref.
func (c *comparison) findRemainingAncestor(node *model.GraphNode) model.Ref {
	for node = node.Parent; node.Owner != nil; node = node.Parent {
		if c.findSuccessor(node) != nil {
			return node.Owner.Ref
		}
	}
	return model.Ref{}
}

// isPruningUnknown reports whether the deletion of node starts at a removed Application that has no parent in the input.
// A parent Application may prune it, or kubectl may have applied it once.
func (c *comparison) isPruningUnknown(node *model.GraphNode) bool {
	for node.Parent.Owner != nil && c.findSuccessor(node.Parent) == nil {
		node = node.Parent
	}
	return node.Parent.Owner == nil && node.Owner.Kind == gitops.Application.Kind
}

// isDeletedWithObjects reports whether an owner that is removed from the files is deleted together with its objects.
func (c *comparison) isDeletedWithObjects(node *model.GraphNode) bool {
	if !deletionCascades(node) {
		return false
	}
	if node.Parent.Owner == nil && node.Root.IsSelfManaged && c.Graph.RootOf[node.Root.Name] == nil {
		return false // What deploys itself stops where it stands when its directory goes.
	}
	if node.Parent.Owner == nil {
		// What applies the given files is not in the input. For Flux it is nearly always a Kustomization that prunes.
		unresolved := &model.Unit{Applier: model.Applier{Tool: model.Flux}, Sync: model.Sync{Prunes: true}}
		if node.Owner.Kind == gitops.Application.Kind {
			unresolved.Applier.Tool = model.ArgoCD
		}
		return apply.NewPlan(unresolved, new(model.LiveState)).PredictRemoval(node.Owner) != apply.Retained
	}
	successor := c.findSuccessor(node.Parent)
	parent := cmp.Or(successor, node.Parent)
	switch {
	case successor == nil && !c.isDeletedWithObjects(parent), successor != nil && successor.State() != model.Rendered:
		return false
	case parent.Owner.Kind == model.ApplicationSetKind:
		policy := jsontree.At(parent.Owner.Map(), "/spec/syncPolicy/applicationsSync")
		return successor == nil || policy != "create-only" && policy != "create-update"
	}
	return slices.ContainsFunc(parent.Units, func(unit *model.Unit) bool {
		above := *unit
		above.Removed = successor == nil
		return apply.NewPlan(&above, new(model.LiveState)).PredictRemoval(node.Owner) == apply.Deleted
	})
}

func deletionCascades(node *model.GraphNode) bool {
	fields := node.Owner.Map()
	if jsontree.At(fields, "/spec/suspend") == true ||
		apply.MetadataOf(node.Owner.JSON).Annotations[model.FluxOperatorGroup+"/reconcile"] == "disabled" {
		return false
	}
	switch node.Owner.Kind {
	case gitops.Application.Kind:
		set := node.Parent.Owner
		return bytes.Contains(node.Owner.JSON, []byte("resources-finalizer.argocd.argoproj.io")) ||
			set != nil && set.Kind == model.ApplicationSetKind &&
				jsontree.At(set.Map(), "/spec/syncPolicy/preserveResourcesOnDeletion") != true
	case gitops.Kustomization.Kind:
		policy := jsontree.At(fields, "/spec/deletionPolicy")
		return policy == "Delete" || policy == "WaitForTermination" || policy != "Orphan" && jsontree.At(fields, "/spec/prune") == true
	}
	return true
}
