package preflight

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chartutil"
	"helm.sh/helm/v3/pkg/repo"

	"keda-preflight/preflight/internal/input"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/pipeline"
)

// echoTemplate writes what the chart was given into a ConfigMap.
const echoTemplate = `
apiVersion: v1
kind: ConfigMap
metadata: {name: echo}
data:
  seen: {{ printf "%s in %s, chart %s, Kubernetes %s: %s" .Release.Name .Release.Namespace .Chart.Version .Capabilities.KubeVersion.Version (toJson .Values) | quote }}
`

// serveEchoChart serves versions 1.0.0, 1.1.0 and 2.0.0 of a chart, and returns what fills in their addresses.
func serveEchoChart(t *testing.T) *strings.Replacer {
	directory := t.TempDir()
	for _, variable := range []string{"HELM_CACHE_HOME", "HELM_CONFIG_HOME", "HELM_DATA_HOME"} {
		t.Setenv(variable, t.TempDir())
	}
	for _, version := range []string{"1.0.0", "1.1.0", "2.0.0"} {
		if _, err := chartutil.Save(&chart.Chart{
			Metadata:  &chart.Metadata{APIVersion: "v2", Name: "echo", Version: version},
			Raw:       []*chart.File{{Name: "values.yaml", Data: []byte("a: default")}},
			Templates: []*chart.File{{Name: "templates/echo.yaml", Data: []byte(echoTemplate)}},
			Files:     []*chart.File{{Name: "prod.yaml", Data: []byte("{b: file, c: file, d: file}")}, {Name: "note.txt", Data: []byte("{x,y}")}},
		}, directory); err != nil {
			t.Fatal(err)
		}
	}
	routes := http.NewServeMux()
	routes.Handle("/", http.FileServer(http.Dir(directory)))
	digest := serveAsRegistry(t, routes, filepath.Join(directory, "echo-1.1.0.tgz"))
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	index, err := repo.IndexDirectory(directory, server.URL)
	if err != nil || index.WriteFile(filepath.Join(directory, "index.yaml"), 0o644) != nil {
		t.Fatal("no index: ", err)
	}
	return strings.NewReplacer("ADDRESS", server.URL, "HOST", server.Listener.Addr().String(), "DIGEST", digest)
}

// serveAsRegistry offers an archive as charts/echo, under the tags 1.1.0, 3.0.0 and latest, and returns its digest.
func serveAsRegistry(t *testing.T, routes *http.ServeMux, path string) string {
	archive, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	digest := func(content string) string { return fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(content))) }
	serve := func(name, mediaType, content string) {
		routes.HandleFunc("/v2/charts/echo/"+name, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Type", mediaType)
			w.Header().Set("Docker-Content-Digest", digest(content))
			http.ServeContent(w, r, "", time.Time{}, strings.NewReader(content))
		})
	}
	blob := func(mediaType, content string) string {
		serve("blobs/"+digest(content), mediaType, content)
		return fmt.Sprintf(`{"mediaType": %q, "digest": %q, "size": %d}`, mediaType, digest(content), len(content))
	}
	manifest := fmt.Sprintf(`{"schemaVersion": 2, "config": %s, "layers": [%s]}`,
		blob("application/vnd.cncf.helm.config.v1+json", `{"name": "echo", "version": "1.1.0"}`),
		blob("application/vnd.cncf.helm.chart.content.v1.tar+gzip", string(archive)))
	for _, reference := range []string{"1.1.0", "3.0.0", "latest", digest(manifest)} {
		serve("manifests/"+reference, "application/vnd.oci.image.manifest.v1+json", manifest)
	}
	serve("tags/list", "application/json", `{"name": "charts/echo", "tags": ["1.1.0", "latest"]}`)
	return digest(manifest)
}

// unitsOf collects the change that a file describes.
func unitsOf(t *testing.T, text, chartVersion string) ([]*model.Unit, error) {
	path := filepath.Join(t.TempDir(), "given.yaml")
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	request, err := Options{Offline: true, KubeVersion: "1.31.2-eks-1", Manifests: []string{path}, Chart: Chart{Version: chartVersion, PlainHTTP: true}}.request(input.Of(input.Owner))
	if err != nil {
		t.Fatal(err)
	}
	collected, err := pipeline.Run(t.Context(), request)
	if err != nil {
		return nil, err
	}
	return collected.Facts.Change.Units, nil
}

