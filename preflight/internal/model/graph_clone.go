package model

import "slices"

// Clone returns a copy whose nodes, units, charts and objects the caller may modify. The objects' JSON is shared.
func (g *Graph) Clone() *Graph {
	c := graphCloner{map[*GraphNode]*GraphNode{}, map[*Unit]*Unit{}, map[*Object]*Object{}}
	clone := *g
	clone.Nodes = cloneEach(g.Nodes, c.cloneNode)
	clone.Manifests = cloneEach(g.Manifests, c.cloneUnit)
	clone.Units = cloneEach(g.Units, c.cloneUnit)
	clone.Notes = slices.Clone(g.Notes)
	clone.buildIndexes()
	return &clone
}

// graphCloner maps each original to its copy, so that pointers which were equal stay equal.
type graphCloner struct {
	nodes   map[*GraphNode]*GraphNode
	units   map[*Unit]*Unit
	objects map[*Object]*Object
}

func cloneEach[T any](items []*T, clone func(*T) *T) []*T {
	items = slices.Clone(items)
	for i, item := range items {
		items[i] = clone(item)
	}
	return items
}

// cloneOnce returns the copy of original in copies. isNew is true if this call made it, so that its pointers are still the original's.
func cloneOnce[T any](copies map[*T]*T, original *T) (clone *T, isNew bool) {
	if original == nil || copies[original] != nil {
		return copies[original], false
	}
	copies[original] = new(*original)
	return copies[original], true
}

func (c graphCloner) cloneObject(original *Object) *Object {
	object, _ := cloneOnce(c.objects, original)
	return object
}

func (c graphCloner) cloneNode(original *GraphNode) *GraphNode {
	node, isNew := cloneOnce(c.nodes, original)
	if !isNew {
		return node
	}
	node.Owner = c.cloneObject(node.Owner)
	node.Parent = c.cloneNode(node.Parent)
	node.Children = cloneEach(node.Children, c.cloneNode)
	node.Units = cloneEach(node.Units, c.cloneUnit)
	node.References = cloneEach(node.References, c.cloneObject)
	return node
}

func (c graphCloner) cloneUnit(original *Unit) *Unit {
	unit, isNew := cloneOnce(c.units, original)
	if !isNew {
		return unit
	}
	unit.Node = c.cloneNode(unit.Node)
	unit.Owner = c.cloneObject(unit.Owner)
	unit.Objects = cloneEach(unit.Objects, c.cloneObject)
	unit.Problems = slices.Clone(unit.Problems)
	for i := range unit.Problems {
		unit.Problems[i].Object = c.cloneObject(unit.Problems[i].Object)
	}
	if unit.Chart != nil {
		unit.Chart = new(*unit.Chart)
		unit.Chart.PinnedBy = c.cloneObject(unit.Chart.PinnedBy)
	}
	if unit.Current != nil {
		unit.Current = new(*unit.Current)
		unit.Current.Objects = cloneEach(unit.Current.Objects, c.cloneObject)
	}
	return unit
}
