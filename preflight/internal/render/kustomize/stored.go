package kustomize

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"keda-preflight/preflight/internal/source/vfs"
)

var errInGitDirectory = errors.New("a file in .git is not read")

// readStored reads a file on disk, so that the root's restrictions apply, and returns its replacement in the overlay if there is one.
func (d *disk) readStored(path string) ([]byte, error) {
	if d.Directory == "" {
		return d.FileSystem.ReadFile(path)
	}
	realPath, read := d.resolveSymlinks(path), d.FileSystem.ReadFile
	// A checkout in CI stores its token in .git.
	if strings.Contains(filepath.ToSlash(realPath), "/.git/") {
		return nil, errInGitDirectory
	}
	if d.Root != "" && vfs.IsWithin(d.Root, realPath) {
		read = os.ReadFile // Flux's file system would resolve each directory of the path again.
	}
	content, err := read(path)
	if replacement, isReplaced := d.Overlay[realPath]; isReplaced && err == nil {
		return replacement, nil
	}
	return content, err
}

// resolveSymlinks is filepath.EvalSymlinks, with one system call for a file in a known directory. It returns "" on an error.
func (d *disk) resolveSymlinks(path string) string {
	directory, name := filepath.Split(path)
	realDirectory, isCached := d.realDirectories[directory]
	if !isCached {
		realDirectory, _ = filepath.EvalSymlinks(directory)
		d.realDirectories[directory] = realDirectory
	}
	if realDirectory == "" {
		return ""
	}
	realPath := filepath.Join(realDirectory, name)
	if info, err := os.Lstat(realPath); err == nil && info.Mode()&fs.ModeSymlink != 0 {
		realPath, _ = filepath.EvalSymlinks(realPath)
	}
	return realPath
}
