package render

import (
	"path/filepath"
	"slices"

	"keda-preflight/preflight/internal/english"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/render/kustomize"
	"keda-preflight/preflight/internal/source"
	"keda-preflight/preflight/internal/source/vfs"
)

// markUndeployed sets Unit.UndeployedPath on the units that no Kustomization or Application reaches, if the input has any.
// It returns a note that lists those paths.
func (s *scheduler) markUndeployed(graph *model.Graph, tasks []*task) (notes []string) {
	if !s.hasEntryPoint {
		return nil
	}
	// isUsed has each deployed path and its ancestors.
	isUsed := map[string]bool{}
	for _, t := range tasks {
		if t.isUnreferenced || t.Entry.Path == "" {
			continue
		}
		for _, path := range slices.Concat(t.ReadFiles, t.ReadDirectories, []string{t.Entry.Path}) {
			for ; !isUsed[path]; path = filepath.Dir(path) {
				isUsed[path] = true
			}
		}
	}
	var paths []string
	for _, t := range tasks {
		input := t.Entry.Input
		// A directory of -f in which no root reads anything was named for its own sake.
		if !t.isUnreferenced || t.Entry.IsNamed || t.Entry.IsExplicit || !isUsed[input.Directory] {
			continue
		}
		largest := t.Entry.Path
		for !isUsed[filepath.Dir(largest)] && vfs.IsWithin(input.Directory, filepath.Dir(largest)) {
			largest = filepath.Dir(largest)
		}
		for _, unit := range t.Units {
			unit.UndeployedPath = input.FormatPath(largest)
			if (len(unit.Objects) > 0 || unit.IsDeferred) && !graph.IsReadByOwner(t.node.Root.Path) {
				paths = append(paths, unit.UndeployedPath)
			}
		}
	}
	if paths = lists.Distinct(paths); len(paths) == 0 {
		return nil
	}
	return []string{"no Kustomization or Application deploys " + english.Count(len(paths), "path") + ": " + english.ListFirst(paths)}
}

// indexDeployersOfEntryPoints returns the roots that deploy an entry point. They are entry points too, even if they were opened after it.
func (s *scheduler) indexDeployersOfEntryPoints() map[*candidate]bool {
	deployers := map[*candidate]bool{}
	for _, e := range s.candidates {
		if root := s.roots[e.Name]; e.task != nil && !e.isOrphan && e.declaresOwners && root != e {
			deployers[root] = true
		}
	}
	return deployers
}

// indexUnresolvedTargets returns the directories that the owners in a deployed kustomization name, if that kustomization is unresolved.
// For example, Argo CD's installation often has a remote base and the top-level Applications.
func (s *scheduler) indexUnresolvedTargets(isDeployed func(*task) bool) map[string]bool {
	isUnresolved := func(t *task) bool {
		return t != nil && isDeployed(t) && slices.ContainsFunc(t.Units, func(unit *model.Unit) bool { return unit.State() == model.Unresolved })
	}
	targets := map[string]bool{}
	for _, e := range s.candidates {
		if e.Kind != source.Kustomization || e.targetDirectories == nil {
			continue
		}
		if isUnresolved(e.task) || slices.ContainsFunc(s.listReaders(e.Path), isUnresolved) {
			for _, directory := range e.targetDirectories {
				targets[directory] = true
			}
		}
	}
	return targets
}

// isDeployedAsPartOf reports whether a source whose path is one of directories renders the candidate.
func (e *candidate) isDeployedAsPartOf(directories map[string]bool) bool {
	if e.Kind == source.Chart {
		return false // Its values are in the owner that was not rendered.
	}
	directory := filepath.Dir(e.Path)
	return directories[directory] && (e.Kind == source.Kustomization || kustomize.FindKustomization(directory) == "")
}
