// Package helmvalues reads, merges and copies Helm values.
package helmvalues

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"helm.sh/helm/v3/pkg/cli"
	"helm.sh/helm/v3/pkg/cli/values"
	"helm.sh/helm/v3/pkg/getter"
	"helm.sh/helm/v3/pkg/strvals"

	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/redact"
	"keda-preflight/preflight/internal/render/helm/charts"
	"keda-preflight/preflight/internal/source/manifest"
	"keda-preflight/preflight/internal/source/vfs"
	"keda-preflight/preflight/internal/textfile"
	"keda-preflight/preflight/internal/worker"
)

// Flags contains Helm's command-line flags for values.
type Flags struct {
	Files                                        []string
	Set, SetString, SetFile, SetJSON, SetLiteral []string
	// Overlay replaces the content of Files.
	Overlay vfs.Overlay
}

// Read merges the values in Helm's order. It does not call Helm's merge for local files, because that quotes values in errors and reads
// files without limits.
func (v Flags) Read(ctx context.Context, stdin io.Reader) (map[string]any, error) {
	merged := map[string]any{}
	for _, path := range v.Files {
		next, err := v.readValues(ctx, path, stdin)
		if err != nil {
			return nil, err
		}
		merged = Merge(merged, next)
	}
	return merged, v.SetIn(merged, stdin)
}

// SetIn applies the --set family, and not Files, to values.
func (v Flags) SetIn(values map[string]any, stdin io.Reader) error {
	var readErr error
	fromFile := func(assignment string, into map[string]any) error {
		return strvals.ParseIntoFile(assignment, into, func(path []rune) (any, error) {
			text, err := readConfinedFile(string(path), stdin)
			readErr = err
			return string(text), err
		})
	}
	for _, flag := range []struct {
		name        string
		assignments []string
		parse       func(string, map[string]any) error
	}{
		{"--set-json", v.SetJSON, strvals.ParseJSON},
		{"--set", v.Set, strvals.ParseInto},
		{"--set-string", v.SetString, strvals.ParseIntoString},
		{"--set-file", v.SetFile, fromFile},
		{"--set-literal", v.SetLiteral, strvals.ParseLiteralInto},
	} {
		for i, assignment := range flag.assignments {
			err := flag.parse(assignment, values)
			if readErr != nil {
				return fmt.Errorf("%s: %w", flag.name, readErr)
			}
			if err != nil {
				return fmt.Errorf(`%s number %d is not KEY=VALUE as Helm reads it: write \, for a comma in a value`, flag.name, i+1)
			}
		}
	}
	return nil
}

func (v Flags) readValues(ctx context.Context, path string, stdin io.Reader) (map[string]any, error) {
	if strings.Contains(path, "://") {
		remote, err := worker.Wait(ctx, "downloading the values", func() (map[string]any, error) {
			options := values.Options{ValueFiles: []string{path}}
			return options.MergeValues(getter.All(cli.New(), getter.WithTimeout(charts.RequestTimeout(ctx))))
		})
		if err != nil {
			return nil, errors.New(redact.URLCredentials("--values " + path + " cannot be fetched as YAML: check the URL"))
		}
		return remote, nil
	}
	text, err := readConfinedFile(path, stdin)
	if _, isReplaced := v.Overlay.Lookup(path); isReplaced && err == nil {
		text, err = v.Overlay.ReadText(path)
	}
	if err != nil {
		return nil, fmt.Errorf("--values %w", err)
	}
	return Parse(ctx, text, textfile.Name(path))
}

// readConfinedFile reads a file whose content templates receive. It rejects a symbolic link to a path outside the repository.
func readConfinedFile(path string, stdin io.Reader) ([]byte, error) {
	if root := textfile.Repository(filepath.Dir(path)); root != "" {
		if err := textfile.Confine(root, path); err != nil {
			return nil, err
		}
	}
	return textfile.Read(path, stdin)
}

// Parse parses one values file. It rejects a file with several documents, of which Helm 3 reads the first and Helm 4 all.
func Parse(ctx context.Context, text []byte, file string) (map[string]any, error) {
	converted, err := manifest.BudgetOf(ctx).ToJSON(text, file)
	if err != nil {
		return nil, err
	}
	parsed := map[string]any{}
	if json.Unmarshal(converted, &parsed) != nil {
		return nil, fmt.Errorf("%s:1: values must be a mapping of keys", file)
	}
	return parsed, nil
}

// Merge merges over into a copy of base as Helm merges values files: maps are merged, and other values are replaced.
func Merge(base, over map[string]any) map[string]any {
	merged := make(map[string]any, len(base))
	maps.Copy(merged, base)
	for key, value := range over {
		below, belowIsMap := merged[key].(map[string]any)
		if above, aboveIsMap := value.(map[string]any); aboveIsMap && belowIsMap {
			value = Merge(below, above)
		}
		merged[key] = value
	}
	return merged
}

// ListPaths returns the dotted path of each leaf in values, and the subset for which IsBlank is true.
func ListPaths(values map[string]any) (all, blank []string) {
	for key, value := range model.Values(values).Leaves() {
		all = append(all, strings.Join(key, "."))
		if IsBlank(value) {
			blank = append(blank, strings.Join(key, "."))
		}
	}
	return all, blank
}

// IsBlank reports whether value is null, false or empty. It is false for 0.
func IsBlank(value any) bool { return jsontree.IsZero(value) && value != int64(0) }

// Clone returns a deep copy of values. The result is never nil.
func Clone(values map[string]any) map[string]any {
	cloned := make(map[string]any, len(values))
	for key, value := range values {
		cloned[key] = CloneValue(value)
	}
	return cloned
}

// CloneValue returns a deep copy of a decoded value.
func CloneValue(value any) any {
	switch value := value.(type) {
	case map[string]any:
		return Clone(value)
	case []any:
		cloned := slices.Clone(value)
		for i := range cloned {
			cloned[i] = CloneValue(cloned[i])
		}
		return cloned
	default:
		return value
	}
}
