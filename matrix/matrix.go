// Package matrix contains the version data of KEDA, its chart, Kubernetes and the add-ons.
// The data is embedded YAML, each row with its source.
package matrix

import (
	_ "embed"
	"sync"

	"go.yaml.in/yaml/v3"
)

// Matrix is the embedded data with any rows that a user added. It is safe for concurrent use.
// The slices and maps that its methods return are shared, and must not be modified.
type Matrix struct {
	overrides    map[string][]any
	disabledRows []error
	derived      sync.Map
}

var builtIn Matrix

// Default returns the embedded data alone.
func Default() *Matrix { return &builtIn }

//go:embed data/about.yaml
var about []byte

// Date returns the date, as YYYY-MM-DD, of the newest upstream release in the embedded data.
func (m *Matrix) Date() string {
	var file struct{ Date string }
	if err := yaml.Unmarshal(about, &file); err != nil {
		panic(err)
	}
	return file.Date
}
