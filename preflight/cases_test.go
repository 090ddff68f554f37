package preflight_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"
	"sigs.k8s.io/yaml"

	"keda-preflight/matrix"
	"keda-preflight/preflight"
	"keda-preflight/preflight/internal/cluster"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/report"
)

var (
	update         = flag.Bool("update", false, "rewrite the expected text of the cases that run")
	updateVerdicts = flag.Bool("update-verdicts", false, "rewrite the recorded verdicts of the cases that run")
)

const casesDirectory = "internal/checks/testdata"

// TestCases runs each <check ID>/<case>.txtar. A case contains its input files, and any number of runs: "NAME.options" is
// preflight.Options as YAML, and "NAME.want" is the expected findings. A file "*.cluster" becomes a snapshot of an empty default
// cluster, with its YAML merged over model.Cluster.
// <case>.verdicts records the findings of all runs without their text, so that -update cannot hide a changed status.
// Each run is then repeated with parts of its evidence withheld.
func TestCases(t *testing.T) {
	paths, err := filepath.Glob(casesDirectory + "/*/*.txtar")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	for _, path := range paths {
		check := filepath.Base(filepath.Dir(path))
		t.Run(check+"/"+strings.TrimSuffix(filepath.Base(path), ".txtar"), func(t *testing.T) { runCase(t, check, path) })
	}
}

func runCase(t *testing.T, check, path string) {
	path = must(filepath.Abs(path))
	archive := must(txtar.ParseFile(path))
	t.Chdir(t.TempDir())
	files := map[string][]byte{}
	for _, file := range archive.Files {
		files[file.Name] = file.Data
		if strings.HasSuffix(file.Name, ".cluster") {
			file.Data = buildSnapshot(t, file.Data)
		}
		writeFile(t, file.Name, string(file.Data))
	}
	var updated []txtar.File
	var verdicts []string
	runs := 0
	for _, file := range archive.Files {
		if !strings.HasSuffix(file.Name, ".want") {
			updated = append(updated, file)
		}
		name, isRun := strings.CutSuffix(file.Name, ".options")
		if !isRun {
			continue
		}
		runs++
		got, runVerdicts := runCheck(t, check, file.Data)
		for _, verdict := range runVerdicts {
			verdicts = append(verdicts, name+": "+verdict+"\n")
		}
		updated = append(updated, txtar.File{Name: name + ".want", Data: got})
		if diff := cmp.Diff(string(files[name+".want"]), string(got)); diff != "" && !*update {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
	if runs == 0 {
		t.Fatal("the case has no .options file")
	}
	compareVerdicts(t, strings.TrimSuffix(path, ".txtar")+".verdicts", strings.Join(verdicts, ""))
	if *update {
		archive.Files = updated
		writeFile(t, path, string(txtar.Format(archive)))
	}
}

func compareVerdicts(t *testing.T, path, got string) {
	if *updateVerdicts {
		writeFile(t, path, got)
	}
	want, _ := os.ReadFile(path) // A missing file differs from any run.
	if diff := cmp.Diff(string(want), got); diff != "" {
		t.Errorf("the verdicts changed; if that is intended, run with -update-verdicts (-want +got):\n%s", diff)
	}
}

// listVerdicts returns the sorted findings without their text.
func listVerdicts(findings []report.Finding) (verdicts []string) {
	for _, f := range findings {
		object := filepath.Join(f.Object.APIVersion, f.Object.Kind, f.Object.Namespace, f.Object.Name)
		fields := []string{f.Check, string(f.Status), f.Subject, object, f.Path}
		if f.Baseline {
			fields = append(fields, "(baseline)")
		}
		verdicts = append(verdicts, strings.Join(strings.Fields(strings.Join(fields, " ")), " "))
	}
	slices.Sort(verdicts)
	return verdicts
}

var testDay = time.Date(2026, 12, 25, 0, 0, 0, 0, time.UTC)

func runCheck(t *testing.T, check string, options []byte) (text []byte, verdicts []string) {
	opts := preflight.Options{Only: []string{check}, Now: testDay}
	if err := yaml.UnmarshalStrict(options, &opts); err != nil {
		t.Fatal(err)
	}
	if !opts.Offline && opts.Snapshot == "" {
		t.Fatal("a case must set offline or snapshot")
	}
	result, err := preflight.Check(t.Context(), opts)
	if err != nil {
		return []byte("error: " + err.Error() + "\n"), []string{"error"}
	}
	selected, variants, err := preflight.Evidence(t.Context(), opts)
	for _, violation := range findPassesWithoutEvidence(selected, must(variants, err)) {
		t.Errorf("%s%s", options, violation)
	}
	return formatFindings(result.Findings, check), listVerdicts(result.Findings)
}

// formatFindings formats findings compactly, so that a case's expected output is easy to read.
func formatFindings(findings []report.Finding, check string) []byte {
	var text bytes.Buffer
	writeLine := func(label, value string) {
		if value != "" {
			text.WriteString("  " + label + ": " + strings.ReplaceAll(strings.TrimSpace(value), "\n", "\n    ") + "\n")
		}
	}
	for _, f := range findings {
		fields := []string{
			string(f.Status), f.Subject, f.Object.APIVersion, f.Object.Kind, filepath.Join(f.Object.Namespace, f.Object.Name), f.Path,
		}
		text.WriteString(strings.Join(strings.Fields(strings.Join(fields, " ")), " ") + ": " + f.Message + "\n")
		if f.Check != check {
			writeLine("check", f.Check)
		}
		writeLine("explained by", f.ExplainedBy)
		writeLine("source", f.Source)
		for _, evidence := range f.Evidence {
			writeLine("evidence", evidence)
		}
		writeLine("fix", f.Remediation)
		writeLine("patch", f.Patch)
	}
	return text.Bytes()
}

func buildSnapshot(t *testing.T, overlay []byte) []byte {
	var head struct{ GitVersion string }
	if err := yaml.Unmarshal(overlay, &head); err != nil {
		t.Fatal(err)
	}
	stock := cluster.Stock(matrix.Default(), must(matrix.ParseVersion(head.GitVersion)), head.GitVersion)
	stock.Releases = model.Known[[]model.Release](nil)
	for _, fact := range reflect.ValueOf(&stock.Platform).Elem().Fields() {
		fact.FieldByName("Complete").SetBool(true)
	}
	stock.RuleMatches = map[string]model.Fact[[]model.RuleMatch]{}
	for _, in := range listBuiltInRuleInputs() {
		stock.RuleMatches[in.Key] = model.Known[[]model.RuleMatch](nil)
	}
	decoder := json.NewDecoder(bytes.NewReader(must(yaml.YAMLToJSON(overlay))))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&stock); err != nil {
		t.Fatal(err)
	}
	for apiVersion := range stock.Discovery.Failed {
		delete(stock.Discovery.Served, apiVersion)
	}
	for apiVersion, resources := range stock.Discovery.Served {
		if resources == nil {
			delete(stock.Discovery.Served, apiVersion)
		}
	}
	var snapshot bytes.Buffer
	if err := cluster.WriteSnapshot(&snapshot, &model.Facts{Cluster: stock, Now: testDay}); err != nil {
		t.Fatal(err)
	}
	return snapshot.Bytes()
}

func writeFile(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
