// Command checkupstream lists the upstream releases that are newer than our data, from the Git tags of each project.
// It exits with 1 if there is one, and with 2 if a project cannot be compared.
package main

import (
	"context"
	_ "embed"
	"fmt"
	"io"
	"os"
)

const (
	exitUpToDate = 0
	exitOutdated = 1
	exitError    = 2
)

//go:embed projects.yaml
var projectsFile []byte

func main() {
	projects, err := parseProjects(projectsFile)
	if err != nil {
		fmt.Fprintln(os.Stderr, "projects.yaml:", err)
		os.Exit(exitError)
	}
	os.Exit(checkProjects(context.Background(), projects, os.Stdout, os.Stderr))
}

// checkProjects compares every project, also after an error in one, and returns the exit code.
func checkProjects(ctx context.Context, projects []project, stdout, stderr io.Writer) int {
	exitCode := exitUpToDate
	for _, p := range projects {
		releases, err := p.findNewReleases(ctx)
		if err != nil {
			fmt.Fprintf(stderr, "error: %s: %v\n", p.Name, err)
			exitCode = exitError
		}
		for _, release := range releases {
			fmt.Fprintf(stdout, "%s %s is newer than our data: tag %s%s of %s\n", p.Name, release, p.TagPrefix, release, p.Repository)
			exitCode = max(exitCode, exitOutdated)
		}
	}
	if exitCode == exitUpToDate {
		fmt.Fprintf(stdout, "no release is newer than our data (projects compared: %d)\n", len(projects))
	}
	return exitCode
}
