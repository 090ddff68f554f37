package apply

import (
	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/jsonmergepatch"
	"k8s.io/apimachinery/pkg/util/strategicpatch"

	"keda-preflight/preflight/internal/apiserver"
	"keda-preflight/preflight/internal/crd"
	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/model"
)

// Request is the body of a write.
type Request struct {
	// Verb is create, update or patch.
	Verb  string
	Patch types.PatchType
	Body  []byte
}

// IsApply reports whether the request is a server-side apply.
func (r Request) IsApply() bool { return r.Patch == types.ApplyPatchType }

// Empty reports whether the tool finds nothing to change, and so sends nothing.
func (r Request) Empty() bool { return r.Verb == "patch" && string(r.Body) == "{}" }

// Request returns what the tool sends. An error is one that the tool gets too.
func (w Write) Request() (Request, error) { return w.request(w.desired()) }

func (w Write) request(desired map[string]any) (Request, error) {
	switch {
	case w.Method == ServerSide && (!w.Recreates || w.Live.Value == nil) && w.Object.Name != "":
		return Request{Verb: "patch", Patch: types.ApplyPatchType, Body: jsontree.Encode(desired)}, nil
	case !w.Updates():
		if w.Method == ClientSide {
			desired = jsontree.WithoutNulls(desired)
		}
		return Request{Verb: "create", Body: jsontree.Encode(desired)}, nil
	case w.Method == Replace:
		jsontree.Child(desired, "metadata")["resourceVersion"] = MetadataOf(w.Live.Value).ResourceVersion
		return Request{Verb: "update", Body: jsontree.Encode(desired)}, nil
	default:
		return w.patch(jsontree.Encode(desired))
	}
}

func (w Write) patch(desired []byte) (request Request, err error) {
	original, live := w.original(desired), w.Live.Value
	request = Request{Verb: "patch", Patch: types.MergePatchType}
	switch kind := w.kind(); {
	case kind.InClientGo:
		request.Patch = types.StrategicMergePatchType
		lookup, _ := strategicpatch.NewPatchMetaFromStruct(kind.New()) // Fails only for what is not a struct.
		request.Body, err = strategicpatch.CreateThreeWayMergePatch(original, desired, live, lookup, true)
	case w.Method == HelmPatch && !crd.Is(w.Object.Ref) && w.plan.previous[w.Object.Identity()] != nil:
		// For a custom resource, Helm never looks at the live object.
		request.Body, err = jsonpatch.CreateMergePatch(original, desired)
	default:
		request.Body, err = jsonmergepatch.CreateThreeWayJSONMergePatch(original, desired, live)
	}
	return request, err
}

// Desired returns the object that a create request contains.
func (w Write) Desired() map[string]any { return w.desired() }

// desired is the object with what the tool adds to it.
func (w Write) desired() map[string]any {
	fields := decodeWithNamespace(w.Object)
	metadata := jsontree.Child(fields, "metadata")
	if w.InManifest() {
		jsontree.Child(metadata, "labels")[ManagedByLabel] = "Helm"
		jsontree.Child(metadata, "annotations")[ReleaseNameAnnotation] = w.plan.Unit.Chart.Release
		jsontree.Child(metadata, "annotations")[ReleaseNamespaceAnnotation] = w.plan.Unit.Namespace
	}
	if w.Method == ClientSide {
		annotations := jsontree.Child(metadata, "annotations")
		delete(annotations, corev1.LastAppliedConfigAnnotation)
		annotations[corev1.LastAppliedConfigAnnotation] = string(jsontree.Encode(fields)) + "\n"
	}
	return fields
}

// original is what the tool believes that it wrote last time. What is there and is not desired gets deleted.
func (w Write) original(desired []byte) []byte {
	live := w.Live.Value
	switch previous := w.plan.previous[w.Object.Identity()]; {
	case w.Redacted():
		return extractOwnedFields(w.Manager, live)
	case w.Method == ClientSide:
		return []byte(MetadataOf(live).Annotations[corev1.LastAppliedConfigAnnotation])
	case previous != nil:
		return jsontree.Encode(decodeWithNamespace(previous))
	default:
		return desired
	}
}

// decodeWithNamespace decodes an object and gives it the namespace in which it is created.
func decodeWithNamespace(object *model.Object) map[string]any {
	fields := object.Map()
	metadata := jsontree.Child(fields, "metadata")
	delete(metadata, "namespace")
	if object.Namespace != "" {
		metadata["namespace"] = object.Namespace
	}
	return fields
}

func (w Write) kind() apiserver.Kind {
	return apiserver.KindOf(w.Object.Ref, w.plan.state.Schema(w.Object).Value)
}
