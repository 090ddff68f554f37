package kustomize

import (
	"encoding/json"
	"maps"
	"path/filepath"
	"strings"

	fluxkustomize "github.com/fluxcd/pkg/kustomize"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// addFluxKustomization adds to r.Files the kustomization that kustomize-controller would write to r.Directory.
func (r *Request) addFluxKustomization() error {
	var owner unstructured.Unstructured
	if err := json.Unmarshal(r.Flux, &owner.Object); err != nil {
		return err
	}
	generator := fluxkustomize.NewGenerator(r.Root, owner)
	if len(r.Ignored) > 0 {
		var patterns strings.Builder
		for _, path := range r.Ignored {
			relative, _ := filepath.Rel(r.Directory, path)
			patterns.WriteString("/" + globEscaper.Replace(filepath.ToSlash(relative)) + "\n")
		}
		generator = fluxkustomize.NewGeneratorWithIgnore(r.Root, patterns.String(), owner)
	}
	text, path, err := r.generateManifest(generator, owner)
	files := map[string][]byte{path: text}
	maps.Copy(files, r.Files)
	r.Files = files
	return err
}

var globEscaper = strings.NewReplacer(`\`, `\\`, `*`, `\*`, `?`, `\?`, `[`, `\[`)
