package config

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"keda-preflight/preflight/report"
)

// ParseOutput parses a value of --output, which is FORMAT or FORMAT=FILE. The path is empty for standard output.
func ParseOutput(value string) (format, path string, err error) {
	format, path, hasPath := strings.Cut(value, "=")
	switch {
	case !slices.Contains(report.Formats(), format):
		return "", "", fmt.Errorf("unknown format %q: use one of %s", format, strings.Join(report.Formats(), ", "))
	case !hasPath || path == "-":
		return format, "", nil
	case path == "":
		return "", "", fmt.Errorf("-o %s names no file: write -o %s=FILE, or -o %[2]s for stdout", value, format)
	default:
		return format, filepath.Clean(path), nil
	}
}
