package helm

import (
	"slices"
	"testing"

	"helm.sh/helm/v3/pkg/chart"

	"keda-preflight/preflight/internal/model"
)

func TestReleasesShareTheCRDsOfEnabledSubcharts(t *testing.T) {
	newChart := func(name, version string) ChartTree {
		crd := "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: " + name + version + "}}"
		return ChartTree{Root: &chart.Chart{
			Metadata: &chart.Metadata{APIVersion: "v2", Name: name, Version: version},
			Files:    []*chart.File{{Name: "crds/empty.yaml"}, {Name: "crds/a.yaml", Data: []byte(crd)}},
		}}
	}
	tree := newChart("shop", "1.0.0")
	tree.Subcharts = []ChartTree{newChart("db", "1.0.0"), newChart("db", "2.0.0")}
	tree.Root.Metadata.Dependencies = []*chart.Dependency{
		{Name: "db", Version: "1.0.0", Alias: "old", Condition: "useOld"}, {Name: "db", Version: "2.0.0", Alias: "next"},
	}
	var contents []*byte
	for _, major := range []int{3, 4} {
		job := &Job{Chart: tree, Values: map[string]any{"useOld": false}, Renderer: model.Renderer{Major: major}}
		out := job.renderObjects()
		job.addCRDs(&out)
		var got []string
		for _, object := range out.Objects {
			got = append(got, object.Source.File+" "+object.Name)
		}
		if want := []string{"shop/crds/a.yaml shop1.0.0", "shop/charts/next/crds/a.yaml db2.0.0"}; !slices.Equal(got, want) {
			t.Fatalf("Helm %d: got %q and %v, want %q", major, got, out.Errors, want)
		}
		contents = append(contents, &out.Objects[0].JSON[0])
	}
	if contents[0] != contents[1] {
		t.Error("each release has its own copy of the CRD")
	}
}
