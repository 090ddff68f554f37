package footprint

import (
	"slices"

	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/render/renderer"
)

// minInertObjects is the number of objects from which omitting them saves more than a second build may cost.
// Kustomize's time is quadratic in the number of objects.
const minInertObjects = 50

// resourceFile is a file that a kustomization lists among its resources.
type resourceFile struct {
	path    string
	content *fileContent
	objects []*model.Object
}

// listInertFiles returns the resources without which the build has the same owners and referenceable objects, if there are enough.
func (w *buildWalker) listInertFiles() (paths []string) {
	isPatched := map[model.Ref]bool{}
	for _, patch := range w.patches {
		isPatched[model.Ref{Kind: patch.Kind, Name: patch.Name}] = true
	}
	isNeeded := func(object *model.Object) bool {
		return renderer.IsReferenceable(object.Ref) || isPatched[model.Ref{Kind: object.Kind, Name: object.Name}]
	}
	objectCount := 0
	for _, file := range w.resources {
		if !file.content.affectsGraph && !file.content.hasRelease && !slices.ContainsFunc(file.objects, isNeeded) {
			paths, objectCount = append(paths, file.path), objectCount+len(file.objects)
		}
	}
	if objectCount < minInertObjects {
		return nil
	}
	return lists.Distinct(paths)
}
