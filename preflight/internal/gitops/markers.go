package gitops

import (
	"cmp"
	"slices"
	"strings"

	"keda-preflight/preflight/internal/model"
)

const (
	// TrackingAnnotation names the Application of an object.
	TrackingAnnotation = "argocd.argoproj.io/tracking-id"
	// Argo CD tracks by this label unless told otherwise, and so do most charts.
	instanceLabel = "app.kubernetes.io/instance"
)

// ArgoCDManagers are the field managers of Argo CD's controller, as it is called now and was before.
var ArgoCDManagers = []string{"argocd-controller", "argocd-application-controller"}

// Marker is what a live object says of the GitOps tool that applies it. The zero Marker says nothing.
type Marker struct {
	// Owner has no version, and an Application's may have no namespace. Its name is "" when only the tool is known.
	Owner model.Ref
	// Doubtful marks a name taken from a label that charts also set. It counts only if such an Application exists.
	Doubtful bool
	// ServerSide is true when the tool has applied the object server-side.
	ServerSide bool
}

// markerOf reads the markers on an object's live counterpart. customLabels are argocd-cm's choices of tracking label.
func markerOf(object *model.Object, live []byte, customLabels []string) Marker {
	hints := append([]string{"argocd", "toolkit.fluxcd.io/name", instanceLabel}, customLabels...)
	meta := metadataIf(live, hints...)
	for _, owner := range []model.Ref{AnyVersion(HelmRelease.Group, HelmRelease.Kind), AnyVersion(Kustomization.Group, Kustomization.Kind)} {
		if name := meta.Labels[owner.Group()+"/name"]; name != "" {
			owner.Name, owner.Namespace = name, meta.Labels[owner.Group()+"/namespace"]
			return Marker{Owner: owner, ServerSide: owner.Kind == Kustomization.Kind}
		}
	}
	return argoCDMarker(object.Ref, meta, customLabels)
}

func argoCDMarker(ref model.Ref, meta metadata, customLabels []string) Marker {
	marker := Marker{ServerSide: meta.appliedBy(ArgoCDManagers...)}
	instance := TrackedBy(ref, meta.Annotations)
	for _, label := range append([]string{"argocd.argoproj.io/instance"}, customLabels...) {
		if instance == "" && label != instanceLabel {
			instance = meta.Labels[label]
		}
	}
	switch {
	case instance != "":
		marker.Owner = ApplicationNamed(instance)
	case meta.writtenBy(ArgoCDManagers...):
		marker.Owner = ApplicationNamed(meta.Labels[instanceLabel])
	case meta.Labels[instanceLabel] != "" && meta.Annotations["meta.helm.sh/release-name"] == "":
		marker.Owner, marker.Doubtful = ApplicationNamed(meta.Labels[instanceLabel]), true
	}
	return marker
}

// TrackedBy returns the Application in an object's tracking annotation. A controller may copy that to the objects
// that it makes, so it counts only if it names this very object.
func TrackedBy(ref model.Ref, annotations map[string]string) string {
	instance, tracked, _ := strings.Cut(annotations[TrackingAnnotation], ":")
	if !strings.HasPrefix(tracked, ref.Group()+"/"+ref.Kind+":") || !strings.HasSuffix(tracked, "/"+ref.Name) {
		return ""
	}
	return instance
}

// ApplicationNamed reads Argo CD's name for an Application, which is namespace_name outside its own namespace.
func ApplicationNamed(instance string) model.Ref {
	owner := AnyVersion(Application.Group, Application.Kind)
	owner.Name = instance
	if namespace, name, found := strings.Cut(instance, "_"); found {
		owner.Namespace, owner.Name = namespace, name
	}
	return owner
}

// AnyVersion names a kind in whichever version is served.
func AnyVersion(group, kind string) model.Ref { return model.Ref{APIVersion: group + "/", Kind: kind} }

func (m metadata) writtenBy(managers ...string) bool {
	return slices.ContainsFunc(m.ManagedFields, func(entry managedFields) bool { return slices.Contains(managers, entry.Manager) })
}

func (m metadata) appliedBy(managers ...string) bool {
	return slices.ContainsFunc(m.ManagedFields, func(entry managedFields) bool {
		return entry.Operation == "Apply" && slices.Contains(managers, entry.Manager)
	})
}

// MarkHook reads the annotations of a plain object that is a hook, and returns the tool that they are meant for, or "".
func MarkHook(object *model.Object) model.Tool {
	annotations := metadataIf(object.JSON, `/hook"`).Annotations
	object.Hook = cmp.Or(object.Hook, strings.ReplaceAll(annotations["helm.sh/hook"], " ", ""))
	switch {
	case annotations["argocd.argoproj.io/hook"] != "":
		return model.ArgoCD
	case object.Hook != "":
		return model.Helm
	}
	return ""
}
