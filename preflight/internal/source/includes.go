package source

import (
	"cmp"
	"path/filepath"
	"strings"

	"keda-preflight/preflight/internal/render/kustomize"
	"keda-preflight/preflight/internal/source/vfs"
)

// ListIncludes returns the files and kustomizations that a kustomization references.
func (f *Files) ListIncludes(kustomization string) []string {
	paths, _ := f.included.Do(kustomization, func() (paths []string, _ error) {
		text, _ := f.FS.ReadText(kustomization) // The build reports what cannot be read.
		k, _ := kustomize.Parse(text)
		for _, name := range kustomize.References(k) {
			if kustomize.IsRemote(name) || strings.Contains(name, "\n") {
				continue
			}
			path := filepath.Join(filepath.Dir(kustomization), name)
			if !f.IsEntry(path) {
				path = vfs.RealPath(path)
				path = cmp.Or(kustomize.FindKustomization(path), path)
			}
			paths = append(paths, path)
		}
		return paths, nil
	})
	return paths
}

// ListTransitiveIncludes is ListIncludes to any depth, within the entries.
func (f *Files) ListTransitiveIncludes(kustomization string) []string {
	all, seen := []string{kustomization}, map[string]bool{kustomization: true}
	for i := 0; i < len(all); i++ {
		if !kustomize.IsKustomization(all[i]) || i > 0 && !f.IsEntry(all[i]) {
			continue
		}
		for _, path := range f.ListIncludes(all[i]) {
			if !seen[path] {
				all, seen[path] = append(all, path), true
			}
		}
	}
	return all[1:]
}
