package platform

import (
	"cmp"
	"strconv"

	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/checks/internal/kedastate"
	"keda-preflight/preflight/internal/checks/internal/overlay"
	"keda-preflight/preflight/internal/input"
	"keda-preflight/preflight/internal/model"
)

// autoscalerMinimum is the lowest replica count above zero that an autoscaler may set.
type autoscalerMinimum struct {
	autoscaler model.Ref
	replicas   int
	// isPaused is true if replicas is the count at which a ScaledObject is paused.
	isPaused bool
}

// indexMinimums indexes them by the identity of the workload. A ScaledObject overrides the HPA that KEDA creates for it.
func indexMinimums(hpas []model.HPA, objects []model.KEDAObject) map[model.Ref]autoscalerMinimum {
	minimums := map[model.Ref]autoscalerMinimum{}
	for _, hpa := range hpas {
		minimums[hpa.Target.Identity()] = autoscalerMinimum{autoscaler: hpa.Ref, replicas: max(1, hpa.MinReplicas)}
	}
	for _, object := range objects {
		if object.Target.Name != "" {
			minReplicas, _ := strconv.Atoi(object.Spec["minReplicaCount"]) // KEDA's default is 0.
			replicas := max(1, cmp.Or(object.PausedReplicas, minReplicas))
			minimums[object.Target.Identity()] = autoscalerMinimum{object.Ref, replicas, object.PausedReplicas > 0}
		}
	}
	return minimums
}

// replicaIndex has the replica counts of each workload, by its identity.
type replicaIndex struct {
	existing, desired map[model.Ref]int
	minimums          map[model.Ref]autoscalerMinimum
}

func newReplicaIndex(p *analysis.Pass, sets []model.PodSet) replicaIndex {
	index := replicaIndex{
		existing: map[model.Ref]int{},
		desired:  map[model.Ref]int{},
		minimums: indexMinimums(kedastate.HPAsAfter(p).Value, kedastate.KEDAObjectsAfter(p).Value),
	}
	for _, set := range sets {
		index.existing[set.Identity()] += set.Count
	}
	// A manifest without replicas keeps the live count.
	for _, templates := range [][]model.PodSet{p.Read(input.Templates).Value, overlay.Changed(p, input.Templates)} {
		for _, set := range templates {
			if set.Replicas != nil {
				index.desired[set.Identity()] = int(*set.Replicas)
			}
		}
	}
	return index
}

// podCounts is the number of pods that one budget selects: currently, and at their autoscalers' minimum.
type podCounts struct {
	current, minimum int
	autoscaler       model.Ref
	// pausedBy is the name of a paused ScaledObject that contributes to minimum.
	pausedBy string
}

func (r replicaIndex) countPods(sets ...model.PodSet) (total podCounts) {
	selected, seen := map[model.Ref]int{}, map[model.Ref]bool{}
	for _, set := range sets {
		selected[set.Identity()] += set.Count
	}
	for _, set := range sets {
		workload := set.Identity()
		if seen[workload] {
			continue
		}
		seen[workload] = true
		current := selected[workload]
		selectsAllPods := current == r.existing[workload]
		autoscaled, isAutoscaled := r.findMinimum(workload)
		desired, hasDesired := r.desired[workload]
		switch {
		case hasDesired && selectsAllPods:
			current = desired
		case current == 0 && !isAutoscaled && set.Kind != "CronJob" && set.Kind != "ScaledJob":
			current = 1
		}
		minimum := current
		if isAutoscaled && selectsAllPods {
			minimum, total.autoscaler = autoscaled.replicas, autoscaled.autoscaler
			// The autoscaler scales up a workload whose manifest has fewer replicas.
			if current > 0 {
				current = max(current, minimum)
			}
			if autoscaled.isPaused {
				total.pausedBy = autoscaled.autoscaler.Name
			}
		}
		total.current += current
		total.minimum += minimum
	}
	return total
}

// findMinimum also tries the empty namespace, which an autoscaler in a file has if the scope of its kind is not known.
func (r replicaIndex) findMinimum(workload model.Ref) (autoscalerMinimum, bool) {
	if minimum, found := r.minimums[workload]; found {
		return minimum, true
	}
	workload.Namespace = ""
	minimum, found := r.minimums[workload]
	return minimum, found
}
