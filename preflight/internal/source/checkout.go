package source

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"keda-preflight/preflight/internal/english"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/source/fetch/gitrepo"
	"keda-preflight/preflight/internal/source/vfs"
)

// IsNestedCheckout reports whether directory is a linked worktree or a Git-ignored clone, and so no part of the repository around it.
func IsNestedCheckout(ctx context.Context, directory string) bool {
	marker := filepath.Join(directory, ".git")
	info, err := os.Lstat(marker)
	if err != nil {
		return false
	}
	if info.Mode().IsRegular() {
		text, _ := os.ReadFile(marker) // An unreadable file marks no worktree.
		gitDirectory := strings.TrimSpace(strings.TrimPrefix(string(text), "gitdir:"))
		if !filepath.IsAbs(gitDirectory) {
			gitDirectory = filepath.Join(directory, gitDirectory)
		}
		// A submodule's Git directory has no such file.
		if vfs.Exists(filepath.Join(gitDirectory, "commondir")) {
			return true
		}
	}
	name := filepath.Base(directory)
	ignored, _ := gitrepo.ListFiles( // Outside a repository nothing is ignored.
		ctx, filepath.Dir(directory), "--others", "--ignored", "--exclude-standard", "--directory", "--", ":(literal)"+name,
	)
	return slices.Contains(ignored, name+"/") || slices.Contains(ignored, "./")
}

// listSparseFiles returns the real paths of the manifests and templates that a sparse checkout at root omits.
func listSparseFiles(ctx context.Context, root string) (paths []string) {
	lines, _ := gitrepo.ListFiles(ctx, root, "-t") // If git cannot read the repository, Checkout.Err says so.
	for _, line := range lines {
		name, isSkipped := strings.CutPrefix(line, "S ")
		path := filepath.Join(root, name)
		if isSkipped && (HasManifestExtension(name) || filepath.Ext(name) == ".tpl") && !vfs.Exists(path) {
			paths = append(paths, path)
		}
	}
	return paths
}

// FindSparseFiles returns the missing data for the files in directory that a sparse checkout omits, or nil if there are none.
func (f *Files) FindSparseFiles(p *Input, directory string) *model.MissingData {
	if p == nil {
		return nil
	}
	var names []string
	for _, path := range p.sparseFiles {
		if vfs.IsWithin(directory, path) && !f.Exclusions.Matches(p, path, false) {
			names = append(names, p.FormatPath(path))
		}
	}
	if names == nil {
		return nil
	}
	return &model.MissingData{
		Reason: "may need files that the sparse checkout omits: " + english.ListFirst(names),
		Kind:   model.SparseCheckout, Cause: "sparse checkout",
	}
}
