package flux

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"keda-preflight/preflight/internal/gitops"
	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/placeholder"
	"keda-preflight/preflight/internal/render/renderer"
	"keda-preflight/preflight/internal/source/fetch"
	"keda-preflight/preflight/internal/source/fetch/artifact"
	"keda-preflight/preflight/internal/source/fetch/gitrepo"
	"keda-preflight/preflight/internal/source/vfs"
)

const (
	// bootstrapSource is the name under which Flux knows the repository that it was set up from.
	bootstrapSource = "flux-system"
)

type fluxReference struct {
	Kind      string `json:"kind"`
	Name      string `json:"name"`
	Namespace string `json:"namespace"`
}

func (r fluxReference) in(namespace string) model.Ref {
	sourceRef := gitops.AnyVersion(model.FluxSourceGroup, r.Kind)
	sourceRef.Namespace, sourceRef.Name = cmp.Or(r.Namespace, namespace), r.Name
	return sourceRef
}

// fluxSource is the spec of any of source-controller's kinds.
type fluxSource struct {
	fluxChart
	URL      string `json:"url"`
	Insecure bool   `json:"insecure"`
	Ignore   string `json:"ignore"`
	Ref      struct {
		Branch       string `json:"branch"`
		Tag          string `json:"tag"`
		SemVer       string `json:"semver"`
		SemVerFilter string `json:"semverFilter"`
		Name         string `json:"name"`
		Commit       string `json:"commit"`
		Digest       string `json:"digest"`
	} `json:"ref"`
	LayerSelector  layerSelector `json:"layerSelector"`
	SparseCheckout []string      `json:"sparseCheckout"`
	Include        []struct {
		Repository fluxReference `json:"repository"`
		FromPath   string        `json:"fromPath"`
		ToPath     string        `json:"toPath"`
	} `json:"include"`
}

type layerSelector struct {
	MediaType string `json:"mediaType"`
	Operation string `json:"operation"`
}

// copyLayer is the layerSelector.operation that stores a layer unchanged, so that no ignore pattern applies.
const copyLayer = "copy"

func decodeSourceSpec(object *model.Object) (fluxSource, error) {
	var source struct {
		Spec fluxSource `json:"spec"`
	}
	if err := object.Decode(&source); err != nil {
		return fluxSource{}, renderer.NewMalformedError(object, err)
	}
	return source.Spec, nil
}

func (t *fluxJob) readFluxSource(ctx context.Context, sourceRef model.Ref) (fluxSource, error) {
	if sourceRef.Kind == "" {
		return fluxSource{}, fetch.UnresolvedError{
			MissingData: &model.MissingData{Reason: "has no sourceRef.kind", Kind: model.UnsupportedSource},
		}
	}
	if !slices.Contains([]string{"HelmRepository", "OCIRepository", "GitRepository", "HelmChart"}, sourceRef.Kind) {
		return fluxSource{}, renderer.NewUnsupportedError(fmt.Sprintf("a source of kind %q", sourceRef.Kind))
	}
	object, err := t.RequireObject(ctx, sourceRef)
	if err != nil {
		return fluxSource{}, err
	}
	return decodeSourceSpec(object)
}

// resolveArtifact returns the artifact of the source sourceRef, from which the caller reads path.
func (t *fluxJob) resolveArtifact(ctx context.Context, sourceRef model.Ref, path string, depth int) (fluxArtifact, error) {
	if depth > renderer.MaxDependencyDepth {
		return fluxArtifact{}, fmt.Errorf("sources include each other past the limit of %d", renderer.MaxDependencyDepth)
	}
	if sourceRef.Kind == "ExternalArtifact" {
		tree, err := t.generateArtifact(ctx, sourceRef, depth)
		return fluxArtifact{Tree: tree, filter: artifact.NewDefaultFilter(tree.Root), source: sourceRef}, err
	}
	tree, source, err := t.resolveSourceTree(ctx, sourceRef, path)
	if err != nil {
		return fluxArtifact{}, err
	}
	if placeholder.In(fmt.Sprint(source.SparseCheckout)) {
		return fluxArtifact{}, fetch.NewUnresolvedValueError("spec.sparseCheckout of " + sourceRef.Describe())
	}
	if len(source.Include) == 0 {
		return t.newFluxArtifact(tree, sourceRef, source), nil
	}
	steps := []copyStep{{tree, artifact.Copy{From: "**", Filter: artifact.NewSparseFilter(tree.Root, source.SparseCheckout)}}}
	for _, include := range source.Include {
		include.Repository.Kind = sourceRef.Kind
		included, err := t.resolveArtifact(ctx, include.Repository.in(sourceRef.Namespace), include.FromPath, depth+1)
		if err != nil {
			return fluxArtifact{}, err
		}
		from, to := "./"+include.FromPath+"/", cmp.Or(include.ToPath, include.Repository.Name)+"/"
		steps = append(steps, copyStep{included.Tree, artifact.Copy{From: from, To: to, Filter: included.filter}})
	}
	if tree, err = t.assembleArtifact(ctx, steps); err != nil {
		return fluxArtifact{}, err
	}
	source.SparseCheckout = nil // It does not apply to the included files.
	return t.newFluxArtifact(tree, sourceRef, source), nil
}

