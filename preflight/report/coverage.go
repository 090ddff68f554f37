package report

import "keda-preflight/preflight/internal/english"

// Tool identifies the program that wrote a report.
type Tool struct {
	Name string `json:"name"`
	// Version is empty in a report of the library, whose caller may set it.
	Version string `json:"version,omitempty"`
	// MatrixDate is the date of the newest upstream release in the version data.
	MatrixDate string `json:"matrixDate,omitempty"`
}

// Coverage counts what a run rendered. A unit is what one tool applies at once: a release, a source of an Application,
// a Kustomization or the plain manifests of one destination.
type Coverage struct {
	Objects       int `json:"objects"`
	RenderedUnits int `json:"renderedUnits"`
	// UnrenderedUnits failed to render or need an input that the run lacks. What they would deploy is not counted.
	UnrenderedUnits int `json:"unrenderedUnits"`
	// UnaffectedUnits were not checked, because the change from the baseline cannot affect them. The other fields omit them.
	// The HelmReleases that such a Kustomization deploys are not counted.
	UnaffectedUnits int `json:"unaffectedUnits,omitempty"`
}

// describe returns "12 objects in 3 units, 1 unit not rendered", or "" for a run without a change.
func (c *Coverage) describe() string {
	if c == nil {
		return ""
	}
	rendered := english.Count(c.Objects, "object") + " in " + english.Count(c.RenderedUnits, "unit")
	if c.UnrenderedUnits > 0 {
		rendered += ", " + english.Count(c.UnrenderedUnits, "unit") + " not rendered"
	}
	if c.UnaffectedUnits > 0 {
		rendered += ", " + english.Count(c.UnaffectedUnits, "unaffected unit") + " not checked"
	}
	return rendered
}
