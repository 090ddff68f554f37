// Command kedagen derives tables of the matrix: the fields of KEDA's kinds, each release's trigger types and their settings,
// from a clone of kedacore/keda, and the values that the KEDA chart stopped reading, from its archives.
package main

import (
	"flag"
	"log"
	"os"
	"path/filepath"
	"strings"

	"keda-preflight/matrix/internal/table"
)

func main() {
	repository := flag.String("keda", "", "a clone of kedacore/keda, with its tags")
	archives := flag.String("charts", "", "the directory of kedacore/charts that contains keda-*.tgz")
	out := flag.String("out", "matrix/data", "the directory to write to")
	flag.Parse()
	log.SetFlags(0)
	if *repository == "" || *archives == "" {
		log.Fatal("kedagen needs -keda and -charts")
	}
	if err := generate(*repository, *archives, *out); err != nil {
		log.Fatal(err)
	}
}

func generate(repository, archives, out string) error {
	triggers, err := triggerTypes(repository)
	if err != nil {
		return err
	}
	values, err := droppedValues(archives)
	if err != nil {
		return err
	}
	if err := table.WriteRows(filepath.Join(out, "triggers.yaml"), "triggers", triggers); err != nil {
		return err
	}
	if err := table.WriteRows(filepath.Join(out, "dropped-values.yaml"), "dropped-values", values); err != nil {
		return err
	}
	fields, err := listSpecFields(repository)
	if err != nil {
		return err
	}
	if err := table.WriteRows(filepath.Join(out, "keda-fields.yaml"), "keda-fields", fields); err != nil {
		return err
	}
	return generateScalers(repository, out)
}

func generateScalers(repository, out string) error {
	releases, err := readReleases(repository)
	if err != nil {
		return err
	}
	if err := table.Write(filepath.Join(out, "scaler-tags.yaml"), "scaler-tags", buildTagRows(releases)); err != nil {
		return err
	}
	written, err := os.ReadFile(filepath.Join(out, "scalers.yaml"))
	if err != nil {
		return err
	}
	lines, err := listUnreviewedChanges(written, releases)
	if len(lines) > 0 {
		log.Printf("Compare scalers.yaml with this code of KEDA's, then raise each row's \"reviewed\":\n%s", strings.Join(lines, "\n"))
	}
	return err
}
