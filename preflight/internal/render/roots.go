package render

import (
	"bytes"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"keda-preflight/preflight/internal/gitops"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/render/kustomize"
	"keda-preflight/preflight/internal/render/renderer"
	"keda-preflight/preflight/internal/source"
	"keda-preflight/preflight/internal/source/vfs"
)

// candidate is an entry that becomes a root unless another node reads it.
type candidate struct {
	*source.Entry
	// isIncluded marks what a kustomization names, which means nothing on its own.
	isIncluded bool
	// isOmitted marks a file that the kustomization in its directory does not include.
	isOmitted bool
	// declaresOwners is true if it contains a Kustomization, an Application or a set.
	// targetDirectories are the directories that those appear to deploy.
	declaresOwners, hasPaths bool
	targetDirectories        []string
	// isInCycle marks one that is deployed only by entries that it deploys, directly or not.
	isInCycle bool
	// isOrphan marks one that the repository's own entry does not lead to, so that it may not be deployed at all.
	isOrphan bool
	// wave is the number of times that roots had been selected when it was opened.
	wave int
	// task is nil until the entry is opened.
	task *task
}

// analyzeCandidates determines which candidates include or deploy others, without building anything.
func (s *scheduler) analyzeCandidates() {
	byPath := map[string]*candidate{}
	for _, e := range s.candidates {
		byPath[e.Path] = e
		for _, object := range e.Objects {
			s.unrendered.Add(renderer.IndexEntry{Object: object, EffectiveNamespace: object.Namespace, Path: e.Path})
		}
	}
	for _, e := range s.candidates {
		if e.Kind == source.Kustomization {
			for _, path := range s.Files.ListIncludes(e.Path) {
				if other := byPath[path]; other != nil && !other.IsExplicit {
					other.isIncluded = true
				}
			}
		}
	}
	for _, e := range s.candidates {
		if e.isIncluded {
			continue
		}
		e.declaresOwners = e.Kind == source.Chart && s.hasOwnerTemplates(e.Path)
		e.analyzeObjects(e.Objects)
		if e.Kind == source.File && e.declaresOwners && !e.IsExplicit && !e.IsNamed && e.findManagedDirectory() == "" {
			e.isOmitted = kustomize.FindKustomization(filepath.Dir(e.Path)) != ""
		}
		if e.Kind == source.Kustomization {
			for _, path := range s.Files.ListTransitiveIncludes(e.Path) {
				if other := byPath[path]; other != nil {
					e.analyzeObjects(other.Objects)
				}
			}
		}
	}
	markCycles(s.candidates)
}

func (e *candidate) analyzeObjects(objects []*model.Object) {
	for _, object := range objects {
		if !IsOwner(object.Ref) || object.Kind == gitops.HelmRelease.Kind {
			continue
		}
		paths, isBootstrap := findRenderer(object.Ref).ListPaths(object)
		e.declaresOwners = e.declaresOwners || len(paths) > 0 || !gitops.IsRenderable(object.Ref)
		e.hasPaths = e.hasPaths || len(paths) > 0
		for _, path := range paths {
			// The top of a repository is mostly another one's.
			if root := e.Input.FindSourceRoot(filepath.Dir(e.Path), path); root != "" && (isBootstrap || !vfs.IsRoot(path)) {
				e.targetDirectories = append(e.targetDirectories, filepath.Join(root, path))
			}
		}
	}
}

// isDeployedBy reports whether owner deploys a directory that contains the candidate.
func (e *candidate) isDeployedBy(owner *model.Object) bool {
	probe := candidate{Entry: e.Entry}
	probe.analyzeObjects([]*model.Object{owner})
	return probe.findManagedDirectory() != ""
}

func (s *scheduler) hasOwnerTemplates(chart string) (found bool) {
	_ = filepath.WalkDir(filepath.Join(chart, "templates"), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && !found {
			text, _ := s.Files.FS.ReadFile(path) // Rendering reports what cannot be read.
			found = bytes.Contains(text, []byte("kind: Application")) || bytes.Contains(text, []byte(model.FluxKustomizeGroup))
		}
		return nil
	})
	return found
}

// selectRoots returns the next candidates to open: of those that no task has read, the likeliest to reach the others.
func (s *scheduler) selectRoots() []*candidate {
	rank := func(e *candidate) int {
		switch {
		case e.isIncluded:
			return 10 + int(e.Kind)
		case e.isOmitted:
			return 1 // It is an entry point only if the input has no other.
		case e.declaresOwners:
			return 0
		}
		return 2 + int(e.Kind)
	}
	var next []*candidate
	for _, e := range s.candidates {
		switch {
		case e.task != nil || s.listReaders(e.Path) != nil:
		case next == nil || rank(e) < rank(next[0]):
			next = []*candidate{e}
		case rank(e) == rank(next[0]):
			next = append(next, e)
		}
	}
	if len(next) == 0 {
		return nil
	}
	if next[0].isIncluded && next[0].Kind == source.Kustomization {
		next = next[:1] // They include each other.
	}
	if untargeted := removeTargeted(next); len(untargeted) > 0 {
		next = untargeted
	}
	return next
}

