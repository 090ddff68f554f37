// Command generate rewrites the tables of the matrix that are derived from upstream releases:
// apis.yaml from the k8s.io/api module, and charts.yaml from KEDA's chart archives.
package main

import (
	"flag"
	"log"
	"path/filepath"

	"keda-preflight/matrix"

	"keda-preflight/matrix/internal/table"
)

func main() {
	charts := flag.String("charts", "https://kedacore.github.io/charts", "KEDA's chart repository: a URL, or a directory with index.yaml and the archives")
	out := flag.String("out", "matrix/data", "directory to write the tables to")
	flag.Parse()
	log.SetFlags(0)
	if err := generate(*charts, *out); err != nil {
		log.Fatal(err)
	}
}

func generate(repository, out string) error {
	minors := matrix.Default().KubernetesMinors()
	releases, err := readAPIReleases(minors)
	if err != nil {
		return err
	}
	apis := deriveAPIs(releases)
	if err := table.WriteRows(filepath.Join(out, "apis.yaml"), "apis", apis); err != nil {
		return err
	}
	charts, err := deriveCharts(repository, minors, apis)
	if err != nil {
		return err
	}
	return table.WriteRows(filepath.Join(out, "charts.yaml"), "charts", charts)
}
