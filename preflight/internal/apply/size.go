package apply

import (
	"maps"

	corev1 "k8s.io/api/core/v1"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"

	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/parallel"
)

// AnnotationLimit is the most that the keys and values of an object's annotations may contain, in bytes.
const AnnotationLimit = apivalidation.TotalAnnotationSizeLimitB

// ReleaseLimit is the most that the Secret or ConfigMap of a Helm release may contain, in bytes.
const ReleaseLimit = corev1.MaxSecretSize

// maxGrowthFactor bounds how much larger than its JSON an object's annotations get: the copy may spell
// each byte as a six-byte escape, and the object's own annotations count besides.
const maxGrowthFactor = 8

// MeasureOversizedAnnotations returns the size of the object's annotations after the write if they exceed the limit, else 0.
// copied is the part of it that is the last-applied copy.
func (w Write) MeasureOversizedAnnotations() (total, copied int) {
	live := w.Live.Value
	if w.Method == Skip || len(w.Object.JSON)*maxGrowthFactor+len(live) < AnnotationLimit {
		return 0, 0
	}
	sizes := map[string]int{}
	if w.Updates() && w.Method == ClientSide {
		sizes = measureAnnotations(listForeignAnnotations(live))
	}
	maps.Copy(sizes, w.measureDesiredAnnotations())
	for _, size := range sizes {
		total += size
	}
	if total <= AnnotationLimit {
		return 0, 0
	}
	if w.Method == ClientSide {
		copied = sizes[corev1.LastAppliedConfigAnnotation]
	}
	return total, copied
}

// desiredKey has what Write.desired reads besides the object's JSON.
type desiredKey struct {
	method                               Method
	namespace, release, releaseNamespace string
}

var desiredAnnotationSizes parallel.ContentMemo[desiredKey, map[string]int]

func (w Write) measureDesiredAnnotations() map[string]int {
	key := desiredKey{method: w.Method, namespace: w.Object.Namespace}
	if w.InManifest() {
		key.release, key.releaseNamespace = w.plan.Unit.Chart.Release, w.plan.Unit.Namespace
	}
	sizes, _ := desiredAnnotationSizes.DoIfLarge(w.Object.JSON, key, func() (map[string]int, error) {
		metadata := jsontree.Encode(map[string]any{"metadata": w.desired()["metadata"]})
		return measureAnnotations(MetadataOf(metadata).Annotations), nil
	})
	return sizes
}

// measureAnnotations returns the size of each annotation, including its key.
func measureAnnotations(annotations map[string]string) map[string]int {
	sizes := map[string]int{}
	for key, value := range annotations {
		sizes[key] = len(key) + len(value)
	}
	return sizes
}

// listForeignAnnotations returns the live annotations that the last apply did not write, and so the next one leaves.
func listForeignAnnotations(live []byte) map[string]string {
	annotations := map[string]string{}
	maps.Copy(annotations, MetadataOf(live).Annotations)
	for key := range MetadataOf([]byte(annotations[corev1.LastAppliedConfigAnnotation])).Annotations {
		delete(annotations, key)
	}
	return annotations
}
