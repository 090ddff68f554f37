package model

import "strconv"

// Location is where an object or a field is defined. The zero Location is unknown.
type Location struct {
	// File is a path as the user would write it, or the name of a chart's template.
	File string
	// Line and Column start at 1, and are 0 when they are unknown.
	Line, Column int
	// Origin describes a location that is not a file, such as "release shop/web".
	Origin string
}

// IsZero reports whether the location is unknown.
func (l Location) IsZero() bool { return l == Location{} }

// String returns "file:line", the file or the origin.
func (l Location) String() string {
	if l.Line == 0 {
		return l.File + l.Origin
	}
	return l.File + ":" + strconv.Itoa(l.Line)
}
