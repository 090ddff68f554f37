package matrix

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
)

// components reads "nodes/gke@1.29 istio@1.20.3".
func components(text string) (all []Component) {
	for word := range strings.FieldsSeq(text) {
		name, version, _ := strings.Cut(word, "@")
		name, instance, _ := strings.Cut(name, "/")
		all = append(all, Component{Name: name, Instance: instance, Version: v(version)})
	}
	return all
}

func outlineMoves(moves []Move) string {
	var words []string
	for _, move := range moves {
		switch {
		case move.Component.Name != "":
			words = append(words, fmt.Sprintf("%s@%s", move.Component.Name, move.To))
		case move.ChangesKEDA():
			words = append(words, "keda@"+move.After.KEDA.String())
		default:
			words = append(words, move.After.Kubernetes.String())
		}
	}
	return strings.Join(words, " ")
}

func TestOrder(t *testing.T) {
	for _, c := range []struct{ name, from, to, others, want string }{
		{"nodes move only when they must, and at the end", "@1.29", "@1.34", "nodes@1.29.4", "1.30 1.31 1.32 nodes@1.32 1.33 1.34 nodes@1.34"},
		{"two minors before kubelet 1.25", "@1.24", "@1.28", "nodes@1.24", "1.25 1.26 nodes@1.26 1.27 1.28 nodes@1.28"},
		{"nodes at their limit go first", "@1.29", "@1.30", "nodes@1.26.15", "nodes@1.29 1.30 nodes@1.30"},
		{"nodes past their limit", "@1.29", "@1.30", "nodes@1.21", "nodes@1.29 1.30 nodes@1.30"},
		{"nodes that are ahead wait", "@1.29", "@1.30", "nodes@1.31", "1.30 nodes@1.30"},
		{"a distribution's own limit", "@1.30", "@1.32", "nodes/eks@1.30", "1.31 nodes@1.31 1.32 nodes@1.32"},
		{"an add-on may stay", "@1.29", "@1.32", "cert-manager@1.16.1", "1.30 1.31 1.32"},
		{"an add-on that may skip", "@1.29", "@1.34", "ingress-nginx@1.9.6", "ingress-nginx@1.13.9 1.30 1.31 1.32 1.33 ingress-nginx@1.15.1 1.34"},
		{"one that may not", "@1.31", "@1.33", "cert-manager@1.14.2", "cert-manager@1.15.5 1.32 cert-manager@1.16.5 cert-manager@1.17.4 1.33"},
		{"a patch that widens the window", "@1.29", "@1.30", "ingress-nginx@1.10.1", "1.30"},
		{"a release on the way that is needed", "@1.28", "@1.32", "karpenter@0.31.0", "karpenter@0.32.10 karpenter@0.37.8 1.29 1.30 karpenter@1.0.14 1.31 karpenter@1.15.5 1.32"},
		{"an add-on for one minor follows at once", "@1.30", "@1.31", "nodes@1.30 cluster-autoscaler@1.30.1", "1.31 cluster-autoscaler@1.31.5 nodes@1.31"},
		{"and never runs ahead to save an upgrade", "@1.30", "@1.32", "cluster-autoscaler@1.30.1", "1.31 cluster-autoscaler@1.31.5 1.32 cluster-autoscaler@1.32.7"},
		{"nor from behind", "@1.30", "@1.31", "cluster-autoscaler@1.28.0", "cluster-autoscaler@1.30.7 1.31 cluster-autoscaler@1.31.5"},
		{"two installations", "@1.32", "@1.33", "ingress-nginx/a@1.12.0 ingress-nginx/b@1.13.0", "ingress-nginx@1.15.1 1.33"},
		{"KEDA's repair stays first", "2.8.0@1.26", "@1.27", "nodes@1.25 istio@1.16.0", "keda@2.12.1 istio@1.17.8 istio@1.18.7 1.27 nodes@1.27"},
		{"nothing else moves with KEDA alone", "2.17.0@1.31", "2.17.2@", "nodes@1.26 istio@1.16.0", "keda@2.17.2"},
	} {
		t.Run(c.name, func(t *testing.T) {
			moves, err := Default().order(pair(c.from), pair(c.to), components(c.others), avoiding())
			if got := outlineMoves(moves); err != nil || got != c.want {
				t.Errorf("got %q, %v; want %q", got, err, c.want)
			}
		})
	}
	if _, err := Default().Order(pair("@1.30"), pair("@1.31"), components("istio@9.0")); !errors.Is(err, ErrNotCovered) {
		t.Errorf("an add-on that the matrix lacks gave %v", err)
	}
}

