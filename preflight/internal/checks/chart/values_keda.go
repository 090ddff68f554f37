package chart

import (
	"cmp"
	"slices"
	"strings"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/checks/internal/chartmeta"
	"keda-preflight/preflight/internal/checks/internal/kedastate"
	"keda-preflight/preflight/internal/input"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
)

// checkRemovedKEDAValues compares the values of KEDA's chart with the matrix, so it needs neither version of the chart.
func checkRemovedKEDAValues(p *analysis.Pass) []model.Finding {
	unit, subchart := kedastate.FindChartOrSubchart(p)
	if unit == nil && !kedastate.IsUnderReview(p) {
		return nil
	}
	sources := kedastate.ListValueSources(p)
	if len(sources) == 0 {
		return nil
	}
	prefix := subchart.Key
	if unit == nil {
		if key := kedastate.ListReleasesWithValues(p)[0].KEDAKey; key != "" {
			prefix = model.Key{key}
		}
	}
	isSet := func(path string) bool {
		return slices.ContainsFunc(sources, func(source kedastate.ChartValues) bool { return source.Has(path) })
	}
	chart := findKEDAChartVersion(p)
	subject := chartmeta.NewKEDASubject(chart)
	var findings []model.Finding
	specifiedPaths, removedPaths := map[string]bool{}, map[string]bool{}
	for _, source := range sources {
		for _, path := range source.Paths {
			specifiedPaths[path] = true
			value, isRemoved := p.Matrix.DroppedValue(chart, path)
			if !isRemoved || removedPaths[value.Path] {
				continue
			}
			removedPaths[value.Path] = true
			// A removed value is harmless if its replacement is set too.
			if !slices.ContainsFunc(value.NewPaths, isSet) {
				findings = append(findings, reportRemovedValue(subject, prefix, value, source))
			}
		}
	}
	if !kedastate.HasChartRules(chart) && len(specifiedPaths) > 0 {
		p.RecordMissing(input.Name(subject.Name), &model.MissingData{
			Reason:      "the matrix does not list the values that this chart reads",
			Remediation: "upgrade keda-preflight",
			Kind:        model.BeyondMatrix,
		})
	}
	return analysis.PassIfEmpty(findings, subject, kedaValuesUsed.With(len(specifiedPaths)))
}

// findKEDAChartVersion returns the version of KEDA's chart after the change, or zero.
func findKEDAChartVersion(p *analysis.Pass) matrix.Version {
	parseVersion := func(text string) matrix.Version {
		version, _ := matrix.ParseVersion(text) // An invalid version is treated as one that is not in the matrix.
		return version
	}
	if unit, subchart := kedastate.FindChartOrSubchart(p); unit != nil {
		return parseVersion(subchart.Version)
	}
	if keda := p.Change().KEDA; keda != nil {
		newest, _ := p.Matrix.ChartFor(keda.Version)
		return cmp.Or(keda.Chart, newest.Version)
	}
	if releases := kedastate.ListReleasesWithValues(p); len(releases) > 0 && releases[0].KEDAKey == "" {
		return parseVersion(releases[0].ChartVersion)
	}
	if operators := p.Read(input.Operators).Value; len(operators) > 0 {
		return operators[0].Chart
	}
	return matrix.Version{}
}

// reportRemovedValue names each value below prefix, the key of KEDA's chart in its parent chart.
func reportRemovedValue(subject model.Subject, prefix model.Key, value matrix.DroppedValue, source kedastate.ChartValues) model.Finding {
	addPrefix := func(path string) string { return strings.Join(prefix.With(path), ".") }
	path := addPrefix(value.Path)
	key := model.Key(strings.Split(path, "."))
	finding := model.Finding{
		Status:      model.Warn,
		Subject:     subject,
		Source:      model.Location{Origin: source.Release},
		Path:        key.Pointer(),
		ValueKeys:   []model.Key{key},
		Reason:      valueUnused.With(unusedValues{Key: path, Count: 1, StoredIn: source.Release}),
		Evidence:    []message.Message{removedSince.With(value.Since)},
		Remediation: message.Join(": ", message.Verbatim(path), message.Verbatim(value.Advice)),
	}
	if len(value.NewPaths) > 0 {
		finding.Remediation = moveValue.With(valueMove{path, lists.Map(value.NewPaths, addPrefix)})
	}
	if len(value.NewPaths) == 1 && source.Release == "" {
		finding.Edits = []model.Edit{newValueMove(key, strings.Split(addPrefix(value.NewPaths[0]), "."))}
	}
	return finding
}
