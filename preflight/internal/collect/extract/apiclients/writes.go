// Package apiclients finds out which apiVersions clients use. A server converts an object to
// whichever version is asked for, so the evidence is in metadata and metrics, not in lists.
package apiclients

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"keda-preflight/preflight/internal/model"
)

// Selector has the server leave out what the control plane, its add-on manager and KEDA maintain.
// These move on with the cluster, or are reported as KEDA's own need, and may be very many.
const Selector = "!addonmanager.kubernetes.io/mode,!kubernetes.io/bootstrapping,!kubernetes.io/cluster-service," +
	"!kube-aggregator.kubernetes.io/automanaged,!scaledobject.keda.sh/name," +
	"endpointslice.kubernetes.io/managed-by notin (endpointslice-controller.k8s.io,endpointslicemirroring-controller.k8s.io)"

const helmReleaseAnnotation = "meta.helm.sh/release-name"

// controlPlaneManagers write as part of Kubernetes. k3s and kubelite are whole control planes in one program.
var controlPlaneManagers = []string{
	"kube-apiserver", "kube-controller-manager", "kube-scheduler", "kubelet", "k3s", "kubelite", "before-first-apply",
	"api-priority-and-fairness-config-producer-v1", "api-priority-and-fairness-config-consumer-v1",
}

// Write is a client's latest write to an object, and the apiVersion that it used.
type Write struct {
	APIVersion string
	model.APIWrite
}

// Writes returns the latest write of each client that users answer for.
func Writes(object *metav1.ObjectMeta) []Write {
	if slices.ContainsFunc(object.OwnerReferences, func(owner metav1.OwnerReference) bool { return model.GroupOf(owner.APIVersion) == "keda.sh" }) {
		return nil
	}
	applied := lastAppliedVersion(object)
	applier := managerOf(object, corev1.LastAppliedConfigAnnotation)
	if applied != "" && isAnnotationStale(object, applier) {
		applied = ""
	}
	var writes []Write
	// A client that applies keeps the annotation current, while its old entries can linger.
	if applied != "" && !superseded(object, applier) {
		writes = append(writes, Write{applied, model.APIWrite{Namespace: object.Namespace, Name: object.Name, Manager: applier, LastApplied: true}})
	}
	for _, entry := range latestEntries(object.ManagedFields) {
		if entry.Manager == annotationHolder {
			continue
		}
		if slices.Contains(controlPlaneManagers, entry.Manager) || isHelm(object, entry.Manager) || applied != "" && entry.Manager == applier {
			continue
		}
		write := model.APIWrite{Namespace: object.Namespace, Name: object.Name, Manager: entry.Manager}
		if entry.Time != nil {
			write.Day = entry.Time.UTC().Format(time.DateOnly)
		}
		writes = append(writes, Write{entry.APIVersion, write})
	}
	return writes
}

// annotationHolder is the manager to which kubectl moves the last-applied annotation when it first applies server-side.
const annotationHolder = "kubectl-last-applied"

// isAnnotationStale reports whether the object is now applied server-side, and no client-side applier owns the annotation.
// owner is the annotation's manager, or "". Only a client-side apply is certain to update the annotation.
func isAnnotationStale(object *metav1.ObjectMeta, owner string) bool {
	return slices.ContainsFunc(object.ManagedFields, func(entry metav1.ManagedFieldsEntry) bool {
		isApply := entry.Operation == metav1.ManagedFieldsOperationApply && entry.Subresource == ""
		return isApply && (owner == "" || ownsAnnotation(entry, corev1.LastAppliedConfigAnnotation))
	})
}

// superseded holds for an annotation that was left behind when Helm adopted the object.
func superseded(object *metav1.ObjectMeta, applier string) bool {
	return object.Annotations[helmReleaseAnnotation] != "" && (applier == "" || strings.HasPrefix(applier, "kubectl"))
}

// isHelm is true for the manager of a release, whose stored manifest specifies what it currently writes.
// Helm's manager is the name of the program that links it, so the annotation that it sets tells too.
func isHelm(object *metav1.ObjectMeta, manager string) bool {
	return object.Annotations[helmReleaseAnnotation] != "" &&
		(strings.Contains(strings.ToLower(manager), "helm") || manager == managerOf(object, helmReleaseAnnotation))
}

func lastAppliedVersion(object *metav1.ObjectMeta) string {
	var applied struct {
		APIVersion string `json:"apiVersion"`
	}
	// An annotation that is absent or not JSON tells nothing, and leaves managedFields to speak.
	_ = json.Unmarshal([]byte(object.Annotations[corev1.LastAppliedConfigAnnotation]), &applied)
	return applied.APIVersion
}

func managerOf(object *metav1.ObjectMeta, annotation string) string {
	for _, entry := range object.ManagedFields {
		if ownsAnnotation(entry, annotation) {
			return entry.Manager
		}
	}
	return ""
}

func ownsAnnotation(entry metav1.ManagedFieldsEntry, annotation string) bool {
	return entry.FieldsV1 != nil && bytes.Contains(entry.FieldsV1.GetRawBytes(), []byte(`"f:`+annotation+`"`))
}

// latestEntries keeps one entry for each manager. A manager that moves to a new apiVersion
// keeps its old entry for every field that it has not changed since.
func latestEntries(entries []metav1.ManagedFieldsEntry) []metav1.ManagedFieldsEntry {
	var latest []metav1.ManagedFieldsEntry
	for _, entry := range entries {
		at := slices.IndexFunc(latest, func(seen metav1.ManagedFieldsEntry) bool { return seen.Manager == entry.Manager })
		switch {
		case at < 0:
			latest = append(latest, entry)
		case later(entry, latest[at]):
			latest[at] = entry
		}
	}
	return latest
}

// later breaks a tie within one second in favour of the stable version, the way clients move.
func later(entry, other metav1.ManagedFieldsEntry) bool {
	if entry.Time.Equal(other.Time) {
		return !strings.Contains(entry.APIVersion, "beta") && !strings.Contains(entry.APIVersion, "alpha")
	}
	return other.Time == nil || other.Time.Before(entry.Time)
}

// Through returns the writes that used an apiVersion.
func Through(apiVersion string, writes []Write) []model.APIWrite {
	var through []model.APIWrite
	for _, write := range writes {
		if write.APIVersion == apiVersion {
			through = append(through, write.APIWrite)
		}
	}
	return through
}
