package preflight_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"keda-preflight/preflight"
	"keda-preflight/preflight/report"
)

var repositoryCount = flag.Int("repositories", 12, "how many repositories TestBrokenSourceNeverPasses generates")

// repositoryFiles maps each path of a generated repository to its content.
type repositoryFiles map[string]string

const (
	generatedURL   = "https://git.example/fleet.git"
	generatedClaim = "apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata: {name: data, namespace: NAME}\n" +
		"spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}\n"
	generatedDeployment = "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: web, namespace: NAME}\nspec:\n" +
		"  selector: {matchLabels: {app: web}}\n  template:\n    metadata: {labels: {app: web}}\n" +
		"    spec: {containers: [{name: web, image: web}]}\n"
	generatedKustomization = "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\n" +
		"metadata: {name: NAME, namespace: flux-system}\n" +
		"spec: {interval: 1m, prune: true, path: ./PATH, sourceRef: {kind: GitRepository, name: flux-system}}\n"
	generatedRelease = "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: NAME, namespace: flux-system}\n" +
		"spec:\n  interval: 1m\n  chart:\n" +
		"    spec: {chart: ./PATH, reconcileStrategy: Revision, sourceRef: {kind: GitRepository, name: flux-system}}\n"
	generatedApplication = "apiVersion: argoproj.io/v1alpha1\nkind: Application\n" +
		"metadata: {name: NAME, namespace: argocd, finalizers: [resources-finalizer.argocd.argoproj.io]}\n" +
		"spec:\n  project: default\n  destination: {name: in-cluster, namespace: NAME}\n" +
		"  syncPolicy: {automated: {prune: true}}\n  source: {repoURL: '" + generatedURL + "', path: PATH}\n"
)

func fillTemplate(template, name, path string) string {
	return strings.NewReplacer("NAME", name, "PATH", path).Replace(template)
}

// generateChange returns a healthy repository with three levels of owners, and a revision of it with one defect.
func generateChange(random *rand.Rand) (before, after repositoryFiles) {
	owner, release := generatedApplication, generatedApplication
	before = repositoryFiles{}
	if random.IntN(2) == 0 {
		owner, release = generatedKustomization, generatedRelease
		if random.IntN(2) == 0 {
			before["cluster/self.yaml"] = fillTemplate(owner, "flux-system", "cluster")
		}
	}
	before["cluster/top.yaml"] = fillTemplate(owner, "top", "owners")
	var directory string
	for _, name := range []string{"blog", "shop"} {
		directory = "apps/" + name
		before["owners/"+name+".yaml"] = fillTemplate(owner, name, directory)
		switch random.IntN(3) {
		case 0:
			before[directory+"/kustomization.yaml"] = "resources:\n- ../../bases/" + name + "\n"
			directory = "bases/" + name
			before[directory+"/kustomization.yaml"] = "resources:\n- claim.yaml\n- web.yaml\n"
		case 1:
			before["owners/"+name+".yaml"] = fillTemplate(release, name, directory)
			before[directory+"/Chart.yaml"] = "apiVersion: v2\nname: " + name + "\nversion: 1.0.0\n"
			directory += "/templates"
		}
		before[directory+"/claim.yaml"] = fillTemplate(generatedClaim, name, "")
		before[directory+"/web.yaml"] = fillTemplate(generatedDeployment, name, "")
	}
	if random.IntN(2) == 0 {
		before["owners/kustomization.yaml"] = "resources:\n- blog.yaml\n- shop.yaml\n"
	}

	after = maps.Clone(before)
	removeFile := func(directory, name string) {
		delete(after, directory+"/"+name)
		if text, exists := after[directory+"/kustomization.yaml"]; exists {
			after[directory+"/kustomization.yaml"] = strings.Replace(text, "- "+name+"\n", "", 1)
		}
	}
	switch deployment := directory + "/web.yaml"; random.IntN(4) {
	case 0:
		removeFile(directory, "claim.yaml")
	case 1:
		removeFile("owners", "shop.yaml")
	case 2:
		after[deployment] = strings.ReplaceAll(after[deployment], "app: web", "app: site")
	case 3:
		after[deployment] = strings.Replace(after[deployment], "apps/v1", "apps/v1beta2", 1)
	}
	return before, after
}

// corruptions make a file invalid or its source unavailable. One that does not apply to a file returns text unchanged.
var corruptions = []struct {
	name    string
	corrupt func(text string) string
}{
	{"invalid syntax", func(text string) string { return text + "broken: [\n" }},
	{"missing resource", replaceText("resources:\n", "resources:\n- missing.yaml\n")},
	{"remote base", replaceText("resources:\n", "resources:\n- https://git.example/base.yaml\n")},
	{"remote dependency", replaceText("version: 1.0.0\n",
		"version: 1.0.0\ndependencies: [{name: common, version: 1.0.0, repository: 'https://charts.example'}]\n")},
	{"unsupported source", replaceText("kind: GitRepository", "kind: Bucket")},
	{"unknown source", replaceText("name: flux-system}", "name: flux-sytem}")},
	{"plugin", replaceText("source: {", "source: {plugin: {name: custom}, ")},
}

func replaceText(old, replacement string) func(string) string {
	return func(text string) string { return strings.Replace(text, old, replacement, 1) }
}

func checkRevisions(t *testing.T, before, after repositoryFiles) (exitCode int) {
	t.Chdir(t.TempDir())
	for root, files := range map[string]repositoryFiles{"before/repo": before, "repo": after} {
		for path, text := range files {
			writeFile(t, filepath.Join(root, path), text)
		}
	}
	result, err := preflight.Check(t.Context(), preflight.Options{
		Offline: true, NoFetch: true, KubeVersion: "1.34", Now: testDay, Manifests: []string{"repo"}, Baseline: "before",
		Only: []string{"api.served", "apply.deletes", "apply.immutable", "change.coverage", "chart.render"},
	})
	if err != nil {
		return 2
	}
	return result.Judge(report.Policy{})
}

// TestBrokenSourceNeverPasses corrupts each file of a failing change: in the baseline, in the change, or in both.
func TestBrokenSourceNeverPasses(t *testing.T) {
	for seed := range uint64(*repositoryCount) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 0))
			before, after := generateChange(random)
			if healthy, defective := checkRevisions(t, before, before), checkRevisions(t, before, after); healthy != 0 || defective != 1 {
				t.Fatalf("got exit codes %d without the defect and %d with it, want 0 and 1", healthy, defective)
			}
			for _, path := range slices.Sorted(maps.Keys(before)) {
				for _, corruption := range corruptions {
					if corruption.corrupt(before[path]) == before[path] {
						continue
					}
					revisions := []repositoryFiles{maps.Clone(before), maps.Clone(after)}
					sides := [][]int{{0}, {1}, {0, 1}}[random.IntN(3)]
					for _, side := range sides {
						if text, exists := revisions[side][path]; exists {
							revisions[side][path] = corruption.corrupt(text)
						}
					}
					if checkRevisions(t, revisions[0], revisions[1]) == 0 {
						t.Errorf("passes with %s in %s of revisions %v", corruption.name, path, sides)
					}
				}
			}
		})
	}
}
