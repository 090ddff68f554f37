// Package units selects the units of a change.
package units

import (
	"slices"

	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/model"
)

// RenderedCharts returns the units of the change that are charts, and have their objects.
func RenderedCharts(p *analysis.Pass) []*model.Unit {
	return lists.Filter(p.Change().Units, func(unit *model.Unit) bool { return unit.Chart != nil && !unit.IsUnrendered() })
}

// ContainObject reports whether any object of the change satisfies matches.
func ContainObject(p *analysis.Pass, matches func(*model.Object) bool) bool {
	return slices.ContainsFunc(p.Change().Units, func(unit *model.Unit) bool { return slices.ContainsFunc(unit.Objects, matches) })
}
