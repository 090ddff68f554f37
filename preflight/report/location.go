package report

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// Location is a position in a file. The zero Location is unknown.
type Location struct {
	File string
	// Line and Column start at 1, and are 0 when they are unknown.
	Line, Column int
}

var sourceExtensions = []string{".yaml", ".yml", ".json", ".tpl"}

// annotationLocation returns the location of the field, or else of the object. It is zero if that is not in a file.
func (f *Finding) annotationLocation() Location {
	if f.Location == (Location{}) {
		// A finding that was decoded from JSON, or built by the caller, has only the strings.
		return parseLocation(cmp.Or(f.FieldSource, f.Source))
	}
	return f.Location.normalize()
}

// parseLocation parses "file:line" or "file".
func parseLocation(source string) Location {
	file, lineText, hasColon := strings.CutLast(source, ":")
	if line, err := strconv.Atoi(lineText); hasColon && err == nil && line > 0 {
		return Location{File: file, Line: line}.normalize()
	}
	return Location{File: source}.normalize()
}

// normalize cleans the path. It returns the zero Location for standard input, a directory or a release.
func (l Location) normalize() Location {
	isFile := l.Line > 0 || slices.Contains(sourceExtensions, strings.ToLower(path.Ext(l.File)))
	if !isFile || l.File == "" || l.File == "<stdin>" {
		return Location{}
	}
	l.File = path.Clean(filepath.ToSlash(l.File))
	return l
}
