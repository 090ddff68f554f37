package renderer

import (
	"path/filepath"
	"strings"

	"keda-preflight/preflight/internal/source"
	"keda-preflight/preflight/internal/source/fetch"
	"keda-preflight/preflight/internal/source/fetch/gitrepo"
	"keda-preflight/preflight/internal/source/vfs"
)

// isUserFile reports whether a real path is one of the user's files, and not a fetched one.
func (t *Job) isUserFile(path string) bool {
	p := t.Entry.Input
	return p != nil && (!fetch.IsFetched(path) || t.Files.FS.IsBaseline() && vfs.IsWithin(p.Root, path))
}

// FormatPath returns a real path as the user would write it, or relative to its fetched repository.
func (t *Job) FormatPath(path string) string {
	if path = t.Fetcher.FindOriginal(path); t.isUserFile(path) {
		return t.Entry.Input.FormatPath(path)
	}
	return fetch.TrimFetchedRoots(path)
}

// formatPathsIn applies FormatPath to the paths in an error message.
func (t *Job) formatPathsIn(message string) string {
	if p := t.Entry.Input; p != nil && (!fetch.IsFetched(message) || t.Files.FS.IsBaseline()) {
		message = strings.ReplaceAll(
			message, p.Root+string(filepath.Separator),
			strings.TrimPrefix(p.FormatPath(p.Root)+string(filepath.Separator), "."+string(filepath.Separator)),
		)
	}
	return fetch.TrimFetchedRoots(message)
}

// RecordFiles records that the job reads paths, and returns the names of those that are the user's files.
func (t *Job) RecordFiles(paths ...string) (names []string) {
	for _, path := range paths {
		if path = t.Fetcher.FindOriginal(path); t.isUserFile(path) {
			t.ReadFiles, names = append(t.ReadFiles, path), append(names, t.Entry.Input.FormatPath(path))
		}
	}
	return names
}

// RecordDirectory records that the job may read any file in directory.
func (t *Job) RecordDirectory(directory string) {
	if t.isUserFile(directory) {
		t.ReadDirectories = append(t.ReadDirectories, directory)
		return
	}
	for copied, original := range t.Fetcher.ListCopies(directory) {
		t.RecordFiles(copied)
		if filepath.Base(copied) == source.ChartFile {
			t.ReadDirectories = append(t.ReadDirectories, filepath.Dir(original))
		}
	}
}

// ResolveDirectory returns the real path of a directory of tree.
func (t *Job) ResolveDirectory(tree gitrepo.Tree, path string) (string, error) {
	if tree.Local && t.Files.Exclusions.Matches(t.Entry.Input, filepath.Join(tree.Root, path), true) {
		return "", errExcluded
	}
	if err := t.requirePaths(tree.Root, filepath.Join(tree.Root, path)); err != nil {
		return "", err
	}
	directory := filepath.Join(tree.Root, path)
	if sparse := t.Files.FindSparseFiles(t.Entry.Input, directory); tree.Local && sparse != nil {
		t.RecordDirectory(directory)
		return "", fetch.UnresolvedError{MissingData: sparse}
	}
	return t.realPaths.Do(tree.Root+"\x00"+path, func() (string, error) { return tree.Path(path) })
}
