// Package vfs provides the view through which the user's files are read, and functions on their paths.
package vfs

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/textfile"
)

// FS is a view of the user's files: the working tree, or a baseline that is stored in another directory,
// with an optional in-memory overlay. The zero FS is the working tree. An FS is immutable.
//
// Helm, Kustomize and git need real directories, so paths are those of the operating system.
// Locate returns the path at which a file of the working tree is stored, and the read methods take such a path.
type FS struct {
	// storageRoot has the baseline's version of workingRoot. Nothing outside boundary is read.
	workingRoot, storageRoot, boundary string
	overlay                            Overlay
}

// Overlay replaces the content of regular files that exist. Its keys are absolute paths without symlinks.
type Overlay map[string][]byte

// Lookup returns the replacement for the file at path, which may be relative or a symlink.
func (o Overlay) Lookup(path string) (content []byte, isReplaced bool) {
	if len(o) == 0 {
		return nil, false
	}
	content, isReplaced = o[RealPath(path)]
	return content, isReplaced
}

// ReadFile is os.ReadFile with the overlay applied.
func (o Overlay) ReadFile(path string) ([]byte, error) {
	if content, isReplaced := o.Lookup(path); isReplaced {
		return content, nil
	}
	return os.ReadFile(path)
}

// ReadText is textfile.Read with the overlay applied.
func (o Overlay) ReadText(path string) ([]byte, error) {
	if content, isReplaced := o.Lookup(path); isReplaced {
		return textfile.Read(textfile.Stdin, bytes.NewReader(content))
	}
	return textfile.Read(path, nil)
}

// NewBaseline returns the view in which storageRoot replaces workingRoot. boundary contains storageRoot.
func NewBaseline(workingRoot, storageRoot, boundary string) FS {
	return FS{workingRoot: workingRoot, storageRoot: storageRoot, boundary: boundary}
}

// WithOverlay returns a view in which the files at the working tree's paths have other contents.
// The overlay neither creates nor removes files, so directory listings are those on disk.
func (f FS) WithOverlay(contents map[string][]byte) FS {
	f.overlay = lists.MergeMaps(f.overlay, nil)
	for path, content := range contents {
		if stored := f.Locate(path); stored != "" {
			f.overlay[RealPath(stored)] = content
		}
	}
	return f
}

// Overlay returns the replaced files, for a worker process or a library.
func (f FS) Overlay() Overlay { return f.overlay }

// IsBaseline reports whether f is a Git revision or a baseline directory.
func (f FS) IsBaseline() bool { return f.storageRoot != "" }

// Boundary returns the directory outside which a baseline has no files.
func (f FS) Boundary() string { return f.boundary }

// Covers reports whether the baseline represents realPath of the working tree.
func (f FS) Covers(realPath string) bool { return IsWithin(f.workingRoot, realPath) }

// Locate returns where path of the working tree is stored, or "" if that is outside the baseline.
func (f FS) Locate(path string) string {
	if !f.IsBaseline() {
		return path
	}
	relative, err := filepath.Rel(f.workingRoot, RealPath(path))
	stored := filepath.Join(f.storageRoot, relative)
	if err != nil || !IsWithin(f.boundary, RealPath(stored)) {
		return ""
	}
	return stored
}

// ToWorkingPath is the inverse of Locate.
func (f FS) ToWorkingPath(storedPath string) string {
	if !f.IsBaseline() {
		return storedPath
	}
	relative, err := filepath.Rel(f.storageRoot, storedPath)
	if err != nil {
		return storedPath
	}
	return filepath.Join(f.workingRoot, relative)
}

// ReadFile returns the bytes of the file at storedPath.
func (f FS) ReadFile(storedPath string) ([]byte, error) { return f.overlay.ReadFile(storedPath) }

// ReadText returns the file at storedPath as UTF-8, within the size limit.
func (f FS) ReadText(storedPath string) ([]byte, error) { return f.overlay.ReadText(storedPath) }

// Hash returns a cache key for the overlay's paths and contents.
func (o Overlay) Hash() string {
	sum := sha256.New()
	for _, path := range slices.Sorted(maps.Keys(o)) {
		_, _ = fmt.Fprintf(sum, "%q %d %s", path, len(o[path]), o[path])
	}
	return hex.EncodeToString(sum.Sum(nil))
}
