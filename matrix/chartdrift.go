package matrix

import "errors"

// ChartDrift is a field that some releases of KEDA's chart render and a server does not store as sent.
type ChartDrift struct {
	// Since is the first chart that renders it, and Fixed the first that no longer does.
	Since Version `yaml:"since" json:"since"`
	Fixed Version `yaml:"fixed" json:"fixed"`
	// Object is the part of the rendered object that reproduces the difference.
	Object map[string]any `yaml:"object" json:"object"`
	// Path is the field's JSON pointer.
	Path string `yaml:"path" json:"path"`
	// BeforeIgnoring is what must happen before the difference may be ignored.
	BeforeIgnoring string `yaml:"beforeIgnoring,omitempty" json:"beforeIgnoring,omitempty"`
	Source         string `yaml:"source" json:"source"`
}

func (d ChartDrift) key() string { return d.Since.String() + d.Path }

func (d ChartDrift) validate() error {
	switch {
	case !d.Since.HasPatch || d.Fixed.Compare(d.Since) <= 0:
		return errors.New("since must name a chart, such as 2.12.0, and fixed a later one")
	case d.Object["apiVersion"] == nil || d.Object["kind"] == nil || d.Path == "":
		return errors.New("path and an object with apiVersion and kind are needed")
	}
	return validateSource(d.Source)
}

var chartDriftTable = newTable[ChartDrift]("chart-drift")

// ChartDrift returns what a release of KEDA's chart renders, with default values, that will not be stored so.
func (m *Matrix) ChartDrift(chart Version) []ChartDrift {
	var rows []ChartDrift
	for _, row := range chartDriftTable.rows(m) {
		if row.Since.Compare(chart) <= 0 && chart.Compare(row.Fixed) < 0 {
			rows = append(rows, row)
		}
	}
	return rows
}
