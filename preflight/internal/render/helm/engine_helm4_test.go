package helm

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/release"
	"sigs.k8s.io/randfill"
)

func TestChartConversionKeepsEveryField(t *testing.T) {
	filler := randfill.NewWithSeed(1).NilChance(0).NumElements(1, 2).Funcs(func(value *any, _ randfill.Continue) { *value = "text" })
	newChart := func() *chart.Chart {
		filled := &chart.Chart{Lock: &chart.Lock{Digest: "digest"}}
		for _, field := range []any{&filled.Metadata, &filled.Templates, &filled.Files, &filled.Values, &filled.Schema} {
			filler.Fill(field)
		}
		return filled
	}
	parent := newChart()
	parent.AddDependency(newChart())
	want, _ := convertChart(helm3Engine{}, parent, false)
	got, _ := convertChart(helm3Engine{}, fromHelm4Chart(toHelm4Chart(parent)), false)
	ignoreParent := cmp.FilterPath(func(path cmp.Path) bool { return path.Last().String() == ".parent" }, cmp.Ignore())
	if diff := cmp.Diff(want, got, cmp.AllowUnexported(chart.Chart{}), ignoreParent); diff != "" {
		t.Errorf("the round trip changed the chart (-want +got):\n%s", diff)
	}
}

func TestHelm4RecordContainsHooksAndNotes(t *testing.T) {
	hooks, _, err := helm4Engine{}.sortManifests(map[string]string{
		"app/templates/job.yaml": "kind: Job\nmetadata: {name: migrate, annotations: {helm.sh/hook: pre-upgrade}}",
	})
	if err != nil {
		t.Fatal(err)
	}
	encoded, err := json.Marshal(helm4Engine{}.releaseRecord(&release.Release{
		Chart: &chart.Chart{Metadata: &chart.Metadata{Name: "app"}}, Info: &release.Info{Notes: "usage"}, Hooks: hooks,
	}))
	for _, want := range []string{`"notes":"usage"`, `"events":["pre-upgrade"]`, `"manifest":"kind: Job`, `"name":"app"`} {
		if err != nil || !strings.Contains(string(encoded), want) {
			t.Errorf("the record lacks %s: %s, %v", want, encoded, err)
		}
	}
}
