// Package footprint computes, without running Kustomize or Helm, an upper bound of what a job renders and a digest of its inputs.
//
// The bound relies on one property of both tools: the kind of a rendered object occurs in the text of the inputs,
// and its name and namespace are concatenations of tokens of that text.
package footprint

import (
	"context"
	"crypto/sha256"
	"fmt"
	"hash"
	"slices"
	"strings"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/parallel"
	"keda-preflight/preflight/internal/render/helm/charts"
	"keda-preflight/preflight/internal/render/renderer"
)

// Footprint describes the output of a deferred job, including that of the HelmReleases which it deploys. It is immutable.
type Footprint struct {
	// Digest is equal in the change and in the baseline if all inputs are.
	Digest model.Checksum
	// IsBounded is false if the job must be rendered: it may extend the graph or configure a GitOps tool, or an input is unknown.
	IsBounded bool
	// InertFiles are the resources of an unbounded build that do not affect the graph. It is nil if there are few of them.
	InertFiles []string
	// HasReleases is true for a build that contains a HelmRelease.
	HasReleases bool
	// DefinedSources are the Flux sources of a build, and UsedSources those of other builds that its HelmReleases were resolved with.
	DefinedSources, UsedSources []*model.Object

	texts []*text
	// objectNames has the unprocessed names of a build's objects, by kind. It is nil for a chart.
	objectNames map[string][]string
}

// MayContain reports whether the output may have an object of kind.
func (f *Footprint) MayContain(kind string) bool {
	// A computed kind may come from any other text.
	isComputed := f.hasComputedKind()
	return slices.ContainsFunc(f.texts, func(t *text) bool { return t.kinds[kind] || isComputed && t.hasWord(kind) })
}

func (f *Footprint) hasComputedKind() bool {
	return slices.ContainsFunc(f.texts, func(t *text) bool { return t.hasComputedKind })
}

// MayContainInfrastructure reports whether the output may have an object for which [Analyzer.GetReach] is not Local.
func (f *Footprint) MayContainInfrastructure() bool {
	return slices.ContainsFunc(f.texts, func(t *text) bool { return t.hasInfrastructure }) ||
		f.hasComputedKind() && slices.ContainsFunc(infrastructureKinds, f.MayContain)
}

// MayDefine reports whether the job's own units may have an object with the kind and the name of ref.
func (f *Footprint) MayDefine(ref model.Ref) bool {
	if f.objectNames == nil {
		return f.MayContain(ref.Kind) && f.Mentions(ref.Name)
	}
	return slices.ContainsFunc(f.objectNames[ref.Kind], func(name string) bool {
		// Kustomize may add a prefix or a suffix.
		return strings.Contains(ref.Name, name) || strings.Contains(name, "${") && f.Mentions(ref.Name)
	})
}

// Analyzer computes the footprints of the jobs of a change and of its baseline. It is safe for concurrent use.
type Analyzer struct {
	// images are the repository suffixes of the add-ons and of KEDA.
	images []string
	matrix *matrix.Matrix

	charts        parallel.Memo[model.Checksum, *text]
	contents      parallel.Memo[contentKey, *fileContent]
	files         parallel.Memo[string, *fileContent]
	paths         parallel.Memo[string, resolvedPath]
	releaseCharts parallel.Memo[releaseChartKey, releaseChart]
}

// NewAnalyzer returns an Analyzer that recognizes the add-ons of m.
func NewAnalyzer(m *matrix.Matrix) *Analyzer {
	a := &Analyzer{matrix: m, images: []string{"keda"}}
	for _, addOn := range m.AddOns() {
		a.addImages(addOn.Images)
	}
	// The built-in rules of an extra component match only its own workload. A user's rule may match any object.
	for _, component := range m.ExtraComponents() {
		if slices.ContainsFunc(m.UserRules(), func(rule matrix.Rule) bool {
			_, isRequired := rule.With[component.Name]
			return isRequired || rule.Component == component.Name
		}) {
			a.addImages(component.Images)
		}
	}
	return a
}

// addImages also adds the names into which a mirror may join the path of each repository.
func (a *Analyzer) addImages(suffixes []string) {
	for _, suffix := range suffixes {
		spellings := []string{suffix, strings.ReplaceAll(suffix, "/", "-"), strings.ReplaceAll(suffix, "/", "_")}
		a.images = append(a.images, slices.Compact(spellings)...)
	}
}

// Analyze returns the footprint of a job that has deferred calls, and records in the job the files that those would read.
// lookup finds the sources of the HelmReleases in a build.
func (a *Analyzer) Analyze(ctx context.Context, job *renderer.Job, lookup renderer.Lookup) *Footprint {
	c := &collector{Analyzer: a, job: job, lookup: lookup, sum: sha256.New(), result: &Footprint{IsBounded: job.IsFullyDeferred()}}
	_, _ = fmt.Fprintln(c.sum, job.HashObjects(), job.IsCertain(), job.IsOwnerFinal(), job.HasUnsetValues, job.HasMissingValues)
	for _, call := range job.DeferredCalls {
		if call.Chart != nil {
			c.addChartCall(call)
		} else if !c.addBuild(ctx, call.Build) {
			return &Footprint{}
		}
	}
	// Variables, and the fields of the owner, may set names, namespaces and images.
	names := &text{}
	for _, object := range append(slices.Clip(job.References), job.Owner) {
		if object != nil {
			names.chunks = append(names.chunks, object.JSON)
		}
	}
	for _, object := range job.References {
		names.hasInfrastructure = names.hasInfrastructure || a.scanFile(object.JSON, false).hasInfrastructure && object.Group() == ""
	}
	if job.Owner != nil && containsAny(job.Owner.JSON, []string{`"substitute"`, `"postRenderers"`}) {
		names.hasInfrastructure = names.hasInfrastructure || containsImage(job.Owner.JSON, a.images)
	}
	for _, unit := range job.Units {
		names.chunks = append(names.chunks, []byte(unit.Namespace))
	}
	c.result.texts = append(c.result.texts, names)
	c.result.Digest = model.Checksum(c.sum.Sum(nil))
	return c.result
}

// collector is the state of one call of Analyze.
type collector struct {
	*Analyzer
	job    *renderer.Job
	lookup renderer.Lookup
	sum    hash.Hash
	result *Footprint
}

func (c *collector) addText(t *text) {
	_, _ = c.sum.Write(t.digest[:])
	c.result.texts = append(c.result.texts, t)
	c.result.IsBounded = c.result.IsBounded && !t.affectsGraph
}

// addTemplateText adds the text of a chart or of its values. The charts of the HelmReleases in it are unknown.
func (c *collector) addTemplateText(t *text) {
	c.addText(t)
	c.result.IsBounded = c.result.IsBounded && !t.hasRelease
}

func (c *collector) addChartCall(call renderer.DeferredCall) {
	target := call.Target
	_, _ = fmt.Fprintln(c.sum, target.GitVersion, target.APIVersions, target.SkipCRDs)
	c.addTemplateText(c.scanChart(call.Chart))
	c.addTemplateText(c.scanText(jsontree.Encode([]any{target.Release, target.Namespace, target.Values})))
}

func (a *Analyzer) scanChart(chart *charts.Chart) *text {
	digest := model.Checksum(chart.Digest())
	scanned, _ := a.charts.Do(digest, func() (*text, error) {
		scanned := a.scanText(chart.ListTexts()...)
		scanned.digest = digest
		return scanned, nil
	})
	return scanned
}
