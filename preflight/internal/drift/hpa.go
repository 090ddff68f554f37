package drift

import (
	"slices"

	"keda-preflight/preflight/internal/apiserver"
	"keda-preflight/preflight/internal/jsontree"
)

// compareUntypedHPA serves autoscaling/v2beta1, which has no Go types any more. Only the order of its metrics is compared.
func compareUntypedHPA(s apiserver.Server, sync Sync) []Difference {
	desired := jsontree.Decode(sync.Desired)
	if sync.Ignore != nil {
		desired = sync.Ignore(desired)
	}
	metrics := jsontree.List(jsontree.Map(desired, "spec"), "metrics")
	_, asV1 := s.HPAQuirk()
	if at := slices.IndexFunc(metrics, apiserver.IsCPUUtilization); at < 0 || at == len(metrics)-1 || sync.Mode == DryRun || !asV1 {
		return nil
	}
	return []Difference{{Path: "/spec/metrics", Cause: Reordered}}
}
