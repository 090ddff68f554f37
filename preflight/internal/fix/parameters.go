package fix

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/model"
)

// isParameterList reports whether a site of Helm values is the helm.parameters of an Application, whose names are keys of --set.
func (s site) isParameterList() bool {
	_, isList := s.value.([]any)
	return isList
}

func formatParameterName(pointer string) string { return model.Key(jsontree.Steps(pointer)).String() }

// findParameters returns the indexes of the parameters that set the Helm value at pointer, or a part of it.
func (s site) findParameters(pointer string) (indexes []int) {
	parameters, _ := s.value.([]any)
	for index := range parameters {
		suffix, hasPrefix := strings.CutPrefix(s.getText(jsontree.Item("", index)+"/name"), formatParameterName(pointer))
		if hasPrefix && (suffix == "" || suffix[0] == '.' || suffix[0] == '[') {
			indexes = append(indexes, index)
		}
	}
	return indexes
}

// applyToParameters applies an edit of Helm values to a list of parameters.
func (s *site) applyToParameters(edit model.Edit) (edits []fileEdit, err error) {
	listEdits, err := s.convertToParameterEdits(edit)
	if err != nil {
		return nil, err
	}
	for _, listEdit := range listEdits {
		applied, err := s.apply(listEdit)
		if err != nil {
			return nil, err
		}
		edits = append(edits, applied)
	}
	return edits, nil
}

func (s site) convertToParameterEdits(edit model.Edit) (edits []model.Edit, err error) {
	name, indexes := formatParameterName(edit.Path), s.findParameters(cmp.Or(edit.From, edit.Path))
	var text string
	switch edit.Value.(type) {
	case map[string]any, []any:
		return nil, fmt.Errorf("%s: a parameter cannot set %s, which is not a scalar", s.file.name, name)
	default:
		text = fmt.Sprint(edit.Value)
	}
	if len(indexes) == 0 {
		return []model.Edit{{Operation: model.SetField, Path: "/-", Value: map[string]any{"name": name, "value": text}}}, nil
	}
	// A removal renumbers the later items.
	for _, index := range slices.Backward(indexes) {
		item := jsontree.Item("", index)
		switch edit.Operation {
		case model.SetField:
			edits = append(edits, model.Edit{Operation: model.SetField, Path: item + "/value", Value: text})
		case model.RemoveField:
			edits = append(edits, model.Edit{Operation: model.RemoveField, Path: item})
		case model.MoveField:
			newName := name + strings.TrimPrefix(s.getText(item+"/name"), formatParameterName(edit.From))
			edits = append(edits, model.Edit{Operation: model.SetField, Path: item + "/name", Value: newName})
		}
	}
	return edits, nil
}
