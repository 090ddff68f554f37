package matrix

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Feature is something that a cluster can use and that some Kubernetes lacks, such as a volume plugin,
// a feature gate or a container runtime. A zero version means that no release has that change.
type Feature struct {
	Kind       string  `yaml:"kind"`
	Name       string  `yaml:"name"`
	Introduced Version `yaml:"introduced"`
	Deprecated Version `yaml:"deprecated"`
	// From Disabled on, it works only with the setting EnabledBy, such as GitRepoVolumeDriver=true.
	Disabled  Version `yaml:"disabled"`
	EnabledBy string  `yaml:"enabledBy"`
	Removed   Version `yaml:"removed"`
	// Distributions is empty when the row applies to all.
	Distributions []string `yaml:"distributions"`
	Replacement   string   `yaml:"replacement"`
	Source        string   `yaml:"source"`
}

func (f Feature) key() string { return f.Kind + " " + f.Name }

func (f Feature) validate() error {
	switch {
	case f.Kind == "" || f.Name == "":
		return errors.New("kind and name are both needed")
	case f.Deprecated.IsZero() && f.Disabled.IsZero() && f.Removed.IsZero():
		return errors.New("one of deprecated, disabled and removed must name a Kubernetes minor")
	case f.Disabled.IsZero() != (f.EnabledBy == ""):
		return errors.New("disabled and enabledBy go together")
	}
	if _, err := regexp.Compile(f.Name); err != nil && strings.HasPrefix(f.Name, "^") {
		return fmt.Errorf("name is not a regular expression: %w", err)
	}
	return validateSource(f.Source)
}

var (
	featureTable  = newTable[Feature]("features")
	settingsTable = newTable[settingChanges]("settings")
)

// Features returns the features of one kind. A name that was removed and added again has a row for each period, oldest first.
func (m *Matrix) Features(kind string) []Feature {
	rows := slices.DeleteFunc(slices.Clone(featureTable.rows(m)), func(f Feature) bool { return f.Kind != kind })
	// No kind is in both tables, and the larger is slow to parse.
	if slices.ContainsFunc(featureTable.embedded(), func(f Feature) bool { return f.Kind == kind }) {
		return rows
	}
	featureRows, latest := rows, map[string]int{}
	rows = nil
	for _, minor := range settingsTable.rows(m) {
		for name := range strings.FieldsSeq(minor.Adds[kind]) {
			latest[name] = len(rows)
			rows = append(rows, Feature{Kind: kind, Name: name, Introduced: minor.Version, Source: minor.Source})
		}
		for name := range strings.FieldsSeq(minor.Removes[kind]) {
			if _, seen := latest[name]; !seen {
				latest[name] = len(rows)
				rows = append(rows, Feature{Kind: kind, Name: name})
			}
			rows[latest[name]].Removed, rows[latest[name]].Source = minor.Version, minor.Source
		}
	}
	return append(rows, featureRows...)
}
