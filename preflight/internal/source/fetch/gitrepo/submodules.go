package gitrepo

import (
	"context"
	"os"
	"path/filepath"
	"strings"
)

// Submodule is a gitlink: a directory whose files are a commit of another repository.
type Submodule struct {
	// Directory is an absolute path.
	Directory, Commit string
}

// listSubmodules returns the gitlinks in the index of repository, or in the one that environment names, as directories under root.
func listSubmodules(ctx context.Context, repository string, environment []string, root string) ([]Submodule, error) {
	if _, err := os.Lstat(filepath.Join(root, ".gitmodules")); err != nil {
		return nil, nil //nolint:nilerr // Without that file, no tool can fetch a submodule.
	}
	listed, err := gitWith(ctx, repository, environment, "ls-files", "--stage", "-z")
	var submodules []Submodule
	for entry := range strings.SplitSeq(listed, "\x00") {
		// An entry is "MODE OBJECT STAGE\tPATH".
		attributes, path, _ := strings.Cut(entry, "\t")
		if rest, isGitlink := strings.CutPrefix(attributes, "160000 "); isGitlink {
			commit, _, _ := strings.Cut(rest, " ")
			submodules = append(submodules, Submodule{filepath.Join(root, filepath.FromSlash(path)), commit})
		}
	}
	return submodules, err
}

func isCheckout(directory string) bool {
	_, err := os.Lstat(filepath.Join(directory, ".git"))
	return err == nil
}

// ListAbsentSubmodules returns the submodules, at any depth, that the checkout at root has not checked out.
func ListAbsentSubmodules(ctx context.Context, root string) (absent []Submodule, err error) {
	if !isCheckout(root) {
		return nil, nil
	}
	submodules, err := listSubmodules(ctx, root, nil, root)
	if err != nil {
		return nil, err
	}
	for _, submodule := range submodules {
		if files, _ := os.ReadDir(submodule.Directory); len(files) == 0 {
			absent = append(absent, submodule)
			continue
		}
		nested, err := ListAbsentSubmodules(ctx, submodule.Directory)
		if err != nil {
			return nil, err
		}
		absent = append(absent, nested...)
	}
	return absent, nil
}

// exportSubmodules exports each submodule of the index at indexFile whose commit the checkout has, and returns the others.
func (c Checkout) exportSubmodules(ctx context.Context, root, indexFile string) (absent []Submodule, err error) {
	submodules, err := listSubmodules(ctx, c.Root, []string{"GIT_INDEX_FILE=" + indexFile}, root)
	if err != nil {
		return nil, err
	}
	for _, submodule := range submodules {
		nested := Checkout{Root: c.Root + strings.TrimPrefix(submodule.Directory, root), NoFetch: c.NoFetch}
		if !isCheckout(nested.Root) {
			absent = append(absent, submodule)
			continue
		}
		tree, err := nested.exportWithIndex(ctx, submodule.Commit, submodule.Directory, indexFile)
		if err != nil {
			tree.AbsentSubmodules = []Submodule{submodule}
		}
		absent = append(absent, tree.AbsentSubmodules...)
	}
	return absent, context.Cause(ctx)
}
