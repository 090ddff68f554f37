package pipeline

import (
	"cmp"
	"fmt"

	"keda-preflight/preflight/internal/collect/extract/autoscaling"
	"keda-preflight/preflight/internal/collect/extract/operator"
	"keda-preflight/preflight/internal/model"
)

// resolveKEDA sets the KEDA that the change installs, from the flags or from its objects.
func resolveKEDA(f *model.Facts, requested *model.KEDA) error {
	f.Change.OtherKEDA = nil
	var found *model.KEDA
	if all := operator.FindInUnits(f.Change.Units); len(all) > 0 {
		found, f.Change.OtherKEDA = &all[0], findOtherKEDA(all)
	}
	switch {
	case requested == nil:
		f.Change.KEDA = found
	case found == nil:
		f.Change.KEDA = requested
		operator.AddKinds(f.Change.Defined, f.Matrix, requested.Version)
	case !found.Version.IsZero() && found.Version.CompareMinor(requested.Version) != 0:
		return fmt.Errorf(
			"the chart or manifests bring KEDA %s, and the flags ask for another: leave out --keda and --keda-chart", found.Version,
		)
	default:
		found.Version = cmp.Or(found.Version, requested.Version)
		f.Change.KEDA = found
	}
	// Its CRDs are often applied on their own, and only a cluster could show that they are not.
	if found != nil && f.Cluster.APIsOnly && !model.HasGroup(f.Change.Defined, autoscaling.Group) {
		operator.AddKinds(f.Change.Defined, f.Matrix, found.Version)
	}
	return nil
}

// findOtherKEDA returns the missing data of a change that installs several versions, of which only the first is evaluated.
func findOtherKEDA(all []model.KEDA) *model.MissingData {
	for _, other := range all[1:] {
		if other.Version != all[0].Version {
			return &model.MissingData{
				Reason: fmt.Sprintf(
					"the change installs both %s and %s, and only the first was checked", all[0].Describe(), other.Describe(),
				),
				Kind: model.SeveralClusters,
			}
		}
	}
	return nil
}

// resolveKEDAFlags resolves --keda and --keda-chart. A minor version means its newest patch.
func (b *builder) resolveKEDAFlags() (*model.KEDA, error) {
	m := b.Request.Matrix
	requested := model.KEDA{Version: b.KEDA, Chart: b.KEDAChart}
	if requested.Version.IsZero() && requested.Chart.IsZero() {
		return nil, nil
	}
	if row, ok := m.KEDA(requested.Version); ok && !requested.Version.HasPatch {
		requested.Version = row.Newest()
	}
	if requested.Chart.IsZero() {
		return &requested, nil
	}
	if chart, ok := m.Chart(requested.Chart); ok {
		requested.Chart, requested.Version = chart.Version, cmp.Or(requested.Version, chart.AppVersion)
	} else if newest, ok := m.Chart(requested.Chart.WithoutPatch()); ok && requested.Chart.Compare(newest.Version) < 0 {
		return nil, fmt.Errorf("KEDA's chart has no version %s: the newest of that minor is %s", requested.Chart, newest.Version)
	}
	return &requested, nil
}
