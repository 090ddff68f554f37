package render

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/source"
	"keda-preflight/preflight/internal/source/vfs"
)

func newKustomization(name, path, moreSpec string) string {
	return fmt.Sprintf(`{apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: %s, namespace: flux-system},
  spec: {path: %s, targetNamespace: flux-system, sourceRef: {kind: GitRepository, name: flux-system}%s}}
`, name, path, moreSpec)
}

func newConfigMap(name string) string {
	return "{apiVersion: v1, kind: ConfigMap, metadata: {name: " + name + "}}\n"
}

func buildGraph(t *testing.T, overlay map[string][]byte) *model.Graph {
	t.Helper()
	files, err := source.Read(t.Context(), vfs.FS{}.WithOverlay(overlay), source.Request{Paths: []string{"."}})
	if err != nil {
		t.Fatal(err)
	}
	graph, err := renderFiles(t, files)
	if err != nil {
		t.Fatal(err)
	}
	return graph
}

func formatNodes(nodes []*model.GraphNode) string {
	names := lists.Map(nodes, func(node *model.GraphNode) string {
		if node.Owner == nil {
			return node.Root.Name
		}
		return node.Owner.Name
	})
	slices.Sort(names)
	return strings.TrimSpace(strings.Join(names, " "))
}

func TestRootSelection(t *testing.T) {
	deployed := "-- cluster/apps.yaml --\n" + newKustomization("apps", "apps", "") + "-- apps/a.yaml --\n" + newConfigMap("a")
	for _, test := range []struct{ name, archive, roots, undeployed string }{
		{"plain files are roots", "-- a.yaml --\n" + newConfigMap("a") + "-- b.yaml --\n" + newConfigMap("b"), "a.yaml b.yaml", ""},
		{
			"a base is not a root",
			"-- base/kustomization.yaml --\nresources: [a.yaml]\n-- base/a.yaml --\n" + newConfigMap("a") +
				"-- prod/kustomization.yaml --\nresources: [../base]\n",
			"prod/kustomization.yaml", "",
		},
		{"a deployed file is not a root", deployed, "cluster/apps.yaml", ""},
		{
			"a file beside an entry point is deployed", deployed + "-- cluster/b.yaml --\n" + newConfigMap("b"),
			"cluster/apps.yaml cluster/b.yaml", "",
		},
		{
			"an unreached file is not deployed", deployed + "-- old/b.yaml --\n" + newConfigMap("b"), "cluster/apps.yaml old/b.yaml",
			"old/b.yaml",
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			enterDirectory(t, test.archive)
			graph := buildGraph(t, nil)
			if got := formatNodes(graph.ListRoots()); got != test.roots {
				t.Errorf("roots are %q, want %q", got, test.roots)
			}
			for name := range graph.RootOf {
				isReferenced := func(node *model.GraphNode) bool { return !node.Unreferenced }
				if got := slices.ContainsFunc(graph.ListReaders(vfs.RealPath(name)), isReferenced); got != (name != test.undeployed) {
					t.Errorf("%s is deployed: %v", name, got)
				}
			}
		})
	}
}

func TestGraphQueries(t *testing.T) {
	enterDirectory(t, "-- cluster/all.yaml --\n"+strings.Join([]string{
		newKustomization("infra", "infra", ""),
		newKustomization("apps", "apps", ", dependsOn: [{name: infra}]"),
		newKustomization("invalid", "invalid", ""),
	}, "---\n")+"-- infra/a.yaml --\n"+newConfigMap("a")+"-- apps/b.yaml --\n"+newConfigMap("b")+`-- apps/release.yaml --
{apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: web},
  spec: {chart: {spec: {chart: web, sourceRef: {kind: HelmRepository, name: absent}}}}}
-- invalid/kustomization.yaml --
resources: [absent.yaml]
`)
	graph := buildGraph(t, nil)
	states := map[string]model.NodeState{}
	for _, node := range graph.ListUnrendered() {
		states[node.Owner.Name] = node.State()
	}
	if want := map[string]model.NodeState{"invalid": model.Failed, "web": model.Unresolved}; !maps.Equal(states, want) {
		t.Errorf("unrendered nodes are %v, want %v", states, want)
	}
}

func TestRenderersReadTheOverlay(t *testing.T) {
	newApplication := func(kind, spec string) string {
		return "-- app.yaml --\n{apiVersion: argoproj.io/v1alpha1, kind: " + kind +
			", metadata: {name: app, namespace: argocd}, spec: " + spec + "}\n"
	}
	const repository = `repoURL: "https://git.invalid/r", `
	application := newApplication("Application", "{source: {"+repository+"path: app}}")
	flux := "-- cluster/app.yaml --\n" + newKustomization("app", "app", "")
	manifest := "-- app/a.yaml --\n" + newConfigMap("before")
	kustomization := "-- app/a.yaml --\n" + newConfigMap("a") + "-- app/kustomization.yaml --\nresources: [a.yaml]\nnameSuffix: before\n"
	chart := "-- app/Chart.yaml --\n{apiVersion: v2, name: app, version: 1.0.0}\n"
	template := "-- app/templates/a.yaml --\n" + newConfigMap(`"{{ .Values.name }}"`)
	for _, test := range []struct{ name, archive, path string }{
		{"plain manifest", manifest, "app/a.yaml"},
		{"Kustomize resource", manifest + "-- app/kustomization.yaml --\nresources: [a.yaml]\n", "app/a.yaml"},
		{"kustomization", kustomization, "app/kustomization.yaml"},
		{"Flux directory", flux + manifest, "app/a.yaml"},
		{"Flux kustomization", flux + kustomization, "app/kustomization.yaml"},
		{"Argo CD directory", application + manifest, "app/a.yaml"},
		{"chart template", chart + "-- app/templates/a.yaml --\n" + newConfigMap("before"), "app/templates/a.yaml"},
		{"chart defaults", application + chart + template + "-- app/values.yaml --\nname: before\n", "app/values.yaml"},
		{
			"values file",
			newApplication("Application", "{source: {"+repository+"path: app, helm: {valueFiles: [prod.yaml]}}}") +
				chart + template + "-- app/prod.yaml --\nname: before\n",
			"app/prod.yaml",
		},
		{
			"Git generator",
			newApplication("ApplicationSet", "{generators: [{git: {"+repository+`files: [{path: "config/*.json"}]}}], template: {metadata: {name: app},
  spec: {source: {`+repository+`path: app, helm: {parameters: [{name: name, value: "{{name}}"}]}}}}}`) +
				chart + template + "-- config/a.json --\n" + `{"name": "before"}`,
			"config/a.json",
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			enterDirectory(t, test.archive)
			content, err := os.ReadFile(test.path)
			if err != nil {
				t.Fatal(err)
			}
			graph := buildGraph(t, map[string][]byte{test.path: bytes.ReplaceAll(content, []byte("before"), []byte("after"))})
			var names []string
			for _, object := range (&model.Change{Units: slices.Concat(graph.Manifests, graph.Units)}).Objects() {
				if object.Kind == "ConfigMap" {
					names = append(names, object.Name)
				}
			}
			if len(names) != 1 || !strings.HasSuffix(names[0], "after") {
				t.Errorf("rendered ConfigMaps %q, want one with the overlay's name", names)
			}
		})
	}
}
