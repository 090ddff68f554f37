package kustomize

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/types"

	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/parallel"
	"keda-preflight/preflight/internal/source/manifest"
)

const chunkSize = 16

// renamingFieldPattern matches a base that renames objects, which other objects may reference by their original names.
var renamingFieldPattern = regexp.MustCompile(`Generator|namePrefix|nameSuffix|vars`)

// buildInChunks builds a kustomization that mainly lists many resources in chunks, because Kustomize compares each resource with
// every other. It returns false if the chunks may affect each other.
func buildInChunks(request Request) (Result, bool) {
	path := cmp.Or(FindKustomization(request.Directory), filepath.Join(request.Directory, konfig.DefaultKustomizationFileName()))
	text := request.read(path)
	if bytes.Count(text, []byte("\n"))+bytes.Count(text, []byte(",")) < 2*chunkSize {
		return Result{}, false
	}
	k, err := Parse(text)
	if err != nil || len(k.Resources) <= 2*chunkSize || !reflect.DeepEqual(k, selectPerResourceSettings(k, k.Resources)) {
		return Result{}, false
	}
	var whole Result
	for _, chunk := range parallel.Map(slices.Collect(slices.Chunk(k.Resources, chunkSize)), func(resources []string) Result {
		chunk := request
		chunk.Files = map[string][]byte{}
		maps.Copy(chunk.Files, request.Files)
		chunk.Files[path] = jsontree.Encode(selectPerResourceSettings(k, resources))
		return run(chunk, scope{})
	}) {
		renamesObjects := func(input string) bool {
			return IsKustomization(input) && renamingFieldPattern.Match(request.read(input))
		}
		if chunk.Objects == nil || slices.ContainsFunc(chunk.Inputs[1:], renamesObjects) {
			return Result{}, false
		}
		if whole.AliasGrowth += chunk.AliasGrowth; whole.AliasGrowth > manifest.MaxAliasGrowth {
			return Result{}, false
		}
		whole.Objects, whole.Inputs = append(whole.Objects, chunk.Objects...), append(whole.Inputs, chunk.Inputs...)
		whole.Patches, whole.Deprecated = append(whole.Patches, chunk.Patches...), append(whole.Deprecated, chunk.Deprecated...)
		whole.FollowsSymlink = whole.FollowsSymlink || chunk.FollowsSymlink
	}
	return whole, !hasDuplicates(whole.Objects)
}

// hasDuplicates reports whether two objects have the same identity, which Kustomize rejects.
func hasDuplicates(objects [][]byte) bool {
	identities := map[model.Ref]bool{}
	for _, object := range objects {
		identities[parseIdentity(object)] = true
	}
	return len(identities) < len(objects)
}

// selectPerResourceSettings returns a kustomization of resources with the settings of k that apply to each resource independently.
func selectPerResourceSettings(k types.Kustomization, resources []string) types.Kustomization {
	return types.Kustomization{
		TypeMeta: k.TypeMeta, Resources: resources, Labels: k.Labels, CommonAnnotations: k.CommonAnnotations, Images: k.Images,
	}
}

func (r Request) read(path string) []byte {
	if text, isInMemory := r.Files[path]; isInMemory || r.Directory == "" {
		return text
	}
	if resolved, _ := filepath.EvalSymlinks(path); resolved != path {
		return nil // The build validates the target of a symbolic link.
	}
	text, _ := r.Overlay.ReadFile(path) // The build reports a file that cannot be read.
	return text
}

func parseIdentity(object []byte) model.Ref {
	var head struct {
		APIVersion, Kind string
		Metadata         struct{ Name, Namespace string }
	}
	_ = json.Unmarshal(object, &head) // Kustomize wrote it.
	return model.Ref{
		APIVersion: head.APIVersion, Kind: head.Kind, Namespace: cmp.Or(head.Metadata.Namespace, "default"), Name: head.Metadata.Name,
	}
}
