package charts

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/Masterminds/semver/v3"
	"helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/helmpath"

	"keda-preflight/preflight/internal/redact"
)

// HasDigest reports whether the source names its content by digest, so that a cached copy cannot be stale.
func (s Source) HasDigest() bool {
	return strings.HasPrefix(s.Repo+s.Ref, "oci://") && strings.Contains(s.Ref, "@sha256:")
}

// loadRemote returns a chart from the cache or its repository. It never takes source.Ref for a local path.
func (st *Store) loadRemote(ctx context.Context, source Source) (*chart.Chart, error) {
	source.store = st
	if path := source.getCachePath(); path != "" && (st.NoFetch || source.HasDigest()) {
		if loaded, err := readChart(ctx, path); err == nil {
			return loaded, nil
		}
	}
	if st.NoFetch {
		return nil, ErrNotFetched
	}
	loaded, err := source.fetch(ctx)
	if err != nil {
		return nil, source.redactError(err)
	}
	return loaded, nil
}

// getCachePath is the path of the cached archive, or "" for a version range or a source outside a Store.
// No credential is part of the name.
func (s Source) getCachePath() string {
	_, err := semver.StrictNewVersion(strings.TrimPrefix(s.Version, "v"))
	if s.store == nil || err != nil && !s.HasDigest() {
		return ""
	}
	address := strings.TrimPrefix(strings.TrimSuffix(s.Repo, "/")+"/"+s.Ref, "/")
	return helmpath.CachePath("keda-preflight", computeDigest([]byte(redact.URLCredentials(address)+" "+s.Version))+".tgz")
}

func computeDigest(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content)) }

// archive is a packaged chart.
type archive struct {
	content []byte
	// manifestDigest is set for a chart from an OCI registry.
	manifestDigest string
	isCached       bool
}

// manifestSuffix names the file beside a cached archive that has its SHA-256 and the digest of its OCI manifest.
const manifestSuffix = ".manifest"

// readCache returns the cached archive, which has no content if there is none.
func (s Source) readCache() archive {
	path := s.getCachePath()
	content, err := os.ReadFile(path)
	if err != nil {
		return archive{}
	}
	cached := archive{content: content, isCached: true}
	record, _ := os.ReadFile(path + manifestSuffix) // Without it, the chart is pulled again.
	if digest, matches := strings.CutPrefix(string(record), computeDigest(content)+" "); matches {
		cached.manifestDigest = digest
	}
	return cached
}

// writeCache stores a downloaded archive. A cache that cannot be written only makes the next run slower.
func (s Source) writeCache(downloaded archive) {
	path := s.getCachePath()
	if path == "" || downloaded.isCached || os.MkdirAll(filepath.Dir(path), 0o700) != nil {
		return
	}
	writeAtomically(path, downloaded.content)
	if downloaded.manifestDigest != "" {
		writeAtomically(path+manifestSuffix, []byte(computeDigest(downloaded.content)+" "+downloaded.manifestDigest))
	}
}

// writeAtomically replaces a file that another run may be reading.
func writeAtomically(path string, content []byte) {
	partial := fmt.Sprintf("%s.%d", path, os.Getpid())
	if os.WriteFile(partial, content, 0o600) != nil || os.Rename(partial, path) != nil {
		_ = os.Remove(partial)
	}
}
