// Package kustomize is the only package that runs Kustomize. A build is one function of serializable data.
package kustomize

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/openapi"

	"keda-preflight/preflight/internal/redact"
	"keda-preflight/preflight/internal/source/manifest"
	"keda-preflight/preflight/internal/source/vfs"
	"keda-preflight/preflight/internal/worker"
)

// Request specifies a build. Its paths are absolute and contain no symbolic links.
type Request struct {
	// Overlay replaces the content of existing files. Files takes precedence.
	Overlay vfs.Overlay
	// Directory contains the kustomization. If it is empty, the build reads only Files, and starts at "/".
	Directory string
	// Root is the repository, outside which nothing may be read. If it is empty, Kustomize's own restrictions apply.
	Root string
	// Files are in-memory files that take precedence over the disk.
	Files map[string][]byte
	// Flux is the JSON of the Flux Kustomization whose settings are added to the directory's kustomization.
	Flux []byte
	// Ignored are the paths that Flux omits when it generates a kustomization for a directory that has none.
	Ignored []string
	// Unrestricted lets a kustomization read files outside its own directory.
	Unrestricted bool
	// Fetched maps each remote reference to a local file or directory. A directory must be in FetchedRoots.
	Fetched      map[string]string
	FetchedRoots []string
}

// Result has the objects, or else one of Error, Unsupported, Remote and Charts.
type Result struct {
	// Objects are JSON.
	Objects [][]byte
	// Inputs are the files that were read, in order, and Patches those of them that only change other objects.
	Inputs, Patches []string
	// FollowsSymlink is true if the build resolved a symbolic link. Inputs has only its target.
	FollowsSymlink bool
	// Deprecated are the fields that Kustomize warns of.
	Deprecated []string
	// Error is Kustomize's error, in one line that quotes no resource.
	Error string
	// Unsupported names a feature that requires an external binary.
	Unsupported string
	// Remote are the references that must be added to Fetched before the build can continue.
	Remote []string
	// Charts must be rendered, and each added to Files, before the build can continue.
	Charts []Chart
	// AliasGrowth is the size that YAML aliases added to the inputs. LimitError is set if it exceeded the limit.
	AliasGrowth int
	LimitError  string
}

// Chart is an entry of helmCharts.
type Chart struct {
	types.HelmChart
	// Directory is the kustomization's, and Home is where it keeps charts.
	Directory, Home string
	// Output is the key of Request.Files under which the build expects the chart's objects.
	Output string
}

// Build runs Kustomize without starting a process or contacting a host. It returns an error if the build exceeded a limit.
func Build(ctx context.Context, request Request) (Result, error) {
	result, err := job.Run(ctx, "building the kustomization", request)
	switch {
	case result.LimitError != "":
		err = errors.New(result.LimitError)
	case result.Objects != nil:
		err = manifest.BudgetOf(ctx).Spend(result.AliasGrowth)
	}
	return result, err
}

var job = worker.Define("kustomize", buildOffline)

func build(request Request) Result {
	if request.Flux != nil {
		if err := request.addFluxKustomization(); err != nil {
			return Result{Error: explain(err, request.Root)}
		}
	}
	if result, ok := buildInChunks(request); ok {
		return result
	}
	if result := run(request, scope{maxInputs: maxUnpartitionedFiles}); len(result.Inputs) <= maxUnpartitionedFiles {
		return result
	}
	if result, ok := buildInPartitions(request); ok {
		return result
	}
	return run(request, scope{})
}

// scope limits the files that a build reads. The zero value has no limit.
type scope struct {
	// maxInputs stops the build when it has read more files.
	maxInputs int
	partition *partition
}

// Kustomize has one process-wide schema. It loads the schema lazily, and reads it without a lock.
var (
	schemaLock   sync.RWMutex
	schemaLoaded bool
)

func run(request Request, limits scope) Result {
	for {
		schemaLock.RLock()
		d := &disk{Request: request, scope: limits, hasSchema: schemaLoaded, stubs: new(schemaStubs)}
		result := d.run()
		schemaLock.RUnlock()
		if !d.wantsSchema && !d.ownsSchema {
			return result
		}
		schemaLock.Lock()
		if d.ownsSchema {
			defer schemaLock.Unlock()
			defer openapi.ResetOpenAPI()
			schemaLoaded = false
			return (&disk{Request: request, scope: limits, hasSchema: true, isAlone: true}).run()
		}
		_, schemaLoaded = openapi.Schema(), true
		schemaLock.Unlock()
	}
}

