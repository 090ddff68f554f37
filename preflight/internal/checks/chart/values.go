package chart

import (
	"bytes"
	"slices"
	"strings"

	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/checks/internal/helmvalues"
	"keda-preflight/preflight/internal/checks/internal/kedastate"
	"keda-preflight/preflight/internal/checks/internal/units"
	"keda-preflight/preflight/internal/input"
	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
)

// ValuesCheck reports the Helm values that have an effect with the installed chart, and none after the upgrade.
var ValuesCheck = analysis.Check{
	ID:    "chart.values",
	Title: "Does each value still have an effect after the upgrade?",
	Reads: input.Of(kedastate.ValueInputs, input.Current, input.UnusedValues),
	Run:   checkValues,
}

func checkValues(p *analysis.Pass) []model.Finding {
	kedaFindings := checkRemovedKEDAValues(p)
	kedaUnit, _ := kedastate.FindChartOrSubchart(p)
	var findings []model.Finding
	for _, unit := range units.RenderedCharts(p) {
		findings = append(findings, checkSuppressedObjects(p, unit)...)
		findings = append(findings, checkDiscardedValues(unit)...)
		if unit == kedaUnit {
			kedaFindings = mergeValueFindings(kedaFindings, checkUnusedValues(p, unit))
		} else {
			findings = append(findings, checkUnusedValues(p, unit)...)
		}
	}
	findings = append(kedaFindings, findings...)
	switch {
	case len(findings) == 0:
		return analysis.Skip(noValues)
	case slices.ContainsFunc(findings, model.Finding.IsProblem):
		return slices.DeleteFunc(findings, func(f model.Finding) bool { return f.Status == model.Pass })
	}
	return findings
}

// mergeValueFindings prefers the matrix's finding about a value of KEDA's chart, because its remediation is more specific.
func mergeValueFindings(fromMatrix, fromRendering []model.Finding) []model.Finding {
	merged := slices.Clone(fromMatrix)
	for _, finding := range fromRendering {
		overlaps := func(other model.Finding) bool {
			return other.IsProblem() && (strings.HasPrefix(finding.Path+"/", other.Path+"/") || strings.HasPrefix(other.Path, finding.Path+"/"))
		}
		if finding.IsProblem() && !slices.ContainsFunc(fromMatrix, overlaps) {
			merged = append(lists.Filter(merged, model.Finding.IsProblem), finding)
		}
	}
	return merged
}

// checkSuppressedObjects reports the installed objects that are deleted only because the old chart's defaults are reused.
// An object that is not installed is not reported, because keeping it disabled is the purpose of reusing them.
func checkSuppressedObjects(p *analysis.Pass, unit *model.Unit) []model.Finding {
	suppressed := unit.Chart.SuppressedObjects
	if len(suppressed) == 0 {
		return nil
	}
	current := p.Get(input.Current, unit).Value
	if current == nil {
		return nil
	}
	var names []string
	status := model.Warn
	for _, installed := range current.Objects {
		isSame := func(ref model.Ref) bool { return ref.Kind == installed.Kind && ref.Name == installed.Name }
		hasLongerName := func(ref model.Ref) bool {
			return ref.Kind == installed.Kind && strings.HasPrefix(ref.Name, installed.Name)
		}
		switch {
		case installed.Hook != "" || slices.ContainsFunc(unit.Objects, func(object *model.Object) bool { return isSame(object.Ref) }):
			continue
		case slices.ContainsFunc(suppressed, isSame):
			status = model.Fail
		case !slices.ContainsFunc(suppressed, hasLongerName):
			continue
		}
		names = append(names, installed.Kind+" "+installed.Name)
	}
	if len(names) == 0 {
		return nil
	}
	slices.Sort(names)
	finding := analysis.NewUnitFinding(unit, status, objectsSuppressed.With(newNamedItems(names)))
	finding.Evidence, finding.Remediation = lists.Map(names, message.Verbatim), suggestNewDefaults(unit)
	return []model.Finding{finding}
}

// checkDiscardedValues reports the stored values that an upgrade omits. If it omits fewer values that the chart defines
// than it specifies, that is treated as a deliberate edit or a move to new keys.
func checkDiscardedValues(unit *model.Unit) []model.Finding {
	var keys []model.Key
	chart, definedCount := unit.Chart, 0
	for key, value := range chart.DiscardedValues.Leaves() {
		defaultValue, hasDefault := chart.Defaults.At(key)
		_, isSpecified := chart.Values.At(key)
		if isSpecified || bytes.Equal(jsontree.Encode(value), jsontree.Encode(defaultValue)) {
			continue
		}
		keys = append(keys, key)
		parent, _ := chart.Defaults.At(key[:len(key)-1])
		// An empty map in the defaults accepts any key.
		parentMap, isMap := parent.(map[string]any)
		if hasDefault || isMap && len(parentMap) == 0 {
			definedCount++
		}
	}
	if definedCount == 0 || definedCount < countValues(chart) {
		return nil
	}
	names := lists.Map(keys, model.Key.String)
	slices.Sort(names)
	return []model.Finding{{
		Status:      model.Warn,
		Subject:     unit.Subject(),
		ValueKeys:   keys,
		Reason:      valuesDiscarded.With(newNamedItems(names)),
		Evidence:    lists.Map(names, message.Verbatim),
		Remediation: reuseOrReset,
	}}
}

func countValues(chart *model.Chart) (count int) {
	for range chart.Values.Leaves() {
		count++
	}
	return count
}

