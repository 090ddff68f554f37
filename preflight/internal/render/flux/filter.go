package flux

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/render/helm/charts"
	"keda-preflight/preflight/internal/render/kustomize"
	"keda-preflight/preflight/internal/render/renderer"
	"keda-preflight/preflight/internal/source"
	"keda-preflight/preflight/internal/source/fetch/artifact"
	"keda-preflight/preflight/internal/source/fetch/gitrepo"
	"keda-preflight/preflight/internal/source/vfs"
)

// fluxArtifact is the directory tree of a Flux source, with the filter that selects the files which source-controller archives.
// Builds read the tree itself, and use a filtered copy only if they read an excluded file.
type fluxArtifact struct {
	gitrepo.Tree
	filter *artifact.Filter
	source model.Ref
}

// excludedPathError reports a path that exists in a source and is absent from its artifact.
type excludedPathError struct {
	name, origin string
	source       model.Ref
}

func (e excludedPathError) Error() string {
	return fmt.Sprintf("%s is not in the artifact of %s: %s excludes it", e.name, e.source.Describe(), e.origin)
}

func (excludedPathError) Unwrap() error { return fs.ErrNotExist }

// checkPaths returns an excludedPathError for the first of absolutePaths that exists and is excluded.
func (a fluxArtifact) checkPaths(absolutePaths ...string) error {
	for _, path := range absolutePaths {
		info, err := os.Stat(path)
		if err != nil {
			continue
		}
		if origin := a.filter.ExcludedBy(path, info.IsDir()); origin != "" {
			name, _ := filepath.Rel(a.Root, path)
			return excludedPathError{filepath.ToSlash(name), origin, a.source}
		}
	}
	return nil
}

// hasExcludedFile reports whether the filter excludes any file under directory.
func (a fluxArtifact) hasExcludedFile(directory string) (found bool) {
	_ = filepath.WalkDir(directory, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case entry.IsDir() && entry.Name() == ".git":
			return filepath.SkipDir
		case !entry.IsDir() && a.filter.ExcludedBy(path, false) != "":
			found = true
			return filepath.SkipAll
		}
		return nil
	})
	return found
}

// copyArchivedFiles copies the archived files under absolutePaths to the same relative paths of a new tree.
func (t *fluxJob) copyArchivedFiles(ctx context.Context, archive fluxArtifact, absolutePaths ...string) (gitrepo.Tree, error) {
	var steps []copyStep
	for _, path := range absolutePaths {
		name, _ := filepath.Rel(archive.Root, path)
		name = filepath.ToSlash(name)
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			name += "/"
		}
		steps = append(steps, copyStep{archive.Tree, artifact.Copy{From: name, To: name, Filter: archive.filter}})
	}
	return t.assembleArtifact(ctx, steps)
}

// buildArtifactPath builds spec.path of the task's Kustomization from the archived files of source.
func (t *fluxJob) buildArtifactPath(ctx context.Context, archive fluxArtifact, path string) ([]*model.Object, error) {
	directory, err := t.ResolveDirectory(archive.Tree, path)
	if err != nil {
		return nil, err
	}
	if err := archive.checkPaths(directory); err != nil {
		t.RecordDirectory(directory)
		return nil, err
	}
	request := kustomize.Request{Directory: directory, Root: archive.Root, Flux: t.Owner.JSON, Unrestricted: true}
	if kustomize.FindKustomization(directory) == "" {
		isIgnored := func(submodule string) bool { return archive.filter.ExcludedBy(submodule, true) != "" }
		if err := t.RequireSubdirectories(archive.Root, directory, isIgnored); err != nil {
			return nil, err
		}
		request.Ignored = t.listIgnoredPaths(archive, directory)
	}
	t.ArtifactFilter = archive.filter
	result, err := t.RunKustomize(ctx, request)
	exclusion := archive.checkPaths(result.Inputs...)
	if exclusion == nil {
		return t.CollectBuild(ctx, request, result, err)
	}
	// The build can succeed without the file: Flux generates a missing kustomization, and can skip a missing component.
	t.RecordFiles(slices.DeleteFunc(slices.Clone(result.Inputs), func(input string) bool { return !vfs.Exists(input) })...)
	filtered, err := t.copyArchivedFiles(ctx, archive, archive.Root)
	if err != nil {
		return nil, err
	}
	request.Root, request.Directory, request.Ignored = filtered.Root, filepath.Join(filtered.Root, filepath.Clean("/"+path)), nil
	if err := os.MkdirAll(request.Directory, 0o700); err != nil {
		return nil, err
	}
	objects, err := t.Build(ctx, request)
	if _, isInvalid := errors.AsType[renderer.InvalidSourceError](err); isInvalid {
		return nil, renderer.InvalidSourceError("does not build: " + exclusion.Error())
	}
	return objects, err
}

// listIgnoredPaths returns the manifests and subdirectories of directory that the artifact or --exclude excludes.
func (t *fluxJob) listIgnoredPaths(archive fluxArtifact, directory string) (ignored []string) {
	_ = filepath.WalkDir(directory, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == directory || !entry.IsDir() && !source.HasManifestExtension(path) {
			return nil //nolint:nilerr // The build reports what cannot be read.
		}
		isIgnored := entry.Name() == ".git" || archive.filter.ExcludedBy(path, entry.IsDir()) != "" ||
			entry.Type()&fs.ModeSymlink != 0 && !vfs.IsWithin(archive.Root, vfs.RealPath(path)) ||
			t.Files.Exclusions.Matches(t.Entry.Input, path, entry.IsDir())
		if !isIgnored {
			return nil
		}
		ignored = append(ignored, path)
		if entry.IsDir() {
			return filepath.SkipDir
		}
		return nil
	})
	return ignored
}

// loadArtifactChart loads the chart at path, and its file:// dependencies, from the archived files of source.
func (t *fluxJob) loadArtifactChart(ctx context.Context, archive fluxArtifact, path string) (*charts.Chart, error) {
	chart, directories, err := t.LoadChartWithDirectories(ctx, archive.Tree, path)
	for _, directory := range directories {
		if err := archive.checkPaths(directory, filepath.Join(directory, source.ChartFile)); err != nil {
			return nil, err
		}
	}
	if !slices.ContainsFunc(directories, archive.hasExcludedFile) {
		return chart, err
	}
	filtered, err := t.copyArchivedFiles(ctx, archive, directories...)
	if err != nil {
		return nil, err
	}
	return t.LoadChart(ctx, filtered, path)
}

// newArtifactReader returns a function that reads the archived files of source by their paths from its root.
func (t *fluxJob) newArtifactReader(archive fluxArtifact) renderer.ReadFileFunc {
	readFile := t.NewTreeReader(archive.Tree, "")
	return func(name string) ([]byte, error) {
		if err := archive.checkPaths(filepath.Join(archive.Root, name)); err != nil {
			return nil, err
		}
		return readFile(name)
	}
}
