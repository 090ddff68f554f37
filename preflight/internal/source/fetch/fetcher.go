// Package fetch downloads Git repositories, artifacts and files, each once in a run.
package fetch

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"keda-preflight/preflight/internal/parallel"
	"keda-preflight/preflight/internal/source/fetch/download"
	"keda-preflight/preflight/internal/source/fetch/gitrepo"
	"keda-preflight/preflight/internal/source/vfs"
	"keda-preflight/preflight/internal/textfile"
)

// Fetcher fetches each repository, artifact and file once in a run, for the change and its baseline.
type Fetcher struct {
	// NoFetch forbids all network requests.
	NoFetch bool

	makeTempDirectory func() (string, error)
	tempDirectory     string
	// localRepositories are those on this disk that a source may name.
	localRepositories []string
	// lifetime ends at Close, which waits for active. starting orders the two.
	lifetime context.Context
	cancel   context.CancelFunc
	starting sync.Mutex
	active   sync.WaitGroup

	trees parallel.Memo[string, gitrepo.Tree]
	files parallel.Memo[string, []byte]
	// absentSubmodules is keyed by the root of a tree.
	absentSubmodules parallel.Memo[string, []gitrepo.Submodule]
	// originals has, for each file of an artifact that was put together, the one that it is a copy of.
	originals sync.Map
}

// NewFetcher returns a Fetcher that must be closed. With noFetch it sends no request.
// Of the repositories on this machine, it reads only localRepositories.
func NewFetcher(noFetch bool, localRepositories ...string) *Fetcher {
	f := &Fetcher{NoFetch: noFetch, localRepositories: localRepositories}
	f.lifetime, f.cancel = context.WithCancel(context.Background())
	f.makeTempDirectory = sync.OnceValues(func() (directory string, err error) {
		f.tempDirectory, err = os.MkdirTemp("", tempPrefix)
		return vfs.RealPath(f.tempDirectory), err
	})
	return f
}

// Close stops each git process that still runs, and then removes what was fetched.
func (f *Fetcher) Close() {
	f.starting.Lock()
	f.cancel()
	f.starting.Unlock()
	f.active.Wait()
	if f.tempDirectory != "" {
		_ = os.RemoveAll(f.tempDirectory)
	}
}

// FetchOnce calls fill with a new directory on the first request for key. fill gets half of the remaining timeout.
func (f *Fetcher) FetchOnce(
	ctx context.Context, key string, fill func(ctx context.Context, root string) (gitrepo.Tree, error),
) (gitrepo.Tree, error) {
	return f.trees.Do(key, func() (gitrepo.Tree, error) {
		if err := f.startFetch(); err != nil {
			return gitrepo.Tree{}, err
		}
		defer f.active.Done()
		scratch, err := f.makeTempDirectory()
		if err != nil {
			return gitrepo.Tree{}, err
		}
		ctx, cancel := withHalfTimeout(ctx)
		defer cancel()
		defer context.AfterFunc(f.lifetime, cancel)()
		tree, err := fill(ctx, filepath.Join(scratch, ShortHash(key)))
		f.recordAbsentSubmodules(tree)
		return tree, err
	})
}

// startFetch adds one to f.active, unless f is closed.
func (f *Fetcher) startFetch() error {
	f.starting.Lock()
	defer f.starting.Unlock()
	if err := f.lifetime.Err(); err != nil {
		return err
	}
	f.active.Add(1)
	return nil
}

func withHalfTimeout(ctx context.Context) (context.Context, context.CancelFunc) {
	deadline, limited := ctx.Deadline()
	if !limited {
		return context.WithCancel(ctx)
	}
	return context.WithTimeoutCause(ctx, time.Until(deadline)/2, errFetchTimeout)
}

var errFetchTimeout = errors.New("no response within half of the remaining --timeout")

// ShortHash returns the first twelve hexadecimal digits of the SHA-256 of text, as Flux does to shorten a release name.
func ShortHash(text string) string { return fmt.Sprintf("%.6x", sha256.Sum256([]byte(text))) }

// Download returns the file at an HTTP URL.
func (f *Fetcher) Download(ctx context.Context, address string) ([]byte, error) {
	if f.NoFetch {
		return nil, NewNotFetchedError(address)
	}
	return f.files.Do(address, func() ([]byte, error) {
		ctx, cancel := withHalfTimeout(ctx)
		defer cancel()
		content, err := download.Get(ctx, address)
		if err != nil {
			return nil, err
		}
		return textfile.Read(textfile.Stdin, bytes.NewReader(content))
	})
}
