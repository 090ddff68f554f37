package kustomize

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	securefs "github.com/fluxcd/pkg/kustomize/filesys"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"

	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/source/manifest"
	"keda-preflight/preflight/internal/worker"
)

// disk is the file system of one build. It records the files that are read, and stops the build at a kustomization that requires
// more than local files.
type disk struct {
	filesys.FileSystem
	Request
	scope
	found   Result
	aliases manifest.Budget
	// stubs is nil if the build reads the schemas of CRDs.
	stubs *schemaStubs
	// realDirectories caches the path without symbolic links of each directory from which a file was read.
	realDirectories map[string]string
	// Kustomize resolves a kustomization's path just before it reads it, and a symbolic link's target can have any name.
	kustomizationPath, kustomizationTarget string

	hasSchema, isAlone      bool
	wantsSchema, ownsSchema bool
}

var errStopped = errors.New("stopped")

func (d *disk) open() (baseDirectory string, err error) {
	d.realDirectories = map[string]string{}
	if d.partition != nil {
		*d.partition = partition{index: d.partition.index, isResource: map[string]bool{}, patchedKinds: map[string]bool{}}
	}
	switch {
	case d.Directory == "":
		d.FileSystem = filesys.MakeFsInMemory()
		return "/", nil
	case d.Root == "":
		d.FileSystem = filesys.MakeFsOnDisk()
	default:
		d.FileSystem, err = securefs.MakeFsOnDiskSecure(d.Root, d.FetchedRoots...)
	}
	return d.Directory, err
}

func (d *disk) CleanedAbs(path string) (filesys.ConfirmedDir, string, error) {
	if _, isInMemory := d.Files[filepath.Clean(path)]; isInMemory {
		return filesys.ConfirmedDir(filepath.Dir(path)), filepath.Base(path), nil
	}
	directory, name, err := d.FileSystem.CleanedAbs(path)
	d.found.FollowsSymlink = d.found.FollowsSymlink || err == nil && directory.Join(name) != filepath.Clean(path)
	if err == nil && IsKustomization(path) {
		d.kustomizationPath, d.kustomizationTarget = path, directory.Join(name)
	}
	return directory, name, err
}

func (d *disk) ReadFile(path string) (text []byte, err error) {
	text, isInMemory := d.Files[filepath.Clean(path)]
	if !isInMemory {
		if text, err = d.readStored(path); err != nil {
			return nil, err
		}
	}
	if err := d.aliases.Admit(text, filepath.Base(path)); err != nil {
		d.found.LimitError = err.Error()
		return nil, errStopped
	}
	d.found.AliasGrowth = d.aliases.Spent()
	d.found.Inputs = append(d.found.Inputs, filepath.Clean(path))
	if d.hasTooManyInputs() {
		return nil, errStopped
	}
	if path == d.kustomizationTarget {
		path, d.kustomizationTarget = d.kustomizationPath, ""
	}
	if IsKustomization(path) {
		return d.kustomization(filepath.Dir(path), text)
	}
	if d.partition != nil && d.partition.omits(filepath.Clean(path), text) {
		return nil, nil
	}
	if d.stubs != nil {
		text = d.stubs.insert(text)
	}
	return text, nil
}

var (
	usesSchema      = regexp.MustCompile(`patch|replacements|transformers`)
	deprecatedField = regexp.MustCompile(`(?m)^(bases|commonLabels|imageTags|patchesJson6902|patchesStrategicMerge|vars):`)
	// A plugin is configured by an object of any other API version.
	builtInPlugin = regexp.MustCompile(`apiVersion["']?: *["']?builtin`)
	// Kustomize's own loader would fetch it.
	pathOverHTTP = regexp.MustCompile(`(?i)(path["']?:|-|=|\[|,)\s*["']?https?://`)
)

