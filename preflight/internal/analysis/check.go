// Package analysis defines a check and runs checks. A check is a pure function of a Pass: it uses no network,
// disk or clock. The runner turns missing data into unknown findings, and compares findings with the baseline's.
package analysis

import (
	"keda-preflight/preflight/internal/input"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/model"
)

// Check evaluates one property of a change.
type Check struct {
	// ID is public and permanent. Its page is docs/checks/<ID>.md.
	ID string
	// Title is the question that the check evaluates, as shown to users.
	Title string
	// Reads names the inputs to collect for it. It can read no others.
	Reads input.Set
	// NeedsCluster skips it when there is neither a live cluster nor a snapshot.
	NeedsCluster bool
	// AcceptsCurrentState lets a unit's current state substitute for the cluster.
	AcceptsCurrentState bool
	// NeedsObjects skips it when neither a chart nor manifests were specified.
	NeedsObjects bool
	// Placeholders selects the findings to discard because they depend on a value that cannot be known.
	Placeholders PlaceholderPolicy
	// Run returns at least one finding: a pass is always explicit. If any input that it read was missing, the runner replaces its
	// pass and skipped findings with an unknown finding.
	Run func(*Pass) []model.Finding

	// Named is true when the user selected the check by its ID or a prefix.
	Named bool
}

// Inputs returns the union of the inputs that the selected checks read.
func Inputs(selected []Check) input.Set {
	var inputs input.Set
	for _, check := range selected {
		inputs = append(inputs, check.Reads...)
	}
	return lists.Distinct(inputs)
}
