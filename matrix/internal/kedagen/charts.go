package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"helm.sh/helm/v3/pkg/chart/loader"

	"keda-preflight/matrix"
)

type chart struct {
	version matrix.Version
	reads   reads
}

var archiveName = regexp.MustCompile(`^keda-(2\.\d+\.\d+)[^-]*\.tgz$`)

func readCharts(directory string) ([]chart, error) {
	entries, err := os.ReadDir(directory)
	if err != nil {
		return nil, err
	}
	var charts []chart
	for _, entry := range entries {
		if name := archiveName.FindStringSubmatch(entry.Name()); name != nil {
			next, err := readChart(filepath.Join(directory, entry.Name()), name[1])
			if err != nil {
				return nil, fmt.Errorf("%s: %w", entry.Name(), err)
			}
			charts = append(charts, next)
		}
	}
	if len(charts) == 0 {
		return nil, fmt.Errorf("%s contains no keda-*.tgz", directory)
	}
	slices.SortFunc(charts, func(a, b chart) int { return a.version.Compare(b.version) })
	return charts, nil
}

func readChart(path, version string) (found chart, err error) {
	if found.version, err = matrix.ParseVersion(version); err != nil {
		return found, err
	}
	files, err := unpack(path)
	if err != nil {
		return found, err
	}
	found.reads, err = trace(files)
	return found, err
}

func trace(files map[string]string) (reads, error) {
	var defaults map[string]any
	if err := yaml.Unmarshal([]byte(files["values.yaml"]), &defaults); err != nil {
		return nil, err
	}
	t := tracer{reads: reads{}, filled: map[string]bool{}}
	markFilled(t.filled, "", defaults)
	for name, text := range files {
		// What only the notes mention changes nothing in the cluster.
		if strings.HasPrefix(name, "templates/") && !strings.HasSuffix(name, "NOTES.txt") {
			if err := t.addTemplate(name, text); err != nil {
				return nil, err
			}
		}
	}
	return t.reads, nil
}

func markFilled(filled map[string]bool, prefix string, values map[string]any) {
	for key, value := range values {
		switch value := value.(type) {
		case nil:
		case map[string]any:
			filled[prefix+key] = len(value) > 0
			markFilled(filled, prefix+key+".", value)
		case []any:
			filled[prefix+key] = len(value) > 0
		default:
			filled[prefix+key] = !reflect.ValueOf(value).IsZero()
		}
	}
}

// unpack returns the files of a chart, by their paths within it.
func unpack(path string) (map[string]string, error) {
	archive, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	loaded, err := loader.LoadArchiveFiles(bytes.NewReader(archive))
	files := map[string]string{}
	for _, file := range loaded {
		files[file.Name] = string(file.Data)
	}
	return files, err
}
