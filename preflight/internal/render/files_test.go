package render

import (
	"bytes"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/cluster"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/render/helm"
	"keda-preflight/preflight/internal/render/renderer"
	"keda-preflight/preflight/internal/source"
	"keda-preflight/preflight/internal/source/fetch"
	"keda-preflight/preflight/internal/source/vfs"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/tools/txtar"
)

func enterDirectory(t *testing.T, archive string) {
	t.Helper()
	t.Chdir(t.TempDir())
	files, err := txtar.FS(txtar.Parse([]byte(archive)))
	if err == nil {
		err = os.CopyFS(".", files)
	}
	if err != nil {
		t.Fatal(err)
	}
}

// render renders paths for a stock cluster, and contacts nothing.
func render(t testing.TB, stdin io.Reader, paths ...string) (*model.Graph, error) {
	return renderSharing(t, nil, stdin, paths...)
}

func renderSharing(t testing.TB, texts *source.ParseCache, stdin io.Reader, paths ...string) (*model.Graph, error) {
	files, err := source.Read(t.Context(), vfs.FS{}, source.Request{Paths: paths, Stdin: stdin, Cache: texts})
	if err != nil {
		return nil, err
	}
	return renderFiles(t, files)
}

func renderFiles(t testing.TB, files *source.Files) (*model.Graph, error) {
	version, _ := matrix.ParseVersion("1.34")
	f := &model.Facts{Matrix: matrix.Default(), Cluster: cluster.Stock(matrix.Default(), version, "v1.34.0")}
	fetcher := fetch.NewFetcher(true)
	defer fetcher.Close()
	return Build(t.Context(), BuildRequest{
		Facts: f, Files: files, Cluster: offlineCluster{}, Namespace: "default", Fetcher: fetcher, Cache: renderer.NewCache(true),
	})
}

// offlineCluster panics on a request for a live object.
type offlineCluster struct{ renderer.Cluster }

func (offlineCluster) IsLive() bool { return false }

func (offlineCluster) ListControllers() []model.Controller { return nil }

func (offlineCluster) TemplateTarget(release, namespace string) helm.Target {
	return helm.Target{Release: release, Namespace: namespace, GitVersion: "v1.34.0"}
}

func (c offlineCluster) ReleaseTarget(release, namespace, _ string) helm.Target {
	return c.TemplateTarget(release, namespace)
}

func readAll(t *testing.T, paths ...string) []string {
	t.Helper()
	found, err := render(t, nil, paths...)
	if err != nil {
		return []string{"error: " + err.Error()}
	}
	var lines []string
	for _, unit := range slices.Concat(found.Manifests, found.Units) {
		for _, object := range unit.Objects {
			lines = append(lines, object.Source.String()+" "+object.APIVersion+" "+object.Name)
		}
		if unit.MissingData != nil {
			lines = append(lines, "unread "+unit.Name)
		}
	}
	return append(lines, found.Notes...)
}

func TestRepositoryDirectory(t *testing.T) {
	enterDirectory(t, `
-- .github/workflows/ci.yml --
on: push
jobs: {a: {if: ${{ true }} }}
-- README.md --
-- apps/a.YAML --
{apiVersion: v1, kind: Service, metadata: {name: a}}
-- apps/b.json --
{"apiVersion": "v1", "kind": "Service", "metadata": {"name": "b"}}
-- apps/c.yml --
{apiVersion: v1, kind: Service, metadata: {name: c}}
-- chart/Chart.yaml --
{apiVersion: v2, name: a, version: 1.0.0}
-- chart/templates/a.yaml --
{apiVersion: v1, kind: Service, metadata: {name: in-a-chart}}
-- jinja.yaml --
apiVersion: v1
kind: Service
{% if named %}
metadata: {name: {{ name }} }
{% endif %}
-- kustomize/base/kustomization.yaml --
resources: [hpa.yaml]
-- kustomize/base/hpa.yaml --
# The overlay mends the apiVersion.
{apiVersion: autoscaling/v2beta2, kind: HorizontalPodAutoscaler, metadata: {name: k}}
-- kustomize/live/kustomization.yaml --
resources: [../base]
patches: [{path: patch.yaml, target: {name: k}}]
-- kustomize/live/patch.yaml --
- {op: replace, path: /apiVersion, value: autoscaling/v2}
-- skaffold.yaml --
{apiVersion: skaffold/v4beta6, kind: Config, metadata: {name: a}}
-- values.yaml --
kind: Deployment
`)
	for link, target := range map[string]string{"apps/loop": "..", "again.yaml": "apps/a.YAML", "self": "self"} {
		if err := os.Symlink(target, link); err != nil {
			t.Fatal(err)
		}
	}
	want := []string{
		"kustomize/base/hpa.yaml:2 autoscaling/v2 k", "apps/a.YAML:1 v1 a", "apps/b.json:1 v1 b", "apps/c.yml:1 v1 c",
		"unread jinja.yaml", "chart/templates/a.yaml v1 in-a-chart",
		"skipped 5 files without manifests: README.md, self, .github/workflows/ci.yml, …",
	}
	if diff := cmp.Diff(want, readAll(t, ".")); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff([]string{"kustomize/base/hpa.yaml:2 autoscaling/v2beta2 k"}, readAll(t, "kustomize/base")); diff != "" {
		t.Error(diff)
	}
}