// fewestUpgrades tries every upgrade that stays inside a window. It shares no code with the search.
func fewestUpgrades(a AddOn, index int, kubernetes, goal Version) (int, bool) {
	best, found := 0, kubernetes == goal
	if next := kubernetes.NextMinor(); !found && a.Versions[index].Contains(next) {
		best, found = fewestUpgrades(a, index, next, goal)
	}
	for to := index + 1; to < len(a.Versions) && kubernetes != goal; to++ {
		oldest := slices.MaxFunc([]Version{a.Versions[to].From, a.Versions[to].storageFrom}, Version.Compare)
		if a.Versions[index].Version.Compare(oldest) < 0 || a.OneMinorAtATime && to > index+1 {
			break
		}
		if !a.Versions[to].Contains(kubernetes) {
			continue
		}
		if rest, ok := fewestUpgrades(a, to, kubernetes, goal); ok && (!found || rest+1 < best) {
			best, found = rest+1, true
		}
	}
	return best, found
}

func TestOrderAgainstBruteForceForEveryAddOn(t *testing.T) {
	m := Default()
	for _, addOn := range m.AddOns() {
		// The brute force knows one row for each minor, and a dozen keep it quick.
		slices.Reverse(addOn.Versions)
		addOn.Versions = slices.CompactFunc(addOn.Versions, func(a, b AddOnVersion) bool { return a.Version.CompareMinor(b.Version) == 0 })
		slices.Reverse(addOn.Versions)
		for index, row := range addOn.Versions {
			from := cmp.Or(row.Max, v("1.30"))
			if _, known := m.Kubernetes(from); !known || len(addOn.Versions)-index > 14 && !addOn.OneMinorAtATime {
				continue
			}
			to := Version{Major: 1, Minor: min(from.Minor+3, 38)}
			running := Component{Name: addOn.Name, Version: cmp.Or(row.Release, row.Version)}
			moves, err := m.Order(Pair{Kubernetes: from}, Pair{Kubernetes: to}, []Component{running})
			if err != nil {
				t.Fatal(err)
			}
			upgrades, inside := 0, true
			for _, move := range moves {
				if !move.To.IsZero() {
					running.Version = move.To
					upgrades++
				}
				now, _ := addOn.Row(running.Version)
				if !move.To.IsZero() && now.Min.CompareMinor(move.After.Kubernetes) > 0 {
					t.Errorf("%s %s is installed before its Kubernetes: %s", addOn.Name, move.To, outlineMoves(moves))
				}
				inside = inside && now.Contains(move.After.Kubernetes)
			}
			if want, exists := fewestUpgrades(addOn, index, from, to); exists != inside || exists && upgrades != want {
				t.Errorf("%s %s from %s: got %s; want %d upgrades, inside every window: %t", addOn.Name, row.Version, from, outlineMoves(moves), want, exists)
			}
		}
	}
}

func TestTeamsAddAndExtendAddOns(t *testing.T) {
	m, err := loadText(t, `
addons:
  - {name: widgets, images: [acme/widgets], source: ours, versions: [{version: 2.10, min: 1.31}, {version: 2.9, min: 1.29, max: 1.31}]}
  - {name: cert-manager, source: ours, versions: [{version: 1.22, min: 1.35, max: 1.38}]}
`)
	if err != nil {
		t.Fatal(err)
	}
	for others, want := range map[string]string{"widgets@2.9.1": "widgets@2.10 1.37", "cert-manager@1.21.0": "cert-manager@1.22 1.37"} {
		if moves, err := m.Order(pair("@1.36"), pair("@1.37"), components(others)); err != nil || outlineMoves(moves) != want {
			t.Errorf("%s: got %q, %v; want %q", others, outlineMoves(moves), err, want)
		}
	}
	for row, want := range map[string]string{
		"{name: gadgets, source: ours, versions: [{version: 1.0, min: 1.30}]}":                         "images must list",
		"{name: nodes, images: [a], source: ours, versions: [{version: 1.0, min: 1.30}]}":              "cannot name an add-on",
		"{name: gadgets, images: [a], source: ours, versions: [{version: 1.0, min: 1.30, max: 1.29}]}": "min not above max",
	} {
		if _, err := loadText(t, "addons:\n  - "+row); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", row, err, want)
		}
	}
}
