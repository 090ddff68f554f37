package matrix

import (
	"cmp"
	"slices"
)

// newKEDASearchSpace excludes each Kubernetes that does not serve an API that KEDA needs. The zero KEDA is compatible with all.
func (m *Matrix) newKEDASearchSpace(running Version, goal Pair, findDefect func(Version) (string, bool)) searchSpace {
	compatibilities := m.indexKEDACompatibility()
	t := searchSpace{
		goal: position{goal.KEDA, goal.Kubernetes},
		getCompatibility: func(current position) compatibility {
			return compatibilities[position{current.release.WithoutPatch(), current.kubernetes}]
		},
		isDefective: func(release Version) bool {
			_, isDefective := findDefect(release)
			return isDefective
		},
	}
	// The best patch is the newest with no known defect, or else the newest.
	bestPatch := func(keda KEDA) Version {
		withoutDefect, _ := findLast(keda.Releases, func(release Version) bool { return !t.isDefective(release) })
		return cmp.Or(withoutDefect, keda.Newest())
	}
	if keda, ok := m.KEDA(goal.KEDA); ok && !goal.KEDA.HasPatch {
		t.goal.release = bestPatch(keda)
		if goal.KEDA.covers(running) && (!running.HasPatch || running.Compare(t.goal.release) > 0) {
			t.goal.release = running
		}
	}
	if !goal.KEDA.IsZero() {
		t.releases = append(t.releases, t.goal.release)
	}
	for _, keda := range slices.Backward(m.KEDAs()) {
		if !running.IsZero() && (goal.KEDA.IsZero() || keda.Version.CompareMinor(goal.KEDA) < 0) {
			t.releases = append(t.releases, bestPatch(keda))
		}
	}
	return t
}

func (m *Matrix) indexKEDACompatibility() map[position]compatibility {
	return derive(m, compatibility{}, func() map[position]compatibility {
		all := map[position]compatibility{}
		for _, keda := range m.KEDAs() {
			for _, kubernetes := range m.KubernetesMinors() {
				all[position{keda.Version, kubernetes.Version}] = compatibility{
					isBroken:       m.Support(keda, kubernetes.Version) == Broken,
					windowDistance: keda.Tested.distanceTo(kubernetes.Version),
				}
			}
		}
		return all
	})
}

// newNodesSearchSpace excludes the positions outside the version skew. Its goal is the control plane's minor.
func (m *Matrix) newNodesSearchSpace(goal Version, distribution string) searchSpace {
	t := searchSpace{
		goal: position{goal, goal},
		getCompatibility: func(current position) compatibility {
			return compatibility{isBroken: !m.NodeWindow(current.release, distribution).Contains(current.kubernetes)}
		},
	}
	for _, minor := range slices.Backward(m.KubernetesMinors()) {
		t.releases = append(t.releases, minor.Version)
	}
	return t
}

// newSearchSpace excludes no position, because an add-on usually runs outside its window. A zero release in goal is unconstrained.
func (a AddOn) newSearchSpace(goal position) searchSpace {
	t := searchSpace{
		goal: goal,
		getCompatibility: func(current position) compatibility {
			row, _ := a.Row(current.release)
			return compatibility{windowDistance: row.distanceTo(current.kubernetes)}
		},
		skipsVersion: func(from, to Version) bool {
			_, reason := a.FindSkippedVersion(from, to)
			return reason != NotSkipped
		},
	}
	if !goal.release.IsZero() {
		t.releases = append(t.releases, goal.release)
	}
	for _, row := range slices.Backward(a.Versions) {
		if goal.release.IsZero() || row.Version.CompareMinor(goal.release) < 0 {
			t.releases = append(t.releases, cmp.Or(row.Release, row.Version))
		}
	}
	t.releases = slices.CompactFunc(t.releases, func(a, b Version) bool { return a.CompareMinor(b) == 0 })
	return t
}
