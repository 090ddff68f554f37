package matrix

import (
	"cmp"
	"testing"
)

// A row without max contains every later Kubernetes. Before a row with one, it would pass where its successors warn.
func TestAddOnRowWithoutMaxHasNoSuccessorWithMax(t *testing.T) {
	for _, addOn := range Default().AddOns() {
		for index, row := range addOn.Versions[1:] {
			if previous := addOn.Versions[index]; previous.Max.IsZero() && !row.Max.IsZero() {
				t.Errorf("%s %s needs a max, because %s has one", addOn.Name, previous.Version, row.Version)
			}
		}
	}
}

func TestFindUpgrade(t *testing.T) {
	addOn := AddOn{Versions: []AddOnVersion{
		{Version: v("1.0"), Min: v("1.20")},
		{Version: v("1.1"), Min: v("1.28"), Max: v("1.30")},
		{Version: v("1.2"), Min: v("1.29"), Max: v("1.32")},
		{Version: v("1.3"), Min: v("1.31"), Max: v("1.33")},
		{Version: v("1.4"), Min: v("1.32"), Max: v("1.33")},
	}}
	for _, test := range []struct{ name, release, kubernetes, want string }{
		{"the oldest row that contains Kubernetes", "1.1.5", "1.32", "1.2"},
		{"the newest of the closest rows", "1.1.5", "1.35", "1.4"},
		{"no later row is closer", "1.3.0", "1.35", ""},
		{"no later row", "1.4.0", "1.35", ""},
		{"Kubernetes is below the window", "1.2.0", "1.28", ""},
		{"a release below the first row", "0.9.0", "1.25", "1.0"},
	} {
		row, found := addOn.FindUpgrade(v(test.release), v(test.kubernetes))
		if row.Version != v(test.want) || found != (test.want != "") {
			t.Errorf("%s: got %q, %t; want %q", test.name, row.Version, found, test.want)
		}
	}
}

func TestPlanNeverDowngradesAnAddOn(t *testing.T) {
	m, err := loadText(t, `
addons:
  - {name: widgets, images: [acme/widgets], source: ours, versions: [{version: 1.0, min: 1.20}, {version: 1.1, min: 1.30, max: 1.33}]}
`)
	if err != nil {
		t.Fatal(err)
	}
	_, newest := m.KubernetesRange()
	var installed []Component
	for _, addOn := range m.AddOns() {
		for _, row := range addOn.Versions {
			installed = append(installed, Component{Name: addOn.Name, Version: cmp.Or(row.Release, row.Version)})
		}
	}
	moves, err := m.Order(pair("@1.35"), Pair{Kubernetes: newest}, installed)
	if err != nil {
		t.Fatal(err)
	}
	for _, move := range moves {
		if move.To.Compare(move.Component.Version) < 0 {
			t.Errorf("%s %s is downgraded to %s", move.Component.Name, move.Component.Version, move.To)
		}
	}
}

// Neither an old KEDA without a tested window nor an old chart without an upper bound in kubeVersion may attract a plan.
func TestPlanNeverDowngradesKEDAOrItsChartForANewerKubernetes(t *testing.T) {
	m := Default()
	_, newest := m.KubernetesRange()
	previous := Version{Major: newest.Major, Minor: newest.Minor - 1}
	for _, keda := range m.KEDAs() {
		installedChart, _ := m.ChartFor(keda.Newest())
		steps, err := m.plan(Pair{keda.Newest(), previous}, Pair{Kubernetes: newest}, avoiding())
		if err != nil {
			t.Fatalf("KEDA %s: %v", keda.Version, err)
		}
		for _, step := range steps {
			if step.ChangesKEDA() && (step.After.KEDA.Compare(step.Before.KEDA) < 0 || step.Chart.Compare(installedChart.Version) < 0) {
				t.Errorf("KEDA %s: got the step %+v, want no downgrade", keda.Version, step)
			}
		}
	}
}
