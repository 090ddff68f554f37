package apply

import (
	"bytes"

	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/apply"
	"keda-preflight/preflight/internal/checkid"
	"keda-preflight/preflight/internal/checks/internal/kubectl"
	"keda-preflight/preflight/internal/checks/internal/writes"
	"keda-preflight/preflight/internal/collect/extract/inventory"
	"keda-preflight/preflight/internal/input"
	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
)

// ImmutableCheck reports the updates that change an immutable field.
var ImmutableCheck = analysis.Check{
	ID:                  checkid.ApplyImmutable,
	Placeholders:        analysis.ComparesSubtrees,
	Title:               "Does the change modify an immutable field?",
	Reads:               input.Of(writes.Inputs, input.Current, input.DryRun),
	NeedsCluster:        true,
	AcceptsCurrentState: true,
	NeedsObjects:        true,
	Run: func(p *analysis.Pass) []model.Finding {
		isSelected := func(write apply.Write) bool { return write.HasImmutableFields() || forceDeletesData(write) }
		findings, objectCount := evaluateUpdates(p, isSelected, func(write apply.Write) []model.Finding {
			return checkImmutableFields(p, write)
		})
		return analysis.PassIfEmpty(findings, analysis.ChangeSubject, immutableFieldsUnchanged.With(objectCount))
	},
}

// forceDeletesData reports whether the tool handles a rejected update by deleting an object that stores data.
func forceDeletesData(write apply.Write) bool {
	object := write.Object
	storesData := object.Is("", "PersistentVolumeClaim") || object.Is("", "PersistentVolume") || isCRD(object) ||
		object.Is("apps", "StatefulSet") && bytes.Contains(object.JSON, []byte(`"whenDeleted":"Delete"`))
	return write.Recreates && storesData && !isHook(object) && !write.Plan().Reinstalls()
}

func checkImmutableFields(p *analysis.Pass, write apply.Write) []model.Finding {
	var forcedBy string
	if forceDeletesData(write) {
		forcedBy, write.Recreates = getToolName(write.Plan()), false
	} else if _, isAccepted := getAcceptedDryRun(p, write.Object); isAccepted {
		return nil
	}
	changes, err := write.FindImmutableChanges(writes.NewServer(p).Behaves)
	if err != nil {
		return reportMergeError(write, err)
	}
	return lists.Map(changes, func(change apply.ImmutableChange) model.Finding {
		return newImmutableFinding(write.Object, change, forcedBy)
	})
}

func newImmutableFinding(object *model.Object, change apply.ImmutableChange, forcedBy string) model.Finding {
	if change.Undecided {
		missing := inventory.Withheld("all of " + jsontree.Field(change.Path) + ", which is immutable")
		return analysis.NewUndecidedFinding(object, change.Path, missing)
	}
	parameters := immutableField{message.Pointer(change.Path), listNestedFields(change.Path, change.Differences), forcedBy}
	finding := newFailure(object, change.Path, fieldImmutable.With(parameters), suggestRecreation(object.Ref, change.Path))
	finding.Evidence = describeChangedFields(parameters.ChangedFields)
	if change.Shrinks {
		finding.Reason = claimShrinks.With(parameters)
	}
	if forcedBy != "" {
		finding.Remediation = revertOrMoveData.With(parameters.Field)
	}
	return finding
}

// listNestedFields returns the pointers other than parent. A report shows their names and never their values.
func listNestedFields(parent string, pointers []string) []message.Pointer {
	var nested []message.Pointer
	for _, pointer := range pointers {
		if pointer != parent {
			nested = append(nested, message.Pointer(pointer))
		}
	}
	return nested
}

func describeChangedFields(fields []message.Pointer) []message.Message {
	return message.Truncate(lists.Map(fields, fieldDiffers.With))
}

func suggestRecreation(ref model.Ref, path string) message.Message {
	parameters := recreation{Field: message.Pointer(path)}
	if ref.Kind == "StatefulSet" && path != "/spec/selector" {
		parameters.Effect, parameters.Command = orphansPods, kubectl.Command("delete", ref, "--cascade=orphan")
	} else {
		parameters.Effect, parameters.Command = message.First(deletionEffects[ref.Kind], deletesNothingElse), kubectl.Command("delete", ref)
	}
	return revertOrRecreate.With(parameters)
}
