package matrix

import (
	"cmp"
	"fmt"
	"slices"
)

const nodes = "nodes"

// Component is a part of a cluster other than Kubernetes and KEDA: the nodes, or one installation of an add-on.
type Component struct {
	// Name is "nodes" or an add-on's.
	Name string
	// Instance distinguishes installations of one add-on. For the nodes it is their distribution, if known.
	Instance string
	// Version is, for the nodes, that of the oldest kubelet or kube-proxy.
	Version Version
	// Target is the version that an add-on must reach. If it is zero, the add-on moves only as Kubernetes requires.
	Target Version
}

// Move is a Step of Kubernetes or KEDA or, when Component is set, the upgrade of that to To.
type Move struct {
	Step
	Component Component
	To        Version
}

// MoveKind is the type of component that a Move upgrades.
type MoveKind int

// The kinds of Move.
const (
	KubernetesMove MoveKind = iota
	KEDAMove
	NodesMove
	AddOnMove
)

// Kind returns the type of component that the move upgrades.
func (m Move) Kind() MoveKind {
	switch {
	case m.ChangesKEDA():
		return KEDAMove
	case m.Before.Kubernetes != m.After.Kubernetes:
		return KubernetesMove
	case m.Component.Name == nodes:
		return NodesMove
	default:
		return AddOnMove
	}
}

// Order is [Matrix.Plan] with the other components of a cluster, which move only if Kubernetes does or they have a Target.
// The nodes stay within their version skew and end on the target. An add-on skips no required version,
// has the lowest distance from its windows, and then the fewest upgrades.
func (m *Matrix) Order(from, to Pair, others []Component) ([]Move, error) {
	return m.order(from, to, others, m.FindPatchedDefect)
}

// Components depend on Kubernetes and not on each other, so the best routes of each, merged, are the best plan.
func (m *Matrix) order(from, to Pair, others []Component, findDefect func(Version) (string, bool)) ([]Move, error) {
	from.Kubernetes, to.Kubernetes = from.Kubernetes.WithoutPatch(), to.Kubernetes.WithoutPatch()
	start := &route{position: position{from.KEDA, from.Kubernetes}}
	keda := &routeCursor{space: m.newKEDASearchSpace(from.KEDA, to, findDefect), current: start}
	if to != (Pair{}) || !slices.ContainsFunc(others, func(other Component) bool { return !other.Target.IsZero() }) {
		var err error
		if keda, err = m.findKEDARoute(from, to, findDefect); err != nil {
			return nil, err
		}
	}
	end := keda.current
	for end.next != nil {
		end = end.next
	}
	cursors := []*routeCursor{keda}
	for _, other := range others {
		if end.kubernetes == from.Kubernetes && other.Target.IsZero() {
			continue
		}
		cursor, err := m.findComponentRoute(other, from.Kubernetes, end.kubernetes)
		if err != nil {
			return nil, err
		}
		cursors = append(cursors, cursor)
	}
	return m.mergeRoutes(cursors), nil
}

// routeCursor is the current position of a component on its route. KEDA's has the zero Component.
type routeCursor struct {
	component Component
	space     searchSpace
	current   *route
}

func (m *Matrix) findKEDARoute(from, to Pair, findDefect func(Version) (string, bool)) (*routeCursor, error) {
	if err := m.validateEndpoints(from, to); err != nil {
		return nil, err
	}
	t, start := m.newKEDASearchSpace(from.KEDA, to, findDefect), position{from.KEDA, from.Kubernetes}
	if !to.KEDA.IsZero() && t.goal.release.Compare(from.KEDA) < 0 && !t.getCompatibility(start).isBroken {
		return nil, fmt.Errorf("KEDA %s is older than the %s that runs: a plan only upgrades", to.KEDA, from.KEDA)
	}
	best := newSearch(m, t).findRoute(start)
	if best == nil {
		return nil, m.explainNoPath(from, to)
	}
	return &routeCursor{space: t, current: best}, nil
}

func (m *Matrix) findComponentRoute(c Component, from, to Version) (*routeCursor, error) {
	cursor := &routeCursor{component: c}
	start := position{c.Version, from}
	if c.Name == nodes {
		// Nodes that are ahead of the control plane wait for it.
		cursor.space = m.newNodesSearchSpace(to, c.Instance)
		start.release = slices.MinFunc([]Version{c.Version.WithoutPatch(), from}, Version.Compare)
	} else {
		addOn, _ := m.AddOn(c.Name)
		if _, ok := addOn.Row(c.Version); !ok {
			return nil, fmt.Errorf("%s %s is %w", c.Name, c.Version, ErrNotCovered)
		}
		target, err := addOn.resolveTarget(c.Version, c.Target)
		if err != nil {
			return nil, err
		}
		cursor.space = addOn.newSearchSpace(position{target, to})
	}
	if cursor.current = newSearch(m, cursor.space).findRoute(start); cursor.current == nil {
		return nil, fmt.Errorf("%w for %s", ErrNoPath, c.Name)
	}
	return cursor, nil
}

// mergeRoutes lists all the upgrades on one minor of Kubernetes before it moves to the next.
func (m *Matrix) mergeRoutes(cursors []*routeCursor) []Move {
	var moves []Move
	keda := cursors[0]
	pair := func() Pair { return Pair{keda.current.release, keda.current.kubernetes} }
	for {
		byPriority := func(a, b *routeCursor) int { return cmp.Compare(a.getPriority(), b.getPriority()) }
		for _, cursor := range slices.SortedStableFunc(slices.Values(cursors), byPriority) {
			for cursor.current.next != nil && cursor.current.next.kubernetes == cursor.current.kubernetes {
				before, move := pair(), Move{Component: cursor.component}
				if cursor != keda {
					move.Component.Version, move.To = cursor.current.release, cursor.current.next.release
				}
				cursor.current = cursor.current.next
				move.Step = m.newStep(before, pair())
				moves = append(moves, move)
			}
		}
		if keda.current.next == nil {
			return moves
		}
		before := pair()
		for _, cursor := range cursors {
			cursor.current = cursor.current.next
		}
		moves = append(moves, Move{Step: m.newStep(before, pair())})
	}
}

// getPriority orders broken components first, then those outside their window, then the nodes, then all others.
func (cursor *routeCursor) getPriority() int {
	state := cursor.space.getCompatibility(cursor.current.position)
	switch {
	case state.isBroken:
		return 0
	case state.windowDistance > 0:
		return 1
	case cursor.component.Name == nodes:
		return 2
	default:
		return 3
	}
}

func (m *Matrix) newStep(before, after Pair) Step {
	state := m.indexKEDACompatibility()[position{after.KEDA.WithoutPatch(), after.Kubernetes}]
	step := Step{Before: before, After: after, Tested: state.windowDistance == 0}
	if step.ChangesKEDA() {
		chart, _ := m.ChartOn(after.KEDA, after.Kubernetes)
		step.Chart = chart.Version
	}
	return step
}
