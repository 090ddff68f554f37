package matrix

import "testing"

// oracle answers by brute force what the search must find. It shares no code with it.
type oracle struct {
	// releases has one release of each minor.
	releases []Version
	support  map[Pair]Support
}

func newOracle(m *Matrix) oracle {
	o := oracle{support: map[Pair]Support{}}
	for _, keda := range m.KEDAs() {
		o.releases = append(o.releases, keda.Newest())
		for _, kubernetes := range m.KubernetesMinors() {
			o.support[Pair{keda.Newest(), kubernetes.Version}] = m.Support(keda, kubernetes.Version)
		}
	}
	return o
}

// fewestChanges gives, for each target that tested pairs alone lead to, the fewest changes of KEDA.
// It tries every move from every pair until nothing improves.
func (o oracle) fewestChanges(start Pair, mayInstall func(Version) bool) map[Pair]int {
	reached := map[Pair]int{start: 0}
	for queue := []Pair{start}; len(queue) > 0; queue = queue[1:] {
		at := queue[0]
		for _, keda := range o.releases {
			next, changes := Pair{keda, at.Kubernetes}, reached[at]+1
			if keda == at.KEDA {
				next.Kubernetes, changes = at.Kubernetes.NextMinor(), reached[at]
			} else if !mayInstall(keda) || keda.Minor < at.KEDA.Minor && o.support[at] != Broken {
				continue
			}
			if o.support[next] == Tested && lower(reached, next, changes) {
				queue = append(queue, next)
			}
		}
	}
	fewest := map[Pair]int{}
	for at, changes := range reached {
		if o.support[at] == Tested {
			lower(fewest, at, changes)
			lower(fewest, Pair{KEDA: at.KEDA}, changes)
			lower(fewest, Pair{Kubernetes: at.Kubernetes}, changes)
		}
	}
	return fewest
}

func lower(counts map[Pair]int, key Pair, count int) bool {
	if known, ok := counts[key]; ok && known <= count {
		return false
	}
	counts[key] = count
	return true
}

func (p position) pair() Pair { return Pair{p.release, p.kubernetes} }

// summary is what a route amounts to.
type summary struct {
	tested           bool
	changes, defects int
}

// walk fails the test unless each move is one upgrade that leaves KEDA working, and the last ends at to.
func (o oracle) walk(t *testing.T, at *route, to Pair, sound func(Version) bool) summary {
	result := summary{tested: true}
	for ; at.next != nil; at = at.next {
		before, after := at.pair(), at.next.pair()
		kubernetes := before.Kubernetes.NextMinor()
		if before.KEDA != after.KEDA {
			kubernetes = before.Kubernetes
			result.changes++
			if !sound(after.KEDA) {
				result.defects++
			}
		}
		needlessRollback := after.KEDA.Minor < before.KEDA.Minor && o.support[before] != Broken
		if after.Kubernetes != kubernetes || o.support[after] == Broken || needlessRollback {
			t.Fatalf("on the way to %v: bad move from %v to %v", to, before, after)
		}
		result.tested = result.tested && o.support[after] == Tested
	}
	if end := at.pair(); to != end && to != (Pair{KEDA: end.KEDA}) && to != (Pair{Kubernetes: end.Kubernetes}) {
		t.Fatalf("the way to %v ends at %v", to, end)
	}
	result.tested = result.tested && o.support[at.pair()] == Tested
	return result
}

func TestSearchAgainstBruteForceOverAllPairs(t *testing.T) {
	m := Default()
	o := newOracle(m)
	sound := func(release Version) bool { return release.Minor != 13 && release.Minor != 15 }
	findDefect := func(release Version) (string, bool) { return "", !sound(release) }

	targets := map[Pair]bool{}
	anyWay, soundWay := map[Pair]map[Pair]int{}, map[Pair]map[Pair]int{}
	for start := range o.support {
		targets[start], targets[Pair{KEDA: start.KEDA}], targets[Pair{Kubernetes: start.Kubernetes}] = true, true, true
		anyWay[start] = o.fewestChanges(start, func(Version) bool { return true })
		soundWay[start] = o.fewestChanges(start, sound)
	}
	for to := range targets {
		search := newSearch(m, m.newKEDASearchSpace(o.releases[0], to, findDefect))
		for from := range o.support {
			if !to.Kubernetes.IsZero() && to.Kubernetes.Minor < from.Kubernetes.Minor {
				continue
			}
			var got summary
			if route := search.findRoute(position{from.KEDA, from.Kubernetes}); route != nil {
				got = o.walk(t, route, to, sound)
			}
			if _, want := anyWay[from][to]; got.tested != want {
				t.Fatalf("%v to %v: found a tested path: %t, want %t", from, to, got.tested, want)
			}
			if want, ok := soundWay[from][to]; ok && (got.defects > 0 || got.changes != want) {
				t.Fatalf("%v to %v: got %+v, want %d changes and no defect", from, to, got, want)
			}
		}
	}
}
