package matrix

import (
	"cmp"
	"slices"
)

// search finds the lowest-cost route of one component through the minors of Kubernetes. Every move
// but a repair increases a version, so the graph is acyclic and each position is solved once.
type search struct {
	matrix *Matrix
	searchSpace
	bestRoutes map[position]*route
}

// searchSpace has the goal and the constraints of one component.
type searchSpace struct {
	// A zero version in goal is unconstrained.
	goal position
	// releases are those that a step may install, newest first.
	releases         []Version
	getCompatibility func(position) compatibility
	// skipsVersion reports whether an upgrade passes a version that must be installed on the way. It may be nil.
	skipsVersion func(from, to Version) bool
	// isDefective may be nil.
	isDefective func(Version) bool
}

// position is a release of the component on a minor of Kubernetes.
type position struct{ release, kubernetes Version }

// compatibility is the state of a component at a position. windowDistance is the number of minors outside its window.
type compatibility struct {
	isBroken       bool
	windowDistance int
}

// route is a position and the lowest-cost path from it to the goal.
type route struct {
	position
	cost cost
	next *route
}

// cost is compared field by field. An upgrade that ends outside a window adds no more to totalDistance than a step of Kubernetes does,
// but its effect lasts for all the steps on that minor, so upgradesOutsideWindow counts it too.
type cost struct {
	finalDistance, totalDistance, defects, upgradesOutsideWindow, changes, steps int
}

func (c cost) less(other cost) bool {
	return cmp.Or(c.finalDistance-other.finalDistance, c.totalDistance-other.totalDistance, c.defects-other.defects,
		c.upgradesOutsideWindow-other.upgradesOutsideWindow, c.changes-other.changes, c.steps-other.steps) < 0
}

func newSearch(m *Matrix, space searchSpace) *search {
	return &search{matrix: m, searchSpace: space, bestRoutes: map[position]*route{}}
}

// findRoute returns nil when the goal cannot be reached.
func (s *search) findRoute(current position) *route {
	if best, ok := s.bestRoutes[current]; ok {
		return best
	}
	var best *route
	if s.isGoal(current) {
		best = &route{position: current, cost: cost{finalDistance: s.getCompatibility(current).windowDistance}}
	}
	for _, next := range s.listMoves(current) {
		rest := s.findRoute(next)
		if rest == nil {
			continue
		}
		if total := s.addMove(rest.cost, current, next); best == nil || total.less(best.cost) {
			best = &route{position: current, cost: total, next: rest}
		}
	}
	s.bestRoutes[current] = best
	return best
}

func (s *search) isGoal(current position) bool {
	return !s.isBroken(current) &&
		(s.goal.release.IsZero() || current.release == s.goal.release) &&
		(s.goal.kubernetes.IsZero() || current.kubernetes == s.goal.kubernetes)
}

// listMoves returns the positions in the order that breaks ties: Kubernetes first, which permits newer releases, then the newest release.
func (s *search) listMoves(current position) []position {
	var moves []position
	if _, ok := s.matrix.Kubernetes(current.kubernetes.NextMinor()); ok && current.kubernetes != s.goal.kubernetes {
		moves = append(moves, position{current.release, current.kubernetes.NextMinor()})
	}
	isRepair := s.isBroken(current)
	for _, release := range s.releases {
		if isRepair || release.Compare(current.release) > 0 && (s.skipsVersion == nil || !s.skipsVersion(current.release, release)) {
			moves = append(moves, position{release, current.kubernetes})
		}
	}
	return slices.DeleteFunc(moves, s.isBroken)
}

func (s *search) addMove(total cost, before, after position) cost {
	total.steps++
	total.totalDistance += s.getCompatibility(after).windowDistance
	if before.release != after.release {
		total.changes++
		total.upgradesOutsideWindow += min(1, s.getCompatibility(after).windowDistance)
		if s.isDefective != nil && s.isDefective(after.release) {
			total.defects++
		}
	}
	return total
}

func (s *search) isBroken(current position) bool { return s.getCompatibility(current).isBroken }
