package fetch

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"keda-preflight/preflight/internal/placeholder"
	"keda-preflight/preflight/internal/source/fetch/gitrepo"
)

// GitSource is a revision of a repository, and the path that is requested from it.
type GitSource struct{ URL, Revision, Path string }

// FetchTree exports source from checkout if that has the revision, and otherwise fetches it.
func (f *Fetcher) FetchTree(ctx context.Context, checkout gitrepo.Checkout, source GitSource) (gitrepo.Tree, error) {
	name := source.URL + " at " + cmp.Or(source.Revision, "HEAD")
	if placeholder.In(name) {
		return gitrepo.Tree{}, NewUnresolvedValueError("the URL or revision of its repository")
	}
	return f.FetchOnce(ctx, name, func(ctx context.Context, root string) (gitrepo.Tree, error) {
		if checkout.IsCloneOf(source.URL) {
			checkout.NoFetch = f.NoFetch
			// A tag or a commit does not move. A branch as it was last fetched is better than none.
			known := []string{"refs/tags/" + strings.TrimPrefix(source.Revision, "refs/tags/")}
			if len(source.Revision) >= 40 {
				known = append(known, source.Revision)
			}
			if f.NoFetch {
				known = append(known, "refs/remotes/origin/"+strings.TrimPrefix(source.Revision, "refs/heads/"), source.Revision)
			}
			for _, revision := range known {
				if tree, err := checkout.Export(ctx, revision, root); err == nil {
					return tree, nil
				}
			}
		}
		address, err := f.resolveRepository(source.URL)
		if err != nil {
			return gitrepo.Tree{}, err
		}
		if f.NoFetch {
			return gitrepo.Tree{}, NewNotFetchedError(name)
		}
		tree, err := gitrepo.Fetch(ctx, root, address, source.Revision)
		if err != nil {
			err = fmt.Errorf("%s: %s", name, err) //nolint:errorlint // No error of the fetch is one of the source.
		}
		return tree, err
	})
}
