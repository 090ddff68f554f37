package artifact

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

func TestCopy(t *testing.T) {
	source, _ := filepath.EvalSymlinks(t.TempDir())
	if err := os.CopyFS(source, fstest.MapFS{"apps/a.yaml": {}, "apps/deep/b.yaml": {}, "apps/c.md": {}, ".git/config": {}}); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		Copy
		want string
	}{
		{Copy{From: "apps/**", To: "x/"}, "x/a.yaml x/c.md x/deep/b.yaml"},
		{Copy{From: "apps/**/*.yaml"}, "a.yaml deep/b.yaml"},
		{Copy{From: "apps/*.yaml"}, "a.yaml"},
		{Copy{From: "apps", To: "x/", Exclude: []string{"*.md", "deep/**"}}, "x/apps/a.yaml"},
		{Copy{From: "apps/a.yaml", To: "x/"}, "x/a.yaml"},
		{Copy{From: "apps/a.yaml", To: "b.yaml"}, "b.yaml"},
		{Copy{From: "**", Exclude: []string{"apps/**"}}, ""},
		{Copy{From: "../**"}, "error"},
		{Copy{From: ".git/config"}, "error"},
		{Copy{From: "apps/a.yaml", To: "../out"}, "error"},
	} {
		artifact := t.TempDir()
		originals, err := c.Run(source, artifact, nil)
		got := strings.ReplaceAll(strings.Join(slices.Sorted(maps.Keys(originals)), " "), artifact+"/", "")
		if err != nil {
			got = "error"
		}
		if got != c.want {
			t.Errorf("%+v: got %q (%v), want %q", c.Copy, got, err, c.want)
		}
	}
}

func FuzzUnpackStaysInItsDirectory(f *testing.F) {
	for _, name := range []string{"a/b.yaml", "../out", "/out", "a/../../out"} {
		f.Add(name, byte(tar.TypeReg))
		f.Add(name, byte(tar.TypeSymlink))
	}
	f.Fuzz(func(t *testing.T, name string, kind byte) {
		var archive bytes.Buffer
		zipped := gzip.NewWriter(&archive)
		packer := tar.NewWriter(zipped)
		if packer.WriteHeader(&tar.Header{Name: name, Typeflag: kind, Linkname: "/"}) != nil || packer.Close() != nil || zipped.Close() != nil {
			t.Skip()
		}
		around := t.TempDir()
		err := Unpack(&archive, filepath.Join(around, "in"))
		if entries, _ := os.ReadDir(around); len(entries) > 1 || len(entries) == 1 && entries[0].Name() != "in" {
			t.Errorf("%q wrote %v", name, entries)
		}
		if info, missing := os.Lstat(filepath.Join(around, "in", "a/b.yaml")); name == "a/b.yaml" && (kind == tar.TypeReg && (err != nil || missing != nil) || missing == nil && !info.Mode().IsRegular()) {
			t.Errorf("%q of kind %c: %v, %v", name, kind, err, missing)
		}
	})
}
