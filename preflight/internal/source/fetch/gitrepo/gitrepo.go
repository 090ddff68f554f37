// Package gitrepo gets the files of a Git source, through the user's own git and its credentials.
package gitrepo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/Masterminds/semver/v3"
)

// Tree is a directory that holds one revision of a repository.
type Tree struct {
	Root   string
	Commit string
	// Local marks the user's own working tree, with whatever is not yet committed.
	Local bool
	// AbsentSubmodules are those that Checkout.Export could not export.
	AbsentSubmodules []Submodule
}

// Path returns where a path of the repository is on disk, without links. Like Argo CD and Flux,
// it rejects one that leaves the repository, by ".." or by a link.
func (t Tree) Path(inside string) (string, error) {
	path := filepath.Join(t.Root, filepath.FromSlash(inside))
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil {
		resolved = path
	}
	if relative, _ := filepath.Rel(t.Root, resolved); !filepath.IsLocal(relative) || slices.Contains(strings.Split(relative, string(filepath.Separator)), ".git") {
		return "", fmt.Errorf("%s is outside the repository", inside)
	}
	if err != nil {
		return "", missing(inside)
	}
	return resolved, nil
}

type missing string

func (m missing) Error() string { return string(m) + " is not in the repository" }
func (missing) Unwrap() error   { return os.ErrNotExist }

// Fetch checks out a branch, a tag, a commit or the newest tag in a version range, into a new directory, root,
// whose path has no link in it.
func Fetch(ctx context.Context, root, url, revision string) (Tree, error) {
	return fetchWithin(ctx, maxRepositorySize, root, url, revision)
}

func fetchWithin(ctx context.Context, limit sizeLimit, root, url, revision string) (Tree, error) {
	if err := os.Mkdir(root, 0o700); err != nil {
		return Tree{}, err
	}
	if _, err := git(ctx, root, "init", "--quiet"); err != nil {
		return Tree{}, err
	}
	revision, err := resolveRange(ctx, root, url, cmp.Or(revision, "HEAD"))
	if err != nil {
		return Tree{}, err
	}
	target := "FETCH_HEAD"
	err = limit.fetch(ctx, root, "--depth=1", "--", url, revision)
	if err != nil && !errors.Is(err, limit) && commitName.MatchString(revision) {
		// A server gives no commit by a shortened name, and some give none by name at all.
		target = revision
		err = limit.fetch(ctx, root, "--tags", "--", url, "+refs/heads/*:refs/remotes/origin/*")
	}
	if err != nil {
		return Tree{}, err
	}
	if err := limit.checkTree(ctx, root, target); err != nil {
		return Tree{}, err
	}
	if _, err := git(ctx, root, "checkout", "--quiet", "--detach", target); err != nil {
		return Tree{}, err
	}
	commit, err := git(ctx, root, "rev-parse", "HEAD")
	return Tree{Root: root, Commit: commit}, err
}

var (
	commitName   = regexp.MustCompile(`^[0-9a-f]{7,64}$`)
	versionRange = regexp.MustCompile(`[*<>=~^| ]|\.x$`)
)

// resolveRange returns the newest tag that a range allows, and any other revision as it is.
func resolveRange(ctx context.Context, dir, url, revision string) (string, error) {
	prefix, constraint := parseRange(revision)
	if constraint == nil {
		return revision, nil
	}
	listed, err := gitWith(ctx, dir, allocationLimit, "ls-remote", "--tags", "--refs", "--", url)
	if err != nil {
		return "", err
	}
	var allowed []*semver.Version
	for field := range strings.FieldsSeq(listed) {
		tag, isTag := strings.CutPrefix(field, "refs/tags/"+prefix)
		if version, err := semver.NewVersion(tag); isTag && err == nil && constraint.Check(version) {
			allowed = append(allowed, version)
		}
	}
	if len(allowed) == 0 {
		return "", fmt.Errorf("no tag is in the range %s", revision)
	}
	return "refs/tags/" + prefix + slices.MaxFunc(allowed, (*semver.Version).Compare).Original(), nil
}

// repositoryVariables would point git at the repository of a hook that runs us.
var repositoryVariables = []string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY"}

func git(ctx context.Context, dir string, args ...string) (string, error) {
	return gitWith(ctx, dir, nil, args...)
}

func gitWith(ctx context.Context, dir string, environment []string, args ...string) (string, error) {
	command := exec.CommandContext(ctx, "git", append([]string{"-c", "core.hooksPath=" + os.DevNull}, args...)...)
	command.Dir = dir
	command.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(repositoryVariables, name)
	})
	// The URL comes from a manifest, so it may not name a helper program.
	command.Env = append(command.Env, "GIT_TERMINAL_PROMPT=0", "GIT_ALLOW_PROTOCOL=https:http:ssh:git:file", "GIT_LFS_SKIP_SMUDGE=1", "LC_ALL=C")
	command.Env = append(command.Env, environment...)
	endWithHelpers(command)
	// This also limits reading the output after a normal exit, which can take seconds on an overloaded CI runner.
	command.WaitDelay = 5 * time.Second
	var stdout, stderr limitedBuffer
	command.Stdout, command.Stderr = &stdout, &stderr
	err := command.Run()
	switch cause := findCause(stderr.String()); {
	case ctx.Err() != nil:
		return "", context.Cause(ctx)
	case stdout.isFull || stderr.isFull:
		return "", errOutputLimit
	case err != nil && cause != "":
		return "", errors.New(cause)
	}
	return strings.TrimSpace(stdout.String()), err
}

var notice = regexp.MustCompile(`^(?i:warning|hint):`)

// findCause returns the first line of git's stderr that is not a warning or a hint.
func findCause(stderr string) string {
	for line := range strings.Lines(stderr) {
		if line = strings.TrimSpace(line); line != "" && !notice.MatchString(line) {
			return strings.TrimPrefix(line, "fatal: ")
		}
	}
	return ""
}
