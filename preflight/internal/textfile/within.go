package textfile

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Repository returns the top directory of the Git checkout that holds a path, or "".
func Repository(path string) string {
	for path, _ = filepath.Abs(path); path != filepath.Dir(path); path = filepath.Dir(path) {
		if _, err := os.Lstat(filepath.Join(path, ".git")); err == nil {
			return path
		}
	}
	return ""
}

// Confine rejects a path that links lead out of root, or into a .git directory, where CI keeps its credentials.
// A path that does not exist is left to whoever reads it.
func Confine(root, path string) error {
	inside, _ := filepath.Rel(resolvePath(root), resolvePath(path))
	if _, err := os.Stat(path); err == nil && (!filepath.IsLocal(inside) || slices.Contains(strings.Split(inside, string(filepath.Separator)), ".git")) {
		return fmt.Errorf("%s links to a path outside the repository or the specified directory, which is not read", path)
	}
	return nil
}

func resolvePath(path string) string {
	path, _ = filepath.Abs(path)
	path, _ = filepath.EvalSymlinks(path)
	return path
}
