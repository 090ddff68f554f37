package footprint

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"

	"keda-preflight/preflight/internal/gitops"
	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/render/flux"
	"keda-preflight/preflight/internal/render/renderer"
	"keda-preflight/preflight/internal/source/fetch"
)

// releaseChartKey has all that determines the chart of a HelmRelease.
type releaseChartKey struct {
	environment                         *renderer.Environment
	cluster, namespace, selector, local string
}

// releaseChart is the scanned chart of a HelmRelease, with the user's files that it consists of.
type releaseChart struct {
	// text is nil if the chart was not fetched.
	text               *text
	files, directories []string
	// sources are the Flux sources that were read, other than those of the release's build.
	sources []*model.Object
}

// releaseNameSeparator joins the target namespace and the name of a HelmRelease in Flux's default release name.
var releaseNameSeparator = &text{chunks: [][]byte{[]byte(`"-"`)}}

func isRelease(object *model.Object) bool {
	return object.Is(model.FluxHelmGroup, gitops.HelmRelease.Kind)
}

// embedsRelease reports whether object is a ConfigMap with a HelmRelease in its data.
func embedsRelease(object *model.Object) bool {
	return object.Is("", "ConfigMap") && bytes.Contains(object.JSON, []byte(model.FluxHelmGroup+"/v"))
}

// hasChartInGit reports whether a patch selects a chart regardless of the HelmRelease that it is merged into.
func hasChartInGit(patch *model.Object) bool {
	if !isRelease(patch) || !bytes.Contains(patch.JSON, []byte(`"GitRepository"`)) {
		return false
	}
	chart := jsontree.At(patch.Map(), "/spec/chart/spec")
	hasSource := jsontree.At(chart, "/sourceRef/name") != nil && jsontree.At(chart, "/sourceRef/kind") == "GitRepository"
	return hasSource && jsontree.At(chart, "/chart") != nil
}

// areCompleteReleases reports whether addReleases can treat each of patches as a HelmRelease.
func areCompleteReleases(patches []*model.Object) bool {
	return len(patches) > 0 && len(lists.Filter(patches, hasChartInGit)) == len(patches)
}

// addReleases adds the charts of the HelmReleases among the build's resources. It returns false if one of them is unknown.
func (w *buildWalker) addReleases() bool {
	w.result.DefinedSources = lists.Filter(w.objects, func(object *model.Object) bool { return object.Group() == model.FluxSourceGroup })
	if len(w.result.DefinedSources) > 0 && w.mayPatchChart {
		return false
	}
	if slices.ContainsFunc(w.objects, embedsRelease) {
		return false
	}
	for _, object := range slices.Concat(lists.Filter(w.objects, isRelease), lists.Filter(w.patches, hasChartInGit)) {
		w.result.HasReleases = true
		inputs := flux.ParseReleaseInputs(object)
		// The footprint has no text of a ConfigMap in another build, and that of a Secret is encoded.
		hasExternalValues := slices.ContainsFunc(inputs.ValuesFrom, func(ref model.Ref) bool {
			return ref.Kind != "ConfigMap" || !slices.Contains(w.result.objectNames[ref.Kind], ref.Name)
		})
		hasNestedRelease := bytes.Count(object.JSON, []byte(model.FluxHelmGroup+"/v")) > 1
		if w.mayPatchChart || hasExternalValues || hasNestedRelease || bytes.Contains(object.JSON, []byte(`"kubeConfig"`)) {
			return false
		}
		chart, err := w.loadReleaseChart(object, inputs)
		if err != nil {
			return false
		}
		if bytes.Contains(object.JSON, []byte(`"targetNamespace"`)) {
			w.addText(releaseNameSeparator)
		}
		if chart.text != nil {
			w.addTemplateText(chart.text)
		}
		w.result.UsedSources = append(w.result.UsedSources, chart.sources...)
		w.job.ReadFiles = append(w.job.ReadFiles, chart.files...)
		w.job.ReadDirectories = append(w.job.ReadDirectories, chart.directories...)
	}
	return true
}

var errAmbiguousChart = errors.New("the chart depends on a variable or on the namespace of the release")

// loadReleaseChart resolves the chart of a HelmRelease as its file has it, before Kustomize and Flux process it.
func (w *buildWalker) loadReleaseChart(release *model.Object, inputs flux.ReleaseInputs) (releaseChart, error) {
	localSources := lists.Filter(w.objects, func(object *model.Object) bool {
		return object.Is(model.FluxSourceGroup, inputs.Source.Kind) && object.Name == inputs.Source.Name
	})
	key := releaseChartKey{environment: w.job.Environment, cluster: w.job.ClusterName, selector: string(jsontree.Encode(inputs.ChartSelector))}
	if len(localSources) > 0 {
		key.local = string(localSources[0].JSON)
	}
	namespaces := lists.Distinct(w.namespaces)
	needsNamespace := inputs.Source.Namespace == "" && len(localSources) == 0
	if len(localSources) > 1 || needsNamespace && len(namespaces) > 1 || containsAny([]byte(key.selector+key.local), []string{"${"}) {
		return releaseChart{}, errAmbiguousChart
	}
	if needsNamespace {
		key.namespace = cmp.Or(append(namespaces, release.Namespace, w.job.Namespace)...)
	}
	return w.releaseCharts.Do(key, func() (releaseChart, error) {
		job := *w.job
		job.Output, job.Owner, job.Lookup = renderer.Output{}, new(*release), localLookup{w.lookup, localSources}
		job.Owner.Namespace, job.HasParentOwner = key.namespace, w.job.Owner != nil
		chart, err := flux.LoadReleaseChart(w.ctx, &job)
		sources := lists.Filter(job.References, func(source *model.Object) bool { return !slices.Contains(localSources, source) })
		unresolved, isUnresolved := errors.AsType[fetch.UnresolvedError](err)
		// A chart in the user's files is an input even if one of its dependencies was not fetched.
		if isUnresolved && unresolved.MissingData.Kind == model.NotFetched && len(job.ReadDirectories) == 0 {
			return releaseChart{sources: sources}, nil
		}
		if err != nil {
			return releaseChart{}, fmt.Errorf("%s: %w", release.Describe(), err)
		}
		return releaseChart{w.scanChart(chart), job.ReadFiles, job.ReadDirectories, sources}, nil
	})
}

// localLookup finds the sources of a deferred build as if it had been rendered.
type localLookup struct {
	renderer.Lookup
	sources []*model.Object
}

// FindRendered implements renderer.Lookup.
func (l localLookup) FindRendered(ref model.Ref, predicate func(renderer.IndexEntry) bool) []*model.Object {
	if len(l.sources) > 0 && l.sources[0].Kind == ref.Kind && l.sources[0].Name == ref.Name {
		return l.sources
	}
	return l.Lookup.FindRendered(ref, predicate)
}
