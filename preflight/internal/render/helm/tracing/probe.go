package tracing

import (
	"maps"
	"path"
	"reflect"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"

	"helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chartutil"

	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/parallel"
	"keda-preflight/preflight/internal/render/helm"
	"keda-preflight/preflight/internal/render/helm/charts"
	"keda-preflight/preflight/internal/render/helm/helmvalues"
)

// probe renders one chart repeatedly with edited values, to determine the effect of each value.
type probe struct {
	job   *helm.Job
	chart *chart.Chart
	// values are the coalesced values, and defaults are the values that templates receive if the user supplies none.
	values, defaults model.Values
	// subchartToggles contains the pointers of the conditions and tags that enable subcharts.
	subchartToggles map[string]bool
	// base is the output of each template without edits.
	base map[string]string

	outline *outline
	// includedByValues are the named templates that values include through tpl.
	includedByValues []string
	// rendersAlone caches the result of canRenderAlone for each file.
	rendersAlone sync.Map
}

// edit sets key to value, or with unset restores its default.
type edit struct {
	key   model.Key
	value any
	unset bool
}

func newProbe(job *helm.Job) (p *probe, err error) {
	p = &probe{job: job.WithYAMLCache(), subchartToggles: map[string]bool{}}
	if p.chart, p.values, err = prepareDeterministic(job, job.Values); err != nil {
		return nil, err
	}
	defaults, err := job.CoalesceDefaults(p.chart)
	if err != nil {
		return nil, err
	}
	p.defaults = model.Values(defaults)
	helm.ReplaceFunctionsInValues(map[string]any(p.defaults), helm.DeterministicFunctions)
	p.outline = newOutline(p.chart)
	helm.MapTemplateStrings(map[string]any(p.values), func(text string) string {
		p.includedByValues = append(p.includedByValues, listIncludedNames(text)...)
		return text
	})
	if !job.Stored {
		p.indexSubchartToggles(job.Chart, nil)
	}
	p.base, err = p.render(nil, nil)
	return p, err
}

// prepareDeterministic is Job.Prepare with deterministic replacements for the random and time functions.
func prepareDeterministic(j *helm.Job, supplied map[string]any) (*chart.Chart, map[string]any, error) {
	loaded, values, err := j.Prepare(supplied)
	if err == nil {
		helm.ReplaceFunctions(loaded, helm.DeterministicFunctions)
		helm.ReplaceFunctionsInValues(values, helm.DeterministicFunctions)
	}
	return loaded, values, err
}

func (p *probe) indexSubchartToggles(files helm.ChartTree, scope model.Key) {
	for _, dependency := range files.Root.Metadata.Dependencies {
		for condition := range strings.SplitSeq(dependency.Condition, ",") {
			p.subchartToggles[scope.With(strings.Split(strings.TrimSpace(condition), ".")...).Pointer()] = true
		}
		for _, tag := range dependency.Tags {
			p.subchartToggles[model.Key{"tags", tag}.Pointer()] = true
		}
		if subchart, found := files.FindSubchart(charts.GetValuesKey(dependency)); found {
			p.indexSubchartToggles(subchart, scope.With(charts.GetValuesKey(dependency)))
		}
	}
}

func (p *probe) isSubchartToggle(e edit) bool { return p.subchartToggles[e.key.Pointer()] }

// newRemoval returns an edit that unsets key, and reports whether it changes the coalesced values.
func (p *probe) newRemoval(key model.Key) (edit, bool) {
	value, isSet := p.values.At(key)
	defaultValue, hasDefault := p.defaults.At(key)
	return edit{key: key, unset: true}, isSet != hasDefault || !equalValues(value, defaultValue)
}

// equalValues compares by JSON encoding too, since --set produces int64 and a values file produces float64.
func equalValues(a, b any) bool {
	return reflect.DeepEqual(a, b) || string(jsontree.Encode(a)) == string(jsontree.Encode(b))
}