func (t *fluxJob) newFluxArtifact(tree gitrepo.Tree, sourceRef model.Ref, source fluxSource) fluxArtifact {
	result := fluxArtifact{Tree: tree, source: sourceRef}
	if source.LayerSelector.Operation != copyLayer {
		result.filter = t.LoadFilter(tree.Root, source.SparseCheckout, source.Ignore)
	}
	return result
}

// resolveSourceTree returns the spec of a GitRepository or an OCIRepository, and its unfiltered files.
func (t *fluxJob) resolveSourceTree(
	ctx context.Context, sourceRef model.Ref, path string,
) (tree gitrepo.Tree, source fluxSource, err error) {
	local, hasPath := t.FindWorkingTree(path)
	isBootstrap := sourceRef.Name == bootstrapSource && t.Entry.Input != nil
	if object := t.SelectNearest(t.ListInInput(sourceRef)); object != nil {
		source, err = decodeSourceSpec(object)
	} else if !isBootstrap {
		source, err = t.readFluxSource(ctx, sourceRef)
	}
	// What sets Flux up is mostly in no repository, and a fork keeps the address of the original.
	isGit := sourceRef.Kind == "GitRepository"
	switch ref := source.Ref; {
	case isBootstrap && hasPath && err == nil && (isGit || !vfs.IsRoot(path)):
		tree = local
	case isBootstrap && source.URL == "" && err == nil && t.Entry.Input.IsInGit:
		tree, t.IsSourceAssumed = gitrepo.Tree{Root: t.Entry.Input.Root, Local: true}, !t.Entry.IsInFullRepository() && !t.HasParentOwner
	case source.URL == "" && err == nil:
		_, err = t.readFluxSource(ctx, sourceRef)
		err = cmp.Or(err, fetch.NewUnresolvedValueError("spec.url of its source"))
	case err != nil:
		unresolved, isUnresolved := errors.AsType[fetch.UnresolvedError](err)
		if isUnresolved && isGit && hasPath && !vfs.IsRoot(path) && !t.isSourceExpected(unresolved.MissingData) {
			t.AddNote("assumed that %s, which is not in the input, is the working tree", sourceRef.Describe())
			tree, t.IsSourceAssumed, err = local, true, nil
		}
	case isGit:
		tree, err = t.ResolveTree(
			ctx, fetch.GitSource{
				URL: source.URL, Revision: cmp.Or(ref.Commit, ref.Name, ref.SemVer, ref.Tag, ref.Branch, "master"), Path: path,
			},
		)
	case sourceRef.Kind == "OCIRepository":
		tree, err = t.pullArtifact(ctx, source)
	default:
		err = renderer.NewUnsupportedError(fmt.Sprintf("a source of kind %q", sourceRef.Kind))
	}
	return tree, source, err
}

// isSourceExpected reports whether there is evidence that a missing GitRepository would have been found if it existed:
// the cluster lacks it too, Flux manages itself from the input, or the change removes it or renames the reference.
func (t *fluxJob) isSourceExpected(missing *model.MissingData) bool {
	if missing.Kind == model.InvalidReference && t.Facts.Cluster.Discovery.HasGroup(model.FluxSourceGroup) || t.IsSelfManaged {
		return true
	}
	if t.Baseline == nil || t.Baseline.FindDeployed(t.Key()) == nil {
		return false
	}
	old := t.Baseline.FindDeployed(t.Key())
	isRenamed := func(pointer string) bool {
		return !bytes.Equal(jsontree.Encode(jsontree.At(old.Owner.Map(), pointer)), jsontree.Encode(jsontree.At(t.Owner.Map(), pointer)))
	}
	return slices.ContainsFunc(old.References, func(object *model.Object) bool { return object.Kind == "GitRepository" }) ||
		slices.ContainsFunc([]string{"/spec/sourceRef", "/spec/chart/spec/sourceRef"}, isRenamed)
}

func (t *fluxJob) pullArtifact(ctx context.Context, source fluxSource) (gitrepo.Tree, error) {
	ref := source.Ref
	oci := artifact.OCI{
		URL: source.URL, Tag: ref.Tag, SemVer: ref.SemVer, SemVerFilter: ref.SemVerFilter, Digest: ref.Digest,
		MediaType: source.LayerSelector.MediaType, PlainHTTP: source.Insecure || t.Access.PlainHTTP,
	}
	t.RecordSource(source.URL, cmp.Or(ref.Digest, ref.SemVer, ref.Tag))
	key := fmt.Sprint(oci)
	switch {
	case placeholder.In(key):
		return gitrepo.Tree{}, fetch.NewUnresolvedValueError("the URL or reference of its artifact")
	case t.Fetcher.NoFetch:
		return gitrepo.Tree{}, fetch.NewNotFetchedError(source.URL)
	default:
		return t.Fetcher.FetchOnce(ctx, key, func(ctx context.Context, root string) (gitrepo.Tree, error) {
			err := cmp.Or(os.Mkdir(root, 0o700), oci.Pull(ctx, root))
			if errors.Is(err, artifact.ErrNoLayer) {
				return gitrepo.Tree{}, renderer.InvalidSourceError(source.URL + ": " + err.Error())
			} else if err != nil {
				return gitrepo.Tree{}, errors.New(source.URL + ": " + err.Error())
			}
			return gitrepo.Tree{Root: root}, nil
		})
	}
}
