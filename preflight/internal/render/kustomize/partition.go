package kustomize

import (
	"bytes"
	"path/filepath"
	"regexp"
	"slices"

	"sigs.k8s.io/kustomize/api/types"

	"keda-preflight/preflight/internal/parallel"
)

const (
	// maxUnpartitionedFiles is the number of files at which a build stops, so that it can be partitioned.
	maxUnpartitionedFiles = 400
	filesPerPartition     = 128
)

// buildInPartitions builds overlays of many custom resources. Kustomize compares each object with every other, once for each
// overlay and each patch with a target, which takes longer than the render timeout for a thousand objects.
//
// Each partition is a build of the same kustomizations, in which most files of custom resources are empty. All other objects are in
// every partition, so references to them and their patches resolve as usual. It returns false if the result may differ from run's.
func buildInPartitions(request Request) (Result, bool) {
	common := &partition{index: -1}
	whole := run(request, scope{partition: common})
	if whole.Objects == nil || common.isIndivisible || common.fileCount <= filesPerPartition {
		return Result{}, false
	}
	partitions := make([]*partition, (common.fileCount-1)/filesPerPartition+1)
	for index := range partitions {
		partitions[index] = &partition{index: index}
	}
	// before has the partitions' own objects that precede each common object, and then those that follow the last one.
	before := make([][][]byte, len(whole.Objects)+1)
	for _, result := range parallel.Map(partitions, func(p *partition) Result { return run(request, scope{partition: p}) }) {
		position := 0
		for _, object := range result.Objects {
			if position < len(whole.Objects) && bytes.Equal(object, whole.Objects[position]) {
				position++
			} else {
				before[position] = append(before[position], object)
			}
		}
		if result.Objects == nil || position < len(whole.Objects) {
			return Result{}, false
		}
	}
	for position, object := range whole.Objects {
		before[position] = append(before[position], object)
	}
	whole.Objects = slices.Concat(before...)
	return whole, !hasDuplicates(whole.Objects)
}

// partition selects the files of custom resources that one build reads, by the order in which Kustomize asks for them.
type partition struct {
	// index is negative for the build that has only the common objects.
	index int
	// fileCount is the number of files of custom resources so far, in all partitions.
	fileCount int
	// isResource is true for a file that the kustomizations so far list only as a resource.
	isResource map[string]bool
	// patchedKinds are the kinds of the patches without a target, which fail if their object is absent.
	patchedKinds map[string]bool
	// isIndivisible is true if a kustomization may make one custom resource depend on another, or sorts the objects.
	isIndivisible bool
}

var (
	kindField = regexp.MustCompile(`\bkind: *["']?(\w+)`)
	// apiGroupField matches the apiVersion of a custom resource, or of a built-in group that ends in k8s.io.
	apiGroupField = regexp.MustCompile(`apiVersion: *["']?([\w-]+\.[\w.-]+)/`)
)

// addKustomization records the references of k, which Kustomize reads before any of them.
func (p *partition) addKustomization(directory string, k types.Kustomization, read func(path string) ([]byte, error)) {
	isSorted := k.SortOptions != nil && k.SortOptions.Order != types.FIFOSortOrder
	linkCount := len(k.Configurations) + len(k.Crds) + len(k.Replacements) + len(k.Transformers)
	linkCount += len(k.Vars) //nolint:staticcheck // Users still write it.
	p.isIndivisible = p.isIndivisible || isSorted || linkCount > 0
	for index, name := range References(k) {
		path := filepath.Join(directory, name)
		wasResource, isKnown := p.isResource[path]
		p.isResource[path] = index < len(k.Resources) && (wasResource || !isKnown)
	}
	patches := slices.Clone(k.Patches)
	for _, patch := range k.PatchesStrategicMerge { //nolint:staticcheck // Users still write it.
		patches = append(patches, types.Patch{Path: string(patch), Patch: string(patch)})
	}
	for _, patch := range patches {
		if patch.Target != nil {
			continue
		}
		text, _ := read(filepath.Join(directory, patch.Path)) // The patch is inline, or the build reports the error.
		for _, match := range kindField.FindAllStringSubmatch(patch.Patch+"\n"+string(text), -1) {
			p.patchedKinds[match[1]] = true
		}
	}
}

// omits reports whether the file at path, with that text, belongs to another partition.
func (p *partition) omits(path string, text []byte) bool {
	if !p.isResource[path] {
		return false
	}
	groups := apiGroupField.FindAllSubmatch(text, -1)
	isBuiltIn := func(match [][]byte) bool { return bytes.HasSuffix(match[1], []byte(".k8s.io")) }
	isPatched := func(match [][]byte) bool { return p.patchedKinds[string(match[1])] }
	if len(groups) == 0 || len(groups) != bytes.Count(text, []byte("apiVersion")) || slices.ContainsFunc(groups, isBuiltIn) ||
		slices.ContainsFunc(kindField.FindAllSubmatch(text, -1), isPatched) {
		return false
	}
	index := p.fileCount / filesPerPartition
	p.fileCount++
	return index != p.index
}
