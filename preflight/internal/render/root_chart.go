package render

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/placeholder"
	"keda-preflight/preflight/internal/render/helm/charts"
	"keda-preflight/preflight/internal/render/renderer"
	"keda-preflight/preflight/internal/source"
	"keda-preflight/preflight/internal/source/fetch/gitrepo"
)

// testValuesPattern matches the values files with which chart-testing installs a chart.
const testValuesPattern = "ci/*-values.yaml"

// probeKey is a top-level value that no chart defines.
const probeKey = "kedaPreflightProbe"

// No values can fix these.
var templateSyntaxError = regexp.MustCompile(
	`function "\w+" not defined|unexpected (EOF|"|\{\{|unterminated)|unclosed action|missing value for`,
)

// renderRootChart renders a chart that no owner references: once for each of its test values files, or else with its defaults.
func (t *task) renderRootChart(ctx context.Context) (units []*model.Unit, err error) {
	tree := gitrepo.Tree{Root: t.Entry.Input.Root, Local: true}
	directory, _ := filepath.Rel(tree.Root, t.Entry.Path)
	chart, err := t.LoadChart(ctx, tree, directory)
	if err != nil || chart.IsLibrary() {
		return nil, err
	}
	valueFiles, _ := fs.Glob(os.DirFS(t.Entry.Path), testValuesPattern) // The pattern is valid.
	if len(valueFiles) == 0 {
		unit, err := t.renderWithDefaults(ctx, chart)
		return []*model.Unit{unit}, err
	}
	for _, name := range valueFiles {
		t.ValueFiles = nil
		values, err := renderer.ReadValueFiles(ctx, t.NewTreeReader(tree, directory), []string{name}, false)
		if err != nil {
			return nil, err
		}
		unit, err := t.renderWithValues(ctx, chart, values, name)
		if err != nil && !errors.Is(err, renderer.ErrDeferred) {
			return nil, err
		}
		units = append(units, unit)
	}
	if t.DefersRendering {
		return nil, renderer.ErrDeferred
	}
	return units, nil
}

// renderWithDefaults also renders the chart with its blank defaults set, to show which fields depend on them.
func (t *task) renderWithDefaults(ctx context.Context, chart *charts.Chart) (*model.Unit, error) {
	unit, err := t.renderWithValues(ctx, chart, nil, "")
	if err != nil || unit.IsUnrendered() {
		return unit, err
	}
	unit.DefaultsOnly = &model.DefaultsOnly{Directory: t.Entry.Name, ProbeObjects: unit.Objects}
	values := fillBlankValues(unit.Chart.Defaults)
	if t.root.declaresOwners {
		// An owner that receives all of .Values depends on keys that the defaults do not even list.
		values[probeKey] = placeholder.For("value")
	}
	if len(values) > 0 {
		unit.DefaultsOnly.ProbeObjects = nil
		probeChart := chart.Copy()
		probeChart.SkipSchemas()
		// If the probe does not render, any field may depend on those values.
		if probe, err := t.renderWithValues(ctx, probeChart, values, ""); err == nil {
			unit.DefaultsOnly.ProbeObjects = probe.Objects
		}
	}
	return unit, nil
}

// fillBlankValues returns a placeholder for each value of defaults that is null or an empty string.
func fillBlankValues(defaults map[string]any) map[string]any {
	values := map[string]any{}
	for key, value := range defaults {
		nested, _ := value.(map[string]any)
		if filled := fillBlankValues(nested); len(filled) > 0 {
			values[key] = filled
		} else if value == nil || value == "" {
			values[key] = placeholder.For("value")
		}
	}
	return values
}

// renderWithValues returns an unresolved unit if other values may render the chart. valueFile may be empty.
func (t *task) renderWithValues(ctx context.Context, chart *charts.Chart, values map[string]any, valueFile string) (*model.Unit, error) {
	// Nothing says that it is installed here, or under which name.
	target := t.Cluster.ReleaseTarget(chart.Name(), t.Namespace, t.Namespace)
	target.Values = values
	unit, err := t.RenderChart(ctx, chart.Copy(), target)
	if err != nil {
		return nil, err
	}
	stub, valuesName := t.newRootUnit(), "its defaults"
	if valueFile != "" {
		unit.Name, valuesName = unit.Name+" with "+valueFile, valueFile
	}
	unit.Name, unit.Source, unit.File = t.Entry.Name+" ("+unit.Name+")", stub.Source, stub.Source.File
	unit.Applier = t.GetApplier(model.Helm)
	if renderErrors := unit.Chart.RenderErrors; len(renderErrors) > 0 && !templateSyntaxError.MatchString(renderErrors[0].Message) {
		stub.MissingData = &model.MissingData{
			Reason: "is a chart that does not render with " + valuesName + ": " + renderErrors[0].Message,
			Kind:   model.UnrenderedChart, Detail: t.Entry.Name,
		}
		return stub, nil
	}
	return unit, nil
}

// dependsOnUnsetValues reports whether owner comes from a root chart that nothing gives values, and changes when those are set.
func (t *task) dependsOnUnsetValues(owner *model.Object) bool {
	if t.Owner != nil || t.Entry.Kind != source.Chart || len(t.Units) == 0 || t.Units[0].DefaultsOnly == nil {
		return t.HasUnsetValues
	}
	return !slices.ContainsFunc(t.Units[0].DefaultsOnly.ProbeObjects, func(probe *model.Object) bool {
		return bytes.Equal(probe.JSON, owner.JSON)
	})
}
