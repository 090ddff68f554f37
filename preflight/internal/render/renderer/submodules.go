package renderer

import (
	"slices"

	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/render/kustomize"
	"keda-preflight/preflight/internal/source/fetch"
	"keda-preflight/preflight/internal/source/fetch/gitrepo"
	"keda-preflight/preflight/internal/source/vfs"
)

// RequireSubmodules returns an UnresolvedError if the repository at root lacks a submodule whose directory satisfies isNeeded.
func (t *Job) RequireSubmodules(root string, isNeeded func(directory string) bool) error {
	if root == "" {
		return nil
	}
	// A source's root may be a subdirectory of the checkout.
	if input := t.Entry.Input; input != nil && vfs.IsWithin(input.Root, root) && t.isUserFile(root) {
		root = input.Root
	}
	absent, err := t.Fetcher.ListAbsentSubmodules(root)
	needed := lists.Filter(absent, func(submodule gitrepo.Submodule) bool { return isNeeded(submodule.Directory) })
	if len(needed) == 0 {
		return err
	}
	for _, submodule := range needed {
		t.RecordDirectory(submodule.Directory)
	}
	return fetch.NewAbsentSubmoduleError(root, needed)
}

// requirePaths returns an error if one of paths is in an absent submodule.
func (t *Job) requirePaths(root string, paths ...string) error {
	return t.RequireSubmodules(root, func(submodule string) bool {
		return slices.ContainsFunc(paths, func(path string) bool { return vfs.IsWithin(submodule, path) })
	})
}

// RequireSubdirectories returns an error if directory, which the job reads recursively, contains an absent submodule.
// A submodule that --exclude matches, or for which isIgnored is true, is not needed. isIgnored may be nil.
func (t *Job) RequireSubdirectories(root, directory string, isIgnored func(submodule string) bool) error {
	err := t.RequireSubmodules(root, func(submodule string) bool {
		return vfs.IsWithin(directory, submodule) && !t.Files.Exclusions.Matches(t.Entry.Input, submodule, true) &&
			(isIgnored == nil || !isIgnored(submodule))
	})
	if err != nil {
		t.RecordDirectory(directory)
	}
	return err
}

// requireIncludes returns an error if a kustomization among the inputs of a failed build references a path in an absent submodule.
func (t *Job) requireIncludes(root string, inputs []string) error {
	var includes []string
	for _, kustomization := range lists.Filter(inputs, kustomize.IsKustomization) {
		includes = append(includes, t.Files.ListIncludes(kustomization)...)
	}
	return t.requirePaths(root, includes...)
}
