package fetch

import (
	"iter"
	"regexp"
	"strings"

	"keda-preflight/preflight/internal/source/vfs"
)

// FindOriginal returns the path of the file that path was copied from, or path itself if it is not a copy.
func (f *Fetcher) FindOriginal(path string) string {
	if original, isCopy := f.originals.Load(path); isCopy {
		return original.(string)
	}
	return path
}

const tempPrefix = "keda-preflight-git-"

var tempPathPattern = regexp.MustCompile(`[^\s'"]*` + tempPrefix + `\d+[/\\][0-9a-f]{12}[/\\]?`)

// RecordCopy records that the file at copyPath is a copy of the one at originalPath.
func (f *Fetcher) RecordCopy(copyPath, originalPath string) {
	f.originals.Store(copyPath, f.FindOriginal(originalPath))
}

// ListCopies yields the path of each copy under directory, with the path of its original.
func (f *Fetcher) ListCopies(directory string) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		f.originals.Range(func(copied, original any) bool {
			return !vfs.IsWithin(directory, copied.(string)) || yield(copied.(string), original.(string))
		})
	}
}

// IsFetched reports whether text contains the path of a Fetcher's temporary directory.
func IsFetched(text string) bool { return strings.Contains(text, tempPrefix) }

// TrimFetchedRoots makes the paths of fetched files in text relative to their repositories.
func TrimFetchedRoots(text string) string { return tempPathPattern.ReplaceAllString(text, "") }
