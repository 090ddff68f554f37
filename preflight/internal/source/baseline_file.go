package source

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"keda-preflight/preflight/internal/source/fetch"
	"keda-preflight/preflight/internal/source/vfs"
	"keda-preflight/preflight/internal/textfile"
)

// ReadBaselineFile returns the content of path in the baseline that [OpenBaseline] finds for ref and paths, or nil if it has no such file.
// A path that the baseline does not cover is read from the working tree. fetcher must not be used for another baseline.
func ReadBaselineFile(ctx context.Context, fetcher *fetch.Fetcher, ref string, paths []string, path string) ([]byte, error) {
	// The last element is not resolved: the change may have replaced the file with a link to another.
	directory, name := vfs.RealPath(filepath.Dir(path)), filepath.Base(path)
	location := filepath.Join(directory, name)
	baseline, err := openBaseline(ctx, fetcher, ref, paths, location)
	if err != nil {
		return nil, err
	}
	if baseline.Covers(directory) {
		baselineDirectory := baseline.Locate(directory)
		if baselineDirectory == "" {
			return nil, nil
		}
		location = filepath.Join(baselineDirectory, name)
	}
	info, err := os.Lstat(location)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file in the baseline %s", path, ref)
	}
	return textfile.ReadBytes(location, nil)
}
