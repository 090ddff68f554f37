package fix

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/diff"

	"keda-preflight/preflight/internal/parallel"
	"keda-preflight/preflight/internal/source/vfs"
	"keda-preflight/preflight/internal/textfile"
)

// FormatDiff returns the accepted edits as a patch for `git apply`, with paths relative to the working directory.
func (w *Workspace) FormatDiff() []byte {
	var patch []byte
	workingDirectory := vfs.RealPath(".")
	for _, file := range w.listChangedFiles() {
		// git does not apply a patch through a symlink, so the path is the real one.
		name, err := filepath.Rel(workingDirectory, file.path)
		if err != nil {
			name = file.path
		}
		name = filepath.ToSlash(name)
		patch = append(patch, diff.Diff(quotePath("a/"+name), file.original, quotePath("b/"+name), file.current)...)
	}
	return patch
}

// quotePath quotes a path that has a control character, a quote or a backslash, as git does.
func quotePath(path string) string {
	var quoted []byte
	for _, character := range []byte(path) {
		if character < ' ' || character == '"' || character == '\\' || character == 0x7f {
			quoted = fmt.Appendf(quoted, `\%03o`, character)
		} else {
			quoted = append(quoted, character)
		}
	}
	if len(quoted) == len(path) {
		return path
	}
	return `"` + string(quoted) + `"`
}

// maxConcurrentWrites lets the file system combine the flushes of several files.
const maxConcurrentWrites = 32

// WriteFiles replaces the edited files. The fixes were verified together, so it replaces none until all new contents
// are on disk and every file is as it was read.
func (w *Workspace) WriteFiles(ctx context.Context) error {
	type stagedFile struct {
		path string
		err  error
	}
	files := w.listChangedFiles()
	staged := parallel.MapLimit(maxConcurrentWrites, files, func(file *sourceFile) (s stagedFile) {
		if s.err = ctx.Err(); s.err == nil {
			s.path, s.err = file.writeTemporary()
		}
		return s
	})
	renamedCount := 0
	defer func() {
		for _, s := range staged[renamedCount:] {
			_ = os.Remove(s.path)
		}
	}()
	for i, file := range files {
		if staged[i].err != nil {
			return fmt.Errorf("cannot write %s, so no file was changed: %w", file.name, staged[i].err)
		}
		content, err := textfile.ReadBytes(file.path, nil)
		if err != nil || !bytes.Equal(content, file.original) || vfs.RealPath(file.path) != file.path {
			return fmt.Errorf("%s changed after it was read, so no file was changed: run fix again", file.name)
		}
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	for i, file := range files {
		if err := os.Rename(staged[i].path, file.path); err != nil {
			return fmt.Errorf("cannot replace %s, after replacing %d of %d files: %w", file.name, i, len(files), err)
		}
		renamedCount++
	}
	return nil
}

// writeTemporary writes the new content next to the file, with its mode. It returns the path also with an error.
func (f *sourceFile) writeTemporary() (path string, err error) {
	info, err := os.Stat(f.path)
	if err != nil {
		return "", err
	}
	temporary, err := os.CreateTemp(filepath.Dir(f.path), ".keda-preflight-*.tmp")
	if err != nil {
		return "", err
	}
	copyOwner(temporary, info)
	_, err = temporary.Write(f.current)
	return temporary.Name(), errors.Join(err, temporary.Chmod(info.Mode()), temporary.Sync(), temporary.Close())
}
