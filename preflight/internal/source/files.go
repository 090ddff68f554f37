// Package source discovers, excludes, classifies and parses the files that -f names, in the working tree or in a baseline.
package source

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"keda-preflight/preflight/internal/collect/extract/platform"
	"keda-preflight/preflight/internal/english"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/parallel"
	"keda-preflight/preflight/internal/render/kustomize"
	"keda-preflight/preflight/internal/source/fetch/gitrepo"
	"keda-preflight/preflight/internal/source/vfs"
	"keda-preflight/preflight/internal/textfile"
)

// Files is the content of the paths of -f, before anything is built or rendered.
type Files struct {
	// Configs are those of kubeadm, the kubelet, kube-proxy or the scheduler, from files that -f names itself.
	Configs []model.Config

	// FS is the view that the files were read from.
	FS vfs.FS

	Entries []*Entry
	// OtherFiles are the files that are no manifests, as the user would write them.
	OtherFiles []string
	Exclusions *Exclusions
	seen       map[string]*Entry
	// cache is nil in a run with no baseline.
	cache *ParseCache

	included    parallel.Memo[string, []string]
	parsed      parallel.Memo[string, Content]
	sparseFiles parallel.Memo[string, []string]
	checkouts   parallel.Memo[string, func() gitrepo.Checkout]
}

// Kind is the type of an entry. An entry of an earlier kind may read entries of later kinds.
type Kind int

const (
	Kustomization Kind = iota
	File
	Chart
)

// Entry is a kustomization, a file or a chart. It is evaluated on its own only if nothing else deploys it.
type Entry struct {
	Kind
	// Path is real, and name is as the user would write it.
	Path, Name string
	Input      *Input
	// IsExplicit marks one that -f names itself, whose errors are errors.
	IsExplicit bool
	// IsNamed marks one that -f includes twice, as in `-f . -f legacy`, which says that it is deployed.
	IsNamed bool
	// Content is what a file contains.
	Content
}

// Request names the files to read.
type Request struct {
	// Paths are files, directories or "-" for Stdin. Exclude has gitignore patterns.
	Paths, Exclude []string
	Stdin          io.Reader
	// Cache is shared between the change and its baseline. It may be nil.
	Cache *ParseCache
}

// Read discovers and parses the files of request in fileSystem. In a baseline, a missing or unreadable path has no entries.
func Read(ctx context.Context, fileSystem vfs.FS, request Request) (*Files, error) {
	f := &Files{FS: fileSystem, Exclusions: newExclusions(request.Exclude), seen: map[string]*Entry{}, cache: request.Cache}
	return f, f.readPaths(ctx, request.Paths, request.Stdin)
}

// IsEntry reports whether realPath is the path of one of the entries.
func (f *Files) IsEntry(realPath string) bool { return f.seen[realPath] != nil }

func (f *Files) readText(path string, stdin io.Reader) ([]byte, error) {
	if path == textfile.Stdin {
		return textfile.Read(path, stdin)
	}
	return f.FS.ReadText(path)
}

// CountRenders returns the number of kustomizations, charts and owners in the files.
func (f *Files) CountRenders(isOwner func(model.Ref) bool) (count int) {
	for _, e := range f.Entries {
		count += lists.CountTrue(e.Kind != File)
		for _, object := range e.Objects {
			count += lists.CountTrue(isOwner(object.Ref))
		}
	}
	return count
}

func (f *Files) readPaths(ctx context.Context, paths []string, stdin io.Reader) error {
	for i, path := range paths {
		if slices.Contains(paths[:i], path) {
			continue
		}
		if err := f.readPath(ctx, path, stdin); err != nil && !f.FS.IsBaseline() {
			return err
		}
	}
	return nil
}

