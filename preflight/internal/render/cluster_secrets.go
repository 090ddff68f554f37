package render

import (
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"

	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/render/argocd"
	"keda-preflight/preflight/internal/source"
)

var (
	clusterSecretLabel = regexp.MustCompile(regexp.QuoteMeta(argocd.SecretTypeLabel) + `\\?["']?:\s*\\?["']?cluster`)
	// secretKind also matches the kinds from which a controller creates a Secret, such as ExternalSecret.
	secretKind = regexp.MustCompile(`kind\\?"?:\s*\\?"?\w*Secret\b`)
	// clusterCredentials matches the value from which Argo CD's chart renders cluster Secrets, unless it is empty.
	clusterCredentials = regexp.MustCompile(`clusterCredentials"?:(\s|\\n)*[\[{]*\s*["\w-]`)
)

// checkClusterLists makes an ApplicationSet unresolved if its cluster generator may have missed a cluster Secret.
func (s *scheduler) checkClusterLists(tasks []*task) {
	sets := lists.Filter(tasks, func(t *task) bool { return t.ReliesOnClusterSecrets && len(t.Units) == 0 })
	if len(sets) == 0 {
		return
	}
	sources := s.listClusterSecretSources(tasks)
	for _, set := range sets {
		isSeen := func(object *model.Object) bool {
			return slices.ContainsFunc(set.References, func(seen *model.Object) bool { return seen.Name == object.Name })
		}
		for _, each := range sources[set.ClusterName] {
			if each.secret != nil && isSeen(each.secret) {
				continue
			}
			missing := &model.MissingData{
				Reason: "has a cluster generator, and the cluster Secrets of " + each.name + " were not available to it",
				Kind:   model.UnknownClusters,
			}
			set.Units = []*model.Unit{{Destination: set.ClusterName, MissingData: missing}}
			set.assignOwner(model.Sync{})
			break
		}
	}
}

// clusterSecretSource is an object or an unrendered unit that may register a cluster with Argo CD.
type clusterSecretSource struct {
	name string
	// secret is nil for a unit.
	secret *model.Object
}

// listClusterSecretSources returns the sources by destination.
func (s *scheduler) listClusterSecretSources(tasks []*task) map[string][]clusterSecretSource {
	sources := map[string][]clusterSecretSource{}
	for _, t := range tasks {
		if t.isUnreferenced || t.Owner != nil && t.Owner.Kind == model.ApplicationSetKind {
			continue
		}
		for _, unit := range t.Units {
			if unit.IsUnrendered() && t.mayRenderClusterSecrets() {
				sources[unit.Destination] = append(sources[unit.Destination], clusterSecretSource{name: unit.Name})
			}
			for _, object := range unit.Objects {
				if secretKind.MatchString("kind: "+object.Kind) && clusterSecretLabel.Match(object.JSON) {
					sources[unit.Destination] = append(sources[unit.Destination], clusterSecretSource{object.Describe(), object})
				}
			}
		}
	}
	return sources
}

// mayRenderClusterSecrets searches the task's owner, the files that it read and its local charts.
func (t *task) mayRenderClusterSecrets() bool {
	paths := slices.Clone(t.ReadFiles)
	for _, directory := range lists.Filter(t.ReadDirectories, source.IsChart) {
		_ = filepath.WalkDir(directory, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Type().IsRegular() {
				paths = append(paths, path)
			}
			return nil // Rendering reports what cannot be read.
		})
	}
	return t.Owner != nil && declaresClusterSecret(t.Owner.JSON) || slices.ContainsFunc(paths, func(path string) bool {
		text, _ := t.Files.FS.ReadFile(path)
		return declaresClusterSecret(text)
	})
}

func declaresClusterSecret(text []byte) bool {
	return clusterSecretLabel.Match(text) && secretKind.Match(text) || clusterCredentials.Match(text)
}
