package checks

import (
	"fmt"
	"testing"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/checks/apply"
	"keda-preflight/preflight/internal/checks/chart"
	"keda-preflight/preflight/internal/model"
)

// BenchmarkManyReleases gives each release one finding. The time for a release must not grow with their number.
func BenchmarkManyReleases(b *testing.B) {
	for _, check := range []analysis.Check{chart.ValuesCheck, apply.DeletesCheck} {
		for _, releases := range []int{100, 1000, 10_000} {
			b.Run(fmt.Sprint(check.ID, "/", releases), func(b *testing.B) {
				f := &model.Facts{Matrix: matrix.Default()}
				f.Cluster.APIsOnly = true
				for i := range releases {
					f.Change.Units = append(f.Change.Units, releaseThatLoses(fmt.Sprint("app-", i)))
				}
				for b.Loop() {
					if findings := analysis.Run([]analysis.Check{check}, f); len(findings) != releases || findings[0].Status == model.Unknown {
						b.Fatalf("%d findings, and the first is %+v", len(findings), findings[0])
					}
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*releases), "ns/release")
			})
		}
	}
}

// releaseThatLoses is an upgrade that forgets a value and deletes a claim.
func releaseThatLoses(name string) *model.Unit {
	leaving := []*model.Object{{Ref: model.Ref{APIVersion: "v1", Kind: "PersistentVolumeClaim", Namespace: name, Name: "data"}, JSON: []byte("{}")}}
	return &model.Unit{
		Name: "chart " + name, Namespace: name, Applier: model.Applier{Tool: model.Helm},
		Chart: &model.Chart{
			Name: name, Release: name, Installed: model.Known(&model.Release{Name: name, Namespace: name}),
			Defaults: model.Values{"size": "1Gi"}, DiscardedValues: model.Values{"size": "5Gi"},
		},
		Current:        &model.CurrentState{Objects: leaving},
		RemovedObjects: leaving,
	}
}
