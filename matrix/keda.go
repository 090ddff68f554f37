package matrix

import (
	"errors"
	"fmt"
	"slices"
)

// KEDA describes one minor release of KEDA.
type KEDA struct {
	Version Version `yaml:"version" json:"version"`
	// Tested is the zero Window where KEDA publishes none.
	Tested Window `yaml:"tested" json:"tested,omitzero"`
	// Releases are the published patches, oldest first.
	Releases []Version `yaml:"releases" json:"releases"`
	// Requires are the built-in APIs compiled into KEDA's binaries.
	Requires []Kind `yaml:"requires" json:"requires"`
	// Kinds are those that its CRDs define.
	Kinds  []Kind `yaml:"kinds" json:"kinds"`
	Source string `yaml:"source" json:"source"`
}

// Newest returns the last patch of this minor.
func (k KEDA) Newest() Version { return k.Releases[len(k.Releases)-1] }

func (k KEDA) key() string { return k.Version.String() }

func (k KEDA) version() Version { return k.Version }

func (k KEDA) validate() error {
	switch {
	case k.Version.IsZero() || k.Version.HasPatch:
		return errors.New("version must name a minor, such as 2.20")
	case k.Tested.Min.IsZero() != k.Tested.Max.IsZero() || k.Tested.Min.CompareMinor(k.Tested.Max) > 0:
		return errors.New("tested needs both min and max, with min not above max")
	case len(k.Releases) == 0 || !slices.IsSortedFunc(k.Releases, Version.Compare):
		return errors.New("releases must list the published patches, oldest first")
	case len(k.Requires) == 0:
		return errors.New("requires must list the APIs that this KEDA needs")
	case len(k.Kinds) == 0:
		return errors.New("kinds must list the kinds that this KEDA defines")
	}
	for _, release := range k.Releases {
		if !release.HasPatch || release.CompareMinor(k.Version) != 0 {
			return fmt.Errorf("release %s is not a patch of %s", release, k.Version)
		}
	}
	return validateSource(k.Source)
}

var kedaTable = newTable[KEDA]("keda")

// KEDAs returns every minor of KEDA, oldest first.
func (m *Matrix) KEDAs() []KEDA { return kedaTable.rows(m) }

// KEDA returns the row for the minor of v.
func (m *Matrix) KEDA(v Version) (KEDA, bool) {
	return findLast(kedaTable.rows(m), func(k KEDA) bool { return k.Version.CompareMinor(v) == 0 })
}
