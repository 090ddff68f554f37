package charts

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"helm.sh/helm/v3/pkg/repo"

	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/parallel"
	"keda-preflight/preflight/internal/redact"
)

// ErrNotFetched is returned for a chart that is not in the cache when Store.NoFetch is set.
var ErrNotFetched = errors.New("it was not fetched")

// Store fetches each chart and each repository's index once in a run, and caches pinned versions between runs.
type Store struct {
	NoFetch bool

	charts  parallel.Memo[Source, *Chart]
	indexes parallel.Memo[Source, *repo.IndexFile]
}

// Get returns a chart, which may be a library. The caller may change its settings.
func (st *Store) Get(ctx context.Context, source Source) (*Chart, error) {
	chart, err := st.charts.Do(source, func() (*Chart, error) {
		loaded, err := st.loadRemote(ctx, source)
		if err == nil {
			removeGitFiles(loaded)
		}
		return &Chart{loaded: loaded}, err
	})
	if err != nil {
		return nil, fmt.Errorf("chart %s: %w", redact.URLCredentials(source.Ref), err)
	}
	return chart.Copy(), nil
}

// Copy returns a chart whose metadata and settings can be modified independently. File contents are shared.
func (c *Chart) Copy() *Chart {
	copied := new(*c.loaded)
	copied.Metadata = new(*copied.Metadata)
	copied.SetDependencies()
	for _, subchart := range c.loaded.Dependencies() {
		copied.AddDependency((&Chart{loaded: subchart}).Copy().loaded)
	}
	return &Chart{loaded: copied}
}

// IsLibrary reports whether the chart's type is library.
func (c *Chart) IsLibrary() bool { return c.loaded.Metadata.Type == "library" }

// SetBuildMetadata replaces the build metadata of the chart's version, unless build is empty.
func (c *Chart) SetBuildMetadata(build string) {
	if version, _, _ := strings.Cut(c.Version(), "+"); build != "" {
		c.loaded.Metadata.Version = version + "+" + build
	}
}

var queriedAPI = regexp.MustCompile(`APIVersions\.Has\s+"([^"]+)"`)

// ListQueriedAPIs returns the string literals that templates pass to .Capabilities.APIVersions.Has.
func (c *Chart) ListQueriedAPIs() []string {
	var queried []string
	for _, template := range ListTemplates(c.loaded) {
		if bytes.Contains(template.Data, []byte("APIVersions.Has")) {
			for _, match := range queriedAPI.FindAllSubmatch(template.Data, -1) {
				queried = append(queried, string(match[1]))
			}
		}
	}
	return lists.Distinct(queried)
}

// Digest returns a hash of everything in the chart that affects rendering.
func (c *Chart) Digest() [sha256.Size]byte {
	hash := sha256.New()
	// %#v distinguishes the string "1" from the number 1.
	_, _ = fmt.Fprintf(hash, "%s %t %#v\n", c.loaded.Metadata.Version, c.loaded.Schema == nil, c.loaded.Values)
	for _, file := range c.loaded.Raw {
		_, _ = fmt.Fprintln(hash, file.Name, len(file.Data))
		hash.Write(file.Data)
	}
	for _, subchart := range c.loaded.Dependencies() {
		_, _ = fmt.Fprintln(hash, (&Chart{loaded: subchart}).Digest())
	}
	return [sha256.Size]byte(hash.Sum(nil))
}
