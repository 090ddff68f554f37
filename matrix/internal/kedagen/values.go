package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// anyChild represents the keys that users put below a value that templates take whole.
const anyChild = ".*"

type droppedRow struct {
	Path   string   `yaml:"path"`
	Except []string `yaml:"except,omitempty"`
	Since  string   `yaml:"since"`
	Until  string   `yaml:"until,omitempty"`
	Source string   `yaml:"source"`
}

// droppedValues finds each run of charts that does not read a value that an earlier chart read.
func droppedValues(directory string) ([]droppedRow, error) {
	charts, err := readCharts(directory)
	if err != nil {
		return nil, err
	}
	firstRead := map[string]int{}
	for i, chart := range slices.Backward(charts) {
		for path, whole := range chart.reads {
			firstRead[path] = i
			if whole {
				firstRead[path+anyChild] = i
			}
		}
	}
	paths := slices.Sorted(maps.Keys(firstRead))
	var rows []droppedRow
	for _, path := range paths {
		except := listNamedChildren(path, paths)
		if strings.HasSuffix(path, anyChild) && len(except) == 0 {
			continue // The row of the parent covers it.
		}
		for _, unreadRange := range listUnreadRanges(path, charts[firstRead[path]:]) {
			if !slices.ContainsFunc(rows, unreadRange.impliedBy) {
				unreadRange.Except = except
				rows = append(rows, unreadRange)
			}
		}
	}
	return rows, nil
}

// impliedBy reports whether the other row covers a parent in the same releases.
func (r droppedRow) impliedBy(other droppedRow) bool {
	return strings.HasPrefix(r.Path, other.Path+".") && r.Since == other.Since && r.Until == other.Until
}

// listNamedChildren lists the keys that "parent.*" does not include, because some chart reads them by name.
func listNamedChildren(wildcard string, paths []string) []string {
	parent, isWildcard := strings.CutSuffix(wildcard, anyChild)
	var children []string
	for _, path := range paths {
		if rest, ok := strings.CutPrefix(path, parent+"."); ok && isWildcard && path != wildcard {
			child, _, _ := strings.Cut(rest, ".")
			children = append(children, child)
		}
	}
	return slices.Compact(children)
}

func listUnreadRanges(path string, charts []chart) []droppedRow {
	var rows []droppedRow
	for i := 1; i < len(charts); i++ {
		before, now := charts[i-1].reads.covers(path), charts[i].reads.covers(path)
		version := charts[i].version.String()
		if before && !now {
			source := fmt.Sprintf("kedacore/charts templates of keda-%s and keda-%s", charts[i-1].version, version)
			rows = append(rows, droppedRow{Path: path, Since: version, Source: source})
		} else if !before && now {
			rows[len(rows)-1].Until = version
		}
	}
	return rows
}
