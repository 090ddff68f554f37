// Package apiserver models what a Kubernetes API server of one version knows, rejects, prunes,
// defaults and stores. Everything in it is a pure function, and safe for concurrent use.
package apiserver

import (
	"bytes"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/message"
)

// Server is a stock API server.
type Server struct {
	Matrix  *matrix.Matrix
	Version matrix.Version
}

// Behaves reports whether the server has a behaviour of the matrix.
func (s Server) Behaves(name string) bool { return s.Matrix.Behaves(name, s.Version) }

// ProblemKind is the category of a Problem.
type ProblemKind int

const (
	// InvalidValue is a value that violates a rule.
	InvalidValue ProblemKind = iota
	// UnknownField is a field that the server's schema lacks. Whether it is rejected depends on the tool.
	UnknownField
	// WrongType is a value of another JSON type than the schema's.
	WrongType
	// UnquotedString is a wrong type that quotes correct, such as a number in a string field.
	UnquotedString
	// MissingField is a required field that is not set.
	MissingField
)

// Problem is one validation error in an object. It contains none of the object's values, and is comparable.
type Problem struct {
	// Path is a JSON pointer.
	Path string
	Kind ProblemKind
	// Description follows the field's name. It is zero for UnknownField.
	Description message.Message
	// Introduced is the first Kubernetes version that has an UnknownField, if a later version does.
	Introduced matrix.Version
}

// RequestLimit is the most bytes that a server reads of one write.
const RequestLimit = 3 << 20

// IsTooLarge reports whether an object's JSON passes that limit, however sparingly a client escapes it.
func IsTooLarge(object []byte) bool {
	return len(object) > RequestLimit && len(object)-len(`u0000`)*bytes.Count(object, []byte(`\u`)) > RequestLimit
}