// checkUnusedValues reports the values that affect the output of the installed chart, and not that of the new one.
func checkUnusedValues(p *analysis.Pass, unit *model.Unit) []model.Finding {
	valueCount := countValues(unit.Chart)
	if valueCount == 0 {
		return nil
	}
	current := p.Get(input.Current, unit)
	switch {
	case current.Value == nil && current.Complete:
		return nil
	case current.Value == nil || current.Value.Chart == nil:
		isStored := current.Value != nil && current.Value.Stored
		return []model.Finding{{Status: model.Skipped, Subject: unit.Subject(), Reason: noCurrentChart, Remark: isStored}}
	}
	var findings []model.Finding
	unused := p.Get(input.UnusedValues, unit.Chart).Value
	for _, group := range lists.GroupBy(unused, func(value model.UnusedValue) string { return findGroupKey(unit.Chart, value).Pointer() }) {
		finding := reportUnusedValues(unit, group)
		if current.Value.Stored {
			finding.Source = model.Location{Origin: current.Value.Origin}
		}
		findings = append(findings, finding)
	}
	return analysis.PassIfEmpty(findings, unit.Subject(), valuesUsed.With(valueCount))
}

// findGroupKey returns the same key for the values below one key that the chart removed, or in one map of user-defined keys.
func findGroupKey(chart *model.Chart, value model.UnusedValue) model.Key {
	if value.Retyped != nil {
		return value.Retyped.Key
	}
	for depth := len(value.Key); depth > 0; depth-- {
		if len(chart.Defaults.Below(value.Key[:depth])) > 0 {
			return value.Key[:min(depth+1, len(value.Key))]
		}
	}
	return value.Key[:min(1, len(value.Key))]
}

func reportUnusedValues(unit *model.Unit, group []model.UnusedValue) model.Finding {
	if retyped := group[0].Retyped; retyped != nil {
		reason := valueTypeChanged.With(typeChange{retyped.Key.String(), retyped.Expected, retyped.Specified})
		return newValueFinding(unit, retyped.Key, reason, helmvalues.SuggestTypeChange(*retyped))
	}
	parent := group[0].Key
	for _, value := range group {
		for !value.Key.Under(parent) {
			parent = parent[:len(parent)-1]
		}
	}
	reason := valueUnused.With(unusedValues{Key: parent.String(), Count: len(group)})
	finding := newValueFinding(unit, parent, reason, suggestValueMoves(parent, group))
	finding.Edits = listValueMoves(unit.Chart, parent, group)
	if len(group) > 1 {
		finding.Evidence = lists.Map(group, func(value model.UnusedValue) message.Message { return message.Verbatim(value.Key.String()) })
	}
	return finding
}

func newValueFinding(unit *model.Unit, key model.Key, reason, remediation message.Message) model.Finding {
	finding := analysis.NewUnitFinding(unit, model.Warn, reason)
	finding.Path, finding.ValueKeys = key.Pointer(), []model.Key{key}
	finding.Remediation, finding.Cause = remediation, helmvalues.NewCause(unit, key)
	return finding
}

// listValueMoves returns nil unless every value has exactly one new key, which is not set yet.
func listValueMoves(chart *model.Chart, parent model.Key, group []model.UnusedValue) (edits []model.Edit) {
	for _, value := range group {
		if len(value.MovedTo) != 1 {
			return nil
		}
		if _, isSet := chart.Values.At(value.MovedTo[0]); isSet {
			return nil
		}
		edits = append(edits, newValueMove(value.Key, value.MovedTo[0]))
	}
	// A parent that moves with all its values keeps their order and comments.
	leafCount := 0
	for range chart.Values.Below(parent).Leaves() {
		leafCount++
	}
	if newParent := findNewParent(parent, group); newParent != nil && leafCount == len(group) {
		if _, isSet := chart.Values.At(newParent); !isSet {
			return []model.Edit{newValueMove(parent, newParent)}
		}
	}
	return edits
}

func newValueMove(from, to model.Key) model.Edit {
	return model.Edit{Operation: model.MoveField, From: from.Pointer(), Path: to.Pointer(), InValues: true}
}

func suggestValueMoves(parent model.Key, group []model.UnusedValue) message.Message {
	if newParent := findNewParent(parent, group); newParent != nil && len(group) > 1 {
		return moveValues.With(valueMove{parent.String(), []string{newParent.String()}})
	}
	var steps []message.Message
	var removedKeys []string
	for _, value := range group {
		if len(value.MovedTo) == 0 {
			removedKeys = append(removedKeys, value.Key.String())
		} else {
			steps = append(steps, moveValue.With(valueMove{value.Key.String(), lists.Map(value.MovedTo, model.Key.String)}))
		}
	}
	if len(removedKeys) > 0 {
		steps = append(steps, readNotes.With(newNamedItems(removedKeys)))
	}
	return message.Join("; ", steps...)
}

// findNewParent returns the key below which every value has the relative key that it had below parent, or nil.
func findNewParent(parent model.Key, group []model.UnusedValue) (newParent model.Key) {
	for _, value := range group {
		suffix := value.Key[len(parent):]
		if len(value.MovedTo) != 1 || len(value.MovedTo[0]) <= len(suffix) {
			return nil
		}
		newKey := value.MovedTo[0]
		if newParent == nil {
			newParent = newKey[:len(newKey)-len(suffix)]
		}
		if !slices.Equal(newParent.With(suffix...), newKey) {
			return nil
		}
	}
	return newParent
}
