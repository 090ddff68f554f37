package render

import (
	"keda-preflight/preflight/internal/source"
	"keda-preflight/preflight/internal/source/fetch"
	"keda-preflight/preflight/internal/source/fetch/gitrepo"
	"keda-preflight/preflight/internal/source/vfs"
)

// listSubmoduleEntries returns an unresolved entry for each absent submodule under a directory of -f, since it may contain manifests.
func listSubmoduleEntries(files *source.Files, fetcher *fetch.Fetcher) (entries []*source.Entry) {
	isListed := map[*source.Input]bool{}
	for _, entry := range files.Entries {
		input := entry.Input
		if entry.IsExplicit || isListed[input] {
			continue
		}
		isListed[input] = true
		absent, _ := fetcher.ListAbsentSubmodules(input.Root) // Each source that reads the repository reports the error.
		for _, submodule := range absent {
			path := submodule.Directory
			if !vfs.IsWithin(input.Directory, path) || files.Exclusions.Matches(input, path, true) {
				continue
			}
			unresolved := fetch.NewAbsentSubmoduleError(input.Root, []gitrepo.Submodule{submodule})
			entries = append(entries, &source.Entry{
				Kind: source.File, Path: path, Name: input.FormatPath(path), Input: input,
				Content: source.Content{MissingData: unresolved.MissingData},
			})
		}
	}
	return entries
}
