package baseline

import (
	"slices"

	"keda-preflight/preflight/internal/model"
)

// fileIndex has the overlays and files that define each deployed object, under the baseline's destination names.
type fileIndex map[objectKey][]string

// newFileIndex reads the units of the nodes, because the merged manifests lack the owners that the cluster does not serve.
func newFileIndex(graph *model.Graph, renameDestination func(string) string) fileIndex {
	index := fileIndex{}
	for _, node := range graph.Nodes {
		for _, unit := range node.Units {
			for _, object := range unit.Objects {
				key := objectKey{renameDestination(unit.Destination), model.IdentityIn(unit.Namespace, object), unit.Unreferenced}
				index[key] = append(index[key], object.File())
			}
		}
	}
	return index
}

// isRemovedFromOverlay reports whether an object of the baseline leaves its overlay, and no overlay or file gains it.
// Overlays that define the same object are applied to different clusters, so one of them does not retain another's object.
func (c *comparison) isRemovedFromOverlay(destination, namespace string, object *model.Object) bool {
	if object.Overlay == "" {
		return false
	}
	if c.oldFiles == nil {
		c.oldFiles = newFileIndex(c.baseline, func(name string) string { return name })
		c.newFiles = newFileIndex(c.Graph, func(name string) string { return c.Destinations[name] })
	}
	key := objectKey{destination, model.IdentityIn(namespace, object), false}
	return !slices.ContainsFunc(c.newFiles[key], func(file string) bool {
		return file == object.Overlay || !slices.Contains(c.oldFiles[key], file)
	})
}
