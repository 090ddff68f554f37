package inventory

import (
	"sync"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/crd"
	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/model"
)

// NewVersionCRDRef refers to the CRD that has the version of addOn.
func NewVersionCRDRef(addOn matrix.AddOn) model.Ref {
	return model.Ref{APIVersion: "apiextensions.k8s.io/v1", Kind: "CustomResourceDefinition", Name: addOn.VersionCRD.Name}
}

// ListVersionCRDs returns a PodSet with no pods for each of objects that is the VersionCRD of an add-on, so that FindAddOns finds it.
// It omits a CRD in a chart's crds/, which Helm does not upgrade.
func ListVersionCRDs(m *matrix.Matrix, objects []*model.Object) []model.PodSet {
	var sets []model.PodSet
	getAddOns := sync.OnceValue(m.AddOns)
	for _, object := range objects {
		if !crd.Is(object.Ref) || object.FromCRDDirectory {
			continue
		}
		addOn, found := lists.Find(getAddOns(), func(addOn matrix.AddOn) bool { return isVersionCRD(addOn, object.Ref) })
		if found {
			version, _ := jsontree.Map(object.Map(), "metadata", "annotations")[addOn.VersionCRD.Annotation].(string)
			sets = append(sets, model.PodSet{Origin: model.Origin{Ref: object.Ref, Source: object.Source}, Version: version})
		}
	}
	return sets
}

func isVersionCRD(addOn matrix.AddOn, ref model.Ref) bool {
	return crd.Is(ref) && ref.Name != "" && ref.Name == addOn.VersionCRD.Name
}
