package matrix

import (
	"fmt"
	"slices"
	"strings"
)

// DroppedValue is a value that the KEDA chart once read.
type DroppedValue struct {
	// Path is the value, or the parent that was dropped with it.
	Path string
	// Since is the first chart that does not read it.
	Since Version
	// NewPaths replace it. If there are none, Advice has the remediation.
	NewPaths []string
	Advice   string
}

// droppedValueRow is generated from the chart's templates.
type droppedValueRow struct {
	// Path may end in ".*", for every child but those in Except.
	Path   string   `yaml:"path"`
	Except []string `yaml:"except"`
	Since  Version  `yaml:"since"`
	// Until is the first chart that reads it again, or zero.
	Until  Version `yaml:"until"`
	Source string  `yaml:"source"`
}

// movedValueRow has the replacements of everything at or below Path.
type movedValueRow struct {
	Path   string   `yaml:"path"`
	To     []string `yaml:"to"`
	Advice string   `yaml:"advice"`
	Source string   `yaml:"source"`
}

var (
	droppedValues = newTable[droppedValueRow]("dropped-values")
	movedValues   = newTable[movedValueRow]("moved-values")
)

func (r droppedValueRow) key() string { return r.Path + " " + r.Since.String() }

func (r droppedValueRow) validate() error {
	if r.Path == "" || r.Since.IsZero() || r.Source == "" {
		return fmt.Errorf("dropped value %q needs path, since and source", r.Path)
	}
	return nil
}

func (r movedValueRow) key() string { return r.Path }

func (r movedValueRow) validate() error {
	if r.Path == "" || r.Source == "" || len(r.To) == 0 && r.Advice == "" {
		return fmt.Errorf("moved value %q needs path, source, and to or advice", r.Path)
	}
	return nil
}

// DroppedValue reports whether an earlier KEDA chart read the value at a dotted path, and this one does not.
func (m *Matrix) DroppedValue(chart Version, path string) (DroppedValue, bool) {
	for _, row := range droppedValues.rows(m) {
		if chart.Compare(row.Since) < 0 || !row.Until.IsZero() && chart.Compare(row.Until) >= 0 {
			continue
		}
		if dropped, ok := row.matchPrefix(path); ok {
			value := DroppedValue{Path: dropped, Since: row.Since}
			value.NewPaths, value.Advice = m.findReplacements(dropped)
			return value, true
		}
	}
	return DroppedValue{}, false
}

// matchPrefix returns the start of path that the row names.
func (r droppedValueRow) matchPrefix(path string) (string, bool) {
	parent, isWildcard := strings.CutSuffix(r.Path, ".*")
	rest, ok := cutPath(path, parent)
	if !ok || !isWildcard {
		return parent, ok
	}
	child, _, _ := strings.Cut(strings.TrimPrefix(rest, "."), ".")
	return parent + "." + child, child != "" && !slices.Contains(r.Except, child)
}

func (m *Matrix) findReplacements(path string) (paths []string, advice string) {
	for _, row := range movedValues.rows(m) {
		if rest, ok := cutPath(path, row.Path); ok {
			for _, parent := range row.To {
				paths = append(paths, parent+rest)
			}
			return paths, row.Advice
		}
	}
	return nil, ""
}

// cutPath returns what follows parent in path, with its leading dot.
func cutPath(path, parent string) (rest string, ok bool) {
	rest, ok = strings.CutPrefix(path, parent)
	return rest, ok && (rest == "" || rest[0] == '.')
}
