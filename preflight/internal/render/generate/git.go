package generate

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gobwas/glob"

	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/source/manifest"
)

type gitPath struct {
	Path    string
	Exclude bool
}

func (s *applicationSet) git(g generator) ([]parameters, error) {
	if len(g.Directories)+len(g.Files) == 0 {
		return nil, errors.New("a git generator takes directories or files")
	}
	revision := Revision{g.RepoURL, g.Revision}
	repository, isKnown := lists.Find(s.Repositories, func(r Repository) bool { return r.Revision == revision })
	if !isKnown {
		for _, pattern := range slices.Concat(g.Directories, g.Files) {
			s.result.Hint = cmp.Or(s.result.Hint, path.Dir(pattern.Path[:strings.IndexAny(pattern.Path+"*", "*?[")]+"x"))
		}
		s.result.RequiredRevision = cmp.Or(s.result.RequiredRevision, &revision)
	}
	root := repository.Root
	if root == "" {
		return nil, unknowable("its repository was not read")
	}
	listed, err := s.listings.Do(root, func() (listing, error) { return listingOf(root) })
	if err != nil {
		return nil, unknowable(err.Error())
	}
	var all []parameters
	add := func(content parameters, directory, file string) error {
		own := s.styled(content)
		maps.Copy(own, s.pathParameters(g.PathParamPrefix, directory, file))
		own, err := s.withValues(own, g.Values)
		all = append(all, own)
		return err
	}
	for _, directory := range choose(listed.directories, g.Directories, directoryMatcher) {
		if err := add(parameters{}, directory, ""); err != nil {
			return nil, err
		}
	}
	if len(g.Directories) > 0 {
		return all, nil
	}
	for _, file := range choose(listed.files, g.Files, fileMatcher) {
		contents, err := s.readParameters(root, file)
		for _, content := range contents {
			err = errors.Join(err, add(merge(nil, content, true), path.Dir(file), path.Base(file)))
		}
		if err != nil {
			return nil, err
		}
	}
	return all, nil
}

// choose returns the names that a pattern includes and none excludes, in order.
func choose(names []string, patterns []gitPath, matcher func(pattern string) func(string) bool) []string {
	chosen, excluded := map[string]bool{}, map[string]bool{}
	for _, pattern := range patterns {
		matches := matcher(pattern.Path)
		for _, name := range names {
			if matches(name) {
				chosen[name], excluded[name] = true, excluded[name] || pattern.Exclude
			}
		}
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(chosen)), func(name string) bool { return excluded[name] })
}

// directoryMatcher passes over hidden directories, as Argo CD does unless told otherwise.
func directoryMatcher(pattern string) func(string) bool {
	return func(name string) bool {
		matches, _ := path.Match(pattern, name) // Argo CD skips a malformed pattern too.
		return matches && !strings.Contains("/"+name, "/.")
	}
}

// fileMatcher reads a pattern as `git ls-files` does: a star matches slashes too, and a directory represents all in it.
func fileMatcher(pattern string) func(string) bool {
	pattern = path.Clean(pattern)
	compiled, err := glob.Compile(strings.NewReplacer("{", `\{`, "}", `\}`, "**", "*").Replace(pattern))
	return func(name string) bool {
		return err == nil && compiled.Match(name) || strings.HasPrefix(name, pattern+"/")
	}
}

// listing has the paths in a repository, with slashes.
type listing struct{ files, directories []string }

// listingOf follows no link.
func listingOf(root string) (all listing, err error) {
	err = fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == ".":
		case entry.IsDir() && entry.Name() == ".git":
			return fs.SkipDir
		case entry.IsDir():
			all.directories = append(all.directories, name)
		case entry.Type().IsRegular():
			all.files = append(all.files, name)
		}
		return err
	})
	return all, err
}

func (s *applicationSet) readParameters(root, file string) ([]parameters, error) {
	s.result.Inputs = append(s.result.Inputs, filepath.Join(root, file))
	text, err := s.Overlay.ReadText(filepath.Join(root, file))
	if err != nil {
		return nil, unknowable(err.Error())
	}
	if text, err = manifest.ToJSON(text, file); err != nil {
		return nil, err
	}
	contents := make([]parameters, 1)
	if json.Unmarshal(text, &contents[0]) != nil && json.Unmarshal(text, &contents) != nil {
		return nil, fmt.Errorf("%s is neither a mapping nor a list of them", file)
	}
	return contents, nil
}

func (s *applicationSet) pathParameters(prefix, directory, file string) parameters {
	parts := parameters{"basename": path.Base(directory), "basenameNormalized": normalize(path.Base(directory))}
	if file != "" {
		parts["filename"], parts["filenameNormalized"] = file, normalize(file)
	}
	own := parameters{"path": parts}
	if prefix != "" {
		own = parameters{prefix: own}
	}
	segments := strings.Split(directory, "/")
	if s.Spec.GoTemplate {
		parts["path"], parts["segments"] = directory, segments
		return own
	}
	own, name := s.styled(own), strings.TrimPrefix(prefix+".path", ".")
	own[name] = directory
	for i, segment := range segments {
		own[fmt.Sprintf("%s[%d]", name, i)] = segment
	}
	return own
}
