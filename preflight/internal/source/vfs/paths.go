package vfs

import (
	"os"
	"path/filepath"
	"strings"

	"keda-preflight/preflight/internal/lists"
)

// IsWithin reports whether path is directory or one of its descendants.
func IsWithin(directory, path string) bool {
	rest, found := strings.CutPrefix(path, strings.TrimSuffix(directory, string(filepath.Separator)))
	return found && (rest == "" || rest[0] == filepath.Separator)
}

// CommonDirectory returns the common prefix of two paths, up to and including its last separator.
func CommonDirectory(a, b string) string {
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	return a[:strings.LastIndexByte(a[:same], filepath.Separator)+1]
}

// GetProximity returns the number of directories that two paths share, plus one if they are equal.
func GetProximity(a, b string) int {
	return strings.Count(CommonDirectory(a, b), string(filepath.Separator)) + lists.CountTrue(a == b)
}

// Exists reports whether path exists, following symlinks.
func Exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// RealPath returns the absolute path without symlinks. If path does not exist, its longest existing prefix is resolved.
func RealPath(path string) string {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return path
	}
	if real, err := filepath.EvalSymlinks(absolute); err == nil {
		return real
	}
	if directory := filepath.Dir(absolute); directory != absolute {
		return filepath.Join(RealPath(directory), filepath.Base(absolute))
	}
	return absolute
}

// IsRoot reports whether a path within a repository names its root.
func IsRoot(path string) bool { return filepath.Join(".", path) == "." }
