package cli

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
)

func checkOffline(t *testing.T, directory string, args ...string) outcome {
	t.Helper()
	return execute(t, directory, nil, append([]string{programName, "check", "--offline", "--kube-version", "1.34"}, args...)...)
}

func TestChartOverLimitDoesNotAffectOtherCharts(t *testing.T) {
	t.Parallel()
	files := map[string]string{}
	for name, template := range map[string]string{
		"grows":     `{{ $d := dict }}{{ range $i := 999999999 }}{{ $_ := set $d (print $i) (repeat 9999 "x") }}{{ end }}`,
		"itself":    `{{ $d := dict }}{{ $_ := set $d "a" $d }}{{ $d }}`,
		"neighbour": `{{ range 300000 }}{{ end }}{apiVersion: batch/v1beta1, kind: CronJob, metadata: {name: old}}`,
	} {
		files[name+"/Chart.yaml"] = fmt.Sprintf("{apiVersion: v2, name: %s, version: 1.0.0}", name)
		files[name+"/templates/a.yaml"] = template
		files[name+".yaml"] = fmt.Sprintf(`{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: %s, namespace: argocd},
  spec: {project: default, source: {repoURL: "https://git.invalid/shop", path: %[1]s}, destination: {server: "https://kubernetes.default.svc", namespace: shop}}}`, name)
	}
	result := checkOffline(t, writeFiles(t, files), "-f", ".", "--no-fetch", "--render-memory", "256", "-o", "github")
	for _, want := range []string{"chart grows 1.0.0: it grew past the limit of 256 MiB", "chart itself 1.0.0: it recursed", "batch/v1beta1"} {
		if result.code != 1 || strings.Count(result.stdout, want) == 0 || result.stderr != "" || strings.Contains(result.stdout, "chart neighbour 1.0.0: it") {
			t.Errorf("want exit 1 and %q, got %+v", want, result)
		}
	}
}

func TestSchemaFetchIsReportedAndDisabledByNoFetch(t *testing.T) {
	t.Parallel()
	var requests atomic.Int32
	host := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		_, _ = io.WriteString(w, map[string]string{"/number": `{"type": "integer"}`, "/private": `{"type": "sesame"}`}[r.URL.Path])
	}))
	defer host.Close()
	for _, c := range []struct {
		path, args, want string
		code, requests   int
	}{
		{"/number?key=sesame", "--set replicas=1", "fetched for the schema of chart web: " + host.URL + "/number", 0, 1},
		{"/number", "--set replicas=many", "want integer", 1, 1},
		{"/number", "--set replicas=1 --no-fetch", "which was not fetched", 3, 0},
		{"/empty", "", "cannot be fetched", 3, 1},
		{"/private", "", "is not valid together with", 1, 1},
	} {
		directory := writeFiles(t, map[string]string{
			"Chart.yaml": "{apiVersion: v2, name: web, version: 1.0.0}", "templates/a.yaml": "{apiVersion: v1, kind: ConfigMap, metadata: {name: web}}",
			"values.schema.json": `{"properties": {"replicas": {"$ref": "` + host.URL + c.path + `"}}}`,
		})
		result := checkOffline(t, directory, strings.Fields("--chart . -o json "+c.args)...)
		if n := requests.Swap(0); result.code != c.code || int(n) != c.requests || !strings.Contains(result.stdout, c.want) || strings.Contains(result.stdout, "sesame") {
			t.Errorf("%+v: %d requests, and %.1500s", c, n, fmt.Sprint(result.code, result.stderr, result.stdout))
		}
	}
}