func (f *Files) readPath(ctx context.Context, path string, stdin io.Reader) (err error) {
	if path == textfile.Stdin {
		return f.addFile(
			ctx, &Entry{Kind: File, Path: path, Name: textfile.Name(path), Input: f.NewInput(ctx, "."), IsExplicit: true}, path, stdin,
		)
	}
	onDisk := f.FS.Locate(path)
	info, err := os.Stat(onDisk)
	if errors.Is(err, os.ErrNotExist) {
		return fmt.Errorf("%s does not exist: give -f a file, a directory or -", path)
	} else if err != nil {
		return err
	}
	directory := filepath.Clean(path)
	if !info.IsDir() {
		directory = filepath.Dir(path)
	}
	e := &Entry{Kind: File, Path: vfs.RealPath(onDisk), Name: path, Input: f.relocate(f.NewInput(ctx, directory)), IsExplicit: true}
	// A pull request may put a link in the place of the path that its gate names.
	if repository := textfile.Repository(vfs.RealPath(filepath.Dir(onDisk))); repository != "" &&
		filepath.Base(path) != ".." && filepath.Base(path) != "." {
		if err := textfile.Confine(repository, onDisk); err != nil {
			return err
		}
	}
	switch kustomization := kustomize.FindKustomization(e.Path); {
	case f.Exclusions.Matches(e.Input, e.Path, info.IsDir()):
		return nil
	case IsChart(e.Path), filepath.Base(path) == ChartFile:
		e.Kind, e.Path, e.Name = Chart, e.Input.Directory, directory
	case kustomize.IsKustomization(path):
		e.Kind, e.Path = Kustomization, filepath.Join(e.Input.Directory, filepath.Base(path))
	case !info.IsDir():
		return f.addFile(ctx, e, onDisk, nil)
	case kustomization != "":
		e.Kind, e.Path, e.Name = Kustomization, kustomization, e.Input.FormatPath(kustomization)
	default:
		return f.readDirectory(ctx, e.Input)
	}
	f.addEntry(e)
	return nil
}

// addEntry keeps one entry for a file that several paths lead to.
func (f *Files) addEntry(e *Entry) {
	if first := f.seen[e.Path]; first != nil {
		first.IsNamed = true
		return
	}
	f.Entries, f.seen[e.Path] = append(f.Entries, e), e
}

func (f *Files) addFile(ctx context.Context, e *Entry, path string, stdin io.Reader) error {
	text, err := f.readText(path, stdin)
	if configs := platform.ConfigFile(e.Name, text); configs != nil {
		f.Configs = append(f.Configs, configs...)
		return nil
	}
	if err == nil {
		e.Objects, err = f.Parse(ctx, text, e.Name)
	}
	if isHelmfile(path, text) {
		e.Content, err = newHelmfileContent(e.Name), nil
	}
	if err != nil && f.FS.IsBaseline() {
		e.Err, err = err, nil // Its objects are unknown, not absent.
	}
	if err == nil && len(e.Objects) == 0 && e.MissingData == nil && e.Err == nil {
		err = NewNoManifestsError(e.Name)
	}
	if err == nil {
		f.addEntry(e)
	}
	return err
}

// NewNoManifestsError returns the error for a path of -f that has no objects.
func NewNoManifestsError(name string, notes ...string) error {
	return fmt.Errorf(
		"%s contains no manifests: %s", name, strings.Join(append(notes, "give -f a file or directory of Kubernetes objects"), "; "),
	)
}

func (f *Files) readDirectory(ctx context.Context, p *Input) error {
	found, err := walkInput(ctx, p, f.Exclusions)
	if err != nil {
		return err
	}
	if sparse := f.FindSparseFiles(p, p.Directory); sparse != nil {
		// The entry represents the absent files. No other entry has its path.
		e := found.addEntry(File, filepath.Join(p.Directory, ".git"))
		e.Name, e.IsNamed, e.MissingData = p.Name, true, sparse
	}
	others := found.others
	entries := parallel.Map(found.entries, parallel.Counted(ctx, "reading files", len(found.entries), func(e *Entry) *Entry {
		if e.Kind == File && e.MissingData == nil && e.Err == nil {
			e.Content = f.Classify(ctx, e.Path, e.Name)
		}
		return e
	}))
	entries = slices.DeleteFunc(entries, func(e *Entry) bool {
		isEmpty := e.Kind == File && len(e.Objects) == 0 && e.MissingData == nil && e.Err == nil
		if isEmpty {
			others = append(others, e.Name)
		}
		return isEmpty
	})
	if len(entries) == 0 {
		return NewNoManifestsError(p.Name, append(DescribeSkipped(others), f.Exclusions.ListNotes()...)...)
	}
	slices.SortStableFunc(entries, func(a, b *Entry) int { return int(a.Kind - b.Kind) })
	for _, e := range entries {
		f.addEntry(e)
	}
	f.OtherFiles = append(f.OtherFiles, others...)
	return nil
}

// DescribeSkipped returns the report's note on files that are not manifests.
func DescribeSkipped(files []string) []string {
	if len(files) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("skipped %s without manifests: %s", english.Count(len(files), "file"), english.ListFirst(files))}
}

// IsInFullRepository reports whether -f names the whole repository that contains the entry.
func (e *Entry) IsInFullRepository() bool {
	return e.Input != nil && !e.IsExplicit && e.Input.Directory == e.Input.Root
}

// GetExcludePath returns the argument of --exclude that omits the entry.
func (e *Entry) GetExcludePath() string {
	if e.Kind == Kustomization {
		return filepath.Dir(e.Name)
	}
	return e.Name
}
