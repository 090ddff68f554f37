package render

// markCycles sets isInCycle on the entries that deploy each other, unless an entry outside of their cycle deploys one of them.
// Argo CD manages itself in that way: its installation contains the Application whose directory has the Application of that installation.
func markCycles(entries []*candidate) {
	listDeployers := indexDeployers(entries)
	ancestors := map[*candidate]map[*candidate]bool{}
	for _, e := range entries {
		if e.targetDirectories != nil {
			ancestors[e] = findAncestors(e, listDeployers)
		}
	}
	for e, own := range ancestors {
		e.isInCycle = own[e]
		for ancestor := range own {
			e.isInCycle = e.isInCycle && ancestors[ancestor][e]
		}
	}
}

// findAncestors returns the entries that deploy e, transitively. It includes e only if e is in a cycle.
func findAncestors(e *candidate, listDeployers func(*candidate) []*candidate) map[*candidate]bool {
	ancestors := map[*candidate]bool{}
	for queue := listDeployers(e); len(queue) > 0; queue = queue[1:] {
		if next := queue[0]; !ancestors[next] {
			ancestors[next] = true
			queue = append(queue, listDeployers(next)...)
		}
	}
	return ancestors
}
