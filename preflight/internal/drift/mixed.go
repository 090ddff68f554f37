package drift

import (
	"reflect"
	"slices"

	"keda-preflight/preflight/internal/apiserver"
	"keda-preflight/preflight/internal/jsontree"
)

// compareMixedApplies serves a tool that syncs client-side and compares by a server-side dry run.
// That rejects some manifests that the sync stores, and keeps nulls that the sync leaves out.
func compareMixedApplies(object subject, sync Sync) []Difference {
	written := object.desired
	object.desired = object.convertThroughGoType(written)
	accepted, losses := object.pruneLostFields()
	unknown := slices.DeleteFunc(losses, func(loss Difference) bool { return !loss.rejected })
	problems := append(unknown, object.findInvalidListKeys(written)...)
	for _, null := range object.kind.ForbiddenNulls(object.desired) {
		problems = append(problems, Difference{Path: null, Cause: ForbiddenNull})
	}
	if len(problems) > 0 {
		return sortByPath(problems)
	}
	sent := jsontree.WithoutNulls(projectOnto(written, accepted).(map[string]any))
	if reflect.DeepEqual(sent, written) {
		return nil
	}
	stored, syncErr := object.store(sent)
	dryRunResult, dryRunErr := object.store(accepted)
	if syncErr != nil || dryRunErr != nil {
		return nil
	}
	c := comparison{subject: object, Sync: sync}
	found := differ{desired: written}
	found.walk("", c.normalize(dryRunResult), c.normalize(stored))
	return found.found
}

// findInvalidListKeys finds the list items that a merge cannot tell apart.
func (o subject) findInvalidListKeys(desired map[string]any) []Difference {
	var found []Difference
	o.goType.Walk(desired, func(path []string, fields map[string]any, t *apiserver.Type) {
		for name := range fields {
			key := t.Field(name).MergeKey
			seen := map[string]bool{}
			for i, value := range jsontree.List(fields, name) {
				entry, _ := value.(map[string]any)
				// Ports and spread constraints have a second key.
				identity := string(jsontree.Encode([]any{entry[key], entry["protocol"], entry["whenUnsatisfiable"]}))
				if key != "" && (isZero(entry[key]) || seen[identity]) {
					found = append(found, Difference{Path: jsontree.Item(jsontree.Join("", append(path, name)...), i), Cause: BadListKey, Hint: key})
				}
				seen[identity] = true
			}
		}
	})
	return sortByPath(found)
}
