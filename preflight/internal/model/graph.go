package model

import (
	"crypto/sha256"
	"path/filepath"
	"slices"
)

// Checksum is a SHA-256 of the inputs of a rendering. It is equal for equal inputs in the change and in the baseline.
type Checksum [sha256.Size]byte

// Graph is the deployment graph: which roots deploy which owners, and what each of them reads and renders.
//
// Every path in it is the absolute, symlink-free path in the working tree, also in the graph of a baseline.
// Only the stage that creates or clones a Graph modifies it.
type Graph struct {
	// Nodes are in render order. Nodes that failed or are unresolved are included.
	Nodes []*GraphNode
	// RootOf maps the name of each discovered file, kustomization and chart to the root through which it is evaluated.
	RootOf map[string]*Root
	// Manifests merges the plain objects of the roots by destination and applier. Units has all other units.
	Manifests, Units []*Unit
	// RegisteredClusters are the names of the clusters for which the input has an Argo CD cluster Secret.
	RegisteredClusters map[string]bool
	// Controllers reconcile the units that have no owner in the input.
	Controllers Controllers
	Notes       []string
	// UnaffectedDestinations are those in which the change modifies nothing. It is empty unless rendering was incremental.
	UnaffectedDestinations map[string]bool

	readers            map[string][]*GraphNode
	deployed, releases map[OwnerKey]*GraphNode
}

// Root is a file, a kustomization or a chart at which rendering starts. It is immutable.
type Root struct {
	// Name is the path as the user would write it. Name and Path are empty for objects that a flag supplies.
	Name, Path string
	// DeclaresOwners is true if it contains a Kustomization, an Application or a set.
	DeclaresOwners bool
	// IsSelfManaged is true if it deploys the directory that contains it, as the output of `flux bootstrap` does.
	IsSelfManaged bool
	// IsOrphan is true if the repository has entry points and none of them reaches it.
	IsOrphan bool
	// IsInvalid is true for a file that cannot be parsed. It may be an entry point, even if IsOrphan is true.
	IsInvalid bool
}

// OwnerKey identifies an owner in one cluster, in the change and in the baseline.
type OwnerKey struct {
	Cluster string
	Ref
}

// GraphNode is the rendering of one root, or of one owner: an Application, a Kustomization, a HelmRelease or a set.
type GraphNode struct {
	// Root is the root from which the node was first reached.
	Root *Root
	// Owner and Parent are nil for the node of a root. Parent is the first node that rendered Owner,
	// and is not in Graph.Nodes if another root superseded it.
	Owner  *Object
	Parent *GraphNode
	// IsUserSupplied is true if Owner comes from a root's files or from a flag, and not from a chart or another owner.
	IsUserSupplied bool
	// Cluster is the cluster that Owner is applied to. Its units may have other destinations.
	Cluster string
	// Children are the owners that the node deploys.
	Children []*GraphNode
	// Units has one unit for each source of an Application, and usually one for any other node.
	Units []*Unit
	// Files are the files that it read, and Directories those of which it may have read any file.
	Files, Directories []string
	// Sources are the remote repositories, charts and files that it requested, without credentials.
	Sources []string
	// References are the objects that it used as a source, as values or as variables.
	References []*Object
	// Unreferenced is true if no deployed root reaches it.
	Unreferenced bool
	// InputDigest covers all inputs of a node that was not rendered, and ReleaseDigest the inputs that make Flux upgrade a
	// HelmRelease. Both are zero in a run without a baseline.
	InputDigest, ReleaseDigest Checksum
	// FootprintDigest covers the inputs of its builds and charts. It is zero unless rendering was incremental and they are all known.
	FootprintDigest Checksum
}

// NodeState is the outcome of rendering a node.
type NodeState int

// The states of a node, in order of severity.
const (
	// Rendered means that all its objects are known.
	Rendered NodeState = iota
	// Unresolved means that an input is unavailable to this run. The real tool may render it.
	Unresolved
	// Failed means that the real tool cannot render it either.
	Failed
)

// State returns the outcome of rendering the unit.
func (u *Unit) State() NodeState {
	switch {
	case u.HasRenderErrors():
		return Failed
	case u.MissingData == nil:
		return Rendered
	case u.MissingData.Kind == InvalidSource, u.MissingData.Kind == InvalidDirectory:
		return Failed
	}
	return Unresolved
}

// State returns the most severe state of the node's units.
func (n *GraphNode) State() NodeState {
	state := Rendered
	for _, unit := range n.Units {
		state = max(state, unit.State())
	}
	return state
}

// Key identifies the node of an owner.
func (n *GraphNode) Key() OwnerKey { return OwnerKey{n.Cluster, n.Owner.Identity()} }

// NewGraph returns a graph with nodes, and indexes them for the queries.
func NewGraph(nodes []*GraphNode) *Graph {
	g := &Graph{Nodes: nodes}
	g.buildIndexes()
	return g
}

func (g *Graph) buildIndexes() {
	g.readers, g.deployed, g.releases = map[string][]*GraphNode{}, map[OwnerKey]*GraphNode{}, map[OwnerKey]*GraphNode{}
	for _, node := range g.Nodes {
		for _, path := range slices.Concat(node.Files, node.Directories) {
			g.readers[path] = append(g.readers[path], node)
		}
		if node.Owner == nil {
			continue
		}
		key := node.Key()
		if node.ReleaseDigest != (Checksum{}) && (!node.Unreferenced || g.deployed[key] == nil) {
			g.releases[key] = node
		}
		if !node.Unreferenced {
			g.deployed[key] = node
		}
	}
}

func (g *Graph) filterNodes(predicate func(*GraphNode) bool) (nodes []*GraphNode) {
	for _, node := range g.Nodes {
		if predicate(node) {
			nodes = append(nodes, node)
		}
	}
	return nodes
}

// ListRoots returns the nodes that have no owner.
func (g *Graph) ListRoots() []*GraphNode {
	return g.filterNodes(func(n *GraphNode) bool { return n.Owner == nil })
}

// ListUnrendered returns the nodes that failed or are unresolved.
func (g *Graph) ListUnrendered() []*GraphNode {
	return g.filterNodes(func(n *GraphNode) bool { return n.State() != Rendered })
}

// ListOwners returns the owner of every node that has one.
func (g *Graph) ListOwners() (owners []*Object) {
	for _, node := range g.Nodes {
		if node.Owner != nil {
			owners = append(owners, node.Owner)
		}
	}
	return owners
}

// FindDeployed returns the node of an owner that a deployed root reaches, or nil.
func (g *Graph) FindDeployed(key OwnerKey) *GraphNode { return g.deployed[key] }

// FindRelease returns the node of a HelmRelease that has a ReleaseDigest, or nil. A deployed one takes precedence.
func (g *Graph) FindRelease(key OwnerKey) *GraphNode { return g.releases[key] }

// ListReaders returns the nodes that read path or a directory that contains it. A node may be listed more than once.
func (g *Graph) ListReaders(path string) (nodes []*GraphNode) {
	for ; path != filepath.Dir(path); path = filepath.Dir(path) {
		nodes = append(nodes, g.readers[path]...)
	}
	return nodes
}

// IsReadByOwner reports whether an Application, a Kustomization, a HelmRelease or a set reads path.
func (g *Graph) IsReadByOwner(path string) bool {
	return slices.ContainsFunc(g.ListReaders(path), func(n *GraphNode) bool { return n.Owner != nil })
}
