// Command schemagen rewrites matrix/data/schemas from clones of the projects in projects.yaml. For each API group it records the
// served versions and the fields' names, types and required marks in each minor release. It also rewrites
// matrix/data/storage-migrations.yaml. Arguments limit it to those components.
package main

import (
	_ "embed"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"

	"go.yaml.in/yaml/v3"

	"keda-preflight/matrix"
	"keda-preflight/matrix/internal/table"
)

//go:embed projects.yaml
var projectsFile []byte

// project is a row of projects.yaml, which describes the fields.
type project struct {
	Component    string         `yaml:"component"`
	Repository   string         `yaml:"repository"`
	Since        matrix.Version `yaml:"since"`
	StorageSince matrix.Version `yaml:"storageSince"`
	PinnedBy     string         `yaml:"pinnedBy"`
	Paths        []string       `yaml:"paths"`
	Groups       []string       `yaml:"groups"`
	Bundles      *project       `yaml:"bundles"`
}

func main() {
	clones := flag.String("clones", "", "the directory of each clone, with {owner} and {name} for the parts of its repository")
	outputDirectory := flag.String("out", "matrix/data", "the directory to write to")
	flag.Parse()
	log.SetFlags(0)
	if *clones == "" {
		log.Fatal("schemagen needs -clones, such as -clones '../{owner}/{name}'")
	}
	var projects []project
	if err := yaml.Unmarshal(projectsFile, &projects); err != nil {
		log.Fatal("projects.yaml: ", err)
	}
	var migrations []matrix.StorageMigration
	for _, p := range projects {
		if flag.NArg() > 0 && !slices.Contains(flag.Args(), p.Component) {
			isOther := func(migration matrix.StorageMigration) bool { return migration.Component != p.Component }
			migrations = append(migrations, slices.DeleteFunc(slices.Clone(matrix.Default().StorageMigrations()), isOther)...)
			continue
		}
		releases, err := readReleases(p, cloneTemplate(*clones))
		if err == nil {
			err = writeSchemas(p, releases, filepath.Join(*outputDirectory, "schemas"))
		}
		if err != nil {
			log.Fatalf("%s: %v", p.Component, err)
		}
		migrations = append(migrations, listStorageMigrations(p, releases)...)
	}
	if err := table.WriteRows(filepath.Join(*outputDirectory, "storage-migrations.yaml"), "storage-migrations", migrations); err != nil {
		log.Fatal(err)
	}
}

func writeSchemas(p project, releases []release, outputDirectory string) error {
	releases = slices.DeleteFunc(slices.Clone(releases), func(r release) bool { return r.version.CompareMinor(p.Since) < 0 })
	for group, schema := range mergeReleases(p, releases) {
		text, err := formatSchema(schema)
		if err != nil {
			return fmt.Errorf("group %s: %w", group, err)
		}
		if err := os.WriteFile(filepath.Join(outputDirectory, group+".json"), text, 0o644); err != nil {
			return err
		}
	}
	return nil
}