// echoed is what the chart saw, or why it was not rendered.
func echoed(units []*model.Unit, err error) string {
	if err != nil {
		return "error: " + err.Error()
	}
	var lines []string
	for _, unit := range units {
		if unit.MissingData != nil {
			lines = append(lines, "gap: "+unit.MissingData.Reason)
		}
		if unit.Chart != nil && len(unit.Chart.RenderErrors) > 0 {
			lines = append(lines, "refused: "+unit.Chart.RenderErrors[0].Message)
		}
		for _, object := range unit.Objects {
			var configMap struct{ Data map[string]string }
			_ = json.Unmarshal(object.JSON, &configMap)
			lines = append(lines, fmt.Sprintf("%s %s/%s %s", unit.Applier.Tool, object.Namespace, object.Name, configMap.Data["seen"]))
		}
	}
	return strings.Join(lines, "\n")
}

type sourceCase struct{ name, spec, others, chartVersion, want string }

func runSourceCases(t *testing.T, owner string, cases []sourceCase) {
	addresses := serveEchoChart(t)
	for _, c := range cases {
		text := addresses.Replace(owner + "spec: {" + c.spec + "}\n" + c.others)
		got := echoed(unitsOf(t, text, c.chartVersion))
		if !strings.Contains(got, c.want) || strings.Count(got, "\n") != strings.Count(c.want, "\n") || strings.Contains(got, "hunter2") {
			t.Errorf("%s:\n got %s\nwant %s", c.name, got, c.want)
		}
	}
}

func TestApplicationsRenderAsArgoCDDoes(t *testing.T) {
	const (
		owner  = "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: app, namespace: argocd}\n"
		echo   = `repoURL: 'ADDRESS', chart: echo, targetRevision: `
		source = `destination: {namespace: shop}, source: {` + echo
	)
	runSourceCases(t, owner, []sourceCase{
		{name: "defaults", spec: source + `1.0.0}`, want: `argocd shop/echo app in shop, chart 1.0.0, Kubernetes v1.31.2: {"a":"default"}`},
		{name: "range", spec: source + `1.*}`, want: "chart 1.1.0"},
		{name: "next version", spec: source + `1.0.0}`, chartVersion: "2.0.0", want: "chart 2.0.0"},
		{name: "overrides", spec: source + `1.0.0, helm: {releaseName: r, namespace: ns, kubeVersion: '1.29'}}`, want: "shop/echo r in ns, chart 1.0.0, Kubernetes v1.29.0"},
		{name: "precedence", spec: source + `1.0.0, helm: {valueFiles: [prod.yaml], values: '{c: inline, d: inline}', parameters: [{name: d, value: parameter}]}}`,
			want: `{"a":"default","b":"file","c":"inline","d":"parameter"}`},
		{name: "valuesObject replaces values", spec: source + `1.0.0, helm: {values: 'b: text', valuesObject: {c: object}}}`, want: `{"a":"default","c":"object"}`},
		{name: "parameters", spec: source + `1.0.0, helm: {fileParameters: [{name: f, path: note.txt}], parameters: [{name: a, value: 'x,y'},
			{name: b, value: '{x,y}'}, {name: c, value: '1'}, {name: d, value: '1', forceString: true}, {name: e, value: $ARGOCD_APP_NAME$$}]}}`,
			want: `{"a":"x,y","b":["x","y"],"c":1,"d":"1","e":"app$","f":"{x,y}"}`},
		{name: "missing file", spec: source + `1.0.0, helm: {valueFiles: [none.yaml]}}`, want: ": its source cannot be read: none.yaml in the chart"},
		{name: "missing file allowed", spec: source + `1.0.0, helm: {valueFiles: [none.yaml], ignoreMissingValueFiles: true}}`, want: `{"a":"default"}`},
		{name: "missing ref", spec: source + `1.0.0, helm: {valueFiles: [$v/a.yaml], ignoreMissingValueFiles: true}}`, want: "needs a source with ref: v"},
		{name: "broken values", spec: source + `1.0.0, helm: {values: '[hunter2'}}`, want: ": its source cannot be read: helm.values"},
		{name: "no such version", spec: source + `9.0.0}`, want: ": its source cannot be read"},
		{name: "registry", spec: `source: {repoURL: 'HOST/charts', chart: echo, targetRevision: 1.*}`, want: "chart 1.1.0"},
		{name: "artifact", spec: `source: {repoURL: 'oci://HOST/charts/echo', path: ., targetRevision: 1.1.0}`, want: "chart 1.1.0"},
		{name: "plugin", spec: `source: {repoURL: 'ADDRESS', path: ., plugin: {}}`, want: "gap: a source with a config management plugin"},
		{name: "last source wins", spec: `source: {` + echo + `1.1.0}, sources: [{` + echo + `1.0.0}, {` + echo + `2.0.0}]`, want: "argocd default/echo app in default, chart 2.0.0"},
		{name: "which chart", spec: `sources: [{` + echo + `1.0.0}, {` + echo + `2.0.0}]`, chartVersion: "1.1.0", want: "error: --chart-version needs one chart"},
		{name: "malformed", spec: source + `1.0}`, want: "given.yaml:1: Application argocd/app is not valid: spec.source.targetRevision cannot be a YAML number"},
	})
}

