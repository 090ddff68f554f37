package footprint

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/types"

	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/render/kustomize"
	"keda-preflight/preflight/internal/render/renderer"
	"keda-preflight/preflight/internal/source"
	"keda-preflight/preflight/internal/source/vfs"
)

// fileContent is what a file contributes to a build. Files with equal content share one.
type fileContent struct {
	*text
	// kustomization is nil for any other file, and for an invalid one.
	kustomization *types.Kustomization
	// mayPatchChart is true if the file, as a patch, or an inline patch of the kustomization may select another chart for a release.
	mayPatchChart bool
	// mayRename is the same for the kind or the name of an object.
	mayRename bool
}

type contentKey struct {
	digest          model.Checksum
	isKustomization bool
}

var (
	chartPatch   = regexp.MustCompile(`\bchart(Ref)?[\\"']*:|/chart|valuesFrom|kubeConfig|(OCI|Helm|Git)Repository|HelmChart`)
	renameFields = []string{"allowNameChange", "allowKindChange", "/metadata/name", "path: /kind"}
	// chartPatchMarkers avoid the regular expression for most files.
	chartPatchMarkers = []string{"hart", "valuesFrom", "kubeConfig", "Repository"}
	// sourcePointers identify a JSON patch of a Flux source whose target has no kind.
	sourcePointers = []string{"/spec/ref", "/spec/url", "/spec/version"}
)

func mayPatchChart(patch []byte) bool {
	return containsAny(patch, sourcePointers) || containsAny(patch, chartPatchMarkers) && chartPatch.Match(patch)
}

func (a *Analyzer) scanFile(data []byte, isKustomization bool) *fileContent {
	content, _ := a.contents.Do(contentKey{sha256.Sum256(data), isKustomization}, func() (*fileContent, error) {
		content := &fileContent{text: a.scanText(data), mayRename: containsAny(data, renameFields)}
		if !isKustomization {
			content.mayPatchChart = mayPatchChart(data)
		} else if k, err := kustomize.Parse(data); err == nil {
			//nolint:staticcheck // Users still write them.
			patches := jsontree.Encode([]any{k.Patches, k.PatchesJson6902, k.PatchesStrategicMerge})
			content.kustomization, content.mayPatchChart = &k, len(k.Replacements) > 0 || mayPatchChart(patches)
		}
		return content, nil
	})
	return content
}

// resolvedPath is a path without symbolic links. For a directory, it is that of its kustomization, or "" if it has none.
type resolvedPath struct {
	path        string
	isDirectory bool
}

func (a *Analyzer) resolvePath(path string) (resolvedPath, error) {
	return a.paths.Do(path, func() (resolvedPath, error) {
		target, err := filepath.EvalSymlinks(path)
		if err != nil {
			return resolvedPath{}, err
		}
		if info, err := os.Stat(target); err != nil || !info.IsDir() {
			return resolvedPath{path: target}, err
		}
		return resolvedPath{kustomize.FindKustomization(target), true}, nil
	})
}

// buildWalker visits the files that one build reads. Each of its methods returns false if the build's inputs cannot be bounded.
type buildWalker struct {
	*collector
	ctx     context.Context
	request kustomize.Request

	isVisited map[string]bool
	resources []resourceFile
	// objects are those of resources, and patches those of the patch files.
	objects, patches []*model.Object
	namespaces       []string
	mayPatchChart    bool
}

// addBuild returns false if the inputs of request cannot be bounded.
func (c *collector) addBuild(ctx context.Context, request kustomize.Request) bool {
	w := &buildWalker{collector: c, ctx: ctx, request: request, isVisited: map[string]bool{}}
	if c.result.objectNames == nil {
		c.result.objectNames = map[string][]string{}
	}
	if request.Root == "" || !w.visitTopDirectory() || request.Flux != nil && !w.visitFluxFields() {
		return false
	}
	if !c.result.IsBounded {
		c.result.InertFiles = w.listInertFiles()
		return c.result.InertFiles != nil && len(c.job.DeferredCalls) == 1
	}
	for _, object := range w.objects {
		w.addObjectName(object.Kind, object.Name)
	}
	return w.addReleases()
}

func (w *buildWalker) addObjectName(kind, name string) {
	w.result.objectNames[kind] = append(w.result.objectNames[kind], name)
}

func (w *buildWalker) visitTopDirectory() bool {
	top := w.request.Directory
	if path := kustomize.FindKustomization(top); path != "" {
		return w.visitKustomization(path, true)
	}
	// Flux generates a kustomization that lists the manifests and the kustomizations below the directory.
	isBounded := true
	err := filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
		isIgnored := slices.Contains(w.request.Ignored, path)
		switch {
		case err != nil:
			return err
		case entry.IsDir() && isIgnored:
			return filepath.SkipDir
		case entry.IsDir() && kustomize.FindKustomization(path) != "":
			isBounded = isBounded && w.visitResource(path)
			return filepath.SkipDir
		case !entry.IsDir() && !isIgnored && (filepath.Ext(path) == ".yaml" || filepath.Ext(path) == ".yml"):
			isBounded = isBounded && w.visitResource(path)
		}
		return nil
	})
	return isBounded && err == nil
}