// newMutation returns an edit that sets key to a different value of the same type.
func (p *probe) newMutation(key model.Key) edit {
	value, _ := p.values.At(key)
	changed := edit{key: key, value: "x"}
	switch value := value.(type) {
	case bool:
		changed.value = !value
	case int64:
		changed.value = value + 1
	case float64:
		changed.value = value + 1
	case string:
		changed.value = value + "x"
	case map[string]any:
		changed.value = map[string]any{"x": "x"}
	case []any:
		changed.value = []any{}
		if len(value) == 0 {
			changed.value = []any{"x"}
		}
	}
	return changed
}

// render returns the output of the templates in only, or of all templates if only is nil, after applying edits.
func (p *probe) render(edits []edit, only []string) (map[string]string, error) {
	loaded, values := p.chart, helmvalues.Clone(p.values)
	if slices.ContainsFunc(edits, p.isSubchartToggle) {
		supplied := helmvalues.Clone(p.job.Values)
		for _, e := range edits {
			e.apply(supplied, nil)
		}
		var err error
		if loaded, values, err = prepareDeterministic(p.job, supplied); err != nil {
			return nil, err
		}
		edits, only = nil, nil
	}
	for _, e := range edits {
		e.apply(values, p.defaults)
		if key := e.key; key[0] == chartutil.GlobalKey {
			charts.Walk(loaded, func(c *chart.Chart) {
				e.key = getValuesScope(c).With(key...)
				e.apply(values, p.defaults)
			})
		}
	}
	if only != nil {
		loaded = filterTemplates(loaded, p.outline.findRequiredFiles(only, p.includedByValues))
	}
	files, err := p.job.RenderTemplates(loaded, values)
	for name, text := range files {
		// Notes and tests are not deployed, and a checksum only duplicates a change in another file.
		isDeployed := !strings.HasSuffix(name, helm.NotesFile) && !strings.Contains(name, "/templates/tests/")
		if !isDeployed || only != nil && !slices.Contains(only, name) {
			delete(files, name)
		} else if strings.Contains(text, "checksum") {
			files[name] = checksumPattern.ReplaceAllString(text, "${1}x")
		}
	}
	return files, err
}

var checksumPattern = regexp.MustCompile(`(checksum\S*: ["']?)[0-9a-f]{8,}`)

func (e edit) apply(values map[string]any, defaults model.Values) {
	value, isSet := e.value, true
	if e.unset {
		value, isSet = defaults.At(e.key)
	}
	if !isSet {
		delete(model.Values(values).Below(e.key[:len(e.key)-1]), e.key.Last())
		return
	}
	for _, name := range e.key[:len(e.key)-1] {
		values = jsontree.Child(values, name)
	}
	values[e.key.Last()] = helmvalues.CloneValue(value)
}

func filterTemplates(loaded *chart.Chart, files map[string]bool) *chart.Chart {
	filtered := &chart.Chart{Metadata: loaded.Metadata, Files: loaded.Files}
	directory := loaded.ChartFullPath()
	for _, file := range loaded.Templates {
		if files[path.Join(directory, file.Name)] {
			filtered.Templates = append(filtered.Templates, file)
		}
	}
	for _, subchart := range loaded.Dependencies() {
		filtered.AddDependency(filterTemplates(subchart, files))
	}
	return filtered
}

// canRenderAlone reports whether files render the same output without the other templates of the chart.
func (p *probe) canRenderAlone(files []string) bool {
	unknown := slices.DeleteFunc(slices.Clone(files), func(file string) bool { _, known := p.rendersAlone.Load(file); return known })
	if len(unknown) > 0 {
		alone, err := p.render(nil, unknown)
		for _, file := range unknown {
			p.rendersAlone.Store(file, err == nil && alone[file] == p.base[file])
		}
	}
	return !slices.ContainsFunc(files, func(file string) bool { isIndependent, _ := p.rendersAlone.Load(file); return isIndependent == false })
}

