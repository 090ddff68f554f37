package matrix

import "errors"

type repository struct {
	Chart  string `yaml:"chart"`
	URL    string `yaml:"url"`
	Source string `yaml:"source"`
}

func (r repository) key() string { return r.Chart }

func (r repository) validate() error {
	if r.Chart == "" || r.URL == "" {
		return errors.New("chart and url are both needed")
	}
	return validateSource(r.Source)
}

var repositoryTable = newTable[repository]("repositories")

// Repository returns the URL that a chart is fetched from, or "".
func (m *Matrix) Repository(chart string) string {
	row, _ := findLast(repositoryTable.rows(m), func(r repository) bool { return r.Chart == chart })
	return row.URL
}
