package source

import (
	"cmp"
	"context"
	"path/filepath"
	"sync"

	"keda-preflight/preflight/internal/source/fetch/gitrepo"
	"keda-preflight/preflight/internal/source/vfs"
	"keda-preflight/preflight/internal/textfile"
)

// Input is a directory that -f names, or that contains a file which -f names.
type Input struct {
	// Name is the directory as the user wrote it, and real where it is read: in the baseline, that is somewhere else.
	Name, Directory string
	// Root is the Git checkout around it, or else the working directory if that contains it, or else itself. Nothing outside is read.
	Root     string
	IsInGit  bool
	Checkout func() gitrepo.Checkout
	// sparseFiles are the real paths of the manifests that a sparse checkout omits. A baseline omits none.
	sparseFiles []string
}

// NewInput returns the input for a directory of the working tree.
func (f *Files) NewInput(ctx context.Context, directory string) *Input {
	p := &Input{Name: directory, Directory: vfs.RealPath(directory)}
	repository := textfile.Repository(p.Directory)
	p.Root, p.IsInGit = cmp.Or(repository, p.Directory), repository != ""
	// From the top of the disk, everything would be within.
	if here := vfs.RealPath("."); !p.IsInGit && vfs.IsWithin(here, p.Directory) && here != filepath.Dir(here) {
		p.Root = here
	}
	p.Checkout, _ = f.checkouts.Do(repository, func() (func() gitrepo.Checkout, error) {
		return sync.OnceValue(func() gitrepo.Checkout { return gitrepo.Open(ctx, repository) }), nil
	})
	if p.IsInGit && !f.FS.IsBaseline() {
		p.sparseFiles, _ = f.sparseFiles.Do(repository, func() ([]string, error) { return listSparseFiles(ctx, repository), nil })
	}
	return p
}

// FormatPath returns a real path as the user would write it.
func (p *Input) FormatPath(real string) string {
	relative, err := filepath.Rel(p.Directory, real)
	if err != nil {
		return real
	}
	return filepath.Join(p.Name, relative)
}

// FindSourceRoot returns the ancestor of from that contains a source's path, or "". It is used when no URL identifies the repository.
func (p *Input) FindSourceRoot(from, path string) string {
	if !filepath.IsLocal(filepath.Join(".", path)) {
		return ""
	}
	if p.IsInGit && vfs.Exists(filepath.Join(p.Root, path)) {
		return p.Root
	}
	for directory := from; vfs.IsWithin(p.Root, directory); directory = filepath.Dir(directory) {
		if !vfs.IsRoot(path) && vfs.Exists(filepath.Join(directory, path)) {
			return directory
		}
		if directory == p.Root {
			break
		}
	}
	if vfs.IsRoot(path) {
		return p.Directory
	}
	return ""
}

// relocate moves a new input root to the directory where f.FS stores it.
func (f *Files) relocate(p *Input) *Input {
	if f.FS.IsBaseline() {
		p.Directory, p.Root = vfs.RealPath(f.FS.Locate(p.Directory)), cmp.Or(f.FS.Locate(p.Root), f.FS.Boundary())
	}
	return p
}
