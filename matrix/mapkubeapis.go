package matrix

import (
	"errors"
	"slices"
)

type mappedKinds struct {
	APIVersion string   `yaml:"apiVersion"`
	Kinds      []string `yaml:"kinds"`
	Source     string   `yaml:"source"`
}

func (k mappedKinds) key() string { return k.APIVersion }

func (k mappedKinds) validate() error {
	if k.APIVersion == "" {
		return errors.New("apiVersion is needed")
	}
	return validateSource(k.Source)
}

var mappedTable = newTable[mappedKinds]("mapkubeapis")

// MapKubeAPIsKnows reports whether Helm's mapkubeapis plugin has a mapping for a kind.
func (m *Matrix) MapKubeAPIsKnows(kind Kind) bool {
	return slices.ContainsFunc(mappedTable.rows(m), func(k mappedKinds) bool {
		return k.APIVersion == kind.APIVersion && slices.Contains(k.Kinds, kind.Kind)
	})
}
