package fix

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"

	"keda-preflight/preflight/internal/fix/editor"
	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/model"
)

// failure is a violation of the guarantee, with the fixes that may have caused it. They are unknown if suspects is empty.
type failure struct {
	err      error
	suspects []*Fix
}

func verifyFixes(fixes []*Fix, before, after Analysis) []failure {
	return append(compareFindings(fixes, before, after), compareObjects(fixes, before, after)...)
}

// objectName identifies an object in any API group and version.
type objectName struct{ kind, namespace, name string }

func newObjectName(ref model.Ref) objectName { return objectName{ref.Kind, ref.Namespace, ref.Name} }

// problemKey omits the path and the line, which an edit may change.
type problemKey struct {
	check, reason, subject, destination string
	status                              model.Status
	object                              objectName
}

func listProblemKeys(f model.Finding) (keys []problemKey) {
	if !f.IsProblem() {
		return nil
	}
	destinations := f.Destinations
	if len(destinations) == 0 {
		destinations = []string{""}
	}
	for _, destination := range destinations {
		keys = append(keys, problemKey{f.Check, f.Reason.Code(), f.Subject.Key, destination, f.Status, newObjectName(f.Object)})
	}
	return keys
}

// compareFindings requires that each fixed finding is gone, and that no problem is new, in every destination.
func compareFindings(fixes []*Fix, before, after Analysis) (failures []failure) {
	allowedCounts := map[problemKey]int{}
	for _, finding := range before.Findings {
		for _, key := range listProblemKeys(finding) {
			allowedCounts[key]++
		}
	}
	fixesByKey, fixesByObject := map[problemKey][]*Fix{}, map[objectName][]*Fix{}
	for _, fix := range fixes {
		for _, key := range listProblemKeys(fix.Finding) {
			allowedCounts[key]--
			fixesByKey[key] = append(fixesByKey[key], fix)
		}
		if name := newObjectName(fix.Finding.Object); name.kind != "" {
			fixesByObject[name] = append(fixesByObject[name], fix)
		}
	}
	for _, finding := range after.Findings {
		for _, key := range listProblemKeys(finding) {
			allowedCounts[key]--
			switch {
			case allowedCounts[key] >= 0:
			case len(fixesByKey[key]) > 0:
				failures = append(failures, failure{errors.New("the finding remains after the edit"), fixesByKey[key]})
			default:
				about := cmp.Or(finding.Object.Describe(), finding.Subject.Name, "the change")
				err := fmt.Errorf("after the edit, %s has a new %s finding: %s", about, finding.Check, finding.Reason)
				failures = append(failures, failure{err, fixesByObject[key.object]})
			}
		}
	}
	return failures
}

// renderingKey identifies one rendering of a document, before and after an edit.
type renderingKey struct {
	objectName
	file, overlay string
}

func newRenderingKey(object *model.Object) renderingKey {
	return renderingKey{newObjectName(object.Ref), object.Source.File, object.Overlay}
}

func listObjects(analysis Analysis) (objects []*model.Object) {
	for _, unit := range listUnits(analysis) {
		objects = append(objects, unit.Objects...)
		if unit.Owner != nil {
			objects = append(objects, unit.Owner)
		}
	}
	return objects
}

// compareObjects requires that every rendering of an edited object changes by its edits and by nothing else.
// No check would report, for example, a patch that no longer selects the object.
func compareObjects(fixes []*Fix, before, after Analysis) (failures []failure) {
	type change struct {
		*Fix
		object *model.Object
	}
	changesBySource := map[model.Location][]change{}
	hasEditedValues := false
	for _, fix := range fixes {
		hasEditedValues = hasEditedValues || len(fix.objectEdits) == 0
		for object := range fix.objectEdits {
			changesBySource[object.Source] = append(changesBySource[object.Source], change{fix, object})
		}
	}
	renderings := map[renderingKey][]*model.Object{}
	for _, object := range listObjects(after) {
		renderings[newRenderingKey(object)] = append(renderings[newRenderingKey(object)], object)
	}
	for _, object := range listObjects(before) {
		changes := changesBySource[object.Source]
		if len(changes) == 0 {
			continue
		}
		// An overlay with no fix of its own shows the edits of another overlay, or overrides them.
		hasOwnFix := slices.ContainsFunc(changes, func(c change) bool { return isSameRendering(c.object, object) })
		reference := changes[0].object
		if hasOwnFix {
			reference = object
		}
		var expected any = object.Map()
		var suspects []*Fix
		var applied []model.Edit
		for _, c := range changes {
			suspects = append(suspects, c.Fix)
			if isSameRendering(c.object, reference) {
				expected, applied = applyNewEdits(expected, c.objectEdits[c.object], applied)
			}
		}
		isExpected := func(actual *model.Object) bool {
			return isEqualObject(actual.Map(), expected, hasEditedValues) || !hasOwnFix && bytes.Equal(actual.JSON, object.JSON)
		}
		if !slices.ContainsFunc(renderings[newRenderingKey(object)], isExpected) {
			err := fmt.Errorf("the edit would have another effect on %s as %s renders it", object.Describe(), object.File())
			failures = append(failures, failure{err, suspects})
		}
	}
	return failures
}

func isSameRendering(a, b *model.Object) bool {
	return newRenderingKey(a) == newRenderingKey(b) && bytes.Equal(a.JSON, b.JSON)
}

// applyNewEdits skips the edits that are in applied, as a batch does. It returns nil if an edit does not apply.
func applyNewEdits(value any, edits, applied []model.Edit) (edited any, allApplied []model.Edit) {
	allApplied = applied
	for _, edit := range edits {
		if slices.ContainsFunc(applied, func(other model.Edit) bool { return fileEdit{Edit: edit}.isEqual(fileEdit{Edit: other}) }) {
			continue
		}
		var err error
		if value, err = editor.ApplyToValue(value, edit); err != nil {
			return nil, allApplied
		}
		allApplied = append(allApplied, edit)
	}
	return value, allApplied
}

// valuePointers are the fields of an owner that can contain Helm values.
var valuePointers = []string{"/spec/values", "/spec/source/helm", "/spec/sources"}

func isEqualObject(actual, expected any, ignoresValues bool) bool {
	encode := func(object any) []byte {
		for _, pointer := range valuePointers {
			if _, exists := jsontree.Lookup(object, pointer); exists && ignoresValues {
				object, _ = editor.ApplyToValue(object, model.Edit{Operation: model.RemoveField, Path: pointer}) // It exists.
			}
		}
		return jsontree.Encode(object)
	}
	return bytes.Equal(encode(actual), encode(expected))
}
