package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"slices"

	"go.yaml.in/yaml/v3"

	"keda-preflight/matrix"
)

// project is a row of projects.yaml, whose header describes the fields.
type project struct {
	Name       string         `yaml:"name"`
	Repository string         `yaml:"repository"`
	TagPrefix  string         `yaml:"tagPrefix"`
	Major      int            `yaml:"major"`
	Backports  bool           `yaml:"backports"`
	Reviewed   matrix.Version `yaml:"reviewed"`
	Table      string         `yaml:"table"`
	AddOn      string         `yaml:"addon"`
	Module     string         `yaml:"module"`
}

func parseProjects(data []byte) ([]project, error) {
	var projects []project
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	decoder.KnownFields(true)
	err := decoder.Decode(&projects)
	return projects, err
}

// findNewReleases returns the releases in the project's repository that are newer than our data, oldest first.
func (p project) findNewReleases(ctx context.Context) ([]matrix.Version, error) {
	known, err := p.listKnownVersions(ctx)
	if err != nil {
		return nil, err
	}
	releases, err := p.listReleases(ctx)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(releases, func(release matrix.Version) bool { return !isNewer(release, known, p.Backports) }), nil
}

// isNewer reports whether release is above every known version or, with backports, above those of its own minor.
// A known version without a patch represents every patch of its minor.
func isNewer(release matrix.Version, known []matrix.Version, backports bool) bool {
	isSameMinor := func(version matrix.Version) bool { return version.CompareMinor(release) == 0 }
	onlySameMinor := backports && slices.ContainsFunc(known, isSameMinor)
	return !slices.ContainsFunc(known, func(version matrix.Version) bool {
		if isSameMinor(version) {
			return !version.HasPatch || version.Patch >= release.Patch
		}
		return !onlySameMinor && version.Compare(release) > 0
	})
}

// listKnownVersions returns the versions of the project that our data has. It is an error if there is none.
func (p project) listKnownVersions(ctx context.Context) ([]matrix.Version, error) {
	m := matrix.Default()
	var known []matrix.Version
	switch {
	case p.Module != "":
		version, err := readModuleVersion(ctx, p.Module)
		if err != nil {
			return nil, err
		}
		known = append(known, version)
	case p.Table == "keda":
		for _, row := range m.KEDAs() {
			known = append(known, row.Releases...)
		}
	case p.Table == "charts":
		for _, row := range m.Charts() {
			known = append(known, row.Version)
		}
	case p.Table == "kubernetes":
		for _, row := range m.KubernetesMinors() {
			known = append(known, row.Version)
		}
	default:
		addOns := m.AddOns()
		index := slices.IndexFunc(addOns, func(addOn matrix.AddOn) bool { return addOn.Name == p.AddOn })
		if index < 0 {
			return nil, fmt.Errorf("the matrix has no versions for table %q or addon %q", p.Table, p.AddOn)
		}
		rows := addOns[index].Versions
		newest := rows[len(rows)-1]
		known = append(known, cmp.Or(newest.Release, newest.Version))
	}
	if !p.Reviewed.IsZero() {
		known = append(known, p.Reviewed)
	}
	return known, nil
}

// readModuleVersion returns the version of a module that go.mod requires.
func readModuleVersion(ctx context.Context, path string) (matrix.Version, error) {
	output, err := exec.CommandContext(ctx, "go", "mod", "edit", "-json").Output()
	if err != nil {
		return matrix.Version{}, fmt.Errorf("go mod edit -json: %w", err)
	}
	var file struct {
		Require []struct{ Path, Version string }
	}
	if err := json.Unmarshal(output, &file); err != nil {
		return matrix.Version{}, fmt.Errorf("go mod edit -json: %w", err)
	}
	for _, module := range file.Require {
		if module.Path == path {
			return matrix.ParseVersion(module.Version)
		}
	}
	return matrix.Version{}, fmt.Errorf("go.mod does not require %s", path)
}
