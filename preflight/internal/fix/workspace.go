// Package fix applies the edits of findings to the user's files.
//
// It maps each edit to the documents that set its field, edits them in memory, and checks the edited files again.
// Fixes are verified in one batch. A failure is attributed to the fixes of the affected object, or else found by bisection.
package fix

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"keda-preflight/preflight/internal/fix/editor"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/source"
	"keda-preflight/preflight/internal/source/vfs"
	"keda-preflight/preflight/internal/textfile"
)

// Workspace has the files that were read, with the fixes that are accepted so far. It is not safe for concurrent use.
type Workspace struct {
	// roots are the real paths of the files and directories that may be edited.
	roots []string
	// valueFiles are the paths of --values.
	valueFiles     []string
	byName, byPath map[string]*sourceFile
}

type sourceFile struct {
	// name is the path as the user would write it, and path is absolute, without symlinks.
	name, path        string
	original, current []byte
	// parsed is current, and is nil if the file cannot be read.
	parsed *editor.File
	// readOnlyErr is why the file must not be edited, or nil.
	readOnlyErr error
	// revision counts the changes to current.
	revision int
	// sites is a cache for listSites.
	sites []site
}

// NewWorkspace takes the paths of -f and of --values. It edits only the files in manifests or, if there are none, valueFiles.
func NewWorkspace(manifests, valueFiles []string) *Workspace {
	w := &Workspace{valueFiles: valueFiles, byName: map[string]*sourceFile{}, byPath: map[string]*sourceFile{}}
	editable := manifests
	if len(manifests) == 0 {
		editable = valueFiles
	}
	w.roots = lists.Map(lists.Filter(editable, func(path string) bool { return path != textfile.Stdin }), vfs.RealPath)
	return w
}

func (w *Workspace) openFile(name string) *sourceFile {
	if file, isOpen := w.byName[name]; isOpen {
		return file
	}
	path := vfs.RealPath(name)
	if w.byPath[path] == nil {
		file := &sourceFile{name: name, path: path}
		if file.readOnlyErr = file.read(); file.readOnlyErr == nil {
			file.readOnlyErr = w.checkEditable(file)
		}
		w.byPath[path] = file
	}
	w.byName[name] = w.byPath[path]
	return w.byName[name]
}

func (f *sourceFile) read() (err error) {
	if info, err := os.Stat(f.path); err != nil || !info.Mode().IsRegular() {
		return errors.New("it is not a local file")
	}
	if f.original, err = textfile.ReadBytes(f.path, nil); err != nil {
		return err
	}
	return f.setContent(f.original)
}

func (f *sourceFile) setContent(content []byte) (err error) {
	f.current, f.sites = content, nil
	f.revision++
	f.parsed, err = editor.NewFile(content)
	return err
}

var vendorDirectories = []string{".git", "vendor", "node_modules"}

func (w *Workspace) checkEditable(file *sourceFile) error {
	if file.parsed.Contains("ENC[AES256_GCM,") {
		return errors.New("it is encrypted with SOPS")
	}
	err := errors.New("it is outside the paths of -f")
	for _, root := range w.roots {
		if !vfs.IsWithin(root, file.path) {
			continue
		}
		if err = checkNotVendored(root, file.path); err == nil {
			break
		}
	}
	return err
}

// checkNotVendored rejects a path with a vendor directory, a subchart or another Git checkout between it and root.
func checkNotVendored(root, path string) error {
	for directory := filepath.Dir(path); len(directory) > len(root); directory = filepath.Dir(directory) {
		name := filepath.Base(directory)
		isSubchart := name == "charts" && vfs.Exists(filepath.Join(filepath.Dir(directory), source.ChartFile))
		isSubmodule := vfs.Exists(filepath.Join(directory, ".git")) && textfile.Repository(root) != ""
		if isSubchart || isSubmodule || slices.Contains(vendorDirectories, name) {
			return fmt.Errorf("it is vendored in the directory %s", name)
		}
	}
	return nil
}

// listChangedFiles is sorted by path.
func (w *Workspace) listChangedFiles() (changed []*sourceFile) {
	for _, file := range w.byPath {
		if !slices.Equal(file.original, file.current) {
			changed = append(changed, file)
		}
	}
	slices.SortFunc(changed, func(a, b *sourceFile) int { return strings.Compare(a.path, b.path) })
	return changed
}
