package fix

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/render/kustomize"
)

// listValueSites returns the nodes that supply the unit's Helm values, in the order in which they are merged.
func (w *Workspace) listValueSites(unit *model.Unit) (sites []site) {
	var visited []*sourceFile
	names := unit.Chart.ValueFiles
	if isFromFlags := unit.Node == nil; isFromFlags {
		names = w.valueFiles
	}
	for _, name := range names {
		file := w.openFile(name)
		if slices.Contains(visited, file) || kustomize.IsKustomization(name) {
			continue
		}
		visited = append(visited, file)
		for _, s := range file.listSites() {
			if s.getText("/kind") == "" || s.getText(apiVersionPointer) == "" {
				sites = append(sites, s)
			} else if s.getText("/kind") == "ConfigMap" && isReferenced(unit, s.getText("/metadata/name")) {
				data, _ := jsontree.At(s.value, "/data").(map[string]any)
				for _, key := range slices.Sorted(maps.Keys(data)) {
					sites = append(sites, s.listValuesAt(jsontree.Join("/data", key))...)
				}
			}
		}
	}
	if unit.Owner == nil {
		return sites
	}
	ownerSites, _ := w.listObjectSites(unit.Owner) // The values of a generated owner have no site.
	for _, s := range ownerSites {
		for _, pointer := range listInlineValues(unit) {
			if isWithin(s.mount, pointer) {
				sites = append(sites, s.listValuesAt(pointer[len(s.mount):])...)
			}
		}
	}
	return sites
}

func isReferenced(unit *model.Unit, configMap string) bool {
	return unit.Node != nil && slices.ContainsFunc(unit.Node.References, func(object *model.Object) bool { return object.Name == configMap })
}

// listInlineValues returns the pointers at which the unit's owner can have values for its chart.
func listInlineValues(unit *model.Unit) []string {
	pointers := []string{"/spec/values"}
	for _, source := range append(listChartSources(unit), "/spec/source") {
		pointers = append(pointers, source+"/helm/values", source+"/helm/valuesObject", source+"/helm/parameters")
	}
	return pointers
}

// listChartSources returns the pointers to the items of an Application's spec.sources that may render the unit's chart.
// A chart's directory need not have the chart's name, so the only source with Helm options is also a match.
func listChartSources(unit *model.Unit) (pointers []string) {
	var withOptions []string
	sources, _ := jsontree.At(unit.Owner.Map(), "/spec/sources").([]any)
	for index, source := range sources {
		pointer := jsontree.Item("/spec/sources", index)
		if path.Base(fmt.Sprint(cmp.Or(jsontree.At(source, "/chart"), jsontree.At(source, "/path")))) == unit.Chart.Name {
			pointers = append(pointers, pointer)
		}
		if jsontree.At(source, "/helm") != nil {
			withOptions = append(withOptions, pointer)
		}
	}
	if len(pointers) == 0 && len(withOptions) == 1 {
		return withOptions
	}
	return pointers
}

// listValuesAt returns the site of the mapping, the YAML string or the list of parameters at pointer, if there is one.
func (s site) listValuesAt(pointer string) []site {
	if embedded, isYAML := s.parseEmbedded(pointer); isYAML {
		return []site{embedded}
	}
	switch values := jsontree.At(s.value, pointer).(type) {
	case map[string]any, []any:
		return []site{{scope: s.scope, root: s.root + pointer, value: values}}
	}
	return nil
}

// mapValueEdits converts edits of a unit's Helm values to edits of the documents that set them.
func (w *Workspace) mapValueEdits(unit *model.Unit, edits []model.Edit) (mapped []fileEdit, err error) {
	sites := w.listValueSites(unit)
	for _, edit := range edits {
		indexes := selectValueSites(sites, edit)
		if len(indexes) == 0 {
			return nil, fmt.Errorf("no local YAML document sets the value %s of %s", jsontree.Field(cmp.Or(edit.From, edit.Path)), unit.Name)
		}
		for _, index := range indexes {
			s := &sites[index]
			if edit.Operation == model.SetField && strings.Contains(s.getValueText(edit.Path), "$") {
				return nil, fmt.Errorf("%s: the value %s is set by a variable", s.file.name, jsontree.Field(edit.Path))
			}
			applyEdit := s.applyToValues
			if s.isParameterList() {
				applyEdit = s.applyToParameters
			}
			siteEdits, err := applyEdit(edit)
			if err != nil {
				return nil, err
			}
			mapped = append(mapped, siteEdits...)
		}
	}
	return mapped, nil
}

// getValueText returns the string that the site has for the Helm value at pointer, or "".
func (s site) getValueText(pointer string) string {
	if indexes := s.findParameters(pointer); len(indexes) > 0 {
		pointer = jsontree.Item("", indexes[len(indexes)-1]) + "/value"
	}
	return s.getText(pointer)
}

// countMissingKeys returns the number of last keys of the Helm value at pointer that the site does not have.
func (s site) countMissingKeys(pointer string) (missingCount int) {
	if !s.isParameterList() {
		_, missingCount, _ = s.translate(nil, pointer)
		return missingCount
	}
	for ; pointer != "" && len(s.findParameters(pointer)) == 0; pointer, _ = jsontree.Cut(pointer) {
		missingCount++
	}
	return missingCount
}

// selectValueSites returns every site that has a value to remove or move. For a value to set, it returns the last
// of those that have the most of its path.
func selectValueSites(sites []site, edit model.Edit) (indexes []int) {
	fewestMissing := 0
	for index, s := range sites {
		missingCount := s.countMissingKeys(cmp.Or(edit.From, edit.Path))
		switch {
		case edit.Operation == model.SetField && (indexes == nil || missingCount <= fewestMissing):
			indexes, fewestMissing = []int{index}, missingCount
		case edit.Operation != model.SetField && missingCount == 0:
			indexes = append(indexes, index)
		}
	}
	return indexes
}

// applyToValues also removes the parents that the edit leaves empty.
func (s *site) applyToValues(edit model.Edit) (edits []fileEdit, err error) {
	for {
		applied, err := s.apply(edit)
		if err != nil {
			return nil, err
		}
		edits = append(edits, applied)
		parent, _ := jsontree.Cut(cmp.Or(edit.From, edit.Path))
		if fields, isMap := jsontree.At(s.value, parent).(map[string]any); parent == "" || !isMap || len(fields) > 0 {
			return edits, nil
		}
		edit = model.Edit{Operation: model.RemoveField, Path: parent, InValues: true}
	}
}
