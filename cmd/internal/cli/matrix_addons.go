package cli

import (
	"keda-preflight/matrix"
	"keda-preflight/preflight/report"
)

// formatAddOnSummary has a line for each add-on.
func (v *matrixView) formatAddOnSummary(style report.Style) string {
	var rows [][]string
	for _, addOn := range v.AddOns {
		versions := "none"
		if all := addOn.Versions; len(all) > 0 {
			versions = matrix.Window{Min: all[0].Version, Max: all[len(all)-1].Version}.String()
		}
		rows = append(rows, []string{addOn.Name, versions + describeRetirement(addOn)})
	}
	heading := "VERSIONS WITH A WINDOW (--addons lists them)"
	if !v.filter.Kubernetes.IsZero() {
		heading = "VERSIONS FOR " + v.Kubernetes[0].String()
	}
	return style.Table([]string{"ADD-ON", heading}, rows)
}

// formatAddOnVersions has a line for each version.
func (v *matrixView) formatAddOnVersions(style report.Style) string {
	var rows [][]string
	for _, addOn := range v.AddOns {
		for _, row := range addOn.Versions {
			rows = append(rows, []string{addOn.Name, row.Version.String(), addOn.Claim + " on " + row.Window() + describeRetirement(addOn)})
		}
	}
	return style.Table([]string{"ADD-ON", "VERSION", "KUBERNETES"}, rows)
}

func describeRetirement(addOn matrix.AddOn) string {
	if addOn.Retired == "" {
		return ""
	}
	return " (retired in " + addOn.Retired + ")"
}
