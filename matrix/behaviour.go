package matrix

import "errors"

// behaviour is a change in what an API server accepts.
type behaviour struct {
	Name string `yaml:"name"`
	// Since is the first Kubernetes whose stock server behaves so.
	Since  Version `yaml:"since"`
	Source string  `yaml:"source"`
}

func (b behaviour) key() string { return b.Name }

func (b behaviour) validate() error {
	if b.Name == "" || b.Since.IsZero() {
		return errors.New("name and since are both needed")
	}
	return validateSource(b.Source)
}

var behaviourTable = newTable[behaviour]("behaviours")

// Behaves reports whether a stock server of version v has the named behaviour of the behaviours table.
func (m *Matrix) Behaves(name string, v Version) bool {
	found, ok := findLast(behaviourTable.rows(m), func(b behaviour) bool { return b.Name == name })
	return ok && found.Since.CompareMinor(v) <= 0
}
