package matrix

import (
	"errors"
	"fmt"
	"slices"
	"time"
)

// Registry is a path of a container registry that is shut down or read-only.
type Registry struct {
	// Path is a host, or a host and the first path segments of a repository.
	Path string `yaml:"path"`
	// Shut means that the images are deleted. Otherwise they remain, and no new one is added.
	Shut bool `yaml:"shut"`
	// Since is a day, as YYYY-MM-DD.
	Since string `yaml:"since"`
	// ExceptTags are still served.
	ExceptTags []string `yaml:"exceptTags"`
	// ExceptRepositories, named as below Path, are still served with every tag.
	ExceptRepositories []string `yaml:"exceptRepositories"`
	// MovedTo is the path that has the same images, if one does.
	MovedTo string `yaml:"movedTo"`
	Source  string `yaml:"source"`
}

func (r Registry) key() string { return r.Path }

func (r Registry) validate() error {
	if r.Path == "" {
		return errors.New("path must name a registry or a path in one, such as docker.io/acme")
	}
	if _, err := time.Parse(time.DateOnly, r.Since); err != nil {
		return fmt.Errorf("since %q is not a day: write YYYY-MM-DD", r.Since)
	}
	return validateSource(r.Source)
}

var registryTable = newTable[Registry]("registries")

// Registries returns the paths that are shut down or read-only.
func (m *Matrix) Registries() []Registry { return slices.Clone(registryTable.rows(m)) }
