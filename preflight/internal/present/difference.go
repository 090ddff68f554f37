package present

import (
	"reflect"

	"keda-preflight/preflight/internal/baseline"
	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/redact"
	"keda-preflight/preflight/report"
)

// maskedAndChanged replaces a confidential value that differs from the baseline's.
const maskedAndChanged = "<hidden, changed>"

// Difference returns the redacted form of a comparison.
func Difference(comparison baseline.ObjectComparison) *report.Difference {
	difference := &report.Difference{Unrendered: listUnrendered(comparison.Unrendered, "")}
	for _, unit := range listUnrendered(comparison.UnrenderedInBaseline, " in the baseline") {
		// An error in the baseline is not one of the change.
		unit.Status = report.Unknown
		difference.Unrendered = append(difference.Unrendered, unit)
	}
	for _, pair := range comparison.Pairs {
		var change report.ObjectChange
		mask := maskAll
		if before := pair.Before; before.Object != nil {
			change.Before, mask = convertObject(before.Unit, before.Object, maskAll), newChangeMask(before.Object.Map())
		}
		if after := pair.After; after.Object != nil {
			change.After = convertObject(after.Unit, after.Object, mask)
		}
		difference.Objects = append(difference.Objects, change)
	}
	return difference
}

func newChangeMask(before map[string]any) redact.Mask {
	return func(path []string, value any) string {
		if old, exists := jsontree.Lookup(before, jsontree.Join("", path...)); exists && !reflect.DeepEqual(old, value) {
			return maskedAndChanged
		}
		return redact.Masked
	}
}
