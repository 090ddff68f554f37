package renderer

import (
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"keda-preflight/preflight/internal/placeholder"
	"keda-preflight/preflight/internal/redact"
	"keda-preflight/preflight/internal/source/fetch"
	"keda-preflight/preflight/internal/source/fetch/artifact"
	"keda-preflight/preflight/internal/source/fetch/gitrepo"
	"keda-preflight/preflight/internal/source/vfs"
)

// ResolveTree returns the files of a Git source. For this repository that is the working tree, so a pull request's own files are checked.
func (t *Job) ResolveTree(ctx context.Context, source fetch.GitSource) (gitrepo.Tree, error) {
	var checkout gitrepo.Checkout
	if p := t.Entry.Input; p != nil {
		checkout = p.Checkout()
		isBoundFor := checkout.IsBoundFor(source.Revision) || placeholder.In(source.Revision)
		if checkout.IsCloneOf(source.URL) && isBoundFor {
			t.AddNote("read %s from the working tree, not from the remote", source.URL)
			return gitrepo.Tree{Root: p.Root, Commit: checkout.Commit, Local: true}, nil
		}
		// A copy of a repository has no remote to show which it is.
		mayBeThis := placeholder.In(source.URL) || !checkout.HasRemote() && isOnANetwork.MatchString(source.URL) && !vfs.IsRoot(source.Path)
		if tree, found := t.FindWorkingTree(source.Path); found && isBoundFor && mayBeThis {
			t.IsSourceAssumed = true
			if !placeholder.In(source.URL) {
				t.AddNote("assumed that %s is the working tree, because its paths exist there", source.URL)
			}
			return tree, nil
		}
		// The source may be this repository, whose remote does not have the change.
		if checkout.Err != nil && isBoundFor {
			return gitrepo.Tree{}, fmt.Errorf("git cannot tell whether the checkout is a clone of %s: %w", source.URL, checkout.Err)
		}
	}
	return t.fetchTree(ctx, checkout, source)
}

var isOnANetwork = regexp.MustCompile(`^(https?://|ssh://|git://|[\w.-]+@)`)

// FindWorkingTree returns the user's own files, and whether they contain path.
func (t *Job) FindWorkingTree(path string) (gitrepo.Tree, bool) {
	p := t.Entry.Input
	if p == nil {
		return gitrepo.Tree{}, false
	}
	from := p.Directory
	if vfs.IsWithin(p.Root, t.Entry.Path) {
		from = filepath.Dir(t.Entry.Path)
	}
	root := p.FindSourceRoot(from, path)
	return gitrepo.Tree{Root: root, Local: true}, root != ""
}

// fetchTree returns a revision of a repository that is not the working tree.
func (t *Job) fetchTree(ctx context.Context, checkout gitrepo.Checkout, source fetch.GitSource) (gitrepo.Tree, error) {
	t.RecordSource(source.URL, source.Revision)
	return t.Fetcher.FetchTree(ctx, checkout, source)
}

// FetchFile returns the file at an HTTP URL.
func (t *Job) FetchFile(ctx context.Context, url string) ([]byte, error) {
	t.RecordSource(url, "")
	return t.Fetcher.Download(ctx, url)
}

// RecordSource records a remote input. version may be empty.
func (t *Job) RecordSource(url, version string) {
	t.RemoteSources = append(t.RemoteSources, strings.TrimSuffix(redact.URLCredentials(url)+"@"+version, "@"))
}

// LoadFilter returns the cached filter of a Flux source's artifact.
func (t *Job) LoadFilter(root string, sparseDirectories []string, ignore string) *artifact.Filter {
	filter, _ := t.artifactFilters.Do(fmt.Sprintf("%q %q %q", root, sparseDirectories, ignore), func() (*artifact.Filter, error) {
		return artifact.LoadFilter(root, sparseDirectories, ignore), nil
	})
	return filter
}
