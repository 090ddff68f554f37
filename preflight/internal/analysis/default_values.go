package analysis

import (
	"maps"
	"reflect"
	"slices"

	"keda-preflight/preflight/internal/checkid"
	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
)

var needsValues = message.Reason[message.Message]("chart-needs-values", "depends on a value that its chart's defaults do not set: {{.}}")

// downgradeUnsetValues makes a failure unknown if it is in a chart that nothing gives values, and an unset value may cause it.
func downgradeUnsetValues(change *model.Change, check string, findings []model.Finding) {
	hasOnlyDefaults := func(unit *model.Unit) bool { return unit.DefaultsOnly != nil }
	if check == checkid.APIServed || !slices.ContainsFunc(change.Units, hasOnlyDefaults) {
		return
	}
	type key struct {
		model.Ref
		source model.Location
	}
	indexes := map[key][]int{}
	for i, finding := range findings {
		if finding.Status == model.Fail && finding.Path != "" && !finding.AboutKey {
			indexes[key{finding.Object, finding.Source}] = append(indexes[key{finding.Object, finding.Source}], i)
		}
	}
	for unit, object := range change.Objects() {
		for _, i := range indexes[key{object.Ref, object.Source}] {
			finding := &findings[i]
			if !hasOnlyDefaults(unit) || finding.Status != model.Fail || !dependsOnUnsetValue(unit.DefaultsOnly, object, finding.Path) {
				continue
			}
			missing := &model.MissingData{Kind: model.UnrenderedChart, Detail: unit.DefaultsOnly.Directory}
			finding.Status, finding.Reason, finding.Remediation = model.Unknown, needsValues.With(finding.Reason), RemediationFor(missing)
			finding.Cause, finding.Edits, finding.Patch = model.Cause{Name: "values of " + missing.Detail}, nil, ""
		}
	}
}

// dependsOnUnsetValue reports whether the field at path is absent, blank or has a null member, or changes when the blank defaults are set.
func dependsOnUnsetValue(chart *model.DefaultsOnly, object *model.Object, path string) bool {
	value := jsontree.At(object.Map(), path)
	fields, _ := value.(map[string]any)
	// A range over an empty list leaves its key null.
	hasNullField := slices.Contains(slices.Collect(maps.Values(fields)), nil)
	return value == nil || value == "" || hasNullField || !slices.ContainsFunc(chart.ProbeObjects, func(probe *model.Object) bool {
		return probe.Kind == object.Kind && probe.Source.File == object.Source.File && reflect.DeepEqual(jsontree.At(probe.Map(), path), value)
	})
}