func (d *disk) kustomization(baseDirectory string, text []byte) ([]byte, error) {
	k, err := Parse(text)
	if err != nil {
		return text, nil // Kustomize reports the error.
	}
	d.ownsSchema = d.ownsSchema || len(k.OpenAPI) > 0 && !d.isAlone
	if d.partition != nil {
		d.partition.addKustomization(baseDirectory, k, d.readStored)
	}
	d.wantsSchema = d.wantsSchema || !d.hasSchema && usesSchema.Match(text)
	for _, match := range deprecatedField.FindAllSubmatch(text, -1) {
		d.found.Deprecated = append(d.found.Deprecated, string(match[1]))
	}
	for _, name := range patchFiles(k) {
		d.found.Patches = append(d.found.Patches, filepath.Join(baseDirectory, name))
	}
	for _, name := range slices.Concat(k.Generators, k.Transformers, k.Validators) {
		config, err := d.readStored(filepath.Join(baseDirectory, name))
		if d.found.Unsupported == "" && !worker.IsWorker() && pluginMayFetch(name, config) {
			d.found.Unsupported = "without worker processes, a Kustomize plugin that may read a file over HTTP"
		}
		if strings.Contains(name, "\n") {
			config, name, err = []byte(name), "a kustomization", nil
		}
		if err == nil && (!builtInPlugin.Match(config) || pathOverHTTP.Match(config) ||
			bytes.Contains(config, []byte("HelmChartInflationGenerator"))) {
			d.found.Unsupported = "the Kustomize plugin in " + name
		}
	}
	if len(k.HelmCharts) > 0 {
		d.substituteCharts(baseDirectory, &k)
		text = jsontree.Encode(k)
	}
	text = d.substituteRemotes(baseDirectory, k, text)
	if d.isStopped() {
		return nil, errStopped
	}
	return text, nil
}

func (d *disk) hasTooManyInputs() bool { return d.maxInputs > 0 && len(d.found.Inputs) > d.maxInputs }

// isStopped reports whether the build has read a file that it cannot continue with.
func (d *disk) isStopped() bool {
	return d.hasTooManyInputs() || d.ownsSchema || d.wantsSchema ||
		d.found.Remote != nil || d.found.Unsupported != "" || d.found.Charts != nil
}

// substituteRemotes replaces each remote reference with its fetched local path.
func (d *disk) substituteRemotes(baseDirectory string, k types.Kustomization, text []byte) []byte {
	remotes := slices.DeleteFunc(References(k), func(name string) bool { return !IsRemote(name) })
	if len(remotes) > 0 {
		text = jsontree.Encode(k)
	}
	for i, name := range remotes {
		path, isFetched := d.Fetched[name]
		if !isFetched {
			d.found.Remote = append(d.found.Remote, name)
			continue
		}
		local, _ := filepath.Rel(baseDirectory, path)
		// A file must appear to be within the kustomization's directory.
		if content, isFile := d.Files[path]; isFile {
			local = filepath.Join("remote."+strconv.Itoa(i), filepath.Base(path))
			d.Files = maps.Clone(d.Files)
			d.Files[filepath.Join(baseDirectory, local)] = content
		}
		text = bytes.ReplaceAll(text, jsontree.Encode(name)[1:], jsontree.Encode(local)[1:])
	}
	return text
}

// substituteCharts adds the rendered charts to the resources, so that Kustomize does not run the helm binary.
func (d *disk) substituteCharts(baseDirectory string, k *types.Kustomization) {
	home := cmp.Or(cmp.Or(k.HelmGlobals, &types.HelmGlobals{}).ChartHome, types.HelmDefaultHome)
	for i, chart := range k.HelmCharts {
		name := fmt.Sprintf("helmCharts.%d", i)
		output := filepath.Join(baseDirectory, name)
		if _, isRendered := d.Files[output]; !isRendered {
			chart.Namespace = cmp.Or(chart.Namespace, k.Namespace)
			d.found.Charts = append(d.found.Charts, Chart{chart, baseDirectory, filepath.Join(baseDirectory, home), output})
		}
		k.Resources = append(k.Resources, name)
	}
	k.HelmCharts, k.HelmGlobals = nil, nil
}

// References returns the files, directories and URLs that a kustomization references.
func References(k types.Kustomization) []string {
	names := slices.Concat(k.Resources, k.Components, k.Crds, k.Configurations, k.Generators, k.Transformers, k.Validators, patchFiles(k))
	for _, replacement := range k.Replacements {
		names = append(names, replacement.Path)
	}
	var sources []types.KvPairSources
	for _, generator := range k.ConfigMapGenerator {
		sources = append(sources, generator.KvPairSources)
	}
	for _, generator := range k.SecretGenerator {
		sources = append(sources, generator.KvPairSources)
	}
	for _, source := range sources {
		for _, file := range slices.Concat(source.FileSources, source.EnvSources) {
			names = append(names, file[strings.IndexByte(file, '=')+1:])
		}
	}
	return slices.DeleteFunc(append(names, k.OpenAPI["path"]), func(name string) bool { return name == "" })
}

func patchFiles(k types.Kustomization) (names []string) {
	for _, patch := range slices.Concat(k.Patches, k.PatchesJson6902) { //nolint:staticcheck // Users still write it.
		names = append(names, patch.Path)
	}
	for _, patch := range k.PatchesStrategicMerge { //nolint:staticcheck // Users still write it.
		names = append(names, string(patch))
	}
	return names
}
