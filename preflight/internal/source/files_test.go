package source

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/source/vfs"
)

func writeFile(t *testing.T, path, content string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)); err != nil {
		t.Fatal(err)
	}
}

func newConfigMap(name string) string {
	return "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: " + name + "\n"
}

func TestReadClassifiesFiles(t *testing.T) {
	for _, test := range []struct{ path, content, want string }{
		{"a.yaml", newConfigMap("a"), "manifest"},
		{"excluded/a.yaml", newConfigMap("a"), "none"},
		{"values.yaml", "replicas: 1\n", "none"},
		{"kind.yaml", "{apiVersion: kind.x-k8s.io/v1alpha4, kind: Cluster, metadata: {name: a}}", "none"},
		{"app/kustomization.yaml", "resources: []\n", "kustomization"},
		{"app/Chart.yaml", "name: app\n", "chart"},
		{"helmfile.yaml", "releases:\n- name: a\n", string(model.Helmfile)},
		{"main.tf", `resource "helm_release" "keda" {}`, string(model.Terraform)},
		{"network.tf", "# resource \"helm_release\" \"keda\" {}\nresource \"aws_vpc\" \"main\" {}", "none"},
		{"main.jsonnet", "{}", string(model.UnsupportedSource)},
		{"invalid.yaml", newConfigMap("[a"), "error"},
	} {
		t.Run(test.path, func(t *testing.T) {
			t.Chdir(t.TempDir())
			writeFile(t, "other.yaml", newConfigMap("other"))
			writeFile(t, test.path, test.content)
			files, err := Read(t.Context(), vfs.FS{}, Request{Paths: []string{"."}, Exclude: []string{"excluded"}})
			if err != nil {
				t.Fatal(err)
			}
			got := "none"
			for _, entry := range files.Entries {
				switch {
				case entry.Name == "other.yaml":
				case entry.MissingData != nil:
					got = string(entry.MissingData.Kind)
				case entry.Err != nil:
					got = "error"
				default:
					got = map[Kind]string{File: "manifest", Kustomization: "kustomization", Chart: "chart"}[entry.Kind]
				}
			}
			if got != test.want {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}

func TestReadUsesTheFileSystem(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFile(t, "apps/a.yaml", newConfigMap("working"))
	directory := t.TempDir()
	writeFile(t, filepath.Join(directory, "apps/a.yaml"), newConfigMap("baseline"))
	baseline, err := OpenBaseline(t.Context(), nil, directory, []string{"apps"})
	if err != nil {
		t.Fatal(err)
	}
	overlay := vfs.FS{}.WithOverlay(map[string][]byte{"apps/a.yaml": []byte(newConfigMap("overlay"))})
	for want, fileSystem := range map[string]vfs.FS{"working": {}, "baseline": baseline, "overlay": overlay} {
		files, err := Read(t.Context(), fileSystem, Request{Paths: []string{"apps"}})
		if err != nil || len(files.Entries) != 1 {
			t.Fatalf("%s: got %v, %v", want, files, err)
		}
		entry := files.Entries[0]
		if entry.Objects[0].Name != want || fileSystem.ToWorkingPath(entry.Path) != vfs.RealPath("apps/a.yaml") {
			t.Errorf("read %s from %s, want %s", entry.Objects[0].Name, entry.Path, want)
		}
	}
}
