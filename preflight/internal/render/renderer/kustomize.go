package renderer

import (
	"cmp"
	"context"
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/redact"
	"keda-preflight/preflight/internal/render/kustomize"
	"keda-preflight/preflight/internal/source"
	"keda-preflight/preflight/internal/source/fetch"
	"keda-preflight/preflight/internal/source/fetch/gitrepo"
	"keda-preflight/preflight/internal/source/vfs"
)

// maxBuildRounds limits how often a build is restarted with a remote base or a rendered chart.
const maxBuildRounds = 200

// Build runs Kustomize, records its inputs and returns its objects.
func (t *Job) Build(ctx context.Context, request kustomize.Request) ([]*model.Object, error) {
	result, err := t.RunKustomize(ctx, request)
	return t.CollectBuild(ctx, request, result, err)
}

// CollectBuild records the inputs of a build that returned result and err, and returns its objects.
func (t *Job) CollectBuild(ctx context.Context, request kustomize.Request, result kustomize.Result, err error) ([]*model.Object, error) {
	if errors.Is(err, ErrDeferred) {
		return nil, err
	}
	kustomization := kustomize.FindKustomization(request.Directory)
	inputs := t.RecordFiles(
		lists.Filter(result.Inputs, func(path string) bool { return source.HasManifestExtension(path) || vfs.Exists(path) })...,
	)
	var objects []*model.Object
	if err == nil {
		objects, err = ParseObjects(result.Objects)
	}
	if err != nil {
		// What it would have read means nothing on its own.
		if kustomization != "" {
			t.RecordFiles(t.Files.ListTransitiveIncludes(kustomization)...)
		} else {
			t.RecordDirectory(request.Directory)
		}
		return nil, err
	}
	t.DeprecatedFields = append(t.DeprecatedFields, result.Deprecated...)
	return t.attributeObjects(ctx, objects, kustomization, result, inputs), nil
}

// RunKustomize repeats the build until it has all remote bases and charts that it requests.
func (t *Job) RunKustomize(ctx context.Context, request kustomize.Request) (result kustomize.Result, err error) {
	if t.DefersRendering {
		return result, t.deferCall(DeferredCall{Build: request})
	}
	request.Fetched, request.Files = map[string]string{}, lists.MergeMaps(request.Files, nil)
	for _, path := range t.EmptiedFiles {
		request.Files[path] = []byte("\n")
	}
	request.Overlay = t.Files.FS.Overlay()
	for range maxBuildRounds {
		switch result, err = t.buildCached(ctx, request); {
		case err != nil:
			return result, err
		case result.Unsupported != "":
			return result, NewUnsupportedError(result.Unsupported)
		case result.Error != "":
			return result, cmp.Or[error](t.requireIncludes(request.Root, result.Inputs), InvalidSourceError("does not build: "+result.Error))
		case result.Remote == nil && result.Charts == nil:
			return result, nil
		}
		for _, address := range result.Remote {
			if failure := t.fetchBase(ctx, address, &request); failure != nil {
				return result, fetch.UnresolvedError{MissingData: t.ClassifyError(failure)}
			}
		}
		for _, chart := range result.Charts {
			if request.Files[chart.Output], err = t.inflateChart(ctx, chart, request.Root); err != nil {
				return result, err
			}
		}
	}
	return result, errors.New("it has too many remote bases and charts")
}

func (t *Job) fetchBase(ctx context.Context, address string, request *kustomize.Request) error {
	remote := kustomize.ParseRemote(address)
	if remote.URL == "" {
		return InvalidSourceError("has a base outside the repository, at a URL with no host")
	}
	if remote.IsFile {
		text, err := t.FetchFile(ctx, remote.URL)
		if err != nil {
			return err
		}
		name, _, _ := strings.Cut(path.Base(remote.URL), "?")
		overlayPath := filepath.Join(request.Directory, "remote."+fetch.ShortHash(address), name)
		request.Fetched[address], request.Files[overlayPath] = overlayPath, text
	} else {
		tree, err := t.fetchTree(ctx, gitrepo.Checkout{}, fetch.GitSource{URL: remote.URL, Revision: remote.Revision})
		if err == nil {
			request.Fetched[address], err = tree.Path(remote.Directory)
		}
		if err != nil {
			return err
		}
		request.FetchedRoots = append(request.FetchedRoots, tree.Root)
	}
	t.RemoteBases = append(t.RemoteBases, redact.URLCredentials(address))
	return nil
}

// attributeObjects sets the Source of each object to the file that defines it, or else to the kustomization.
// It omits the objects of excluded files.
func (t *Job) attributeObjects(
	ctx context.Context, objects []*model.Object, kustomization string, result kustomize.Result, inputs []string,
) []*model.Object {
	type original struct {
		*model.Object
		path    string
		isTaken bool
	}
	byKind, byName := map[string][]*original{}, map[model.Ref][]*original{}
	for _, input := range result.Inputs {
		input = t.Fetcher.FindOriginal(input)
		if kustomize.IsKustomization(input) || slices.Contains(result.Patches, input) || !vfs.Exists(input) {
			continue
		}
		for _, object := range t.Files.Classify(ctx, input, t.FormatPath(input)).Objects {
			each, key := &original{Object: object, path: input}, model.Ref{Kind: object.Kind, Name: object.Name}
			byKind[object.Kind], byName[key] = append(byKind[object.Kind], each), append(byName[key], each)
		}
	}
	var overlay string
	var source model.Location
	if kustomization == "" {
		overlay, source = t.Owner.File(), t.Owner.Source
	} else {
		overlay = t.FormatPath(kustomization)
		source = model.Location{File: overlay, Line: 1}
	}
	return slices.DeleteFunc(objects, func(object *model.Object) bool {
		object.Source, object.Overlay, object.Inputs = source, overlay, inputs
		candidates := byName[model.Ref{Kind: object.Kind, Name: object.Name}]
		if candidates == nil {
			candidates = byKind[object.Kind] // It may have a prefix or a suffix.
		}
		var best *original
		rank := func(o *original) int {
			return 4*len(o.Name) + 2*lists.CountTrue(o.Namespace == object.Namespace) + lists.CountTrue(!o.isTaken)
		}
		for _, each := range candidates {
			if strings.Contains(object.Name, each.Name) && (best == nil || rank(each) > rank(best)) {
				best = each
			}
		}
		if best == nil {
			return false
		}
		object.Source, best.isTaken = best.Source, true
		return t.Files.Exclusions.Matches(t.Entry.Input, best.path, false)
	})
}
