package cli

import (
	"slices"

	"keda-preflight/matrix"
	"keda-preflight/preflight/report"
)

// matrixView is what the matrix command shows. Its JSON form is public.
type matrixView struct {
	SchemaVersion int              `json:"schemaVersion"`
	Date          string           `json:"date"`
	Cluster       matrix.Pair      `json:"cluster,omitzero"`
	Kubernetes    []matrix.Version `json:"kubernetes"`
	KEDA          []matrixRow      `json:"keda"`
	// Include has an entry for each tested pair, under the key that GitHub's job matrix uses.
	Include []matrixJob `json:"include"`
	// AddOns has only the versions that support the filter's Kubernetes version, if it has one.
	AddOns []matrix.AddOn `json:"addons"`

	filter matrix.Pair
}

type matrixRow struct {
	Version matrix.Version `json:"version"`
	// Release is the patch in the filter, or else the newest.
	Release  matrix.Version   `json:"release"`
	Chart    matrix.Version   `json:"chart,omitzero"`
	Window   matrix.Window    `json:"window,omitzero"`
	Tested   []matrix.Version `json:"tested"`
	Untested []matrix.Version `json:"untested"`
	Broken   []matrix.Version `json:"broken"`
	Requires []matrix.Kind    `json:"requires"`
}

type matrixJob struct {
	KEDA       matrix.Version `json:"keda"`
	Chart      matrix.Version `json:"chart,omitzero"`
	Kubernetes matrix.Version `json:"kubernetes"`
}

func newMatrixView(m *matrix.Matrix, filter matrix.Pair) *matrixView {
	view := &matrixView{SchemaVersion: report.SchemaVersion, Date: m.Date(), Include: []matrixJob{}, filter: filter}
	for _, kubernetes := range m.KubernetesMinors() {
		if filter.Kubernetes.IsZero() || filter.Kubernetes.CompareMinor(kubernetes.Version) == 0 {
			view.Kubernetes = append(view.Kubernetes, kubernetes.Version)
		}
	}
	for _, keda := range slices.Backward(m.KEDAs()) {
		if filter.KEDA.IsZero() || filter.KEDA.CompareMinor(keda.Version) == 0 {
			view.add(m, keda)
		}
	}
	view.AddOns = m.AddOns()
	for i, addOn := range view.AddOns {
		view.AddOns[i].Versions = slices.DeleteFunc(addOn.Versions, func(row matrix.AddOnVersion) bool {
			return !filter.Kubernetes.IsZero() && !row.Contains(filter.Kubernetes)
		})
	}
	return view
}

func (v *matrixView) add(m *matrix.Matrix, keda matrix.KEDA) {
	release := keda.Newest()
	if v.filter.KEDA.HasPatch {
		release = v.filter.KEDA
	}
	chart, _ := m.ChartFor(release)
	bySupport := map[matrix.Support][]matrix.Version{matrix.Tested: {}, matrix.Untested: {}, matrix.Broken: {}}
	for _, kubernetes := range v.Kubernetes {
		support := m.Support(keda, kubernetes)
		bySupport[support] = append(bySupport[support], kubernetes)
		if support == matrix.Tested {
			compatible, _ := m.ChartOn(release, kubernetes)
			v.Include = append(v.Include, matrixJob{KEDA: release, Chart: compatible.Version, Kubernetes: kubernetes})
		}
	}
	v.KEDA = append(v.KEDA, matrixRow{
		Version: keda.Version, Release: release, Chart: chart.Version, Window: keda.Tested, Requires: keda.Requires,
		Tested: bySupport[matrix.Tested], Untested: bySupport[matrix.Untested], Broken: bySupport[matrix.Broken],
	})
}

func (r matrixRow) supportOn(kubernetes matrix.Version) matrix.Support {
	switch {
	case slices.Contains(r.Tested, kubernetes):
		return matrix.Tested
	case slices.Contains(r.Broken, kubernetes):
		return matrix.Broken
	default:
		return matrix.Untested
	}
}
