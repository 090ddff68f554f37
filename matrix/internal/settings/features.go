package main

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"keda-preflight/matrix"
)

// A warning names its field or annotation, on the same line or the one before, and the minor in which it stops working.
var (
	deadField      = regexp.MustCompile(`non-functional in v(1\.\d+)\+".*"(\w+)"\)\)\)`)
	deadAnnotation = regexp.MustCompile("key: +`([^`]+)`,\n(?:.*prefix.*\n)?.*non-functional in v(1\\.\\d+)\\+")
)

// checkWarnings requires a row for all that the server calls non-functional.
func (t *tree) checkWarnings() (err error) {
	for _, file := range []string{"pkg/api/pod/warnings.go", "pkg/api/persistentvolume/util.go"} {
		source, _ := fs.ReadFile(t.modules[kubernetesModule], file) // Early minors give no warnings.
		for _, match := range deadField.FindAllStringSubmatch(string(source), -1) {
			err = errors.Join(err, t.requireRow("volume", match[2], match[1]))
		}
		for _, match := range deadAnnotation.FindAllStringSubmatch(string(source), -1) {
			err = errors.Join(err, t.requireRow("annotation", match[1], match[2]))
		}
	}
	return err
}

func (t *tree) requireRow(kind, name, since string) error {
	for _, row := range matrix.Default().Features(kind) {
		if strings.EqualFold(row.Name, name) && row.Removed.String() == since {
			return nil
		}
	}
	return fmt.Errorf("features.yaml lacks what %s warns of: %s %s stops working in %s", t.tag, kind, name, since)
}

func (t *tree) listVolumePlugins() []string {
	files, _ := fs.Glob(t.modules[kubernetesModule], "pkg/volume/*/*.go") // The pattern is well formed.
	for i, file := range files {
		files[i] = path.Dir(file)
	}
	return slices.Compact(files)
}

// checkVolumes requires a row that cites each directory of pkg/volume that this minor deletes.
func (t *tree) checkVolumes(before, now []string) (err error) {
	rows := slices.Concat(matrix.Default().Features("volume"), matrix.Default().Features("migrated-volume"))
	for _, directory := range before {
		cites := func(row matrix.Feature) bool {
			return slices.Contains(strings.Fields(row.Source), directory) && row.Removed.CompareMinor(t.version) <= 0
		}
		if !slices.Contains(now, directory) && !slices.ContainsFunc(rows, cites) && directory != renamedPlugin {
			err = errors.Join(err, fmt.Errorf("features.yaml has no row that cites %s, which %s deletes", directory, t.tag))
		}
	}
	return err
}

// renamedPlugin became pkg/volume/azuredd.
const renamedPlugin = "pkg/volume/azure_dd"
