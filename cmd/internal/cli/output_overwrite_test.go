package cli

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"keda-preflight/preflight/report"
)

func TestOverwriteAcceptsEveryReportFormat(t *testing.T) {
	const patch = "spec:\n  ignoreDifferences: [{kind: Deployment, jsonPointers: [/spec/replicas]}]\n"
	var results []result
	for _, status := range []report.Status{report.Pass, report.Warn, report.Unknown, report.Fail} {
		findings := []report.Finding{{Check: "drift.replicas", Status: status, Message: "drifts", Remediation: "remove it", Patch: patch}}
		single := report.New(report.Cluster{Source: "offline", Version: "v1.34.0"}, findings)
		results = append(results, single, report.NewFleet([]*report.Report{single, single}))
	}
	path := filepath.Join(t.TempDir(), "report")
	for _, found := range results {
		found.Judge(report.Policy{})
		for _, format := range report.Formats() {
			var content bytes.Buffer
			must(t, found.Write(&content, format, report.Style{Width: pipedWidth}))
			must(t, os.WriteFile(path, content.Bytes(), 0o644))
			if err := (output{format: format, path: path}).checkOverwrite(nil); err != nil {
				t.Errorf("%v:\n%.300s", err, &content)
			}
		}
	}
}
