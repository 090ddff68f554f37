// Package locate finds the file, line and column that set the field of a finding: in the object's own document,
// a Kustomize patch, a Helm template or Helm values.
package locate

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"keda-preflight/preflight/internal/gitops"
	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/textfile"
)

// maxFiles limits the number of files that are read again. No code host shows more annotations than that.
const maxFiles = 1000

// ReadFunc returns the text of one of the user's files, or an error if path does not name one.
type ReadFunc func(path string) ([]byte, error)

// ReadRegularFile reads path from disk. It rejects a pipe or a device, which cannot be read a second time.
func ReadRegularFile(path string) ([]byte, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a regular file", path)
	}
	return textfile.Read(path, nil)
}

// Findings returns a copy of findings in which each new problem has the location of its field in FieldSource.
// If the field contains a Flux variable, SubstitutedBy names the Kustomizations that substitute it.
func Findings(findings []model.Finding, variants []*model.Facts, read ReadFunc) []model.Finding {
	located := slices.Clone(findings)
	pending := indexProblems(located)
	if len(pending.byObject) == 0 {
		return located
	}
	l := locator{read: read, files: map[string]*sourceFile{}}
	for _, variant := range variants {
		l.destination = variant.Change.Destination
		for _, unit := range variant.Change.Units {
			l.locateInUnit(unit, pending)
		}
	}
	return located
}

type objectKey struct {
	object model.Ref
	source model.Location
}

// problemIndex contains the findings that need a location.
type problemIndex struct {
	byObject      map[objectKey][]*model.Finding
	withoutObject []*model.Finding
}

func indexProblems(findings []model.Finding) problemIndex {
	index := problemIndex{byObject: map[objectKey][]*model.Finding{}}
	for i := range findings {
		finding := &findings[i]
		if !finding.IsProblem() || finding.Baseline || finding.ExplainedBy.Check != "" {
			continue
		}
		finding.SubstitutedBy = slices.Clip(finding.SubstitutedBy)
		key := objectKey{finding.Object, finding.Source}
		index.byObject[key] = append(index.byObject[key], finding)
		if finding.Object.Kind == "" {
			index.withoutObject = append(index.withoutObject, finding)
		}
	}
	return index
}

func (l locator) locateInUnit(unit *model.Unit, pending problemIndex) {
	objects := unit.Objects
	if unit.Owner != nil {
		objects = append(slices.Clip(objects), unit.Owner)
		l.setFieldSource(pending.withoutObject, func(finding *model.Finding) model.Location { return l.locateUnitFinding(unit, finding) })
	}
	for _, object := range objects {
		findings := pending.byObject[objectKey{object.Ref, object.Source}]
		l.setFieldSource(findings, func(finding *model.Finding) model.Location { return l.locateInObject(unit, object, finding.Path) })
		for _, finding := range findings {
			if l.isInScope(finding) && l.isSubstituted(unit, object, finding.Path) {
				finding.SubstitutedBy = append(finding.SubstitutedBy, unit.Owner.Ref)
			}
		}
		// A finding about a KEDA installation has the operator as its object, and no source.
		l.setFieldSource(pending.byObject[objectKey{object: object.Ref}], func(finding *model.Finding) model.Location {
			if finding.Subject.Kind != model.KEDASubject {
				return model.Location{}
			}
			return cmp.Or(l.locateChartVersion(unit), object.Source)
		})
	}
	for _, object := range unit.RemovedObjects {
		findings := pending.byObject[objectKey{object.Ref, model.Location{Origin: unit.Current.Origin}}]
		l.setFieldSource(findings, func(*model.Finding) model.Location { return cmp.Or(l.locateChartVersion(unit), object.Source) })
	}
}

func (l locator) setFieldSource(findings []*model.Finding, find func(*model.Finding) model.Location) {
	for _, finding := range findings {
		if finding.FieldSource.IsZero() && l.isInScope(finding) {
			finding.FieldSource = find(finding)
		}
	}
}