// markOrphans determines which of the roots that were just built the repository's entry points do not reach.
func (s *scheduler) markOrphans(next []*candidate) {
	hasRoot := slices.ContainsFunc(next, func(e *candidate) bool { return e.findManagedDirectory() != "" })
	hasTargets := map[string]bool{}
	for _, e := range next {
		if e.targetDirectories != nil && !e.isHidden() {
			hasTargets[filepath.Dir(e.Path)] = true
		}
	}
	for _, e := range next {
		// Where others lead somewhere, a directory that is hidden, or of which no path exists, has been put aside.
		isArchived := (e.hasPaths || e.isHidden()) && len(hasTargets) > 0 && !hasTargets[filepath.Dir(e.Path)]
		isUnreached := s.hasEntryPoint && (e.isOmitted || !s.entryPointDirectories[filepath.Dir(e.Path)])
		e.isOrphan = !e.IsExplicit && !e.IsNamed && (isUnreached || isArchived || hasRoot && e.findManagedDirectory() == "" && !e.isInCycle)
		e.task.IsOrphan = e.isOrphan
		// What applies it is not in the input, and applies the files beside it too.
		if e.declaresOwners && e.Kind == source.File && !e.isOrphan && !hasRoot {
			s.entryPointDirectories[filepath.Dir(e.Path)] = true
		}
	}
	s.hasEntryPoint = s.hasEntryPoint || slices.ContainsFunc(next, func(e *candidate) bool { return e.declaresOwners })
}

func (e *candidate) isHidden() bool {
	return strings.Contains(strings.TrimPrefix(filepath.Dir(e.Path), e.Input.Directory), string(filepath.Separator)+".")
}

// removeTargeted omits the entries that another one deploys, except those of a cycle that nothing else deploys.
func removeTargeted(entries []*candidate) []*candidate {
	listDeployers := indexDeployers(entries)
	return lists.Filter(entries, func(e *candidate) bool { return e.isInCycle || len(listDeployers(e)) == 0 })
}

// indexDeployers returns a function that lists those of entries, other than e, that deploy a directory which contains e.
func indexDeployers(entries []*candidate) func(e *candidate) []*candidate {
	deployers := map[string][]*candidate{}
	for _, e := range entries {
		for _, directory := range e.targetDirectories {
			deployers[directory] = append(deployers[directory], e)
		}
	}
	return func(e *candidate) []*candidate {
		return lists.Filter(collectAlongPath(deployers, e.Path), func(other *candidate) bool { return other != e })
	}
}

// collectAlongPath returns the items of path and of each of its ancestor directories.
func collectAlongPath[T any](byPath map[string][]T, path string) (items []T) {
	for ; len(byPath) > 0 && path != filepath.Dir(path); path = filepath.Dir(path) {
		items = append(items, byPath[path]...)
	}
	return items
}

// findManagedDirectory returns the ancestor directory that the candidate deploys, as the output of `flux bootstrap` does, or "".
func (e *candidate) findManagedDirectory() string {
	for _, directory := range e.targetDirectories {
		if vfs.IsWithin(directory, e.Path) {
			return directory
		}
	}
	return ""
}

// assignClusters detects per-cluster directories: those that define the same Kustomization or Application.
func (s *scheduler) assignClusters(entries []*candidate) {
	first := map[model.Ref]*candidate{}
	for _, e := range entries {
		for _, object := range e.task.ListObjects() {
			if e.isOrphan || !IsOwner(object.Ref) || object.Kind == gitops.HelmRelease.Kind {
				continue
			}
			if paths, _ := findRenderer(object.Ref).ListPaths(object); paths == nil && object.Kind == gitops.Application.Kind {
				continue
			}
			if other := first[object.Identity()]; other == nil {
				first[object.Identity()] = e
			} else if a, b := findDivergence(other.Path, e.Path); a != "" && b != "" {
				s.clusters[a], s.clusters[b] = []string{other.Input.FormatPath(a)}, []string{e.Input.FormatPath(b)}
			}
		}
	}
	for _, e := range entries {
		if names := collectAlongPath(s.clusters, e.Path); len(names) > 0 {
			e.task.ClusterName = names[0]
		} else if len(s.clusters) > 0 && e.isOrphan {
			e.task.ClusterName = "other files"
		}
	}
}

// findDivergence returns the first directories in which two paths differ. One is "" if its path has no further directory.
func findDivergence(a, b string) (string, string) {
	shared := len(vfs.CommonDirectory(a, b))
	own := func(path string) string {
		if end := strings.IndexByte(path[shared:], filepath.Separator); end >= 0 {
			return path[:shared+end]
		}
		return ""
	}
	return own(a), own(b)
}

// isUnreferenced reports whether nothing deploys a candidate. It uses the baseline's graph as evidence if there is one.
func (s *scheduler) isUnreferenced(e *candidate) bool {
	if s.Baseline == nil {
		return e.isOrphan
	}
	root := s.Baseline.RootOf[e.Name]
	if root == nil {
		// An owner whose file moves out of its parent's reach is pruned, unless it now lies beside the entry that led to it.
		return e.isOrphan || e.Input != nil && !e.IsExplicit && slices.ContainsFunc(e.task.ListObjects(), func(object *model.Object) bool {
			old := s.Baseline.FindDeployed(model.OwnerKey{Cluster: e.task.ClusterName, Ref: object.Identity()})
			return old != nil && old.Parent.Owner != nil && s.roots[old.Root.Name] != nil &&
				filepath.Dir(old.Root.Name) != filepath.Dir(e.Name)
		})
	}
	if root.Name == e.Name {
		return root.IsOrphan && (e.isOrphan || !root.IsInvalid)
	}
	// Where nothing deploys anything, it is still left behind by what led to it.
	return e.isOrphan || !s.hasEntryPoint && !e.IsExplicit && (root.DeclaresOwners || s.roots[root.Name] != nil)
}
