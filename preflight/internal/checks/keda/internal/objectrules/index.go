package objectrules

import (
	"cmp"

	"keda-preflight/preflight/internal/collect/extract/autoscaling"
	"keda-preflight/preflight/internal/model"
)

// ownerIndex lists the ScaledObjects that use each workload or HPA, with those that already use it in the cluster first.
type ownerIndex struct {
	getResource func(*model.KEDAObject) model.Ref
	owners      map[model.Ref][]*model.KEDAObject
}

func getTarget(object *model.KEDAObject) model.Ref { return object.Target }

// getHPARef returns the namespace and the name of the HPA that KEDA creates for object.
func getHPARef(object *model.KEDAObject) model.Ref {
	return model.Ref{Namespace: object.Namespace, Name: cmp.Or(object.Spec[autoscaling.HPANameField], "keda-hpa-"+object.Name)}
}

func newOwnerIndex(objects []model.KEDAObject, getResource func(*model.KEDAObject) model.Ref) ownerIndex {
	index := ownerIndex{getResource: getResource, owners: map[model.Ref][]*model.KEDAObject{}}
	for _, isCurrent := range []bool{true, false} {
		for i := range objects {
			object := &objects[i]
			if object.Kind == autoscaling.ScaledObject && index.isCurrentOwner(object) == isCurrent {
				resource := getResource(object)
				index.owners[resource] = append(index.owners[resource], object)
			}
		}
	}
	return index
}

func (x ownerIndex) isCurrentOwner(object *model.KEDAObject) bool {
	return !object.InChange || object.Stored != nil && x.getResource(object.Stored) == x.getResource(object)
}

// findConflict returns another object that uses the same resource, or nil.
// A current owner has no conflict with a new one, because the webhook rejects only the new one.
func (x ownerIndex) findConflict(object *model.KEDAObject) *model.KEDAObject {
	for _, other := range x.owners[x.getResource(object)] {
		if other == object {
			continue
		}
		if x.isCurrentOwner(object) && !x.isCurrentOwner(other) {
			return nil
		}
		return other
	}
	return nil
}

// indexExternalHPAs indexes, by target, the HPAs that no ScaledObject owns. A conflict with another HPA is reported for its ScaledObject.
func indexExternalHPAs(hpas []model.HPA) map[model.Ref][]model.HPA {
	index := map[model.Ref][]model.HPA{}
	for _, hpa := range hpas {
		if hpa.ScaledObject == "" {
			index[hpa.Target] = append(index[hpa.Target], hpa)
		}
	}
	return index
}

// indexHPAsByName uses the keys that getHPARef returns.
func indexHPAsByName(byTarget map[model.Ref][]model.HPA) map[model.Ref]model.HPA {
	index := map[model.Ref]model.HPA{}
	for _, hpas := range byTarget {
		for _, hpa := range hpas {
			index[model.Ref{Namespace: hpa.Namespace, Name: hpa.Name}] = hpa
		}
	}
	return index
}

func indexWorkloads(workloads model.Fact[[]model.Workload]) model.Fact[map[model.Ref]model.Workload] {
	index := make(map[model.Ref]model.Workload, len(workloads.Value))
	for _, workload := range workloads.Value {
		index[workload.Identity()] = workload
	}
	return model.Found(index, workloads.Missing())
}

// indexResourceDefaults returns, by namespace, the resources for which a LimitRange sets a container default.
func indexResourceDefaults(ranges model.Fact[[]model.LimitRange]) model.Fact[map[string][]string] {
	index := map[string][]string{}
	for _, limits := range ranges.Value {
		index[limits.Namespace] = append(index[limits.Namespace], limits.Defaults...)
	}
	return model.Found(index, ranges.Missing())
}
