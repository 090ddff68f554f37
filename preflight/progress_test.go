package preflight_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"keda-preflight/preflight"
)

func TestProgressCountsFilesAndChecks(t *testing.T) {
	directory := t.TempDir()
	for i := range 3 {
		if err := os.WriteFile(filepath.Join(directory, fmt.Sprint(i, ".yaml")), fmt.Appendf(nil, "{apiVersion: v1, kind: ConfigMap, metadata: {name: a%d}}", i), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	var mutex sync.Mutex
	var stages []string
	_, err := preflight.Check(t.Context(), preflight.Options{
		Offline: true, KubeVersion: "1.34", Manifests: []string{directory}, Only: []string{"api.served"},
		Progress: func(stage string) {
			mutex.Lock()
			defer mutex.Unlock()
			stages = append(stages, stage)
		},
	})
	isCheck := func(stage string) bool {
		return strings.HasPrefix(stage, "running check ") && strings.HasSuffix(stage, ": api.served")
	}
	if err != nil || !slices.Contains(stages, "reading files: 3 of 3") || !slices.ContainsFunc(stages, isCheck) {
		t.Errorf("%q, %v", stages, err)
	}
}