func (w *buildWalker) visitFluxFields() bool {
	spec := renderer.Decode[struct {
		Spec struct {
			TargetNamespace string   `json:"targetNamespace"`
			NamePrefix      string   `json:"namePrefix"`
			NameSuffix      string   `json:"nameSuffix"`
			Components      []string `json:"components"`
			Patches         []any    `json:"patches"`
			Images          []any    `json:"images"`
		} `json:"spec"`
	}](&model.Object{JSON: w.request.Flux}).Spec
	for _, component := range spec.Components {
		if !w.visitResource(filepath.Join(w.request.Directory, component)) {
			return false
		}
	}
	if spec.TargetNamespace != "" {
		w.namespaces = []string{spec.TargetNamespace}
	}
	affixes := types.Kustomization{NamePrefix: spec.NamePrefix, NameSuffix: spec.NameSuffix}
	edits := w.scanFile(jsontree.Encode([]any{spec.Patches, spec.Images, affixes}), false)
	w.addText(edits.text)
	w.mayPatchChart = w.mayPatchChart || edits.mayPatchChart
	return !edits.mayRename
}

// readFile adds the file at a resolved path to the footprint. It returns nil if the build cannot read it.
func (w *buildWalker) readFile(path string) *fileContent {
	if !vfs.IsWithin(w.request.Root, path) || w.job.ArtifactFilter.ExcludedBy(path, false) != "" {
		return nil
	}
	var content *fileContent
	if data, isInMemory := w.request.Files[path]; isInMemory {
		content = w.scanFile(data, kustomize.IsKustomization(path))
	} else {
		content, _ = w.files.Do(path, func() (*fileContent, error) {
			data, err := w.job.Files.FS.ReadText(path)
			if err != nil {
				return nil, err
			}
			return w.scanFile(data, kustomize.IsKustomization(path)), nil
		})
	}
	if content == nil {
		return nil
	}
	_, _ = fmt.Fprintln(w.sum, strings.TrimPrefix(path, w.request.Root))
	w.addText(content.text)
	w.job.RecordFiles(path)
	return content
}

// visitResource visits an entry of resources or components.
func (w *buildWalker) visitResource(path string) bool {
	resolved, err := w.resolvePath(path)
	switch {
	case err != nil || resolved.path == "":
		return false
	case resolved.isDirectory:
		return w.visitKustomization(resolved.path, false)
	}
	content := w.readFile(resolved.path)
	if content == nil {
		return false
	}
	parsed := w.parseFile(resolved.path)
	w.resources, w.objects = append(w.resources, resourceFile{resolved.path, content, parsed.Objects}), append(w.objects, parsed.Objects...)
	return parsed.Err == nil && parsed.MissingData == nil
}

func (w *buildWalker) parseFile(path string) source.Content {
	original := w.job.Fetcher.FindOriginal(path)
	return w.job.Files.Classify(w.ctx, original, w.job.FormatPath(original))
}

func (w *buildWalker) visitKustomization(path string, isTop bool) bool {
	if w.isVisited[path] {
		_, _ = fmt.Fprintln(w.sum, strings.TrimPrefix(path, w.request.Root))
		return true
	}
	w.isVisited[path] = true
	content := w.readFile(path)
	if content == nil || content.kustomization == nil || content.mayRename {
		return false
	}
	k := *content.kustomization
	// A plugin or a chart reads files that the kustomization does not list.
	if len(k.Generators)+len(k.Transformers)+len(k.Validators)+len(k.HelmCharts) > 0 || isTop && k.Kind == types.ComponentKind {
		return false
	}
	w.mayPatchChart = w.mayPatchChart || content.mayPatchChart
	if k.Namespace != "" {
		w.namespaces = append(w.namespaces, k.Namespace)
	}
	for _, generator := range k.ConfigMapGenerator {
		w.addObjectName("ConfigMap", generator.Name)
	}
	for _, generator := range k.SecretGenerator {
		w.addObjectName("Secret", generator.Name)
	}
	return w.visitReferences(filepath.Dir(path), k)
}

func (w *buildWalker) visitReferences(directory string, k types.Kustomization) bool {
	// References lists the resources and the components first.
	resourceCount := len(k.Resources) + len(k.Components)
	for index, name := range kustomize.References(k) {
		path := filepath.Join(directory, name)
		switch {
		case index >= resourceCount && strings.Contains(name, "\n"):
			// An inline patch is part of the kustomization's text.
		case filepath.IsAbs(name):
			return false
		// A remote reference does not exist as a path.
		case index < resourceCount && !w.visitResource(path), index >= resourceCount && !w.visitPatch(path):
			return false
		}
	}
	return true
}

// visitPatch visits a patch, or any other file that is not a resource.
func (w *buildWalker) visitPatch(path string) bool {
	resolved, err := w.resolvePath(path)
	if err != nil || resolved.isDirectory {
		return false
	}
	content := w.readFile(resolved.path)
	if content == nil {
		return false
	}
	var patches []*model.Object
	if source.HasManifestExtension(resolved.path) {
		patches = w.parseFile(resolved.path).Objects
	}
	w.patches = append(w.patches, patches...)
	w.mayPatchChart = w.mayPatchChart || content.mayPatchChart && !areCompleteReleases(patches)
	return !content.mayRename
}
