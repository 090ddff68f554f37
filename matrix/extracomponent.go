package matrix

import (
	"errors"
	"slices"
)

// ExtraComponent is software that has rules but no Kubernetes window, such as a database.
type ExtraComponent struct {
	Name string `yaml:"name"`
	// Images are the ends of the repositories of its images, as in AddOn.
	Images []string `yaml:"images"`
	Source string   `yaml:"source"`
}

var componentTable = newTable[ExtraComponent]("components")

func (c ExtraComponent) key() string { return c.Name }

func (c ExtraComponent) validate() error {
	if !ruleIDSyntax.MatchString(c.Name) || len(c.Images) == 0 || slices.Contains(c.Images, "") {
		return errors.New("a component needs a lowercase name and images, such as acme/database")
	}
	return validateSource(c.Source)
}

// ExtraComponents returns the components that are neither Kubernetes, KEDA nor an add-on.
func (m *Matrix) ExtraComponents() []ExtraComponent { return componentTable.rows(m) }
