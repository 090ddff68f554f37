package kustomize

import (
	"os"
	"path/filepath"
	"slices"

	fluxkustomize "github.com/fluxcd/pkg/kustomize"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"keda-preflight/preflight/internal/source/vfs"
)

// generateManifest returns the kustomization that kustomize-controller writes to r.Directory, and its path.
// Flux's generator reads only from disk, so a kustomization in the overlay is passed to it in a temporary directory.
func (r *Request) generateManifest(generator *fluxkustomize.Generator, owner unstructured.Unstructured) ([]byte, string, error) {
	path := FindKustomization(r.Directory)
	content, isReplaced := r.Overlay.Lookup(path)
	if !isReplaced {
		text, path, _, err := generator.GenerateManifest(r.Directory)
		return text, path, err
	}
	directory, err := os.MkdirTemp("", "keda-preflight-overlay-")
	if err != nil {
		return nil, "", err
	}
	defer os.RemoveAll(directory)
	directory = vfs.RealPath(directory)
	if err := os.WriteFile(filepath.Join(directory, filepath.Base(path)), content, 0o600); err != nil {
		return nil, "", err
	}
	// The generator would look for the components in the temporary directory.
	if ignoresMissing, _, _ := unstructured.NestedBool(owner.Object, "spec", "ignoreMissingComponents"); ignoresMissing {
		components, _, _ := unstructured.NestedStringSlice(owner.Object, "spec", "components")
		components = slices.DeleteFunc(components, func(name string) bool { return !vfs.Exists(filepath.Join(r.Directory, name)) })
		unstructured.RemoveNestedField(owner.Object, "spec", "ignoreMissingComponents")
		if err := unstructured.SetNestedStringSlice(owner.Object, components, "spec", "components"); err != nil {
			return nil, "", err
		}
	}
	text, _, _, err := fluxkustomize.NewGenerator(directory, owner).GenerateManifest(directory)
	return text, path, err
}
