// Package crschema validates a custom resource whose CRD is not available: against the field data of the matrix, or against a JSON schema.
package crschema

import (
	"cmp"
	"slices"

	"keda-preflight/matrix"
)

// ViolationKind is the constraint that a field violates.
type ViolationKind int

// The kinds of violation.
const (
	UnknownField ViolationKind = iota
	MissingField
	WrongType
	// InvalidValue violates any other keyword of a JSON schema.
	InvalidValue
)

// Violation is one problem in an object. It contains none of the object's values.
type Violation struct {
	Kind ViolationKind
	// Path is a JSON pointer.
	Path string
	// Expected is the JSON type for WrongType, and the schema keyword for InvalidValue. Actual is the value's JSON type.
	Expected, Actual string
	// Siblings are the known names in the parent of an UnknownField that the object does not set.
	Siblings []string
	// AcceptedBy are the releases that have an UnknownField, or that do not require a MissingField. It is empty for a JSON schema.
	AcceptedBy matrix.ReleaseSet
}

func sortViolations(violations []Violation) []Violation {
	compare := func(a, b Violation) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Expected, b.Expected))
	}
	slices.SortFunc(violations, compare)
	return slices.CompactFunc(violations, func(a, b Violation) bool { return compare(a, b) == 0 })
}

// serverFields are the root fields that a server validates without the CRD, or ignores in a write.
var serverFields = []string{"apiVersion", "kind", "metadata", "status"}
