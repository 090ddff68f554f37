package artifact

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fluxcd/pkg/sourceignore"
	"github.com/fluxcd/pkg/sourceignore/gitignore"

	"keda-preflight/preflight/internal/parallel"
)

// Filter selects the files of a directory tree that source-controller archives. A nil Filter selects every file.
type Filter struct {
	root string
	// sparsePrefixes is a GitRepository's spec.sparseCheckout, which go-git compares as string prefixes.
	sparsePrefixes []string
	specIgnore     string
	// rules are in ascending order of precedence.
	rules []ignoreRule
	// matches caches matchRules, since many builds read the same bases.
	matches parallel.Memo[filterEntry, string]
}

type filterEntry struct {
	name        string
	isDirectory bool
}

type ignoreRule struct {
	pattern gitignore.Pattern
	// origin names the file or field that defines pattern.
	origin string
}

// NewSparseFilter returns the filter of a checkout of root with spec.sparseCheckout set to directories, before any ignore pattern applies.
func NewSparseFilter(root string, directories []string) *Filter {
	filter := &Filter{root: root}
	for _, directory := range directories {
		filter.sparsePrefixes = append(filter.sparsePrefixes, strings.TrimPrefix(directory, "./"))
	}
	return filter
}

const defaultOrigin = "source-controller's default ignore list"

// NewDefaultFilter returns the filter that source-watcher applies to an ArtifactGenerator's output in root.
func NewDefaultFilter(root string) *Filter {
	filter := &Filter{root: root}
	filter.addRules(defaultOrigin, slices.Concat(sourceignore.VCSPatterns(nil), sourceignore.DefaultPatterns(nil)))
	return filter
}

func (f *Filter) addRules(origin string, patterns []gitignore.Pattern) {
	for _, pattern := range patterns {
		f.rules = append(f.rules, ignoreRule{pattern, origin})
	}
}

// LoadFilter combines spec.sparseCheckout, the .sourceignore files of that checkout, and spec.ignore.
// As in source-controller, the default patterns apply only if the user defines no pattern.
func LoadFilter(root string, sparseDirectories []string, ignore string) *Filter {
	filter := NewSparseFilter(root, sparseDirectories)
	filter.specIgnore = ignore
	filter.addRules(defaultOrigin, sourceignore.VCSPatterns(nil))
	vcsRuleCount := len(filter.rules)
	_ = fs.WalkDir(os.DirFS(root), ".", func(directory string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return nil //nolint:nilerr // A build that needs an unreadable directory reports the error.
		}
		if entry.Name() == ".git" {
			return fs.SkipDir
		}
		if name := path.Join(directory, sourceignore.IgnoreFile); filter.isCheckedOut(name, false) {
			components := strings.Split(name, "/")
			patterns, _ := sourceignore.ReadIgnoreFile(filepath.Join(root, name), components[:len(components)-1])
			filter.addRules(name, patterns)
		}
		return nil
	})
	filter.addRules("spec.ignore", sourceignore.ReadPatterns(strings.NewReader(ignore), nil))
	if len(filter.rules) == vcsRuleCount {
		filter.addRules(defaultOrigin, sourceignore.DefaultPatterns(nil))
	}
	return filter
}

// String returns the same text for equal filters, so that it can be part of a cache key.
func (f *Filter) String() string {
	if f == nil {
		return ""
	}
	return fmt.Sprintf("%q %q %q %d", f.root, f.sparsePrefixes, f.specIgnore, len(f.rules))
}

// ExcludedBy names the setting that excludes an absolute path from the artifact.
// It returns "" for a path that is archived, and for one outside the filter's root.
func (f *Filter) ExcludedBy(absolutePath string, isDirectory bool) string {
	origin := f.matchPath(absolutePath, isDirectory)
	if origin == "" || !isDirectory {
		return origin
	}
	// Unlike Git, source-controller archives a file that a negated pattern selects inside an ignored directory.
	_ = filepath.WalkDir(absolutePath, func(descendant string, entry fs.DirEntry, err error) error {
		if err == nil && f.matchPath(descendant, entry.IsDir()) == "" {
			origin = ""
			return filepath.SkipAll
		}
		return nil
	})
	return origin
}

func (f *Filter) matchPath(absolutePath string, isDirectory bool) (origin string) {
	if f == nil {
		return ""
	}
	name, err := filepath.Rel(f.root, absolutePath)
	if err != nil || name == "." || !filepath.IsLocal(name) {
		return ""
	}
	name = filepath.ToSlash(name)
	if !f.isCheckedOut(name, isDirectory) {
		return "spec.sparseCheckout"
	}
	origin, _ = f.matches.Do(filterEntry{name, isDirectory}, func() (string, error) { return f.matchRules(name, isDirectory), nil })
	return origin
}

func (f *Filter) matchRules(name string, isDirectory bool) (origin string) {
	components := strings.Split(name, "/")
	for _, rule := range slices.Backward(f.rules) {
		switch rule.pattern.Match(components, isDirectory) {
		case gitignore.Exclude:
			return rule.origin
		case gitignore.Include:
			return ""
		}
	}
	return ""
}

func (f *Filter) isCheckedOut(name string, isDirectory bool) bool {
	return len(f.sparsePrefixes) == 0 || slices.ContainsFunc(f.sparsePrefixes, func(prefix string) bool {
		return strings.HasPrefix(name, prefix) || isDirectory && strings.HasPrefix(prefix, name+"/")
	})
}
