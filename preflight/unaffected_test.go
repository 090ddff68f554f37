package preflight_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"keda-preflight/preflight"
	"keda-preflight/preflight/report"
)

var unaffectedSeeds = flag.Uint64("unaffected-seeds", 3, "the number of random changes of each repository in TestOmittingUnaffectedUnits")

// fileVariants has the possible contents of each file of a repository. The first is the usual one, and "" means that the file is absent.
type fileVariants map[string][]string

// readFileVariants reads archives in which a line of "====" separates the variants of a file.
func readFileVariants(t *testing.T, names ...string) fileVariants {
	variants := fileVariants{}
	for _, name := range names {
		archive, err := txtar.ParseFile(filepath.Join("testdata", "unaffected", name+".txtar"))
		if err != nil {
			t.Fatal(err)
		}
		for _, file := range archive.Files {
			variants[file.Name] = strings.Split(string(file.Data), "====\n")
		}
	}
	return variants
}

// generateRevisions returns a repository, and the same after one or two edits, which it describes.
func (v fileVariants) generateRevisions(random *rand.Rand) (before, after map[string]string, edits []string) {
	names := slices.Sorted(maps.Keys(v))
	before = map[string]string{}
	for _, name := range names {
		if before[name] = v[name][0]; random.IntN(8) == 0 {
			before[name] = v[name][random.IntN(len(v[name]))]
		}
	}
	after = maps.Clone(before)
	for editCount := 1 + random.IntN(2); len(edits) < editCount; {
		name, other := names[random.IntN(len(names))], names[random.IntN(len(names))]
		index := random.IntN(len(v[name]))
		switch action := random.IntN(30); {
		case action == 0 && after[name] != "":
			after[name], edits = "", append(edits, "delete "+name)
		case action == 1 && after[name] != "" && path.Dir(other) != path.Dir(name):
			target := path.Join(path.Dir(other), "moved-"+path.Base(name))
			after[name], after[target], edits = "", after[name], append(edits, "rename "+name+" to "+target)
		case v[name][index] != after[name]:
			after[name], edits = v[name][index], append(edits, fmt.Sprintf("set %s to variant %d", name, index))
		}
	}
	return before, after, edits
}

// getUsualFiles returns the first variant of each file.
func (v fileVariants) getUsualFiles() map[string]string {
	files := map[string]string{}
	for name, contents := range v {
		files[name] = contents[0]
	}
	return files
}

type verdict struct {
	exitCode int
	// problems are those that the baseline does not have.
	problems []string
}

// compareWithFullRun fails the test if omitting the unaffected units changes the verdict or the difference.
// It returns the results of the run that omits them.
func compareWithFullRun(t *testing.T, before, after map[string]string) (*report.Report, verdict) {
	directory := t.TempDir()
	for revision, files := range map[string]map[string]string{"before": before, "after": after} {
		for name, content := range files {
			if content != "" {
				writeFile(t, filepath.Join(directory, revision, name), content)
			}
		}
	}
	t.Chdir(filepath.Join(directory, "after"))
	matrixFiles := must(filepath.Glob("matrix.yaml"))
	newOptions := func(includeUnaffected bool) preflight.Options {
		return preflight.Options{
			Offline: true, NoFetch: true, FromKubeVersion: "1.33", KubeVersion: "1.34", Now: testDay,
			Manifests: []string{"."}, Baseline: filepath.Join(directory, "before"),
			IncludeUnaffected: includeUnaffected, MatrixFiles: matrixFiles,
		}
	}
	run := func(includeUnaffected bool) (*report.Report, verdict) {
		result, err := preflight.Check(t.Context(), newOptions(includeUnaffected))
		if err != nil {
			t.Fatal(err)
		}
		v := verdict{exitCode: result.Judge(report.Policy{})}
		for _, f := range result.Findings {
			// A finding that another check explains quotes one of the units that were not rendered, and counts the others.
			if !f.Baseline && f.Status != report.Pass && f.Status != report.Skipped && f.ExplainedBy == "" {
				v.problems = append(v.problems, fmt.Sprintln(f.Check, f.Status, f.Reason, f.Subject, f.Object, f.Path, f.Source, f.Destination))
			}
		}
		slices.Sort(v.problems)
		return result, v
	}
	_, want := run(true)
	result, got := run(false)
	if got.exitCode != want.exitCode || !slices.Equal(got.problems, want.problems) {
		t.Errorf("got exit code %d with\n%v\nwant %d with\n%v", got.exitCode, got.problems, want.exitCode, want.problems)
	}
	listChanges := func(includeUnaffected bool) (changes []string) {
		for _, change := range must(preflight.Diff(t.Context(), newOptions(includeUnaffected))).Objects {
			changes = append(changes, fmt.Sprintln(change.Before, change.After))
		}
		return slices.Sorted(slices.Values(changes))
	}
	if got, want := listChanges(false), listChanges(true); !slices.Equal(got, want) {
		t.Errorf("got the difference\n%v\nwant\n%v", got, want)
	}
	return result, got
}

func TestOmittingUnaffectedUnitsKeepsTheVerdict(t *testing.T) {
	for _, tool := range []string{"flux", "argocd"} {
		variants := readFileVariants(t, "units", tool)
		omittingCount, problemCount := 0, 0
		for seed := range *unaffectedSeeds {
			before, after, edits := variants.generateRevisions(rand.New(rand.NewPCG(seed, 1)))
			t.Run(fmt.Sprint(tool, "/", seed), func(t *testing.T) {
				result, v := compareWithFullRun(t, before, after)
				omittingCount, problemCount = omittingCount+min(1, result.Coverage.UnaffectedUnits), problemCount+min(1, len(v.problems))
				t.Logf("%s: %d problems, %+v", strings.Join(edits, "; "), len(v.problems), *result.Coverage)
			})
		}
		if omittingCount == 0 || problemCount == 0 {
			t.Errorf("%s: %d changes omit a unit and %d cause a problem, want some of each", tool, omittingCount, problemCount)
		}
	}
}

// The build of a cluster's own directory omits the objects that deploy nothing, until the change affects that cluster.
func TestLargeEntryPointIsCheckedOnlyIfAffected(t *testing.T) {
	before := readFileVariants(t, "units", "flux").getUsualFiles()
	for index := range 50 {
		account := fmt.Sprintf("---\n{apiVersion: v1, kind: ServiceAccount, metadata: {name: a%d, namespace: ci}}\n", index)
		before["clusters/staging/accounts.yaml"] += account
	}
	before["clusters/staging/claim.yaml"] = before["units/archive/claim.yaml"]
	for _, test := range []struct {
		name, file, content string
		wantProblemCount    int
	}{
		{"an omitted object changes", "clusters/staging/accounts.yaml", before["clusters/staging/accounts.yaml"] + "---\n" +
			"{apiVersion: v1, kind: ServiceAccount, metadata: {name: INVALID, namespace: ci}}\n", 1},
		{"an omitted object keeps a claim in its cluster", "units/archive/kustomization.yaml", "resources: [index.yaml]", 1},
		{"only another cluster changes", "units/budgets/budget.yaml", before["units/budgets/budget.yaml"] + "# A comment\n", 0},
	} {
		t.Run(test.name, func(t *testing.T) {
			after := maps.Clone(before)
			after[test.file] = test.content
			if _, got := compareWithFullRun(t, before, after); len(got.problems) != test.wantProblemCount {
				t.Errorf("got problems %v, want %d", got.problems, test.wantProblemCount)
			}
		})
	}
}
