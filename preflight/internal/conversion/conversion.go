// Package conversion computes the edits that rewrite an object in a newer apiVersion without changing its behaviour.
//
// A row of the table in builtin.go lists the steps for the kinds of an old apiVersion. Each step appends edits and applies them
// to a decoded copy of the object, so that a later step reads the result of the earlier ones. A default that differs between
// the versions is written out. Where no edit keeps the behaviour, the result is a decision for the user, and has no edits.
package conversion

import (
	"slices"

	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
)

// Result is the conversion of one object. It is zero if the package has no conversion between the two versions.
type Result struct {
	// Edits are in the order in which they must be applied. They are nil if there are Decisions.
	Edits []model.Edit
	// Changes describe the edits other than that of apiVersion, without duplicates and without the object's values.
	Changes []message.Message
	// Decisions are the changes that the user must choose.
	Decisions []message.Message
	// CopiesValues is true if the Value of an edit comes from the object, because the original field must stay too.
	CopiesValues bool
}

// ConvertBuiltIn converts an object of a built-in kind to apiVersion, which must be a successor of the object's apiVersion.
func ConvertBuiltIn(object *model.Object, apiVersion string) Result {
	conversion, found := lists.Find(builtInConversions, func(row builtInConversion) bool {
		matchesTarget := row.to == nil || slices.Contains(row.to, apiVersion)
		return matchesTarget && slices.Contains(row.from, object.APIVersion) && slices.Contains(row.kinds, object.Kind)
	})
	if !found {
		return Result{}
	}
	return runSteps(object, apiVersion, conversion.steps...)
}

func runSteps(object *model.Object, apiVersion string, steps ...step) Result {
	root := cursor{object: object.Map(), result: &Result{}}
	root.edit(model.Edit{Operation: model.SetField, Path: "/apiVersion", Value: apiVersion})
	root.run(steps...)
	if len(root.result.Decisions) > 0 {
		root.result.Edits, root.result.CopiesValues = nil, false
	}
	return *root.result
}
