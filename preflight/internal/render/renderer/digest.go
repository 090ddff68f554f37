package renderer

import (
	"crypto/sha256"
	"fmt"
	"hash"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/render/kustomize"
	"keda-preflight/preflight/internal/source"
	"keda-preflight/preflight/internal/source/vfs"
)

// HashInputs hashes the content of all the inputs of a job that was not rendered, without their paths.
//
// Such a job did not read all that the real tool reads. So every existing path that an input names counts as an input too:
// a base, a file:// dependency, a values file, a Jsonnet import, or the directory of an owner that the job would have deployed.
func (t *Job) HashInputs() model.Checksum {
	h := inputHasher{job: t, sum: sha256.New(), isHashed: map[string]bool{}}
	_, _ = fmt.Fprintln(h.sum, t.HashObjects())
	for _, object := range t.Generated {
		h.sum.Write(object.JSON)
	}
	for _, unit := range t.Units {
		if unit.MissingData != nil && unit.MissingData.Kind == model.AbsentSubmodule {
			_, _ = fmt.Fprintln(h.sum, unit.MissingData.Detail)
		}
	}
	directories := append(slices.Clip(t.ReadDirectories), t.AssumedDirectory)
	h.queue = slices.Concat(t.ReadFiles, directories)
	for _, directory := range directories {
		if t.Owner != nil && directory != "" {
			h.queueReferences(directory, t.Owner.JSON, isInParentDirectory)
		}
	}
	for i := 0; i < len(h.queue); i++ {
		_ = filepath.WalkDir(h.queue[i], h.visitPath)
	}
	return model.Checksum(h.sum.Sum(nil))
}

type inputHasher struct {
	job      *Job
	sum      hash.Hash
	queue    []string
	isHashed map[string]bool
}

func (h *inputHasher) visitPath(path string, entry fs.DirEntry, err error) error {
	if err != nil {
		return nil //nolint:nilerr // A missing input adds nothing to the hash.
	}
	if h.isHashed[path] || entry.Name() == ".git" {
		if entry.IsDir() {
			return filepath.SkipDir
		}
		return nil
	}
	h.isHashed[path] = true
	if entry.Type()&fs.ModeSymlink != 0 {
		h.queuePath(filepath.Dir(path), entry.Name())
	}
	if !entry.Type().IsRegular() {
		return nil
	}
	text, _ := h.job.Files.FS.ReadFile(path) // An unreadable file counts as empty.
	_, _ = fmt.Fprintln(h.sum, sha256.Sum256(text))
	h.queueOwnerPaths(filepath.Dir(path), text)
	switch {
	case kustomize.IsKustomization(path):
		h.queueReferences(filepath.Dir(path), text, func(string) bool { return true })
	case filepath.Ext(path) != ".md":
		h.queueReferences(filepath.Dir(path), text, func(name string) bool { return strings.ContainsAny(name, "./") })
	}
	return nil
}

// pathToken includes "%", so that the prefix of a format string is not taken for a whole directory.
var pathToken = regexp.MustCompile(`[\w./@+%-]+`)

func isInParentDirectory(name string) bool { return strings.HasPrefix(name, "../") }

// queueReferences queues each token of text that satisfies isPath and exists relative to directory.
func (h *inputHasher) queueReferences(directory string, text []byte, isPath func(name string) bool) {
	isSeen := map[string]bool{}
	for _, token := range pathToken.FindAll(text, -1) {
		// The slashes are what remains of "file://" or "${path.module}/".
		name := strings.TrimLeft(string(token), "/")
		if !isSeen[name] && isPath(name) {
			isSeen[name] = true
			h.queuePath(directory, name)
		}
	}
}

var (
	ownerGroup = regexp.MustCompile(`argoproj\.io/|\.fluxcd\.io/`)
	// ownerPath matches a source's path up to its first wildcard or template action.
	ownerPath = regexp.MustCompile(`\b(?:path|chart)"?: *["']?([\w./@+-]+)`)
)

// queueOwnerPaths queues the directories that the owners in text, a file in directory, appear to deploy.
func (h *inputHasher) queueOwnerPaths(directory string, text []byte) {
	input := h.job.Entry.Input
	// A file that no entry point reaches, such as a template for new applications, is not known to deploy anything.
	isOrphanFile := h.job.IsOrphan && h.job.Owner == nil && h.job.Entry.Kind == source.File
	if input == nil || isOrphanFile || !ownerGroup.Match(text) {
		return
	}
	for _, match := range ownerPath.FindAllSubmatch(text, -1) {
		name := string(match[1])
		if root := input.FindSourceRoot(directory, name); root != "" {
			h.queuePath(root, name)
		}
	}
}

// queuePath skips a path outside the repository, and an ancestor of directory, which would make every file an input.
func (h *inputHasher) queuePath(directory, name string) {
	path, input := filepath.Join(directory, name), h.job.Entry.Input
	if _, err := os.Stat(path); err != nil || input == nil {
		return
	}
	path = vfs.RealPath(path)
	if vfs.IsWithin(input.Root, path) && !vfs.IsWithin(path, directory) {
		h.queue = append(h.queue, path)
	}
}
