package main

import (
	"fmt"
	"strings"
	"testing"

	"keda-preflight/matrix"
)

func TestListStorageMigrations(t *testing.T) {
	// Each release lists the versions of one CRD, with the storage version first.
	for _, c := range []struct{ name, releases, want string }{
		{"removed after the storage version changed", "v1 | v1 v2 | v2 v1 | v2", "1.3 from 1.2"},
		{"may have been stored before the first release", "v2 v1 | v2", "1.1 from "},
		{"never stored", "v1 | v1 v2 | v1", ""},
		{"only added", "v1 | v2 v1 | v2 v1", ""},
		{"replaced with no transition", "v1 | v2", ""},
	} {
		var releases []release
		for minor, names := range strings.Split(c.releases, " | ") {
			text := "kind: CustomResourceDefinition\nmetadata: {name: widgets.example.com}\nspec:\n  group: example.com\n  versions:\n"
			for index, name := range strings.Fields(names) {
				text += fmt.Sprintf("  - {name: %s, storage: %t}\n", name, index == 0)
			}
			crds, err := parseCRDs(text, []string{"example.com"})
			if err != nil {
				t.Fatal(err)
			}
			releases = append(releases, release{version: matrix.Version{Major: 1, Minor: minor}, crds: crds})
		}
		got := ""
		for _, migration := range listStorageMigrations(project{}, releases) {
			got += fmt.Sprintf("%s from %s", migration.Version, migration.From)
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}
