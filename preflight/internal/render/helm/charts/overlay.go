package charts

import (
	"bytes"
	"path/filepath"

	"helm.sh/helm/v3/pkg/chart/loader"

	"keda-preflight/preflight/internal/source/vfs"
)

// WithOverlay returns the chart, which was loaded from directory, with the contents of overlay in place of its files.
func (c *Chart) WithOverlay(directory string, overlay vfs.Overlay) (*Chart, error) {
	if len(overlay) == 0 {
		return c, nil
	}
	var files []*loader.BufferedFile
	for _, file := range c.loaded.Raw {
		content, isReplaced := overlay.Lookup(filepath.Join(directory, file.Name))
		if !isReplaced {
			content = file.Data
		}
		// Helm's directory loader removes a byte order mark, and LoadFiles does not.
		files = append(files, &loader.BufferedFile{Name: file.Name, Data: bytes.TrimPrefix(content, []byte("\ufeff"))})
	}
	loaded, err := loader.LoadFiles(files)
	return &Chart{loaded: loaded}, err
}
