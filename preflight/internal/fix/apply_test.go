package fix

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/source/manifest"
	"keda-preflight/preflight/internal/source/vfs"
)

const configMapFormat = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: %s}\ndata: {state: old}\n"

// testInput has one ConfigMap in each file. Its check reports the state "old", and fails the run if "breaks" is edited.
type testInput struct {
	t         *testing.T
	directory string
	paths     []string
	runCount  int
}

func newTestInput(t *testing.T, names ...string) *testInput {
	input := &testInput{t: t, directory: t.TempDir()}
	for _, name := range names {
		input.paths = append(input.paths, filepath.Join(input.directory, name+".yaml"))
		input.writeFile(input.paths[len(input.paths)-1], fmt.Sprintf(configMapFormat, name))
	}
	return input
}

func (in *testInput) writeFile(path, content string) {
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		in.t.Fatal(err)
	}
}

func (in *testInput) analyze(_ context.Context, overlay map[string][]byte) (Analysis, error) {
	in.runCount++
	unit := &model.Unit{}
	analysis := Analysis{Variants: []*model.Facts{{Change: model.Change{Units: []*model.Unit{unit}}}}}
	for _, path := range in.paths {
		text, _ := vfs.Overlay(overlay).ReadFile(path)
		objects, err := manifest.Parse(text, path)
		if err != nil {
			return Analysis{}, err
		}
		object := objects[0]
		unit.Objects = append(unit.Objects, object)
		edits := []model.Edit{{Operation: model.SetField, Path: "/data/state", Value: "new"}}
		finding := model.Finding{Check: "test.old", Status: model.Warn, Object: object.Ref, Source: object.Source, Edits: edits}
		switch {
		case strings.Contains(string(text), "state: old"), object.Name == "remains":
			analysis.Findings = append(analysis.Findings, finding)
		case object.Name == "breaks":
			analysis.Findings = append(analysis.Findings, model.Finding{Check: "test.other", Status: model.Fail})
		}
	}
	return analysis, nil
}

func (in *testInput) applyFixes() (*Workspace, Result) {
	workspace := NewWorkspace([]string{in.directory}, nil)
	initial, _ := in.analyze(in.t.Context(), nil)
	result, err := workspace.Apply(in.t.Context(), initial, in.analyze)
	if err != nil {
		in.t.Fatal(err)
	}
	return workspace, result
}

func (in *testInput) countEditedFiles() (count int) {
	for _, path := range in.paths {
		if text, _ := os.ReadFile(path); strings.Contains(string(text), "state: new") {
			count++
		}
	}
	return count
}

func TestApplyVerifiesInOneBatch(t *testing.T) {
	input := newTestInput(t, "a", "b", "c", "d")
	if _, result := input.applyFixes(); len(result.Applied) != 4 || input.runCount != 2 {
		t.Errorf("got %d fixes in %d runs, want 4 in 2", len(result.Applied), input.runCount)
	}
}

func TestApplyRejectsOnlyFailingFixes(t *testing.T) {
	_, result := newTestInput(t, "a", "b", "breaks", "c", "remains", "d").applyFixes()
	reasons := map[string]string{}
	for _, fix := range result.Manual {
		reasons[fix.Finding.Object.Name] = fix.Err.Error()
	}
	if len(result.Applied) != 4 || !strings.Contains(reasons["breaks"], "new test.other") || !strings.Contains(reasons["remains"], "remains") {
		t.Errorf("got %d fixes and the manual fixes %v", len(result.Applied), reasons)
	}
}

func TestApplySkipsProtectedFiles(t *testing.T) {
	input, outside := newTestInput(t, "encrypted"), newTestInput(t, "outside")
	input.writeFile(input.paths[0], fmt.Sprintf(configMapFormat, "encrypted")+"sops: {mac: 'ENC[AES256_GCM,data:x]'}\n")
	input.paths = append(input.paths, filepath.Join(input.directory, "link.yaml"))
	if err := os.Symlink(outside.paths[0], input.paths[1]); err != nil {
		t.Fatal(err)
	}
	_, result := input.applyFixes()
	if len(result.Manual) != 2 {
		t.Fatalf("got %d manual fixes, want 2", len(result.Manual))
	}
	for i, want := range []string{"SOPS", "outside the paths of -f"} {
		if err := result.Manual[i].Err; !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestWriteFilesChangesAllOrNone(t *testing.T) {
	input := newTestInput(t, "a", "b")
	workspace, _ := input.applyFixes()
	canceled, cancel := context.WithCancel(t.Context())
	cancel()
	if workspace.WriteFiles(canceled) == nil {
		t.Error("got no error after an interrupt")
	}
	input.writeFile(input.paths[1], "# edited by the user\n")
	if err := workspace.WriteFiles(t.Context()); err == nil || !strings.Contains(err.Error(), "b.yaml changed") {
		t.Errorf("got error %v for a changed file", err)
	}
	if entries, _ := os.ReadDir(input.directory); len(entries) != 2 || input.countEditedFiles() != 0 {
		t.Errorf("got %d edited files among %v, want none among 2", input.countEditedFiles(), entries)
	}
	input.writeFile(input.paths[1], fmt.Sprintf(configMapFormat, "b"))
	if err := workspace.WriteFiles(t.Context()); err != nil || input.countEditedFiles() != 2 {
		t.Errorf("got error %v and %d edited files, want 2", err, input.countEditedFiles())
	}
}
