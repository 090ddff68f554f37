package renderer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/placeholder"
	"keda-preflight/preflight/internal/render/generate"
	"keda-preflight/preflight/internal/render/helm"
	"keda-preflight/preflight/internal/render/helm/charts"
	"keda-preflight/preflight/internal/render/helm/helmvalues"
	"keda-preflight/preflight/internal/source/fetch"
	"keda-preflight/preflight/internal/source/fetch/gitrepo"
)

// MaxDependencyDepth limits the nesting of file:// dependencies and of included sources.
const MaxDependencyDepth = 5

// OCIScheme is the prefix of a URL in an OCI registry.
const OCIScheme = "oci://"

// ReadFileFunc reads a file that a source names, such as a values file. Its error may be fs.ErrNotExist.
type ReadFileFunc func(name string) ([]byte, error)

// GetVersionOverride returns --chart-version if it applies to the job's owner, and otherwise "".
func (t *Job) GetVersionOverride() string {
	if t.IsUserSupplied() && !t.isCurrentState {
		return t.Access.Version
	}
	return ""
}

// PullChart downloads the chart that the owner specifies, at --chart-version if that applies.
func (t *Job) PullChart(ctx context.Context, source charts.Source) (*charts.Chart, error) {
	source.Version = cmp.Or(t.GetVersionOverride(), source.Version)
	// A file can name any host, so a password goes only to the source of what the user named.
	if t.IsUserSupplied() && t.Entry.Input == nil {
		source.Username, source.Password = t.Access.Username, t.Access.Password
	}
	return t.downloadChart(ctx, source)
}

func (t *Job) downloadChart(ctx context.Context, source charts.Source) (*charts.Chart, error) {
	switch {
	case placeholder.In(source.Repo + source.Ref + source.Version):
		return nil, fetch.NewUnresolvedValueError("the name or the version of its chart")
	// Without a scheme the name would be looked for on this disk.
	case !strings.Contains(cmp.Or(source.Repo, source.Ref), "://"):
		return nil, fmt.Errorf("the repository of chart %s is not a URL", source.Ref)
	}
	t.RecordSource(strings.TrimPrefix(strings.TrimSuffix(source.Repo, "/")+"/"+source.Ref, "/"), source.Version)
	source.CAFile, source.CertFile, source.KeyFile = t.Access.CAFile, t.Access.CertFile, t.Access.KeyFile
	source.InsecureSkipTLSVerify = t.Access.InsecureSkipTLSVerify
	source.PlainHTTP = source.PlainHTTP || t.Access.PlainHTTP
	chart, err := t.Cache.charts.Get(ctx, source.WithSavedCredentials())
	if errors.Is(err, charts.ErrNotFetched) {
		name := source.Ref
		if !strings.HasPrefix(name, OCIScheme) {
			name = path.Base(name)
		}
		err = fetch.NewNotFetchedError(strings.TrimSpace("chart " + name + " " + source.Version))
	}
	if err == nil && t.Fetcher.NoFetch && !source.HasDigest() {
		t.AddNote("--no-fetch: used charts from the cache, without checking whether their versions were published again")
	}
	return chart, err
}

// treeChart is a chart in a repository, with the directories of it and of its dependencies.
type treeChart struct {
	chart       *charts.Chart
	directories []string
	// sources are its remote dependencies.
	sources []string
}

// LoadChart loads a chart from a directory of a Git repository, with its dependencies.
func (t *Job) LoadChart(ctx context.Context, tree gitrepo.Tree, directory string) (*charts.Chart, error) {
	chart, _, err := t.LoadChartWithDirectories(ctx, tree, directory)
	return chart, err
}

