package charts

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/helmpath"
	"helm.sh/helm/v3/pkg/repo"

	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/redact"
	"keda-preflight/preflight/internal/source/manifest"
	"keda-preflight/preflight/internal/worker"
)

const indexFile = "index.yaml"

// downloadFromRepository downloads the archive that the index of s.Repo lists, unless the cached one has the listed digest.
func (s Source) downloadFromRepository(ctx context.Context, directory string, timeout time.Duration) (archive, error) {
	index, err := s.getIndex(ctx, directory, timeout)
	if err != nil {
		return archive{}, fmt.Errorf("%q is not a chart repository or cannot be reached: %w", s.Repo, err)
	}
	entry, err := index.Get(s.Ref, s.Version)
	if err != nil || len(entry.URLs) == 0 {
		return archive{}, fmt.Errorf("version %q not found in %s repository", cmp.Or(s.Version, "*"), s.Repo)
	}
	if cached := s.readCache(); cached.isCached && computeDigest(cached.content) == entry.Digest {
		return cached, nil
	}
	address, err := repo.ResolveReferenceURL(s.Repo, entry.URLs[0])
	if err != nil {
		return archive{}, err
	}
	return s.downloadArchive(address, timeout)
}

// getIndex downloads the index of s.Repo. The charts of a Store share one download.
func (s Source) getIndex(ctx context.Context, directory string, timeout time.Duration) (*repo.IndexFile, error) {
	if s.store == nil {
		return s.downloadIndex(ctx, directory, timeout)
	}
	repository := s
	repository.Ref, repository.Version = "", ""
	index, err := s.store.indexes.Do(repository, func() (*repo.IndexFile, error) { return s.downloadIndex(ctx, directory, timeout) })
	if err != nil && transientFailure.MatchString(err.Error()) {
		s.store.indexes.Forget(repository)
	}
	return index, err
}

func (s Source) downloadIndex(ctx context.Context, directory string, timeout time.Duration) (*repo.IndexFile, error) {
	address, err := repo.ResolveReferenceURL(s.Repo, indexFile)
	if err != nil {
		return nil, err
	}
	content, err := s.downloadURL(address, timeout)
	if err != nil {
		return nil, err
	}
	cachePath := helmpath.CachePath("keda-preflight", computeDigest([]byte(redact.URLCredentials(s.Repo)))+".index.json")
	var parsed parsedIndex
	cached, _ := os.ReadFile(cachePath) // Without it, the index is parsed.
	if digest := computeDigest(content); json.Unmarshal(cached, &parsed) != nil || parsed.Digest != digest {
		if parsed, err = parseIndexWithinLimits(ctx, directory, content); err != nil {
			return nil, err
		}
		parsed.Digest = digest
		// The URLs of an index can contain credentials, so the directory and the file are private.
		if s.store != nil && os.MkdirAll(filepath.Dir(cachePath), 0o700) == nil {
			writeAtomically(cachePath, jsontree.Encode(parsed))
		}
	}
	return &repo.IndexFile{Entries: parsed.Entries}, nil
}

// parsedIndex has the version, digest and URLs of each chart in an index. It is cached, since a large index takes seconds to parse.
type parsedIndex struct {
	// Digest is the SHA-256 of the index's text.
	Digest  string
	Entries map[string]repo.ChartVersions
	Error   string
}

// indexLimits apply to parsing, which takes many times the size of the text.
var indexLimits = worker.Limits{Time: time.Minute, MiB: 1536}

func parseIndexWithinLimits(ctx context.Context, directory string, content []byte) (parsedIndex, error) {
	// Helm parses an index only from a file.
	path := filepath.Join(directory, indexFile)
	if err := os.WriteFile(path, content, 0o600); err != nil {
		return parsedIndex{}, err
	}
	parsed, err := indexJob.Run(worker.WithLimits(ctx, indexLimits), "parsing the index", path)
	switch {
	case errors.Is(err, worker.ErrLimit):
		err = fmt.Errorf("parsing its index takes more than the limit of %d MiB of memory or %s", indexLimits.MiB, indexLimits.Time)
	case parsed.Error != "":
		err = errors.New(parsed.Error)
	}
	return parsed, err
}

var indexJob = worker.Define("index", parseIndex)

func parseIndex(path string) parsedIndex {
	content, _ := os.ReadFile(path) // Helm reports a file that cannot be read.
	if err := new(manifest.Budget).Admit(content, indexFile); err != nil {
		return parsedIndex{Error: err.Error()}
	}
	index, err := repo.LoadIndexFile(path)
	if err != nil {
		// The name of the temporary directory differs in each run.
		return parsedIndex{Error: strings.ReplaceAll(err.Error(), path, indexFile)}
	}
	for _, versions := range index.Entries {
		for i, entry := range versions {
			versions[i] = &repo.ChartVersion{Metadata: &chart.Metadata{Version: entry.Version}, Digest: entry.Digest, URLs: entry.URLs}
		}
	}
	return parsedIndex{Entries: index.Entries}
}
