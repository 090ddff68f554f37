package kedastate

import (
	"slices"

	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/collect/extract/autoscaling"
	"keda-preflight/preflight/internal/input"
	"keda-preflight/preflight/internal/model"
)

// KEDAObjectsAfter returns KEDA's objects as they will be after the change.
func KEDAObjectsAfter(p *analysis.Pass) model.Fact[[]model.KEDAObject] {
	return overlay(p.Read(input.KEDAObjects), p.Change().KEDAObjects, func(next, stored *model.KEDAObject) {
		next.Stored = stored
	})
}

// HPAsAfter returns the HorizontalPodAutoscalers as they will be after the change.
func HPAsAfter(p *analysis.Pass) model.Fact[[]model.HPA] {
	return overlay(p.Read(input.HPAs), ReadChangedHPAs(p), func(next, stored *model.HPA) {
		// Applying a manifest does not remove the owner reference.
		next.ScaledObject = stored.ScaledObject
	})
}

// ReadChangedHPAs returns the HorizontalPodAutoscalers of the change.
func ReadChangedHPAs(p *analysis.Pass) []model.HPA {
	return autoscaling.ReadChange(p.Change(), autoscaling.ReadHPA, "autoscaling", "HorizontalPodAutoscaler")
}

// WorkloadsAfter returns the Deployments and StatefulSets as they will be after the change.
func WorkloadsAfter(p *analysis.Pass) model.Fact[[]model.Workload] {
	changed := autoscaling.ReadChange(p.Change(), autoscaling.ReadWorkload, "apps", autoscaling.WorkloadKinds...)
	return overlay(p.Read(input.Workloads), changed, nil)
}

// LimitRangesAfter returns the LimitRanges as they will be after the change.
func LimitRangesAfter(p *analysis.Pass) model.Fact[[]model.LimitRange] {
	changed := autoscaling.ReadChange(p.Change(), autoscaling.ReadLimitRange, "", "LimitRange")
	return overlay(p.Read(input.LimitRanges), changed, nil)
}

// FindChangedMetricsAPI returns the external metrics APIService of the change, or nil.
func FindChangedMetricsAPI(p *analysis.Pass) *model.MetricsAPI {
	apis := autoscaling.ReadChange(p.Change(), autoscaling.ReadMetricsAPI, "apiregistration.k8s.io", "APIService")
	for _, api := range slices.Backward(apis) {
		if api.Name == autoscaling.MetricsAPIName {
			return &api
		}
	}
	return nil
}

// overlay returns the live objects with those of the change applied. Without a cluster, it returns those of the change.
// replace, if set, copies the fields that an apply preserves.
func overlay[T interface{ Where() model.Origin }](live model.Fact[[]T], changed []T, replace func(next, stored *T)) model.Fact[[]T] {
	missing := live.Missing()
	if missing != nil && missing.Inapplicable {
		missing = nil
	}
	if len(changed) == 0 {
		return model.Found(live.Value, missing)
	}
	merged := append(make([]T, 0, len(live.Value)+len(changed)), live.Value...)
	indexByRef := make(map[model.Ref]int, cap(merged))
	for i := range merged {
		indexByRef[merged[i].Where().Identity()] = i
	}
	for _, next := range changed {
		ref := next.Where().Identity()
		index, exists := indexByRef[ref]
		if !exists || ref.Name == "" {
			indexByRef[ref] = len(merged)
			merged = append(merged, next)
			continue
		}
		if index < len(live.Value) && replace != nil {
			replace(&next, &live.Value[index])
		}
		merged[index] = next
	}
	return model.Found(merged, missing)
}