// LoadChartWithDirectories also returns the directories of the chart and of its file:// dependencies, even with an error.
func (t *Job) LoadChartWithDirectories(ctx context.Context, tree gitrepo.Tree, directory string) (*charts.Chart, []string, error) {
	onDisk, err := t.ResolveDirectory(tree, directory)
	if err == nil {
		err = t.RequireSubdirectories(tree.Root, onDisk, nil)
	}
	if err != nil {
		return nil, nil, err
	}
	loaded, err := t.treeCharts.Do(onDisk, func() (loaded treeChart, err error) {
		start := len(t.RemoteSources)
		loaded.chart, err = t.loadChartRecursively(ctx, tree, directory, 0, &loaded.directories)
		loaded.sources = slices.Clone(t.RemoteSources[start:])
		return loaded, err
	})
	t.RemoteSources = append(t.RemoteSources, loaded.sources...)
	for _, directory := range loaded.directories {
		t.RecordDirectory(directory)
	}
	if t.ChartDirectory = onDisk; err != nil {
		return nil, loaded.directories, err
	}
	return loaded.chart.Copy(), loaded.directories, nil
}

func (t *Job) loadChartRecursively(
	ctx context.Context, tree gitrepo.Tree, directory string, depth int, directories *[]string,
) (*charts.Chart, error) {
	if err := t.requirePaths(tree.Root, filepath.Join(tree.Root, directory)); err != nil {
		return nil, err
	}
	onDisk, err := tree.Path(directory)
	if err != nil {
		return nil, err
	}
	if *directories = append(*directories, onDisk); depth > MaxDependencyDepth {
		return nil, fmt.Errorf("dependencies are nested past the limit of %d", MaxDependencyDepth)
	}
	chart, err := charts.LoadDependency(ctx, charts.Source{Ref: onDisk, Root: tree.Root})
	if err == nil {
		chart, err = chart.WithOverlay(onDisk, t.Files.FS.Overlay())
	}
	if err != nil {
		return nil, fmt.Errorf("chart %s: %w", onDisk, err)
	}
	vendored := chart
	if chart, err = t.removeStaleDependencies(ctx, tree, onDisk, chart); err != nil {
		return nil, fmt.Errorf("chart %s: %w", onDisk, err)
	}
	return chart, chart.BuildDependencies(func(dependency charts.Source) (*charts.Chart, error) {
		relative, isLocal := strings.CutPrefix(dependency.Repo, "file://")
		if !isLocal {
			return t.downloadDependency(ctx, dependency, vendored)
		}
		holder, inside, err := t.Fetcher.ResolveDependency(tree, directory, relative)
		if err != nil {
			return nil, err
		}
		return t.loadChartRecursively(ctx, holder, inside, depth+1, directories)
	})
}

// RenderChart renders the chart of an owner or a root. An error that unavailable values may cause makes it unresolved, not failed.
func (t *Job) RenderChart(ctx context.Context, chart *charts.Chart, target helm.Target) (*model.Unit, error) {
	if chart.IsLibrary() {
		return nil, InvalidSourceError("its chart is a library, which cannot be installed")
	}
	if t.DefersRendering {
		return nil, t.deferCall(DeferredCall{Chart: chart, Target: target})
	}
	t.QueriedAPIs = append(
		t.QueriedAPIs, slices.DeleteFunc(
			chart.ListQueriedAPIs(), func(api string) bool { return slices.Contains(target.APIVersions, api) },
		)...,
	)
	target.APIVersions = slices.Concat(target.APIVersions, t.ExtraAPIs)
	target = t.withControllerHelm(target)
	unit, err := t.renderCached(ctx, chart, target)
	if err != nil {
		return nil, err
	}
	if t.HasUnsetValues && slices.ContainsFunc(unit.Chart.RenderErrors, model.RenderError.DependsOnValues) {
		return nil, fetch.UnresolvedError{MissingData: &model.MissingData{
			Reason: "does not render with the default values of " + t.Entry.Name + ": " + unit.Chart.RenderErrors[0].Message,
			Kind:   model.UnrenderedChart, Detail: t.Entry.Name,
		}}
	}
	if slices.ContainsFunc(unit.Chart.RenderErrors, model.RenderError.DependsOnValues) &&
		(t.HasMissingValues || placeholder.In(jsontree.Encode(target.Values))) {
		chart.SkipSchemas()
		if unit, err = t.renderCached(ctx, chart, target); err != nil {
			return nil, err
		}
		if renderErrors := unit.Chart.RenderErrors; len(renderErrors) > 0 {
			return nil, fetch.UnresolvedError{
				MissingData: &model.MissingData{
					Reason: "does not render without values that are encrypted or not in the input: " + renderErrors[0].Message,
					Kind:   model.UnresolvedReference,
				},
			}
		}
	}
	unit.Chart.ValueFiles = t.ValueFiles
	for _, object := range t.References {
		if object.Kind == "OCIRepository" || object.Kind == "HelmChart" {
			unit.Chart.PinnedBy = object
		}
	}
	for _, object := range unit.Objects {
		t.resolveTemplatePath(chart, &object.Source.File)
	}
	for i := range unit.Chart.RenderErrors {
		t.resolveTemplatePath(chart, &unit.Chart.RenderErrors[i].Source.File)
	}
	return unit, nil
}

