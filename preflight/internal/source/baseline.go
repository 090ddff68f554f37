package source

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"keda-preflight/preflight/internal/source/fetch"
	"keda-preflight/preflight/internal/source/fetch/gitrepo"
	"keda-preflight/preflight/internal/source/vfs"
	"keda-preflight/preflight/internal/textfile"
)

// OpenBaseline returns the view of ref: a directory, or else a revision of the Git repository that contains the first path.
func OpenBaseline(ctx context.Context, fetcher *fetch.Fetcher, ref string, paths []string) (vfs.FS, error) {
	return openBaseline(ctx, fetcher, ref, paths, "")
}

// openBaseline exports all of a revision, or only the file at the real path onlyFile if that is not "".
func openBaseline(ctx context.Context, fetcher *fetch.Fetcher, ref string, paths []string, onlyFile string) (vfs.FS, error) {
	first := vfs.RealPath(paths[0])
	repository := textfile.Repository(first)
	var revisionErr error
	// A branch may have the name of a directory of the repository itself, which is seldom meant.
	if info, err := os.Stat(ref); repository != "" && (err != nil || !info.IsDir() || filepath.Clean(ref) == ref && filepath.IsLocal(ref)) {
		var tree gitrepo.Tree
		tree, revisionErr = fetcher.FetchOnce(ctx, "baseline", func(ctx context.Context, root string) (gitrepo.Tree, error) {
			return gitrepo.Checkout{Root: repository, OnlyFile: onlyFile, NoFetch: fetcher.NoFetch}.Export(ctx, ref, root)
		})
		if revisionErr == nil {
			return vfs.NewBaseline(repository, tree.Root, tree.Root), nil
		}
	}
	switch info, err := os.Stat(ref); {
	case err == nil && info.IsDir():
	case repository == "":
		return vfs.FS{}, fmt.Errorf("--baseline %s is not a directory, and %s is not in a Git repository", ref, paths[0])
	case errors.Is(revisionErr, gitrepo.ErrNoRevision):
		return vfs.FS{}, fmt.Errorf("--baseline %s is not a directory, and %w", ref, revisionErr)
	default:
		return vfs.FS{}, fmt.Errorf("--baseline %s cannot be checked out: %w", ref, revisionErr)
	}
	workingRoot, directory := vfs.RealPath("."), vfs.RealPath(ref)
	switch {
	case vfs.IsWithin(workingRoot, first) && vfs.Exists(vfs.NewBaseline(workingRoot, directory, directory).Locate(first)):
	case filepath.Dir(first) == filepath.Dir(directory) && len(paths) == 1 && first != repository:
		workingRoot = first // As for `diff old new`.
	case repository != "":
		workingRoot = repository
	case !vfs.IsWithin(workingRoot, first):
		workingRoot = first
	}
	return vfs.NewBaseline(workingRoot, directory, directory), nil
}
