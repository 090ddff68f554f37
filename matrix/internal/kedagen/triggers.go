package main

import (
	"fmt"
	"maps"
	"os/exec"
	"regexp"
	"slices"
	"strings"

	"keda-preflight/matrix"
)

type triggerRow struct {
	Type    string `yaml:"type"`
	Since   string `yaml:"since"`
	Removed string `yaml:"removed,omitempty"`
	Source  string `yaml:"source"`
}

var (
	releaseTag  = regexp.MustCompile(`(?m)^v2\.\d+\.\d+$`)
	scalerCases = regexp.MustCompile(`(?m)^\tcase (".+"):$`)
)

// triggerTypes follows the cases of KEDA's buildScaler function through every release.
func triggerTypes(repository string) ([]triggerRow, error) {
	tags, err := git(repository, "tag", "--sort=version:refname")
	if err != nil {
		return nil, err
	}
	rows := map[string]triggerRow{}
	for _, tag := range releaseTag.FindAllString(tags, -1) {
		version, err := matrix.ParseVersion(tag)
		if err != nil {
			return nil, err
		}
		file, types, err := typesAt(repository, tag)
		if err != nil {
			return nil, err
		}
		for _, name := range types {
			if _, known := rows[name]; !known {
				rows[name] = triggerRow{Type: name, Since: version.String(), Source: "kedacore/keda " + tag + " " + file}
			}
		}
		for name, row := range rows {
			if row.Removed == "" && !slices.Contains(types, name) {
				row.Removed = version.String()
				rows[name] = row
			}
		}
	}
	byType := func(a, b triggerRow) int { return strings.Compare(a.Type, b.Type) }
	return slices.SortedFunc(maps.Values(rows), byType), nil
}

// readScalerBuilder returns the text of buildScaler, and its file.
func readScalerBuilder(repository, tag string) (file, body string, err error) {
	found, err := git(repository, "grep", "-l", "^func buildScaler(", tag, "--", "pkg/scaling")
	if err != nil {
		return "", "", err
	}
	found = strings.TrimSpace(found)
	text, err := git(repository, "show", found)
	_, body, _ = strings.Cut(text, "\nfunc buildScaler(")
	body, _, _ = strings.Cut(body, "\n}\n")
	return strings.TrimPrefix(found, tag+":"), body, err
}

func typesAt(repository, tag string) (file string, types []string, err error) {
	file, body, err := readScalerBuilder(repository, tag)
	if err != nil {
		return "", nil, err
	}
	for _, match := range scalerCases.FindAllStringSubmatch(body, -1) {
		for quoted := range strings.SplitSeq(match[1], ",") {
			types = append(types, strings.Trim(quoted, `" `))
		}
	}
	if len(types) == 0 {
		return "", nil, fmt.Errorf("%s: buildScaler names no trigger type", tag)
	}
	return file, types, nil
}

func git(repository string, arguments ...string) (string, error) {
	output, err := exec.Command("git", append([]string{"-C", repository}, arguments...)...).Output()
	if err != nil {
		return "", fmt.Errorf("git %s in %s: %w", strings.Join(arguments, " "), repository, err)
	}
	return string(output), nil
}
