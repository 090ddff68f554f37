package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"keda-preflight/matrix"
)

const gitTimeout = 2 * time.Minute

// listReleases returns the project's releases, oldest first, without prereleases.
// It is an error if there is none, because then the repository or tagPrefix is wrong.
func (p project) listReleases(ctx context.Context) ([]matrix.Version, error) {
	refs, err := listTagRefs(ctx, p.Repository)
	if err != nil {
		return nil, err
	}
	var releases []matrix.Version
	for line := range strings.Lines(refs) {
		_, text, _ := strings.Cut(strings.TrimSpace(line), "\trefs/tags/"+p.TagPrefix)
		release, err := matrix.ParseVersion(text)
		// ParseVersion drops a suffix such as -rc.1, so only the text of a final release equals its result.
		isFinal := err == nil && release.HasPatch && release.String() == text
		if isFinal && (p.Major == 0 || release.Major == p.Major) {
			releases = append(releases, release)
		}
	}
	if len(releases) == 0 {
		return nil, fmt.Errorf("%s has no release tag of the form %sMAJOR.MINOR.PATCH", p.Repository, p.TagPrefix)
	}
	slices.SortFunc(releases, matrix.Version.Compare)
	return releases, nil
}

// listTagRefs returns the output of git ls-remote: one line for each tag, with an object ID, a tab and the ref.
func listTagRefs(ctx context.Context, repository string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, gitTimeout)
	defer cancel()
	command := exec.CommandContext(ctx, "git", "ls-remote", "--tags", "--refs", "--", repository)
	// GitHub asks for a login when a repository does not exist.
	command.Env = append(os.Environ(), "GIT_TERMINAL_PROMPT=0")
	// After a timeout, Git's transport helper may keep the pipes open.
	command.WaitDelay = time.Second
	var stderr bytes.Buffer
	command.Stderr = &stderr
	output, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("git ls-remote %s: %w: %s", repository, err, strings.Join(strings.Fields(stderr.String()), " "))
	}
	return string(output), nil
}
