package main

import (
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"keda-preflight/fixtures/charthost"
)

func TestAnArchiveIsReadWithItsDefaults(t *testing.T) {
	directory := t.TempDir()
	archive := charthost.Archive(t, fstest.MapFS{
		"values.yaml":         {Data: []byte("{given: 1}")},
		"templates/a.yaml":    {Data: []byte("{{ .Values.given | default .Values.fallback }}")},
		"templates/NOTES.txt": {Data: []byte("{{ .Values.noted }}")},
	})
	if err := os.WriteFile(filepath.Join(directory, "keda-2.9.0.tgz"), archive, 0o600); err != nil {
		t.Fatal(err)
	}
	charts, err := readCharts(directory)
	if err != nil || len(charts[0].reads) != 1 || !charts[0].reads["given"] {
		t.Errorf("got %v, %v", charts, err)
	}
}
