package flux

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"keda-preflight/preflight/internal/gitops"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/render/renderer"
	"keda-preflight/preflight/internal/source/fetch/artifact"
	"keda-preflight/preflight/internal/source/fetch/gitrepo"
)

type artifactGenerator struct {
	Spec struct {
		Sources     []aliasedSource     `json:"sources"`
		PathPattern string              `json:"pathPattern"`
		Artifacts   []generatedArtifact `json:"artifacts"`
	} `json:"spec"`
}

type aliasedSource struct {
	fluxReference
	Alias string `json:"alias"`
}

type generatedArtifact struct {
	Name      string `json:"name"`
	Namespace string `json:"namespace"`
	Copy      []struct {
		From     string   `json:"from"`
		To       string   `json:"to"`
		Exclude  []string `json:"exclude"`
		Strategy string   `json:"strategy"`
	} `json:"copy"`
}

// findGenerators returns the ArtifactGenerators, of those that list returns, that can produce the ExternalArtifact artifactRef.
func findGenerators(artifactRef model.Ref, list func(kind model.Ref) []*model.Object) (generators []*model.Object) {
	if artifactRef.Kind != "ExternalArtifact" {
		return nil
	}
	for _, namespace := range []string{artifactRef.Namespace, ""} {
		kind := gitops.AnyVersion(model.FluxExtensionsGroup, "ArtifactGenerator")
		kind.Namespace = namespace
		mayProduce := func(output generatedArtifact) bool {
			return mayExpandTo(output.Name, artifactRef.Name) && mayExpandTo(cmp.Or(output.Namespace, namespace), artifactRef.Namespace)
		}
		for _, object := range list(kind) {
			if !slices.Contains(generators, object) &&
				slices.ContainsFunc(renderer.Decode[artifactGenerator](object).Spec.Artifacts, mayProduce) {
				generators = append(generators, object)
			}
		}
	}
	return generators
}

// generateArtifact assembles an ExternalArtifact as specified by the nearest ArtifactGenerator that produces it.
func (t *fluxJob) generateArtifact(ctx context.Context, artifactRef model.Ref, depth int) (gitrepo.Tree, error) {
	generators := findGenerators(artifactRef, t.ListInInput)
	if generators == nil {
		generators = findGenerators(artifactRef, func(kind model.Ref) []*model.Object { return t.ListInCheckout(ctx, kind) })
	}
	for len(generators) > 0 {
		object := t.SelectNearest(generators)
		generators = slices.DeleteFunc(
			generators, func(other *model.Object) bool { return other.Ref == object.Ref && other.Source == object.Source },
		)
		steps, err := t.listCopySteps(ctx, object, artifactRef, depth)
		if err != nil {
			return gitrepo.Tree{}, err
		}
		if steps != nil {
			return t.assembleArtifact(ctx, steps)
		}
	}
	return gitrepo.Tree{}, renderer.NewUnsupportedError(artifactRef.Describe() + ", which no ArtifactGenerator in the input produces,")
}

// listCopySteps returns nil if the ArtifactGenerator object does not produce artifactRef.
func (t *fluxJob) listCopySteps(ctx context.Context, object *model.Object, artifactRef model.Ref, depth int) (steps []copyStep, err error) {
	generator, namespace := renderer.Decode[artifactGenerator](object), cmp.Or(object.Namespace, artifactRef.Namespace)
	matches, err := t.matchPathPattern(ctx, generator, namespace, depth)
	for _, captures := range matches {
		for _, output := range generator.Spec.Artifacts {
			name, outputNamespace := captures.expand(output.Name), captures.expand(cmp.Or(output.Namespace, namespace))
			if strings.ToLower(name) != artifactRef.Name || strings.ToLower(outputNamespace) != artifactRef.Namespace {
				continue
			}
			for _, step := range output.Copy {
				if cmp.Or(step.Strategy, "Overwrite") != "Overwrite" {
					return nil, renderer.NewUnsupportedError("the copy from " + step.From + " in " + object.Describe())
				}
				source, from, err := t.resolveAlias(ctx, generator, captures.expand(step.From), namespace, depth)
				if err != nil {
					return nil, err
				}
				_, to, _ := strings.Cut(captures.expand(step.To), "/")
				steps = append(
					steps, copyStep{source.Tree, artifact.Copy{From: from, To: to, Exclude: step.Exclude, Filter: source.filter}},
				)
			}
		}
	}
	return steps, err
}

// resolveAlias splits a reference of the form @alias/pattern into the artifact of that source of generator, and the pattern.
func (t *fluxJob) resolveAlias(
	ctx context.Context, generator artifactGenerator, reference, namespace string, depth int,
) (fluxArtifact, string, error) {
	alias, pattern, _ := strings.Cut(strings.TrimPrefix(reference, "@"), "/")
	index := slices.IndexFunc(generator.Spec.Sources, func(source aliasedSource) bool { return source.Alias == alias })
	if index < 0 {
		return fluxArtifact{}, "", renderer.InvalidSourceError(
			"its ArtifactGenerator refers to " + reference + ", and spec.sources has no alias " + alias,
		)
	}
	literalDirectory := path.Dir(pattern[:strings.IndexAny(pattern+"*", "*?[{")] + "x")
	source, err := t.resolveArtifact(ctx, generator.Spec.Sources[index].in(namespace), literalDirectory, depth+1)
	return source, pattern, err
}

type copyStep struct {
	source gitrepo.Tree
	artifact.Copy
}

func (t *fluxJob) assembleArtifact(ctx context.Context, steps []copyStep) (gitrepo.Tree, error) {
	overlay := t.Files.FS.Overlay()
	return t.Fetcher.FetchOnce(ctx, fmt.Sprint(steps, overlay.Hash()), func(_ context.Context, root string) (gitrepo.Tree, error) {
		for _, step := range steps {
			originals, err := step.Run(step.source.Root, root, overlay)
			if err != nil {
				return gitrepo.Tree{}, renderer.InvalidSourceError("its artifact cannot be made: " + err.Error())
			}
			for copied, original := range originals {
				t.Fetcher.RecordCopy(copied, original)
			}
		}
		return gitrepo.Tree{Root: root}, nil
	})
}