// findChangedFiles returns the new output of each template that edits change. If only is not nil, it may omit other templates.
func (p *probe) findChangedFiles(edits []edit, only []string) (map[string]string, error) {
	if slices.ContainsFunc(edits, p.isSubchartToggle) || len(only) > len(p.base)/2 || !p.canRenderAlone(only) {
		only = nil
	}
	files, err := p.render(edits, only)
	if only != nil && isMissingTemplate(err) {
		return p.findChangedFiles(edits, nil)
	}
	if err != nil {
		return nil, err
	}
	for name := range p.base {
		if _, found := files[name]; !found && only == nil {
			files[name] = ""
		}
	}
	maps.DeleteFunc(files, func(name, text string) bool { return text == p.base[name] })
	return files, nil
}

// isMissingTemplate reports whether err is about a named template that a partial render omitted.
func isMissingTemplate(err error) bool {
	return err != nil && (strings.Contains(err.Error(), "no template ") || strings.Contains(err.Error(), "no such template "))
}

// changesLikelyReader reports whether e changes a template that probably reads its key. A false result is inconclusive.
func (p *probe) changesLikelyReader(e edit) bool {
	return !p.isMonolithic() && slices.ContainsFunc(p.outline.findLikelyReaders(e.key, p.base), func(file string) bool {
		files, err := p.render([]edit{e}, []string{file})
		return !isMissingTemplate(err) && (err != nil || files[file] != p.base[file]) && p.canRenderAlone([]string{file})
	})
}

// editResult is the effect of one edit on a render.
type editResult struct {
	key     model.Key
	changed map[string]string
	err     error
}

// bisect returns the result of each edit that changes the output or causes an error. It applies all edits together, then each half to
// the changed files, so that any number of edits without effect cost one render.
func (p *probe) bisect(edits []edit, only []string) []editResult {
	if len(edits) == 0 {
		return nil
	}
	changed, err := p.findChangedFiles(edits, only)
	switch {
	case err == nil && len(changed) == 0:
		return nil
	case len(edits) == 1:
		return []editResult{{edits[0].key, changed, err}}
	case err == nil:
		only = slices.Sorted(maps.Keys(changed))
	}
	groupSize, concurrency := (len(edits)+1)/2, 1
	switch {
	case len(edits) <= maxUnsplitEdits && p.isMonolithic():
		groupSize, concurrency = 1, runtime.GOMAXPROCS(0)
	case len(edits) <= 8:
		// Each render allocates a copy of the chart's output, so only small sets are rendered concurrently.
		concurrency = 2
	}
	groups := slices.Collect(slices.Chunk(edits, groupSize))
	return slices.Concat(parallel.MapLimit(concurrency, groups, func(group []edit) []editResult { return p.bisect(group, only) })...)
}

// maxUnsplitEdits is the size of the largest group whose edits are rendered one by one in a monolithic chart. Most of them change the
// output, so that halving would double the number of renders.
const maxUnsplitEdits = 16

// isMonolithic reports whether so few templates produce the output that a partial render saves little, as with a library chart.
func (p *probe) isMonolithic() bool { return len(p.base) <= maxLikelyReaders }

// findUnreadKeys returns the keys of the edits that do not change the output.
func (p *probe) findUnreadKeys(edits []edit) (keys []model.Key) {
	var undecided []edit
	for i, isRead := range parallel.Map(edits, func(e edit) bool { return p.isSubchartToggle(e) || p.changesLikelyReader(e) }) {
		if !isRead {
			undecided = append(undecided, edits[i])
		}
	}
	read := p.bisect(undecided, nil)
	for _, e := range undecided {
		if !slices.ContainsFunc(read, func(o editResult) bool { return slices.Equal(o.key, e.key) }) {
			keys = append(keys, e.key)
		}
	}
	return keys
}
