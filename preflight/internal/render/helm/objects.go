package helm

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/release"

	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/redact"
	"keda-preflight/preflight/internal/render/helm/charts"
	"keda-preflight/preflight/internal/render/helm/helmvalues"
	"keda-preflight/preflight/internal/source/manifest"
)

// NotesFile is the template that Helm prints and does not apply.
const NotesFile = "NOTES.txt"

// renderObjects performs the steps of Helm's install and upgrade up to the creation of the manifest.
func (j *Job) renderObjects() (out Output) {
	redactor := j.NewRedactor()
	fail := func(renderErrors []model.RenderError) Output {
		out.Errors = renderErrors
		return out
	}
	if renderErrors := findMissingDependencies(j.Chart.Build()); len(renderErrors) > 0 {
		return fail(renderErrors)
	}
	loaded, values, err := j.Prepare(j.Values)
	if err != nil {
		return fail(ConvertTemplateError(err, redactor))
	}
	out.Defaults, out.Subcharts = j.getDefaults(loaded), j.listSubcharts(loaded)
	validator := &schemaValidator{renderer: j.Renderer, noFetch: j.NoFetch, redactor: redactor}
	renderErrors := validator.validateChart(loaded, values)
	out.ExternalRefs, out.Fetched, out.MissingData = validator.externalRefs, validator.fetched, validator.missing
	if len(renderErrors) > 0 {
		return fail(renderErrors)
	}
	lookups := &lookups{results: j.LookupResults}
	files, err := j.engine().renderTemplates(j, loaded, values, lookups)
	out.PendingLookups = lookups.pending
	if err != nil {
		return fail(ConvertTemplateError(err, redactor))
	}
	stored := &release.Release{
		Name: j.Release.Name, Namespace: j.Release.Namespace, Version: j.Release.Revision, Chart: loaded, Config: j.Values,
		Info: &release.Info{Status: release.StatusDeployed, Notes: files[path.Join(loaded.Name(), "templates", NotesFile)]},
	}
	maps.DeleteFunc(files, func(name, _ string) bool { return strings.HasSuffix(name, NotesFile) })
	objects, err := j.parseObjects(files, stored)
	if err != nil {
		return fail(ConvertTemplateError(err, redactor))
	}
	out.CRDFiles = j.listCRDFiles(loaded)
	if !j.ErrorsOnly {
		out.Objects, out.StoredSize = objects, estimateStoredSize(j.engine().releaseRecord(stored))
	}
	return out
}

// NewRedactor returns a redactor for the values of the job and the data that its lookups return.
func (j *Job) NewRedactor() *redact.Redactor {
	redactor := &redact.Redactor{}
	redactor.Add(j.Values)
	charts.Walk(j.Chart.Build(), func(c *chart.Chart) {
		redactor.AddPublic(c.Schema)
		for _, file := range c.Templates {
			redactor.AddPublic(file.Data)
			redactor.AddPublic([]byte(path.Join(c.ChartFullPath(), file.Name)))
		}
	})
	for _, result := range j.LookupResults {
		for _, object := range result.Objects {
			redactor.Add(object["data"])
		}
	}
	return redactor
}

// addLookupSecrets adds the data of the Secrets that the job's lookups return.
func (j *Job) addLookupSecrets(secrets *redact.Redactor) {
	for _, result := range j.LookupResults {
		for _, object := range result.Objects {
			if result.Query.Is("", "Secret") {
				secrets.Add(object["data"])
			}
		}
	}
}

// Prepare returns the chart with the subcharts that supplied enables, and the coalesced values for its templates.
func (j *Job) Prepare(supplied map[string]any) (*chart.Chart, map[string]any, error) {
	loaded, err := j.processDependencies(supplied)
	if err != nil {
		return nil, nil, err
	}
	undefineFunctions(loaded, j.Renderer.MissingFunctions)
	values, err := j.engine().coalesceValues(loaded, supplied)
	if j.AdvanceClock {
		ReplaceFunctions(loaded, advancedClockFunctions)
		ReplaceFunctionsInValues(values, advancedClockFunctions)
	}
	return loaded, values, err
}

func (j *Job) processDependencies(supplied map[string]any) (*chart.Chart, error) {
	loaded := j.Chart.Build()
	if j.Stored {
		return loaded, nil
	}
	if j.KeepsDefaults {
		current, err := j.Current.processDependencies(j.Current.Values)
		if err != nil {
			return nil, err
		}
		current.SetDependencies() // A record contains no subcharts.
		if loaded.Values, err = j.engine().coalesceValues(current, j.Current.Values); err != nil {
			return nil, err
		}
	}
	return j.engine().processDependencies(loaded, helmvalues.Clone(supplied))
}

// listSubcharts returns the chart and its enabled subcharts, parents first.
func (j *Job) listSubcharts(loaded *chart.Chart) (all []model.Subchart) {
	var visit func(key model.Key, name string, c *chart.Chart, tree ChartTree)
	visit = func(key model.Key, name string, c *chart.Chart, tree ChartTree) {
		all = append(all, model.Subchart{Key: key, Name: name, Version: c.Metadata.Version, AppVersion: c.Metadata.AppVersion})
		for _, subchart := range c.Dependencies() {
			if child, found := tree.FindSubchart(subchart.Name()); found {
				visit(key.With(subchart.Name()), child.Root.Name(), subchart, child)
			}
		}
	}
	visit(nil, loaded.Name(), loaded, j.Chart)
	return all
}

// FindSubchart returns the subchart with the given values key, which is its alias if it has one.
func (f ChartTree) FindSubchart(key string) (ChartTree, bool) {
	for _, dependency := range f.Root.Metadata.Dependencies {
		if dependency.Alias == key {
			key = dependency.Name
			break
		}
	}
	return lists.Find(f.Subcharts, func(subchart ChartTree) bool { return subchart.Root.Name() == key })
}

// parseObjects returns the objects of the rendered files in Helm's order, and fills in the release's manifest and hooks.
func (j *Job) parseObjects(files map[string]string, stored *release.Release) ([]*model.Object, error) {
	hooks, manifests, err := j.engine().sortManifests(files)
	if err != nil {
		return nil, err
	}
	var all []*model.Object
	var parseErrors []error
	add := func(template, text, hook string) {
		objects, err := manifest.Parse([]byte(text), template)
		parseErrors = append(parseErrors, err)
		for _, object := range objects {
			object.Source, object.Hook = model.Location{File: template}, hook
		}
		all = append(all, objects...)
	}
	var text strings.Builder
	for _, rendered := range manifests {
		fmt.Fprintf(&text, "---\n# Source: %s\n%s\n", rendered.Name, rendered.Content)
		add(rendered.Name, rendered.Content, "")
	}
	for _, hook := range hooks {
		events := strings.Join(slices.Compact(lists.Map(hook.Events, release.HookEvent.String)), ",")
		if events != string(release.HookTest) {
			add(hook.Path, hook.Manifest, events)
		}
	}
	stored.Manifest, stored.Hooks = text.String(), hooks
	return all, cmp.Or(parseErrors...)
}
