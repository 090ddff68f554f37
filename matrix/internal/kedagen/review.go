package main

import (
	"fmt"
	"go/ast"
	"go/printer"
	"go/token"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"keda-preflight/matrix"
)

// indexCodeByName leaves out types, whose tags are generated, and the constructor, which mostly connects.
func indexCodeByName(parsing []*declaration) map[string]string {
	code := map[string]string{}
	for _, d := range parsing[1:] {
		var text strings.Builder
		if _, isType := d.node.(*ast.TypeSpec); !isType && printer.Fprint(&text, token.NewFileSet(), d.node) == nil {
			code[d.file+" "+d.name] = text.String()
		}
	}
	return code
}

// listUnreviewedChanges lists the code that has changed since the rules in scalers.yaml were compared with it, a line for each file.
func listUnreviewedChanges(written []byte, releases []release) ([]string, error) {
	var file struct {
		Scalers []struct {
			Types    []string
			Reviewed matrix.Version
		}
	}
	if err := yaml.Unmarshal(written, &file); err != nil {
		return nil, err
	}
	reviewed := map[string]matrix.Version{}
	for _, row := range file.Scalers {
		for _, name := range row.Types {
			if !row.Reviewed.IsZero() {
				reviewed[name] = row.Reviewed
			}
		}
	}
	var lines []string
	changes := map[string]*change{}
	for i, r := range releases {
		for name, now := range r.scalers {
			before, existed := releases[max(i-1, 0)].scalers[name]
			switch {
			case r.version.Compare(reviewed[name]) <= 0:
			case !existed || i == 0:
				lines = append(lines, fmt.Sprintf("%s: %s is new in %s", now.file, name, r.version))
			default:
				addChanges(changes, name, r.version, before.code, now.code)
				addChanges(changes, name, r.version, now.code, before.code)
			}
		}
	}
	for place, c := range changes {
		lines = append(lines, fmt.Sprintf("%s: %s (%s)", place, formatSet(c.names), formatSet(c.types)))
	}
	slices.Sort(lines)
	return lines, nil
}

type change struct{ names, types map[string]bool }

func addChanges(changes map[string]*change, triggerType string, version matrix.Version, one, other map[string]string) {
	for id, text := range one {
		if other[id] == text {
			continue
		}
		file, name, _ := strings.Cut(id, " ")
		place := fmt.Sprintf("%s in %s", file, version)
		if changes[place] == nil {
			changes[place] = &change{map[string]bool{}, map[string]bool{}}
		}
		changes[place].names[name], changes[place].types[triggerType] = true, true
	}
}

func formatSet(set map[string]bool) string {
	const most = 5
	names := slices.Sorted(maps.Keys(set))
	if len(names) > most {
		names = append(names[:most], fmt.Sprint(len(set)-most, " more"))
	}
	return strings.Join(names, ", ")
}
