package source

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/fluxcd/pkg/sourceignore/gitignore"

	"keda-preflight/preflight/internal/english"
	"keda-preflight/preflight/internal/source/vfs"
)

// Exclusions are the patterns of --exclude, with the paths that they have matched.
type Exclusions struct {
	patterns []gitignore.Pattern
	mu       sync.Mutex
	matched  map[string]bool
}

func newExclusions(globs []string) *Exclusions {
	e := &Exclusions{matched: map[string]bool{}}
	for _, glob := range globs {
		if rest, isAnchored := strings.CutPrefix(filepath.ToSlash(glob), "./"); isAnchored {
			glob = "/" + rest
		}
		e.patterns = append(e.patterns, gitignore.ParsePattern(glob, nil))
	}
	return e
}

// Matches evaluates each pattern relative to the working directory, as reports write paths, and relative to the input.
func (e *Exclusions) Matches(p *Input, real string, isDirectory bool) bool {
	if len(e.patterns) == 0 || p == nil || !vfs.IsWithin(p.Root, real) {
		return false
	}
	shown, matcher := p.FormatPath(real), gitignore.NewMatcher(e.patterns)
	below, _ := filepath.Rel(p.Directory, real)
	for _, path := range []string{shown, below} {
		parts := strings.Split(strings.TrimPrefix(filepath.ToSlash(path), "/"), "/")
		// As for Git, nothing within an excluded directory can be brought back.
		for n := 1; n <= len(parts) && path != "."; n++ {
			if matcher.Match(parts[:n], isDirectory || n < len(parts)) {
				e.mu.Lock()
				defer e.mu.Unlock()
				e.matched[strings.TrimSuffix(shown, string(filepath.Separator)+filepath.Join(parts[n:]...))] = true
				return true
			}
		}
	}
	return false
}

// ListNotes returns the report's note on what was excluded.
func (e *Exclusions) ListNotes() []string {
	switch paths := slices.Sorted(maps.Keys(e.matched)); {
	case len(paths) > 0:
		return []string{"--exclude omitted " + english.Count(len(paths), "path") + ": " + english.ListFirst(paths)}
	case len(e.patterns) > 0:
		return []string{"--exclude matches nothing"}
	}
	return nil
}

// HasMatches reports whether a pattern has excluded any path.
func (e *Exclusions) HasMatches() bool { return len(e.matched) > 0 }