// isInScope reports whether finding applies to the current destination, and maxFiles is not reached.
func (l locator) isInScope(finding *model.Finding) bool {
	return len(l.files) < maxFiles && (finding.Destinations == nil || slices.Contains(finding.Destinations, l.destination))
}

func (l locator) locateInObject(unit *model.Unit, object *model.Object, pointer string) model.Location {
	var fields map[string]any
	if pointer != "" && len(object.JSON) <= maxDocumentBytes {
		fields = object.Map()
	}
	if unit.Chart == nil || object == unit.Owner {
		if unit.Owner != nil && l.readLines(object.Source.File) == nil {
			return unit.Source // It is in another repository.
		}
		return l.locateField(object, fields, pointer)
	}
	// A template's field usually comes from a Helm value. An equal value whose key has the same suffix is the best match.
	if value, isSet := jsontree.Lookup(fields, pointer); isSet && pointer != "" {
		if position := l.locateValue(unit, jsontree.Steps(pointer), value); !position.IsZero() {
			return position
		}
	}
	if position := l.locateInTemplate(object, pointer); !position.IsZero() {
		return position
	}
	return l.locateChartVersion(unit)
}

// isSubstituted reports whether a field is written with a variable of the unit's Kustomization.
func (l locator) isSubstituted(unit *model.Unit, object *model.Object, pointer string) bool {
	owner := unit.Owner
	if pointer == "" || owner == nil || owner == object || owner.Kind != gitops.Kustomization.Kind || len(object.JSON) > maxDocumentBytes {
		return false
	}
	if jsontree.At(owner.Map(), "/spec/postBuild") == nil {
		return false
	}
	fields := object.Map()
	for _, section := range []string{"labels", "annotations"} {
		if jsontree.Map(fields, "metadata", section)[model.FluxKustomizeGroup+"/substitute"] == "disabled" {
			return false
		}
	}
	_, value := l.findField(object, fields, pointer)
	return value != nil && strings.Contains(strings.ReplaceAll(value.Value, "$$", ""), "${")
}

func (l locator) locateField(object *model.Object, fields map[string]any, pointer string) model.Location {
	position, _ := l.findField(object, fields, pointer)
	return position
}

// findField looks in the patches, in reverse order, and then follows pointer as far as possible in the object's own document.
// The value is nil unless the field itself was found.
func (l locator) findField(object *model.Object, fields map[string]any, pointer string) (position model.Location, value *yaml.Node) {
	steps := jsontree.Steps(pointer)
	base := l.documentAt(object.Source)
	_, isSet := jsontree.Lookup(fields, pointer)
	for _, file := range slices.Backward(object.Inputs) {
		for _, d := range slices.Backward(l.parseDocuments(file)) {
			if !isSet || pointer == "" || d.node == base.node {
				continue
			}
			if node, value := d.findAssignment(object, base, fields, steps); node != nil {
				return d.locationOf(node), value
			}
		}
	}
	if base.node == nil || pointer == "" {
		return model.Location{}, nil
	}
	node, value := followPointer(base.node, fields, steps)
	return base.locationOf(node), value
}

// locateValue finds the user-supplied Helm value that a field of a chart's object came from.
func (l locator) locateValue(unit *model.Unit, steps []string, value any) (position model.Location) {
	text, best := fmt.Sprint(value), 0
	if _, isTree := value.(map[string]any); isTree {
		return model.Location{}
	}
	l.visitValues(unit, func(d document, path []string, key, node *yaml.Node) {
		shared := 0
		for shared < min(len(path), len(steps)) && strings.EqualFold(path[len(path)-1-shared], steps[len(steps)-1-shared]) {
			shared++
		}
		// Short values are equal by chance.
		if score := 1 + shared; node.Value == text && (shared > 0 || len(text) > len("false")) && score >= best {
			position, best = d.locationOf(key), score
		}
	})
	return position
}

