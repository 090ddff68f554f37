package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// reportHeader matches the start of a report in each format.
var reportHeader = regexp.MustCompile(`\A(?:` + strings.Join([]string{
	`Cluster  \S`, // table
	`(?:\{\s*")?schemaVersion"?: \d+,?\n(?s:.{0,500})verdict"?: `, // json, yaml
	`<\?xml .*\n<testsuites name="keda-preflight"`,                // junit
	`\{\s*"\$schema": "\S*sarif(?s:.{0,500})"name": "keda-preflight"`,
	`## keda-preflight: `, // markdown
	`Note: |::(?:error|warning|notice) |(?:PASS|WARN|FAIL|UNKNOWN): `, // github
	`# No finding calls for an ignore rule|# Before ignoring:`,        // argocd, flux
}, "|") + `)`)

// manifestKey matches a top-level apiVersion, which no report has. It detects a manifest into which a report's patch was pasted.
var manifestKey = regexp.MustCompile(`(?m)^[{"']*apiVersion["']?:`)

// checkOverwrite returns an error unless o.path is new, empty or an earlier report, and is none of namedInputs.
// The content decides because the inputs are not known before rendering: a kustomization or a chart can read any file.
func (o output) checkOverwrite(namedInputs []string) error {
	if slices.ContainsFunc(namedInputs, func(input string) bool { return isSameFile(input, o.path) }) {
		return fmt.Errorf("%s is also an input: write the %s report to another file", o.path, o.format)
	}
	info, err := os.Stat(o.path)
	if _, linkErr := os.Readlink(o.path); linkErr == nil && errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s is a dangling symbolic link: write the %s report to another file", o.path, o.format)
	}
	// os.Create reports any other error of os.Stat.
	if err != nil || !info.Mode().IsRegular() || info.Size() == 0 || isStandardStream(info) {
		return nil
	}
	content, err := os.ReadFile(o.path)
	if err != nil {
		return fmt.Errorf("cannot write the %s report: %w", o.format, err)
	}
	if !reportHeader.Match(content) || manifestKey.Match(content) {
		return fmt.Errorf("%s exists and is not a report, so it may be an input: write the %s report to another file", o.path, o.format)
	}
	return nil
}

// isSameFile compares regular files by identity, and paths that do not exist yet by name.
func isSameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	if errA == nil && errB == nil {
		return infoA.Mode().IsRegular() && os.SameFile(infoA, infoB)
	}
	absoluteA, errA := filepath.Abs(a)
	absoluteB, errB := filepath.Abs(b)
	return errA == nil && errB == nil && absoluteA == absoluteB
}

// isStandardStream reports whether stdout or stderr is redirected to the file, as it can be for /dev/stderr.
func isStandardStream(info fs.FileInfo) bool {
	return slices.ContainsFunc([]*os.File{os.Stdout, os.Stderr}, func(stream *os.File) bool {
		streamInfo, err := stream.Stat()
		return err == nil && os.SameFile(info, streamInfo)
	})
}
