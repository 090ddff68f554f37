package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"keda-preflight/matrix"
)

// createRepository returns the path of a new Git repository that has one commit and the annotated tags.
func createRepository(t *testing.T, tags ...string) string {
	t.Helper()
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	directory := t.TempDir()
	commands := [][]string{{"init", "--quiet"}, {"commit", "--allow-empty", "--message", "first"}}
	for _, tag := range tags {
		commands = append(commands, []string{"tag", "--message", tag, tag})
	}
	options := []string{"-C", directory, "-c", "user.name=test", "-c", "user.email=test@example.test"}
	for _, arguments := range commands {
		if output, err := exec.Command("git", slices.Concat(options, arguments)...).CombinedOutput(); err != nil {
			t.Fatalf("git %v: %v: %s", arguments, err, output)
		}
	}
	return directory
}

func TestFindNewReleases(t *testing.T) {
	for _, test := range []struct {
		name       string
		project    project
		tags, want string
	}{
		{"known releases", project{Table: "keda", TagPrefix: "v", Backports: true}, "v1.5.0 v2.17.0 v2.17.3", "[]"},
		{"numeric order", project{Table: "keda", TagPrefix: "v"}, "v2.100.0 v2.99.10 v2.99.9 v9.0.0", "[2.99.9 2.99.10 2.100.0 9.0.0]"},
		{"prereleases", project{Table: "keda", TagPrefix: "v"}, "v2.17.0 v2.99.0-rc.1 v2.99.0-pre v2.99", "[]"},
		{"other prefixes", project{Table: "charts", TagPrefix: "v"}, "v2.17.0 http-v9.0.0 9.0.0 old/v9.0.0", "[]"},
		{"no prefix", project{AddOn: "istio"}, "1.99.0 v1.99.1", "[1.99.0]"},
		{"backport", project{Table: "keda", TagPrefix: "v", Backports: true}, "v2.17.3 v2.17.99", "[2.17.99]"},
		{"backport ignored", project{AddOn: "cilium", TagPrefix: "v"}, "v1.17.99", "[]"},
		{"patch of a known minor", project{Table: "kubernetes", TagPrefix: "v", Backports: true}, "v1.34.99 v1.99.0", "[1.99.0]"},
		{"one major", project{Module: "helm.sh/helm/v3", TagPrefix: "v", Major: 3}, "v3.0.0 v3.99.0 v4.0.0", "[3.99.0]"},
		{
			"reviewed release",
			project{AddOn: "flux", TagPrefix: "v", Reviewed: matrix.Version{Major: 2, Minor: 99, Patch: 1, HasPatch: true}},
			"v2.99.0 v2.99.1 v2.99.2", "[2.99.2]",
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			test.project.Repository = createRepository(t, strings.Fields(test.tags)...)
			releases, err := test.project.findNewReleases(t.Context())
			if got := fmt.Sprint(releases); err != nil || got != test.want {
				t.Errorf("got %s, %v; want %s", got, err, test.want)
			}
		})
	}
}

func TestExitCodeAndOutput(t *testing.T) {
	current := project{Name: "KEDA", Table: "keda", TagPrefix: "v", Repository: createRepository(t, "v2.17.0")}
	outdated := project{Name: "Flux", AddOn: "flux", TagPrefix: "v", Repository: createRepository(t, "v2.99.0")}
	unreadable := project{Name: "Cilium", AddOn: "cilium", Repository: filepath.Join(t.TempDir(), "absent")}
	wrongPrefix := project{Name: "Istio", AddOn: "istio", Repository: current.Repository}
	unknownModule := project{Name: "Other", Module: "example.test/other", TagPrefix: "v", Repository: current.Repository}
	outdatedLine := "Flux 2.99.0 is newer than our data: tag v2.99.0 of " + outdated.Repository + "\n"
	for _, test := range []struct {
		name                 string
		projects             []project
		exitCode             int
		stdout, stderrPrefix string
	}{
		{"up to date", []project{current}, 0, "no release is newer than our data (projects compared: 1)\n", ""},
		{"new release", []project{outdated, current}, 1, outdatedLine, ""},
		{"unreadable repository", []project{unreadable, current}, 2, "", "error: Cilium: git ls-remote " + unreadable.Repository},
		{"error before a new release", []project{unreadable, outdated}, 2, outdatedLine, "error: Cilium:"},
		{"no matching tag", []project{wrongPrefix}, 2, "", "error: Istio: " + current.Repository + " has no release tag"},
		{"unknown module", []project{unknownModule}, 2, "", "error: Other: go.mod does not require example.test/other"},
	} {
		t.Run(test.name, func(t *testing.T) {
			var stdout, stderr strings.Builder
			exitCode := checkProjects(t.Context(), test.projects, &stdout, &stderr)
			if exitCode != test.exitCode || stdout.String() != test.stdout || !strings.HasPrefix(stderr.String(), test.stderrPrefix) {
				t.Errorf("got exit code %d, stdout %q, stderr %q; want %d, %q, %q",
					exitCode, stdout.String(), stderr.String(), test.exitCode, test.stdout, test.stderrPrefix)
			}
		})
	}
}

func TestProjectsFileMatchesTheMatrix(t *testing.T) {
	projects, err := parseProjects(projectsFile)
	if err != nil {
		t.Fatal(err)
	}
	for _, p := range projects {
		if _, err := p.listKnownVersions(t.Context()); err != nil {
			t.Errorf("%s: %v", p.Name, err)
		}
	}
	for _, addOn := range matrix.Default().AddOns() {
		if !slices.ContainsFunc(projects, func(p project) bool { return p.AddOn == addOn.Name }) {
			t.Errorf("projects.yaml has no row for the add-on %s", addOn.Name)
		}
	}
}
