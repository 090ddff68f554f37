package apply

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	kjson "sigs.k8s.io/json"
)

// The label and annotations by which Helm identifies an object as part of a release.
const (
	ManagedByLabel             = "app.kubernetes.io/managed-by"
	ReleaseNameAnnotation      = "meta.helm.sh/release-name"
	ReleaseNamespaceAnnotation = "meta.helm.sh/release-namespace"
)

// MetadataOf decodes what it can of an object's metadata. Package apiserver reports the rest.
func MetadataOf(object []byte) metav1.ObjectMeta {
	var decoded struct {
		Metadata metav1.ObjectMeta `json:"metadata"`
	}
	_ = kjson.UnmarshalCaseSensitivePreserveInts(object, &decoded)
	return decoded.Metadata
}

// Owns reports whether Helm takes a live object for part of the unit's release.
func (p *Plan) Owns(live metav1.ObjectMeta) bool {
	return live.Labels[ManagedByLabel] == "Helm" &&
		live.Annotations[ReleaseNameAnnotation] == p.Unit.Chart.Release &&
		live.Annotations[ReleaseNamespaceAnnotation] == p.Unit.Namespace
}
