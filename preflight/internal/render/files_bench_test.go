package render

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func BenchmarkReadDirectory(b *testing.B) {
	var text strings.Builder
	text.WriteString(
		"apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: app\nspec:\n  template:\n    spec:\n      containers:\n        - name: app\n          env:\n",
	)
	for i := range 40 {
		fmt.Fprintf(&text, "            - name: SETTING_%d\n              value: value-%d\n", i, i)
	}
	text.WriteString("---\napiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: app\ndata:\n")
	for i := range 40 {
		fmt.Fprintf(&text, "  key-%d: value-%d\n", i, i)
	}
	const files = 500
	directory := b.TempDir()
	for i := range files {
		if err := os.WriteFile(filepath.Join(directory, fmt.Sprint(i, ".yaml")), []byte(text.String()), 0o644); err != nil {
			b.Fatal(err)
		}
	}
	b.SetBytes(int64(files * text.Len()))
	b.ReportAllocs()
	for b.Loop() {
		if _, err := render(b, nil, directory); err != nil {
			b.Fatal(err)
		}
	}
}
