package renderer

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/parallel"
	"keda-preflight/preflight/internal/render/helm"
	"keda-preflight/preflight/internal/render/helm/charts"
	"keda-preflight/preflight/internal/render/kustomize"
	"keda-preflight/preflight/internal/source/manifest"
	"keda-preflight/preflight/internal/source/vfs"
)

// HasBaseline reports whether the run has a baseline, on either side of it.
func (e *Environment) HasBaseline() bool { return e.Baseline != nil || e.Files.FS.IsBaseline() }

type cachedBuild struct {
	root   string
	result kustomize.Result
}

// buildCached reuses the baseline's build if all its input files are unchanged.
func (t *Job) buildCached(ctx context.Context, request kustomize.Request) (kustomize.Result, error) {
	if !t.HasBaseline() || request.Root == "" || len(request.Files)+len(request.Fetched) > len(t.EmptiedFiles) ||
		bytes.Contains(request.Flux, []byte("ignoreMissingComponents")) {
		return t.buildShared(ctx, request)
	}
	sum := sha256.New()
	_, _ = fmt.Fprintln(sum, strings.TrimPrefix(request.Directory, request.Root), request.Unrestricted, string(request.Flux))
	for _, path := range t.EmptiedFiles {
		_, _ = fmt.Fprintln(sum, strings.TrimPrefix(path, request.Root))
	}
	if kustomize.FindKustomization(request.Directory) == "" {
		// Flux lists the directory.
		_ = filepath.WalkDir(request.Directory, func(path string, entry fs.DirEntry, _ error) error {
			_, _ = fmt.Fprintln(sum, strings.TrimPrefix(path, request.Root), slices.Contains(request.Ignored, path))
			if filepath.Base(path) == ".git" && entry.IsDir() {
				return filepath.SkipDir
			}
			return nil
		})
	}
	key := model.Checksum(sum.Sum(nil))
	if before, _ := t.Cache.builds.Load(key); before != nil && t.Baseline != nil {
		if result, isSame := before.(cachedBuild).relocate(t.Files.FS, request.Root); isSame {
			return result, nil
		}
	}
	result, err := t.buildShared(ctx, request)
	if err == nil && result.Objects != nil && !result.FollowsSymlink && t.Baseline == nil {
		t.Cache.builds.Store(key, cachedBuild{request.Root, result})
	}
	return result, err
}

// buildShared runs equal builds of one graph once, such as those of a directory that several clusters deploy.
// Different builds share the memory of equal large objects.
func (t *Job) buildShared(ctx context.Context, request kustomize.Request) (kustomize.Result, error) {
	isReused := true
	result, err := t.sharedBuilds.Do(request.Hash(), func() (kustomize.Result, error) {
		isReused = false
		result, err := kustomize.Build(ctx, request)
		for i, object := range result.Objects {
			if len(object) >= parallel.MinLargeContent {
				result.Objects[i], _ = t.sharedObjects.Do(sha256.Sum256(object), func() ([]byte, error) { return object, nil })
			}
		}
		return result, err
	})
	if isReused && err == nil && result.Objects != nil {
		err = manifest.BudgetOf(ctx).Spend(result.AliasGrowth) // Each job may copy the objects.
	}
	return result, err
}

// relocate returns the result with its paths under root, and whether each input file has the same content there.
func (b cachedBuild) relocate(fileSystem vfs.FS, root string) (kustomize.Result, bool) {
	moved := func(paths []string) []string {
		return lists.Map(paths, func(path string) string { return root + strings.TrimPrefix(path, b.root) })
	}
	result := b.result
	result.Inputs, result.Patches = moved(result.Inputs), moved(result.Patches)
	for i, path := range result.Inputs {
		// A kustomization that Flux generates is in neither.
		before, readErr := os.ReadFile(b.result.Inputs[i])
		if info, err := os.Lstat(path); err == nil && (!info.Mode().IsRegular() || info.Size() != int64(len(before))) {
			return result, false
		}
		if now, err := fileSystem.ReadFile(path); (err == nil) != (readErr == nil) || !bytes.Equal(before, now) {
			return result, false
		}
	}
	return result, true
}

// renderCached renders a chart once for the change and the baseline if its inputs are the same.
func (t *Job) renderCached(ctx context.Context, chart *charts.Chart, target helm.Target) (*model.Unit, error) {
	if !t.HasBaseline() || target.Current != nil {
		return helm.Render(ctx, chart, target)
	}
	sum := sha256.New()
	_, _ = fmt.Fprintln(
		sum, chart.Digest(), target.Release, target.Namespace, target.GitVersion, target.Reuse, target.Template, target.SkipCRDs,
		target.Installed.Value != nil,
	)
	sum.Write(
		jsontree.Encode(
			[]any{target.Values, target.APIVersions, t.getStorageKey(), target.Renderer, target.AnyAPIVersion, target.ValidateName},
		),
	)
	shared, err := t.Cache.renders.Do(model.Checksum(sum.Sum(nil)), func() (*model.Unit, error) { return helm.Render(ctx, chart, target) })
	if err != nil {
		return nil, err
	}
	unit := *shared
	unit.Chart, unit.Objects = new(*unit.Chart), model.CopyObjects(unit.Objects)
	unit.Chart.RenderErrors = slices.Clone(unit.Chart.RenderErrors)
	if unit.Current != nil {
		unit.Current = new(*unit.Current)
		unit.Current.Objects = model.CopyObjects(unit.Current.Objects)
	}
	return &unit, nil
}

func (t *Job) getStorageKey() any {
	if t.Owner == nil || !t.Cluster.IsLive() {
		return nil
	}
	return []any{t.Owner.Namespace, jsontree.At(t.Owner.Map(), "/spec/storageNamespace")}
}

// HashObjects hashes the owner, the objects that it has referenced so far, and a HelmRelease's chart revision.
func (t *Job) HashObjects() model.Checksum {
	sum := sha256.New()
	if t.Owner != nil {
		_, _ = fmt.Fprintln(sum, t.Owner.Ref, string(t.Owner.JSON), t.ChartRevision)
	}
	for _, object := range t.References {
		sum.Write(object.JSON)
	}
	return model.Checksum(sum.Sum(nil))
}
