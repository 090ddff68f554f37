package argocd

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"keda-preflight/preflight/internal/gitops"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/parallel"
	"keda-preflight/preflight/internal/render/renderer"
	"keda-preflight/preflight/internal/source"
	"keda-preflight/preflight/internal/source/fetch/gitrepo"
)

// argoCDDirectory is a source's directory block.
type argoCDDirectory struct {
	Recurse bool           `json:"recurse"`
	Include string         `json:"include"`
	Exclude string         `json:"exclude"`
	Jsonnet map[string]any `json:"jsonnet,omitempty"`
	// DisableExtensionFilter makes every file that include and exclude select a candidate manifest.
	DisableExtensionFilter bool `json:"disableExtensionFilter"`
}

// readDirectory returns the plain manifests in a directory of a repository.
func (t *argoJob) readDirectory(ctx context.Context, d *argoCDDirectory, tree gitrepo.Tree, directory string) ([]*model.Object, error) {
	if err := t.RequireSubdirectories(tree.Root, directory, func(string) bool { return !d.Recurse }); err != nil {
		return nil, err
	}
	files, err := d.list(directory, d.DisableExtensionFilter && t.HasBehaviour("DisableExtensionFilter"))
	files = slices.DeleteFunc(files, func(path string) bool { return t.Files.Exclusions.Matches(t.Entry.Input, path, false) })
	t.RecordFiles(files...)
	hasSkipMarker := t.HasBehaviour("SkipFileRendering")
	readFile := func(path string) source.Content {
		return t.readManifest(ctx, tree, path, t.FormatPath(path), hasSkipMarker)
	}
	var objects []*model.Object
	for _, file := range parallel.Map(files, readFile) {
		objects, err = append(objects, file.Objects...), cmp.Or(err, file.Err)
	}
	return objects, err
}

func (d *argoCDDirectory) list(directory string, anyExtension bool) ([]string, error) {
	included, excluded := gitops.GlobMatcher(d.Include), gitops.GlobMatcher(d.Exclude)
	var files []string
	err := filepath.WalkDir(directory, func(path string, entry fs.DirEntry, err error) error {
		relative, _ := filepath.Rel(directory, path)
		relative = filepath.ToSlash(relative)
		switch {
		case err != nil:
			return err
		case entry.IsDir() && path != directory && (!d.Recurse || entry.Name() == ".git" || source.IsOwnTempDirectory(path)):
			return filepath.SkipDir
		case entry.IsDir(), excluded(relative), d.Include != "" && !included(relative):
		case filepath.Ext(path) == ".jsonnet", slices.Contains(source.ManifestExtensions, filepath.Ext(path)):
			files = append(files, path)
		case anyExtension:
			// Argo CD skips a link to a directory, and a dangling link.
			if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && entry.Name() != ".git" {
				files = append(files, path)
			}
		}
		return nil
	})
	return files, err
}

// readManifest parses one file. hasSkipMarker is set if the Argo CD release supports +argocd:skip-file-rendering.
func (t *argoJob) readManifest(ctx context.Context, tree gitrepo.Tree, path, name string, hasSkipMarker bool) source.Content {
	if ctx.Err() != nil {
		return source.Content{Err: fmt.Errorf("stopped before %s was read: %w", name, context.Cause(ctx))}
	}
	if filepath.Ext(path) == ".jsonnet" {
		return source.Content{Err: renderer.NewUnsupportedError("the Jsonnet file " + filepath.Base(path))}
	}
	inside, _ := filepath.Rel(tree.Root, path)
	if _, err := tree.Path(inside); err != nil {
		return source.Content{Err: err}
	}
	text, err := t.Files.FS.ReadText(path)
	if err != nil || hasSkipMarker && bytes.Contains(text, []byte("+argocd:skip-file-rendering")) || !source.LooksLikeManifest(text) {
		return source.Content{Err: err}
	}
	objects, err := t.Files.Parse(ctx, text, name)
	return source.Content{Objects: objects, Err: err}
}
