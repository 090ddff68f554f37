// Command fields rewrites fields.yaml: which Kubernetes knows each field of the built-in types,
// and which keeps it. It reads the Go types and the feature gates of every minor.
package main

import (
	"flag"
	"fmt"
	"log"

	"keda-preflight/matrix"

	"keda-preflight/matrix/internal/table"
)

func main() {
	out := flag.String("out", "matrix/data/fields.yaml", "file to write the table to")
	flag.Parse()
	log.SetFlags(0)
	if err := generate(*out); err != nil {
		log.Fatal(err)
	}
}

const (
	// oldestMinor is the baseline: a field that it has counts as known to every Kubernetes.
	oldestMinor = 19
	// linkedMinor is the k8s.io/api in go.mod. Its names for types are the table's,
	// and later minors are taken to have its gates.
	linkedMinor = 38
)

func generate(out string) error {
	var releases []release
	for _, minor := range matrix.Default().KubernetesMinors() {
		if minor.Version.Minor < oldestMinor {
			continue
		}
		release, err := readRelease(minor.Version)
		if err != nil {
			return fmt.Errorf("reading Kubernetes %s: %w", minor.Version, err)
		}
		releases = append(releases, release)
	}
	return table.WriteRows(out, "fields", deriveFields(releases))
}
