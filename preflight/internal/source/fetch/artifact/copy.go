package artifact

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gobwas/glob"

	"keda-preflight/preflight/internal/source/vfs"
)

// Copy is one step of an ArtifactGenerator, without the @source and @artifact of its paths.
type Copy struct {
	From, To string
	Exclude  []string
	// Filter selects the files of the source that are in its artifact.
	Filter *Filter
}

// Run copies from one directory to another as `cp` would, and returns the original of each copy.
func (c Copy) Run(source, artifact string, overlay vfs.Overlay) (originals map[string]string, err error) {
	// The part before the first wildcard is not repeated in the artifact.
	base, matches := path.Clean(c.From), func(string) bool { return true }
	wildcard := strings.IndexAny(c.From, "*?[{")
	if wildcard >= 0 {
		base, matches = path.Dir(c.From[:wildcard]+"x"), matcher(path.Clean(c.From))
	}
	start, err := filepath.EvalSymlinks(filepath.Join(source, base))
	if inside, _ := filepath.Rel(source, start); err != nil || !filepath.IsLocal(inside) || strings.Contains("/"+filepath.ToSlash(inside)+"/", "/.git/") {
		return nil, fmt.Errorf("%s is not in the source", c.From)
	}
	if info, err := os.Stat(start); err == nil {
		if origin := c.Filter.ExcludedBy(start, info.IsDir()); origin != "" {
			return nil, fmt.Errorf("%s is not in the source's artifact: %s excludes it", c.From, origin)
		}
	}
	originals = map[string]string{}
	return originals, filepath.WalkDir(start, func(file string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == ".git" && entry.IsDir() {
			return filepath.SkipDir
		}
		below, _ := filepath.Rel(start, file)
		name := path.Join(base, filepath.ToSlash(below))
		if err != nil || !entry.Type().IsRegular() || !matches(name) || c.excludes(name, filepath.ToSlash(below)) {
			return err
		}
		if c.Filter.ExcludedBy(file, false) != "" {
			return nil
		}
		isRenamed := file == start && c.To != "" && !strings.HasSuffix(c.To, "/")
		if wildcard < 0 && !isRenamed && !strings.HasSuffix(c.From, "/") {
			below = filepath.Join(path.Base(base), below)
		}
		content, err := overlay.ReadFile(file)
		if err != nil {
			return err
		}
		originals[filepath.Join(artifact, c.To, below)] = file
		return write(artifact, filepath.Join(c.To, below), bytes.NewReader(content))
	})
}

func (c Copy) excludes(name, below string) bool {
	return slices.ContainsFunc(c.Exclude, func(pattern string) bool {
		return slices.ContainsFunc([]string{name, below, path.Base(name)}, matcher(pattern))
	})
}

// matcher reads a pattern in which ** represents any number of directories, none included.
func matcher(pattern string) func(name string) bool {
	var globs []*glob.Pattern
	for _, variant := range []string{pattern, strings.ReplaceAll(pattern, "**/", "")} {
		if compiled, err := glob.Compile(variant, '/'); err == nil {
			globs = append(globs, compiled)
		}
	}
	return func(name string) bool {
		return slices.ContainsFunc(globs, func(g *glob.Pattern) bool { return g.Match(name) })
	}
}
