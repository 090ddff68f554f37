package keda

import (
	"cmp"
	"slices"
	"strings"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/checks/keda/internal/objectrules"
	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/model"
)

// canEditNow reports whether an edit that KEDA accepts from version since is safe to merge:
// the running KEDA accepts it, or the files of -f deploy the new KEDA with it.
func (c *objectChecker) canEditNow(since matrix.Version) bool {
	oldestInUse, _ := c.pass.Matrix.Quirk("keda-taken-as-out-of-use", matrix.Version{})
	if since.Compare(cmp.Or(c.installed(), oldestInUse.Ended)) <= 0 {
		return true
	}
	change := c.pass.Change()
	return change.KEDA != nil && slices.ContainsFunc(change.Units, func(unit *model.Unit) bool {
		isOperator := func(object *model.Object) bool { return object.Kind == "Deployment" && object.Name == change.KEDA.Name }
		return (unit.Node != nil || unit.Chart == nil) && slices.ContainsFunc(unit.Objects, isOperator)
	})
}

// listRuleEdits returns nil if an edit would overwrite a setting of the trigger, because the user must choose between the values.
func (c *objectChecker) listRuleEdits(subject objectrules.Subject, rule *matrix.ObjectRule, match objectrules.Match) (edits []model.Edit) {
	index, isInTrigger := objectrules.ParseTriggerIndex(match.Path)
	if len(rule.Edits) == 0 || !isInTrigger || index >= len(subject.Triggers) || !c.canEditNow(rule.FixSince) {
		return nil
	}
	trigger := objectrules.TriggerPath(index)
	for _, row := range rule.Edits {
		written := cmp.Or(row.To, row.Path)
		edit := model.Edit{Operation: model.EditOperation(row.Op), Path: trigger + written, Value: row.Value}
		if edit.Operation == model.MoveField {
			edit.From = trigger + row.Path
		}
		_, isSet := subject.Triggers[index][strings.Join(jsontree.Steps(written), ".")]
		if isSet && edit.Operation != model.RemoveField {
			return nil
		}
		edits = append(edits, edit)
	}
	return edits
}
