package fetch

import (
	"net/url"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/source/fetch/gitrepo"
	"keda-preflight/preflight/internal/source/vfs"
)

// As in git, an address is remote if it has a colon before any slash, and does not start with a drive letter.
var remoteURLPattern = regexp.MustCompile(`^[^/\\]{2,}:`)

// resolveRepository returns the address to give to git. One on this disk must be in f.localRepositories,
// since a pull request could otherwise read any repository on the machine that checks it.
func (f *Fetcher) resolveRepository(address string) (string, error) {
	directory := address
	if strings.HasPrefix(strings.ToLower(address), "file:") {
		if parsed, err := url.Parse(address); err == nil && parsed.Path != "" {
			directory = parsed.Path
		}
	} else if remoteURLPattern.MatchString(address) {
		return address, nil
	}
	resolved := vfs.RealPath(directory)
	for _, allowed := range f.localRepositories {
		if allowed = vfs.RealPath(allowed); resolved == allowed || resolved == filepath.Join(allowed, ".git") {
			// git gets the path that was compared, and not an address that it may parse in another way.
			return (&url.URL{Scheme: "file", Path: filepath.ToSlash(allowed)}).String(), nil
		}
	}
	return "", newLocalRepositoryError(directory)
}

// ResolveDependency returns the tree that contains a file:// dependency of the chart in chartDirectory, and its path in that tree.
func (f *Fetcher) ResolveDependency(tree gitrepo.Tree, chartDirectory, dependency string) (gitrepo.Tree, string, error) {
	target := filepath.FromSlash(dependency)
	if !filepath.IsAbs(target) {
		inside := path.Join(filepath.ToSlash(chartDirectory), dependency)
		if target = filepath.Join(tree.Root, inside); vfs.IsWithin(tree.Root, target) || !tree.Local {
			return tree, inside, nil
		}
	}
	resolved := vfs.RealPath(target)
	for _, allowed := range f.localRepositories {
		if root := vfs.RealPath(allowed); vfs.IsWithin(root, resolved) {
			inside, err := filepath.Rel(root, resolved)
			return gitrepo.Tree{Root: root}, filepath.ToSlash(inside), err
		}
	}
	return tree, "", newLocalRepositoryError(target)
}

func newLocalRepositoryError(directory string) error {
	reason := "names the local repository " + directory + ", which is outside the checkout and was not read"
	return UnresolvedError{MissingData: &model.MissingData{Reason: reason, Kind: model.LocalRepository, Detail: directory}}
}