// withControllerHelm returns target with the Helm that the owner's controller bundles. Without an owner, it is unchanged.
func (t *Job) withControllerHelm(target helm.Target) helm.Target {
	if t.Owner == nil {
		return target
	}
	target.ValidateName = !placeholder.In(target.Release)
	controllers := t.GetControllers()
	switch {
	case target.Template:
		return target.WithController(model.ArgoCD, controllers, t.HasBehaviour)
	case controllers.Find(model.HelmController).Release.IsZero():
		return target.WithController(model.Flux, controllers, t.HasReleaseBehaviour)
	default:
		return target.WithController(model.Flux, controllers, t.HasBehaviour)
	}
}

// resolveTemplatePath converts the name of a template to its path, if the chart is in the user's files.
func (t *Job) resolveTemplatePath(chart *charts.Chart, source *string) {
	if template, ok := strings.CutPrefix(*source, chart.Name()+"/"); ok && t.ChartDirectory != "" {
		if path := t.Fetcher.FindOriginal(filepath.Join(t.ChartDirectory, template)); t.isUserFile(path) {
			*source = t.FormatPath(path)
		}
	}
}

// NewChartReader returns a function that reads the files of chart.
func NewChartReader(chart *charts.Chart) ReadFileFunc {
	return func(name string) ([]byte, error) {
		if data, found := chart.File(strings.TrimPrefix(name, "/")); found {
			return data, nil
		}
		return nil, fmt.Errorf("%s in the chart: %w", name, fs.ErrNotExist)
	}
}

// NewTreeReader reads a name from a directory, or from the repository's root when it starts with a slash.
func (t *Job) NewTreeReader(tree gitrepo.Tree, directory string) ReadFileFunc {
	return func(name string) ([]byte, error) {
		if !path.IsAbs(name) {
			name = path.Join(directory, name)
		}
		// What a cluster's Secret puts before a path is often nothing.
		name = strings.ReplaceAll(name, generate.Unfilled, "")
		onDisk, err := tree.Path(name)
		if err != nil {
			return nil, cmp.Or(t.requirePaths(tree.Root, filepath.Join(tree.Root, name)), err)
		}
		t.ValueFiles = append(t.ValueFiles, t.RecordFiles(onDisk)...)
		return t.Files.FS.ReadText(onDisk)
	}
}

// ReadValueFiles merges values files in order.
func ReadValueFiles(ctx context.Context, read ReadFileFunc, names []string, ignoreMissing bool) (map[string]any, error) {
	merged := map[string]any{}
	for _, name := range names {
		text, err := read(name)
		if ignoreMissing && errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return nil, err
		}
		values, err := helmvalues.Parse(ctx, text, name)
		if err != nil {
			return nil, err
		}
		placeholder.Mask(values)
		merged = helmvalues.Merge(merged, values)
	}
	return merged, nil
}

// FormatLiteralAssignment returns a --set-string argument whose key keeps Helm's escapes and whose value is literal.
func FormatLiteralAssignment(key, value string) string {
	return key + "=" + escapeLiteral.Replace(value)
}

var escapeLiteral = strings.NewReplacer(`\`, `\\`, `,`, `\,`, `[`, `\[`, `]`, `\]`, `{`, `\{`, `}`, `\}`)
