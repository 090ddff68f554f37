package charts

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/ignore"

	"keda-preflight/preflight/internal/textfile"
)

// validateSymlinks returns an error if Helm would follow a symbolic link in directory to a path outside root, since templates can print
// any file of their chart. An empty root defaults to the repository that contains the chart, or else to directory.
func validateSymlinks(root, directory string) error {
	root = cmp.Or(root, textfile.Repository(directory), directory)
	ignoreFile := filepath.Join(directory, ignore.HelmIgnore)
	if err := cmp.Or(textfile.Confine(root, directory), textfile.Confine(root, ignoreFile)); err != nil {
		return err
	}
	rules, err := ignore.ParseFile(ignoreFile)
	if err != nil {
		rules = ignore.Empty()
	}
	rules.AddDefaults()
	var visit fs.WalkDirFunc
	var followed []fs.FileInfo
	visit = func(name string, entry fs.DirEntry, _ error) error {
		path := filepath.Join(directory, name)
		info, err := os.Stat(path)
		switch {
		case err != nil || name == ".":
			return nil //nolint:nilerr // Helm's loader reports the error.
		case rules.Ignore(name, info) && entry.IsDir():
			return fs.SkipDir
		case rules.Ignore(name, info) || entry.Type()&fs.ModeSymlink == 0:
			return nil
		}
		if err := textfile.Confine(root, path); err != nil || !info.IsDir() {
			return err
		}
		if slices.ContainsFunc(followed, func(other fs.FileInfo) bool { return os.SameFile(info, other) }) {
			return fmt.Errorf("%s links to a directory that contains it", path)
		}
		followed = append(followed, info)
		defer func() { followed = followed[:len(followed)-1] }()
		return fs.WalkDir(os.DirFS(directory), name, visit)
	}
	return fs.WalkDir(os.DirFS(directory), ".", visit)
}

// removeGitFiles removes the .git directory from a chart at the root of a checkout, so that a template cannot print it.
func removeGitFiles(loaded *chart.Chart) {
	isGitFile := func(file *chart.File) bool { return strings.Contains("/"+file.Name, "/.git/") }
	Walk(loaded, func(c *chart.Chart) {
		c.Raw, c.Files = slices.DeleteFunc(c.Raw, isGitFile), slices.DeleteFunc(c.Files, isGitFile)
	})
}
