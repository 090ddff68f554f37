package gitrepo

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
)

// Checkout is the user's own clone. The zero Checkout is a directory that is none.
type Checkout struct {
	Root, Commit string
	// NoFetch keeps a partial clone from fetching the objects that it lacks.
	NoFetch bool
	// Err is why git cannot read the repository, as when another user owns it.
	Err error

	// OnlyFile limits Export to the file at this absolute path.
	OnlyFile string

	remotes, branches []string
}

// Open asks git about the checkout at root. What git cannot say stays empty.
func Open(ctx context.Context, root string) Checkout {
	if root == "" {
		return Checkout{}
	}
	ask := func(args ...string) string {
		answer, _ := git(ctx, root, args...)
		return answer
	}
	c := Checkout{Root: root}
	var err error
	c.Commit, err = git(ctx, root, "rev-parse", "--verify", "--quiet", "HEAD")
	if err != nil && !isNegativeAnswer(err) && !strings.HasPrefix(err.Error(), "not a git repository") {
		c.Err = err
	}
	for line := range strings.Lines(ask("config", "--get-regexp", `^remote\..*\.url$`)) {
		_, url, _ := strings.Cut(strings.TrimSpace(line), " ")
		c.remotes = append(c.remotes, canonical(url))
	}
	c.branches = []string{
		ask("symbolic-ref", "--short", "HEAD"), strings.TrimPrefix(ask("symbolic-ref", "--short", "refs/remotes/origin/HEAD"), "origin/"),
		// A pull request is checked out on no branch.
		os.Getenv("GITHUB_BASE_REF"), os.Getenv("CI_MERGE_REQUEST_TARGET_BRANCH_NAME"),
	}
	return c
}

// HasRemote reports whether anything says which repository this is.
func (c Checkout) HasRemote() bool { return len(c.remotes) > 0 }

// IsCloneOf reports whether one of its remotes is url.
func (c Checkout) IsCloneOf(url string) bool { return slices.Contains(c.remotes, canonical(url)) }

// IsBoundFor reports whether a revision is a branch that its work will reach: the default one, or the one checked out.
func (c Checkout) IsBoundFor(revision string) bool {
	return slices.Contains(append([]string{"", "HEAD", "main", "master"}, c.branches...), strings.TrimPrefix(revision, "refs/heads/"))
}

var schemeAndUser = regexp.MustCompile(`^([a-z+]+://)?([^/@]*@)?`)

// canonical is the same for the HTTPS and SSH addresses of one repository.
func canonical(url string) string {
	url = strings.Replace(schemeAndUser.ReplaceAllString(strings.ToLower(url), ""), ":22/", "/", 1)
	return strings.TrimSuffix(strings.TrimSuffix(strings.Replace(url, ":", "/", 1), "/"), ".git")
}

// ErrNoRevision is in the chain of the error for a revision that the checkout does not have.
var ErrNoRevision = errors.New("git finds no such revision")

// Export writes the files of a revision that the checkout has into a new directory, root. It changes nothing in the checkout.
func (c Checkout) Export(ctx context.Context, revision, root string) (Tree, error) {
	return c.exportWithIndex(ctx, revision, root, root+".index")
}

// exportWithIndex overwrites indexFile, which must be outside root.
func (c Checkout) exportWithIndex(ctx context.Context, revision, root, indexFile string) (Tree, error) {
	var environment []string
	if c.NoFetch {
		environment = []string{"GIT_ALLOW_PROTOCOL="}
	}
	commit, err := gitWith(ctx, c.Root, environment, "rev-parse", "--verify", "--quiet", "--end-of-options", revision+"^{commit}")
	if isNegativeAnswer(err) {
		return Tree{}, c.explainMissingRevision(ctx)
	}
	if err != nil {
		return Tree{}, err
	}
	// `git archive` would leave out what is marked export-ignore.
	environment = append(environment, "GIT_INDEX_FILE="+indexFile)
	if err = os.MkdirAll(root, 0o700); err == nil {
		_, err = gitWith(ctx, c.Root, environment, "read-tree", "--no-sparse-checkout", commit)
	}
	if err == nil {
		err = c.checkOutIndex(ctx, environment, root)
	}
	tree := Tree{Root: root, Commit: commit}
	if err == nil && c.OnlyFile == "" {
		tree.AbsentSubmodules, err = c.exportSubmodules(ctx, root, indexFile)
	}
	return tree, err
}

func (c Checkout) explainMissingRevision(ctx context.Context) error {
	if isShallow, _ := git(ctx, c.Root, "rev-parse", "--is-shallow-repository"); isShallow == "true" {
		return fmt.Errorf("%w: a shallow clone must fetch it first", ErrNoRevision)
	}
	return fmt.Errorf("%w: check its name, or fetch it first", ErrNoRevision)
}

// isNegativeAnswer reports whether a git query found nothing, which it says with exit code 1 and no message.
func isNegativeAnswer(err error) bool {
	exit, isExit := errors.AsType[*exec.ExitError](err)
	return isExit && exit.ExitCode() == 1
}

// ListFiles returns the paths that `git ls-files` prints for args, relative to directory.
func ListFiles(ctx context.Context, directory string, args ...string) ([]string, error) {
	listed, err := git(ctx, directory, append([]string{"ls-files", "-z"}, args...)...)
	return strings.FieldsFunc(listed, func(r rune) bool { return r == 0 }), err
}