// locateInTemplate finds the field's key in a template that is among the user's files, after the line of the object's kind.
func (l locator) locateInTemplate(object *model.Object, pointer string) model.Location {
	lines := l.readLines(object.Source.File)
	if lines == nil || object.Source.Line > 0 {
		return model.Location{}
	}
	isKey := func(key string) func(string) bool {
		return func(line string) bool { return strings.HasPrefix(strings.TrimLeft(line, " -"), key+":") }
	}
	position := max(0, slices.IndexFunc(lines, func(line string) bool { return strings.TrimSpace(line) == "kind: "+object.Kind }))
	for position > 0 && !strings.HasPrefix(lines[position-1], "---") {
		position--
	}
	for _, step := range jsontree.Steps(pointer) {
		position += max(0, slices.IndexFunc(lines[position:], isKey(step)))
	}
	return model.Location{File: object.Source.File, Line: position + 1}
}

// locateUnitFinding locates a finding about a whole release: at the value that it names, or else at the chart's version.
func (l locator) locateUnitFinding(unit *model.Unit, f *model.Finding) (position model.Location) {
	if unit.Chart == nil || f.Subject.Name != unit.Name && (f.Subject.Kind != model.KEDASubject || !unit.Chart.IsKEDA) {
		return model.Location{}
	}
	if strings.HasPrefix(f.Path, "/spec/") && f.Source == unit.Owner.Source {
		return l.locateField(unit.Owner, unit.Owner.Map(), f.Path)
	}
	expected, longest := strings.Join(jsontree.Steps(f.Path), "."), 0
	valueKeys := lists.Map(f.ValueKeys, func(key model.Key) string { return strings.Join(key, ".") })
	l.visitValues(unit, func(d document, path []string, key, _ *yaml.Node) {
		name := strings.Join(path, ".")
		isNamed := expected == "" && slices.Contains(valueKeys, name)
		if (name == expected || isNamed) && len(name) >= longest {
			position, longest = d.locationOf(key), len(name)
		}
	})
	file := f.Source.File
	if position.IsZero() && file != unit.Owner.File() && l.readLines(file) != nil && !strings.HasSuffix(file, ".json") {
		return model.Location{} // A template among the user's files.
	}
	return cmp.Or(position, l.locateChartVersion(unit))
}

// locateChartVersion returns the line that selects the unit's chart, or the zero Location.
func (l locator) locateChartVersion(unit *model.Unit) model.Location {
	if unit.Chart == nil || unit.Owner == nil {
		return model.Location{}
	}
	if source := unit.Chart.PinnedBy; source != nil {
		for _, pointer := range []string{"/spec/ref/tag", "/spec/ref/semver", "/spec/ref/digest", "/spec/version"} {
			if _, isSet := jsontree.Lookup(source.Map(), pointer); isSet {
				return cmp.Or(l.locateField(source, source.Map(), pointer), unit.Source)
			}
		}
	}
	fields := unit.Owner.Map()
	pointers := []string{
		"/spec/chart/spec/ref/digest", "/spec/chart/spec/ref/semver", "/spec/chart/spec/ref/tag", "/spec/chart/spec/url",
		"/spec/chart/spec/version", "/spec/chart/spec/chart", "/spec/source/targetRevision",
	}
	for i := range jsontree.List(jsontree.Map(fields, "spec"), "sources") {
		if source := jsontree.Item("/spec/sources", i); filepath.Base(fmt.Sprint(jsontree.At(fields, source+"/chart"))) == unit.Chart.Name {
			pointers = append(pointers, source+"/targetRevision")
		}
	}
	for _, pointer := range pointers {
		if _, isSet := jsontree.Lookup(fields, pointer); isSet {
			return cmp.Or(l.locateField(unit.Owner, fields, pointer), unit.Source)
		}
	}
	return unit.Source
}
