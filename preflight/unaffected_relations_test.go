package preflight_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"keda-preflight/preflight"
	"keda-preflight/preflight/report"
)

func formatFluxKustomization(name, path string) string {
	return fmt.Sprintf("{apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: %s, namespace: flux-system},\n"+
		"  spec: {interval: 1m, prune: true, path: %s, sourceRef: {kind: GitRepository, name: flux-system}}}\n", name, path)
}

// addFluxCluster adds a cluster that deploys each directory of units/ for which files has no Kustomization.
func addFluxCluster(files map[string]string) {
	for _, name := range slices.Collect(maps.Keys(files)) {
		parts := strings.Split(name, "/")
		if parts[0] == "units" && files["clusters/prod/"+parts[1]+".yaml"] == "" {
			files["clusters/prod/"+parts[1]+".yaml"] = formatFluxKustomization(parts[1], "units/"+parts[1])
			files["clusters/prod/flux-system.yaml"] = formatFluxKustomization("flux-system", "clusters/prod")
		}
	}
}

func TestChangeIsRelatedToUnchangedUnits(t *testing.T) {
	scenarios := map[string]fileVariants{}
	for name, contents := range readFileVariants(t, "relations") {
		scenario, file, _ := strings.Cut(name, "/")
		if scenarios[scenario] == nil {
			scenarios[scenario] = fileVariants{}
		}
		scenarios[scenario][file] = contents
	}
	for name, variants := range scenarios {
		t.Run(name, func(t *testing.T) {
			want := strings.TrimSpace(variants["want"][0])
			delete(variants, "want")
			before, after := variants.getUsualFiles(), map[string]string{}
			for file, contents := range variants {
				after[file] = contents[len(contents)-1]
			}
			addFluxCluster(before)
			addFluxCluster(after)
			_, got := compareWithFullRun(t, before, after)
			hasProblem := slices.ContainsFunc(got.problems, func(problem string) bool { return strings.HasPrefix(problem, want) })
			if hasProblem != (want != "") || want == "" && len(got.problems) > 0 {
				t.Errorf("got problems %v, want %q", got.problems, want)
			}
		})
	}
}

// Both revisions have both targets, so no file's content differs.
func TestChangingTheTargetOfASymlinkIsChecked(t *testing.T) {
	directory := t.TempDir()
	for revision, target := range map[string]string{"before": "valid", "after": "invalid"} {
		files := map[string]string{
			"units/cart/kustomization.yaml": "resources: [settings.yaml]",
			"valid":                         "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace: shop}, data: {a: b}}",
			"invalid":                       "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace: shop}, data: {a: [b]}}",
		}
		addFluxCluster(files)
		for name, content := range files {
			writeFile(t, filepath.Join(directory, revision, name), content)
		}
		if err := os.Symlink("../../"+target, filepath.Join(directory, revision, "units/cart/settings.yaml")); err != nil {
			t.Fatal(err)
		}
	}
	t.Chdir(filepath.Join(directory, "after"))
	for _, includeUnaffected := range []bool{false, true} {
		result := must(preflight.Check(t.Context(), preflight.Options{
			Offline: true, NoFetch: true, KubeVersion: "1.34", Now: testDay,
			Manifests: []string{"."}, Baseline: filepath.Join(directory, "before"), IncludeUnaffected: includeUnaffected,
		}))
		if got := result.Judge(report.Policy{}); got != 1 {
			t.Errorf("IncludeUnaffected=%t: got exit code %d, want 1", includeUnaffected, got)
		}
	}
}
