package main

import (
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"strings"

	"keda-preflight/matrix"
)

// apiRelease is the types in k8s.io/api at one Kubernetes minor.
type apiRelease struct {
	kubernetes matrix.Version
	types      []apiType
}

// apiType is a Go struct with the code-generator tags in the comments above it.
type apiType struct {
	matrix.Kind
	directory string
	tags      map[string]string
}

func (t apiType) has(tag string) bool {
	_, ok := t.tags[tag]
	return ok
}

var (
	groupName  = regexp.MustCompile(`GroupName = "(.*)"`)
	structName = regexp.MustCompile(`^type (\w+) struct`)
)

func readTypes(module fs.FS) ([]apiType, error) {
	files, err := fs.Glob(module, "*/v*/types*.go")
	if err != nil {
		return nil, err
	}
	var types []apiType
	for _, file := range files {
		apiVersion, err := readAPIVersion(module, path.Dir(file))
		if err != nil {
			return nil, err
		}
		source, err := fs.ReadFile(module, file)
		if err != nil {
			return nil, err
		}
		for kind, tags := range parseTaggedStructs(string(source)) {
			types = append(types, apiType{matrix.Kind{APIVersion: apiVersion, Kind: kind}, path.Dir(file), tags})
		}
	}
	return types, nil
}

func readAPIVersion(module fs.FS, directory string) (string, error) {
	source, err := fs.ReadFile(module, directory+"/register.go")
	if err != nil {
		return "", err
	}
	group := groupName.FindSubmatch(source)
	if group == nil {
		return "", fmt.Errorf("%s/register.go names no group", directory)
	}
	return path.Join(string(group[1]), path.Base(directory)), nil
}

// parseTaggedStructs reads lines, because tags are often parted from their type by a blank line,
// which detaches them in Go's syntax tree.
func parseTaggedStructs(source string) map[string]map[string]string {
	structs := map[string]map[string]string{}
	tags := map[string]string{}
	for line := range strings.Lines(source) {
		line = strings.TrimRight(line, " \r\n")
		if tag, ok := strings.CutPrefix(line, "// +"); ok {
			name, value, _ := strings.Cut(tag, "=")
			tags[strings.TrimPrefix(name, "k8s:prerelease-lifecycle-gen:")] = value
			continue
		}
		if line == "" || strings.HasPrefix(line, "//") || len(tags) == 0 {
			continue
		}
		if name := structName.FindStringSubmatch(line); name != nil {
			structs[name[1]] = tags
		}
		tags = map[string]string{}
	}
	return structs
}
