package gitrepo

import (
	"context"
	"fmt"
	"io/fs"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

const (
	// maxRepositorySize limits what a fetch receives, and also the files that it checks out.
	maxRepositorySize sizeLimit = 1 << 30
	// maxOutputSize limits git's stdout and stderr, and so the number of tags and files.
	maxOutputSize = 64 << 20

	pollInterval = 50 * time.Millisecond
)

// allocationLimit bounds what git holds in memory and not on disk: a list of references, or an object that a delta expands to.
var allocationLimit = []string{"GIT_ALLOC_LIMIT=512m"}

var errOutputLimit = fmt.Errorf("git's output is larger than the limit of %d MiB", maxOutputSize>>20)

// sizeLimit is a number of bytes, and the error of a repository that is larger.
type sizeLimit int64

func (l sizeLimit) Error() string {
	return fmt.Sprintf("the repository is larger than the limit of %d MiB", l>>20)
}

// fetch runs `git fetch`, which has no size limit of its own, and kills it when root grows past the limit.
func (l sizeLimit) fetch(ctx context.Context, root string, args ...string) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	go func() {
		for ticks := time.Tick(pollInterval); measureDirectory(root) <= int64(l); {
			select {
			case <-ctx.Done():
				return
			case <-ticks:
			}
		}
		cancel(l)
	}()
	// One pack is quicker to measure than loose objects. Maintenance would detach and outlive the run.
	command := []string{"-c", "fetch.unpackLimit=1", "-c", "maintenance.auto=false", "-c", "gc.auto=0", "fetch", "--quiet"}
	_, err := gitWith(ctx, root, allocationLimit, append(command, args...)...)
	return err
}

func measureDirectory(root string) (size int64) {
	_ = filepath.Walk(root, func(_ string, info fs.FileInfo, err error) error {
		if err == nil { // git renames and removes its temporary files meanwhile.
			size += info.Size()
		}
		return nil
	})
	return size
}

// checkTree returns an error if the files of a revision are larger than the limit once they are decompressed.
func (l sizeLimit) checkTree(ctx context.Context, root, revision string) error {
	listing, err := git(ctx, root, "ls-tree", "-r", "-t", "--long", revision)
	if err != nil {
		return err
	}
	var total int64
	for line := range strings.Lines(listing) {
		attributes, _, _ := strings.Cut(line, "\t")
		size, _ := strconv.ParseInt(attributes[strings.LastIndexByte(attributes, ' ')+1:], 10, 64) // A directory has none.
		total += size
		if total > int64(l) {
			return l
		}
	}
	return nil
}

// limitedBuffer fails a write past maxOutputSize, which closes the pipe and so ends git.
type limitedBuffer struct {
	strings.Builder
	isFull bool
}

func (b *limitedBuffer) Write(data []byte) (int, error) {
	if b.Len()+len(data) > maxOutputSize {
		b.isFull = true
		return 0, errOutputLimit
	}
	return b.Builder.Write(data)
}