func TestBadPaths(t *testing.T) {
	enterDirectory(t, `
-- alerts/rule.yaml --
apiVersion: v1
kind: ConfigMap
metadata: {name: a}
data:
  text: "{{ $labels.pod }} is down"
 broken: indentation
-- chart/Chart.yaml --
-- empty/values.yaml --
replicas: 1
-- overlay/kustomization.yaml --
resources: [absent.yaml]
`)
	for path, want := range map[string]string{
		"alerts":            "unread alerts/rule.yaml",
		"alerts/rule.yaml":  "error: alerts/rule.yaml:6: broken YAML",
		"chart":             "error: chart ",
		"empty":             "error: empty contains no manifests: skipped 1 file without manifests",
		"empty/values.yaml": "error: empty/values.yaml:1: not a Kubernetes object",
		"overlay":           "error: overlay/kustomization.yaml does not build",
		"absent":            "error: absent does not exist",
	} {
		if got := readAll(t, path); !strings.HasPrefix(got[0], want) || strings.Contains(got[0], "\n") {
			t.Errorf("%s: got %q, want %s", path, got, want)
		}
	}
}

func TestEncodings(t *testing.T) {
	const text = "apiVersion: v1\r\nkind: Service\r\nmetadata: {name: a, annotations: {owner: Zoë}}\r\n"
	little, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	big, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(text)
	for _, encoded := range []string{text, "\ufeff" + text, little, big} {
		found, err := render(t, strings.NewReader(encoded), "-")
		if err != nil || !bytes.Contains(found.Manifests[0].Objects[0].JSON, []byte(`"owner":"Zoë"`)) ||
			found.Manifests[0].Objects[0].Source.String() != "<stdin>:1" {
			t.Errorf("%q: got %+v, %v", encoded[:4], found, err)
		}
	}
}

func TestCarriageReturnsAloneEndLines(t *testing.T) {
	enterDirectory(
		t, "-- old.yaml --\n# two\r{apiVersion: v1, kind: Service, metadata: {name: a}}\r---\r{apiVersion: v1, kind: Service, metadata: {name: b}}\n",
	)
	if diff := cmp.Diff([]string{"old.yaml:2 v1 a", "old.yaml:4 v1 b"}, readAll(t, "old.yaml")); diff != "" {
		t.Error(diff)
	}
}

func TestOverlaysShareABaseAndLeaveAComponentUnused(t *testing.T) {
	enterDirectory(t, `
-- base/kustomization.yaml --
resources: [service.yaml]
-- base/service.yaml --
{apiVersion: v1, kind: Service, metadata: {name: a}}
-- one/kustomization.yaml --
resources: [../base]
-- same/kustomization.yaml --
resources: [../base]
-- other/kustomization.yaml --
resources: [../base]
namespace: other
-- spare/kustomization.yaml --
kind: Component
patches: [{path: patch.yaml}]
-- spare/patch.yaml --
{apiVersion: apps/v1, kind: Deployment, metadata: {name: a}, spec: {replicas: 2}}
`)
	want := []string{
		"base/service.yaml:1 v1 a", "base/service.yaml:1 v1 a", "base/service.yaml:1 v1 a", "skipped 1 unused Kustomize component: spare",
	}
	if diff := cmp.Diff(want, readAll(t, ".")); diff != "" {
		t.Error(diff)
	}
}

const sharedText = "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}\n"

// expectSharedParse expects read to parse apps/a.yaml, which holds sharedText, only when it changes, and to give a new object each time.
func expectSharedParse(t *testing.T, read func() *model.Object) {
	t.Helper()
	before := read()
	before.Namespace = "placed"
	if now := read(); now.Namespace != "" || &now.JSON[0] != &before.JSON[0] {
		t.Errorf("the same text gave %+v, want the first parse without its namespace", now)
	}
	if err := os.WriteFile("apps/a.yaml", []byte(strings.Replace(sharedText, "name: a", "name: b", 1)), 0o600); err != nil {
		t.Fatal(err)
	}
	if name := read().Name; name != "b" {
		t.Errorf("the edited file gave %s, want b", name)
	}
}

func TestBothSidesShareAParseButNoObject(t *testing.T) {
	enterDirectory(t, "-- apps/a.yaml --\n"+sharedText)
	texts := new(source.ParseCache)
	expectSharedParse(t, func() *model.Object {
		files, err := source.Read(t.Context(), vfs.FS{}, source.Request{Paths: []string{"apps"}, Cache: texts})
		if err != nil {
			t.Fatal(err)
		}
		return files.Entries[0].Objects[0]
	})
}

func TestBothSidesShareTheParseOfAnApplicationsDirectory(t *testing.T) {
	enterDirectory(t, `
-- app.yaml --
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: shop, namespace: argocd}
spec: {source: {repoURL: "https://git.invalid/shop", path: apps}, destination: {name: in-cluster, namespace: shop}}
-- apps/a.yaml --
`+sharedText)
	texts := new(source.ParseCache)
	expectSharedParse(t, func() *model.Object {
		found, err := renderSharing(t, texts, nil, "app.yaml")
		if err != nil || len(found.Units) != 1 || len(found.Units[0].Objects) != 1 {
			t.Fatalf("got %+v, %v", found, err)
		}
		return found.Units[0].Objects[0]
	})
}
