package matrix

import "errors"

// Quirk is a behaviour of Kubernetes or KEDA that ends in some release, such as a storage format.
type Quirk struct {
	Name string `yaml:"name" json:"name"`
	// Ended is the first release without it.
	Ended  Version `yaml:"ended" json:"ended"`
	Source string  `yaml:"source" json:"source"`
}

func (q Quirk) key() string { return q.Name }

func (q Quirk) validate() error {
	if q.Name == "" || q.Ended.IsZero() {
		return errors.New("name and ended are both needed")
	}
	return validateSource(q.Source)
}

var quirkTable = newTable[Quirk]("quirks")

// Quirk returns the quirk of that name, and whether version v has it.
func (m *Matrix) Quirk(name string, v Version) (Quirk, bool) {
	quirk, found := findLast(quirkTable.rows(m), func(q Quirk) bool { return q.Name == name })
	return quirk, found && v.CompareMinor(quirk.Ended) < 0
}