// run builds with d.stubs, and again without them if they may have changed the result.
func (d *disk) run() Result {
	result := d.runOnce()
	if d.stubs == nil || len(d.stubs.schemas) == 0 || d.isStopped() || d.stubs.isEachRestoredOnce(result.Objects) && result.Error == "" {
		return result
	}
	*d = disk{Request: d.Request, scope: d.scope, hasSchema: d.hasSchema}
	return d.runOnce()
}

func (d *disk) runOnce() (result Result) {
	defer func() {
		if cause := recover(); cause != nil {
			result = Result{Inputs: d.found.Inputs, Error: "Kustomize crashes on it"}
		}
	}()
	objects, err := d.objects()
	if result = d.found; result.Unsupported == "" && result.Remote == nil && result.Charts == nil {
		if result.Objects = objects; err != nil {
			result.Error = explain(err, d.Root)
		}
	}
	return result
}

func (d *disk) objects() ([][]byte, error) {
	directory, err := d.open()
	if err != nil {
		return nil, err
	}
	options := krusty.MakeDefaultOptions()
	if d.Unrestricted {
		options.LoadRestrictions = types.LoadRestrictionsNone
	}
	resources, err := krusty.MakeKustomizer(options).Run(d, directory)
	if err != nil {
		return nil, err
	}
	objects := make([][]byte, resources.Size())
	for i, resource := range resources.Resources() {
		if objects[i], err = marshalObject(&resource.RNode); err != nil {
			return nil, fmt.Errorf("%s %s has a key twice, a key that is not text, or a value that does not fit its type",
				resource.GetKind(), resource.GetName())
		}
		if d.stubs != nil && resource.GetKind() == "CustomResourceDefinition" {
			objects[i] = d.stubs.restore(objects[i])
		}
	}
	return objects, nil
}

var (
	// Kustomize wraps an error at each level of bases, and quotes patches and resources, which may contain secrets.
	outerLevels  = regexp.MustCompile(`^.*(recursed )?accumulation of (path|component) '[^']*': |accumulating (resources|components): |accumulation err='|accumulateDirectory: "?`)
	quotedText   = regexp.MustCompile("(?s)\\[patch[=:].*|`.*`|map\\[.*|\\{\".*")
	pluginConfig = regexp.MustCompile("(?s)trouble configuring builtin \\w+ with config: `.*\n`: ")
	outsideFile  = regexp.MustCompile(`fs-security-constraint \w+ (\S+): path `)
	// A generator's error quotes its literals, or a line of its file.
	generatorInput = regexp.MustCompile(`(?s)(literal sources|env source files).*`)
	// A replacement's error quotes the value of its source.
	replacedValue = regexp.MustCompile(`(out of bounds for value ).*`)
	// The cause follows on the next line. In the error for a base, the line break is escaped.
	invalidKustomization = regexp.MustCompile(`(Failed to read kustomization file under [^\n]*?:)(\n|\\n)`)
	missingFile          = regexp.MustCompile(`(?:lstat|open) (\S+?): no such file or directory`)
)

func explain(err error, root string) string {
	text := invalidKustomization.ReplaceAllString(pluginConfig.ReplaceAllString(err.Error(), ""), "$1 ")
	line, _, _ := strings.Cut(redact.YAMLError(text), "\n")
	if outside := outsideFile.FindStringSubmatch(line); outside != nil {
		return filepath.Base(outside[1]) + " is outside the repository"
	}
	if strings.Contains(line, errInGitDirectory.Error()) {
		return errInGitDirectory.Error()
	}
	if missing := missingFile.FindStringSubmatch(line); missing != nil {
		line = missing[1] + " does not exist"
	}
	line = generatorInput.ReplaceAllString(line, "$1 must each be KEY=VALUE")
	line = replacedValue.ReplaceAllString(line, "${1}"+redact.Masked)
	line = quotedText.ReplaceAllString(outerLevels.ReplaceAllString(line, ""), "…")
	if root != "" {
		line = strings.ReplaceAll(line, root+string(filepath.Separator), "")
	}
	return line
}

// IsKustomization reports whether a file has the name of a kustomization.
func IsKustomization(path string) bool {
	return slices.Contains(konfig.RecognizedKustomizationFileNames(), filepath.Base(path))
}

// FindKustomization returns the path of the kustomization in directory, or "".
func FindKustomization(directory string) string {
	for _, name := range konfig.RecognizedKustomizationFileNames() {
		if info, err := os.Stat(filepath.Join(directory, name)); err == nil && !info.IsDir() {
			return filepath.Join(directory, name)
		}
	}
	return ""
}

// Parse parses a kustomization, and converts its deprecated fields to their replacements.
func Parse(text []byte) (types.Kustomization, error) {
	var k types.Kustomization
	if err := k.Unmarshal(text); err != nil {
		return k, errors.New(explain(err, ""))
	}
	k.FixKustomization()
	return k, nil
}
