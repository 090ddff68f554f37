package matrix

import (
	"errors"
	"fmt"
	"time"
)

// Kubernetes describes one minor release of Kubernetes.
type Kubernetes struct {
	Version Version `yaml:"version" json:"version"`
	// EndOfLife is the day, as YYYY-MM-DD, on which upstream patches end. It may be a planned date, or empty.
	EndOfLife string `yaml:"endOfLife" json:"endOfLife,omitempty"`
	Source    string `yaml:"source" json:"source"`
}

func (k Kubernetes) key() string { return k.Version.String() }

func (k Kubernetes) version() Version { return k.Version }

func (k Kubernetes) validate() error {
	if k.Version.IsZero() || k.Version.HasPatch {
		return errors.New("version must name a minor, such as 1.34")
	}
	if _, err := time.Parse(time.DateOnly, k.EndOfLife); k.EndOfLife != "" && err != nil {
		return fmt.Errorf("endOfLife %q is not a day: write YYYY-MM-DD", k.EndOfLife)
	}
	return validateSource(k.Source)
}

var kubernetesTable = newTable[Kubernetes]("kubernetes")

// KubernetesMinors returns the minors that the API table describes, oldest first.
func (m *Matrix) KubernetesMinors() []Kubernetes { return kubernetesTable.rows(m) }

// Kubernetes returns the row for the minor of v. Without one, the matrix has no data on the APIs of v.
func (m *Matrix) Kubernetes(v Version) (Kubernetes, bool) {
	return findLast(kubernetesTable.rows(m), func(k Kubernetes) bool { return k.Version.CompareMinor(v) == 0 })
}

// KubernetesRange returns the first and last minor that the API table describes.
func (m *Matrix) KubernetesRange() (oldest, newest Version) {
	minors := kubernetesTable.rows(m)
	return minors[0].Version, minors[len(minors)-1].Version
}
