package kustomize

import (
	"crypto/sha256"
	"encoding/json"

	"sigs.k8s.io/kustomize/api/types"

	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/source/manifest"
)

// reconcileFields are the fields of a Flux Kustomization's spec that have no effect on a build of a given directory.
var reconcileFields = []string{
	"commonMetadata", "decryption", "deletionPolicy", "dependsOn", "force", "healthCheckExprs", "healthChecks", "interval", "kubeConfig",
	"path", "postBuild", "prune", "retryInterval", "serviceAccountName", "sourceRef", "suspend", "timeout", "wait",
}

// Hash returns the same checksum for requests that have the same result, while the files on disk do not change.
func (r Request) Hash() model.Checksum {
	if r.Flux != nil {
		spec := jsontree.Map(jsontree.Decode(r.Flux), "spec")
		for _, name := range reconcileFields {
			delete(spec, name)
		}
		r.Flux = jsontree.Encode(spec)
		if len(spec) == 0 && r.isUnchangedByFlux() {
			r.Flux = nil
		}
	}
	sum := sha256.New()
	_ = json.NewEncoder(sum).Encode(r) // It sorts the keys of maps, and cannot fail for this type.
	return model.Checksum(sum.Sum(nil))
}

// isUnchangedByFlux reports whether r.Directory has a kustomization that Flux builds as it is written, if there is nothing to add.
// Flux drops unknown fields, and adds origin annotations to a kustomization without resources.
func (r Request) isUnchangedByFlux() bool {
	var k types.Kustomization
	path := FindKustomization(r.Directory)
	if path == "" {
		return false
	}
	text := r.read(path)
	return new(manifest.Budget).Admit(text, path) == nil && k.Unmarshal(text) == nil && len(k.Resources) > 0
}
