package lists

import "maps"

// MergeMaps returns a new map with the entries of base and of overrides, which take precedence.
func MergeMaps[V any](base, overrides map[string]V) map[string]V {
	merged := map[string]V{}
	maps.Copy(merged, base)
	maps.Copy(merged, overrides)
	return merged
}

// CountTrue returns the number of conditions that are true.
func CountTrue(conditions ...bool) (count int) {
	for _, condition := range conditions {
		if condition {
			count++
		}
	}
	return count
}
