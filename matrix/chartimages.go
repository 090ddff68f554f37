package matrix

import (
	"errors"
	"slices"
)

// ChartImage is one image of KEDA's chart.
type ChartImage struct {
	// Key is the value that has its registry, repository and tag, and Repository its whole name by default.
	Key        string `yaml:"key"`
	Repository string `yaml:"repository"`
	// EnabledBy is the value that can turn it off, if any.
	EnabledBy string `yaml:"enabledBy"`
	// These are the first charts that have the image, that take a registry for it, and that give the registry a default.
	Since           Version `yaml:"since"`
	RegistryKey     Version `yaml:"registryKey"`
	RegistryDefault Version `yaml:"registryDefault"`
	Source          string  `yaml:"source"`
}

var chartImages = newTable[ChartImage]("chart-images")

func (i ChartImage) key() string { return i.Key }

func (i ChartImage) validate() error {
	if i.Key == "" || i.Repository == "" || i.Since.IsZero() {
		return errors.New("key, repository and since are all needed")
	}
	return validateSource(i.Source)
}

// ChartImages returns the images of a version of KEDA's chart.
func (m *Matrix) ChartImages(chart Version) []ChartImage {
	return slices.DeleteFunc(slices.Clone(chartImages.rows(m)), func(image ChartImage) bool { return chart.Compare(image.Since) < 0 })
}