func TestHelmReleasesRenderAsFluxDoes(t *testing.T) {
	const (
		owner = "apiVersion: source.toolkit.fluxcd.io/v1\nkind: HelmRepository\nmetadata: {name: charts, namespace: flux}\nspec: {url: 'ADDRESS'}\n---\n" +
			"apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: app, namespace: flux}\n"
		spec     = `chart: {spec: {chart: echo, sourceRef: {kind: HelmRepository, name: charts}`
		echo     = spec + `}}, `
		values   = "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: v, namespace: flux}, data: {values.yaml: '{b: map, c: map}'}}\n"
		oci      = "---\n{apiVersion: source.toolkit.fluxcd.io/v1, kind: OCIRepository, metadata: {name: o, namespace: flux}, spec: {url: 'oci://HOST/charts/echo', "
		chartRef = `chartRef: {kind: OCIRepository, name: o}`
		template = `chart: {kind: OCIRepository, spec: {url: 'oci://HOST/charts/echo', `
		secret   = "---\n{apiVersion: v1, kind: Secret, metadata: {name: v, namespace: flux}, data: {number: MTI=}, stringData: {list: 'hunter2,x'}}\n"
	)
	runSourceCases(t, owner, []sourceCase{
		{name: "defaults", spec: echo, want: `flux flux/echo app in flux, chart 2.0.0, Kubernetes v1.31.2-eks-1: {"a":"default"}`},
		{name: "target namespace", spec: spec + `, version: '<2'}}, targetNamespace: shop`, want: "shop/echo shop-app in shop, chart 1.1.0"},
		{name: "long name", spec: echo + `releaseName: ` + strings.Repeat("a", 54), want: " " + strings.Repeat("a", 40) + "-a3f01b693925 in flux"},
		{name: "next version", spec: spec + `, version: 1.0.0}}`, chartVersion: "1.1.0", want: "chart 1.1.0"},
		{name: "valuesFiles replace the defaults", spec: spec + `, valuesFiles: [prod.yaml]}}`, want: `: {"b":"file","c":"file","d":"file"}`},
		{name: "precedence", others: values + secret, want: `{"a":"default","b":"map","c":"inline","d":{"e":12}}`,
			spec: echo + `values: {c: inline, d: {e: inline}}, valuesFrom: [{kind: ConfigMap, name: v}, {kind: Secret, name: v, valuesKey: number, targetPath: d.e}]`},
		{name: "comma", spec: echo + `valuesFrom: [{kind: Secret, name: v, valuesKey: list, targetPath: a}]`, others: secret, want: "needs literal: true"},
		{name: "values unseen", spec: echo + `valuesFrom: [{kind: Secret, name: v}]`, want: "gap: needs Secret flux/v, which is not in the input\nflux flux/echo"},
		{name: "optional values unseen", spec: echo + `valuesFrom: [{kind: Secret, name: v, optional: true}]`, want: "is not in the input\nflux flux/echo"},
		{name: "optional key", spec: echo + `valuesFrom: [{kind: Secret, name: v, optional: true}]`, others: secret, want: `{"a":"default"}`},
		{name: "source unseen", spec: `chartRef: {kind: OCIRepository, name: other}`, want: "gap: needs OCIRepository flux/other"},
		{name: "registry range", spec: `chartRef: {kind: OCIRepository, name: o}`, others: oci + "ref: {semver: 1.x}}}", want: "chart 1.1.0"},
		{name: "registry default", spec: `chartRef: {kind: OCIRepository, name: o}`, others: oci + "}}", want: "chart 1.1.0"},
		{name: "semverFilter matches", spec: chartRef, others: oci + "ref: {semver: 1.x, semverFilter: '^1.1'}}}", want: "chart 1.1.0"},
		{name: "semverFilter excludes", spec: chartRef, others: oci + "ref: {semver: 1.x, semverFilter: '^1.0'}}}", want: "no tag is in the range 1.x"},
		{name: "tag differs from version", spec: chartRef, others: oci + "ref: {tag: 3.0.0}}}", want: "ref.tag 3.0.0 differs from the chart's version 1.1.0"},
		{name: "layer present", spec: chartRef, want: "chart 1.1.0",
			others: oci + "layerSelector: {mediaType: application/vnd.cncf.helm.chart.content.v1.tar+gzip, operation: copy}}}"},
		{name: "layer absent", spec: chartRef, want: "no layer of the artifact matches layerSelector.mediaType",
			others: oci + "ref: {tag: 1.1.0}, layerSelector: {mediaType: application/gzip}}}"},
		{name: "extracted layer is filtered", spec: chartRef, others: oci + "ignore: Chart.yaml}}", want: "spec.ignore excludes it"},
		{name: "copied layer is not filtered", spec: chartRef, others: oci + "ignore: Chart.yaml, layerSelector: {operation: copy}}}", want: "chart 1.1.0"},
		{name: "OCI template", spec: template + `ref: {tag: 1.1.0}}}`, want: "flux flux/echo app in flux, chart 1.1.0+0123456789ab,"},
		{name: "OCI template, next version", spec: template + `ref: {tag: 9.0.0}}}`, chartVersion: "1.1.0", want: "chart 1.1.0+"},
		{name: "OCI template with version", spec: template + `version: 1.1.0}}`, want: "spec.chart.spec.version cannot be set"},
		{name: "OCI template without url", spec: `chart: {kind: OCIRepository, spec: {}}`, want: "requires spec.chart.spec.url"},
		{name: "url without kind", spec: `chart: {spec: {url: 'oci://HOST/charts/echo'}}`, want: "requires spec.chart.kind: OCIRepository"},
		{name: "registry digest", spec: `chartRef: {kind: OCIRepository, name: o}`, others: oci + "ref: {tag: 9.0.0, digest: 'DIGEST'}}}", want: "chart 1.1.0"},
		{name: "no source", spec: `chrat: {}`, want: "HelmRelease flux/app is not valid: it names no source"},
		{name: "HelmChart", spec: `chartRef: {kind: HelmChart, name: c}`, want: "chart 1.0.0",
			others: "---\n{apiVersion: source.toolkit.fluxcd.io/v1, kind: HelmChart, metadata: {name: c, namespace: flux}, spec: {chart: echo, version: 1.0.0, sourceRef: {kind: HelmRepository, name: charts}}}"},
		{name: "post-renderer", want: "flux/echo patched",
			spec: echo + `postRenderers: [{kustomize: {patches: [{target: {kind: ConfigMap}, patch: '- {op: replace, path: /data/seen, value: patched}'}]}}]`},
		{name: "post-renderer fails", want: "refused: a post-renderer fails on this chart",
			spec: echo + `postRenderers: [{kustomize: {patches: [{target: {kind: ConfigMap}, patch: '- {op: remove, path: /none/such}'}]}}]`},
		{name: "digest in the version", spec: `chartRef: {kind: OCIRepository, name: o}`, others: oci + "ref: {tag: 1.1.0}}}", want: "chart 1.1.0+0123456789ab,"},
		{name: "digest tracking disabled", spec: template + `ref: {tag: 1.1.0}}}`, want: "chart 1.1.0,",
			others: newFluxInstance("2.10.2", "DisableChartDigestTracking=true")},
		{name: "OCI template before Flux 2.10", spec: template + `ref: {tag: 1.1.0}}}`, want: "does not support spec.chart.kind",
			others: newFluxInstance("2.9.6", "")},
		{name: "generation in the version", spec: spec + `, valuesFiles: [prod.yaml]}}`, want: "chart 2.0.0+1,"},
		{name: "single value unseen", spec: echo + `valuesFrom: [{kind: Secret, name: v, targetPath: a}]`, want: `{"a":"unknown-var-v"}`},
		{name: "malformed", spec: echo + `driftDetection: {mode: 'on'}`, want: "must be enabled, warn or disabled"},
	})
}

// newFluxInstance returns a YAML document that installs that release of Flux with those feature gates.
func newFluxInstance(release, featureGates string) string {
	return "---\n{apiVersion: fluxcd.controlplane.io/v1, kind: FluxInstance, metadata: {name: flux, namespace: flux}, spec: {" +
		"distribution: {version: " + release + "}, kustomize: {patches: [{target: {kind: Deployment}, patch: " +
		"'[{op: add, path: /spec/template/spec/containers/0/args/-, value: --feature-gates=" + featureGates + "}]'}]}}}\n"
}
