package fetch

import (
	"fmt"
	"path/filepath"

	"keda-preflight/preflight/internal/english"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/source/fetch/gitrepo"
)

// ListAbsentSubmodules returns the submodules whose files are missing from the working tree, export or clone at root.
func (f *Fetcher) ListAbsentSubmodules(root string) ([]gitrepo.Submodule, error) {
	return f.absentSubmodules.Do(root, func() ([]gitrepo.Submodule, error) {
		absent, err := gitrepo.ListAbsentSubmodules(f.lifetime, root)
		if err != nil {
			return nil, fmt.Errorf("git cannot list the submodules in .gitmodules: %w", err)
		}
		return absent, nil
	})
}

// recordAbsentSubmodules stores those of an export, which has no index from which git could list them later.
func (f *Fetcher) recordAbsentSubmodules(tree gitrepo.Tree) {
	if len(tree.AbsentSubmodules) > 0 {
		_, _ = f.absentSubmodules.Do(tree.Root, func() ([]gitrepo.Submodule, error) { return tree.AbsentSubmodules, nil })
	}
}

// NewAbsentSubmoduleError returns the error for a source that needs submodules of the repository at root.
func NewAbsentSubmoduleError(root string, submodules []gitrepo.Submodule) UnresolvedError {
	var names, commits []string
	for _, submodule := range submodules {
		path, _ := filepath.Rel(root, submodule.Directory)
		names = append(names, fmt.Sprintf("%s at %.12s", filepath.ToSlash(path), submodule.Commit))
		commits = append(commits, submodule.Commit)
	}
	return UnresolvedError{MissingData: &model.MissingData{
		Reason: "needs Git submodule " + english.ListFirst(names) + ", which is not checked out",
		Kind:   model.AbsentSubmodule, Detail: fmt.Sprint(commits),
	}}
}
