package apply

import (
	"bytes"
	"slices"

	"keda-preflight/preflight/internal/crd"
	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/model"
)

// IsUnchanged reports whether the unit renders the same object before and after the change.
func (w Write) IsUnchanged() bool {
	previous := w.plan.previous[w.Object.Identity()]
	return previous != nil && bytes.Equal(previous.JSON, w.Object.JSON)
}

// AssumeCurrentState returns the write with the unit's current manifest as the live object, in a run without a cluster.
func (w Write) AssumeCurrentState() Write {
	if missing := w.Live.Missing(); missing == nil || !missing.Inapplicable || w.plan.Unit.Current == nil {
		return w
	}
	var live []byte
	switch previous := w.plan.previous[w.Object.Identity()]; {
	case previous == nil:
	case crd.Is(previous.Ref) && w.Method == Skip:
		live = previous.JSON
	case crd.Is(previous.Ref):
		// A definition is large, and is not decoded to add one field.
		definition := crd.Parse(previous.JSON)
		status := jsontree.Encode(map[string]any{"storedVersions": []string{definition.Storage()}})
		live = slices.Concat(previous.JSON[:len(previous.JSON)-1], []byte(`,"status":`), status, []byte("}"))
	default:
		live = jsontree.Encode(w.plan.Write(previous).simulateStoredObject())
	}
	assumed := w.plan.newWrite(w.Object, model.Known(live))
	assumed.Assumed = true
	return assumed
}

// GetReplacedManifest returns the unit's current manifest of an object that the change modifies, in a run without a cluster.
// It returns nil for a new or unchanged object.
func (w Write) GetReplacedManifest() *model.Object {
	if missing := w.Live.Missing(); missing == nil || !missing.Inapplicable || w.IsUnchanged() {
		return nil
	}
	return w.plan.previous[w.Object.Identity()]
}

// AssumeFieldOwnership takes a result of AssumeCurrentState. If the tool applies both manifests server-side, it adds the
// managedFields of the first apply to the live object. They omit the server's defaults, which the second apply then retains.
func (w Write) AssumeFieldOwnership() Write {
	first := w.plan.Write(w.plan.previous[w.Object.Identity()])
	// The apply mode of a file that nothing deploys is not known.
	if w.Method != ServerSide || first.Method != ServerSide || w.plan.Unit.Unreferenced {
		return w
	}
	first.Live = model.Known([]byte("{}"))
	created, err := first.merge(first.desired(), true)
	if err != nil {
		return w // For example, the manifest has an unknown field. It was then not applied server-side.
	}
	live := w.DecodeLive()
	jsontree.Child(live, "metadata")["managedFields"] = jsontree.At(created, "/metadata/managedFields")
	w.Live, w.hasAssumedManagers = model.Known(jsontree.Encode(live)), true
	return w
}

// simulateStoredObject returns a current object with the fields that a healthy cluster adds.
func (w Write) simulateStoredObject() map[string]any {
	stored := w.desired()
	if defaulted, err := w.kind().Default(jsontree.Clone(stored)); err == nil {
		stored = defaulted
	}
	switch spec := jsontree.Map(stored, "spec"); {
	case spec == nil:
	case w.Object.Is("", "PersistentVolumeClaim"):
		stored["status"] = map[string]any{"phase": "Bound", "capacity": jsontree.Map(spec, "resources", "requests")}
	case w.Object.Is("", "Service") && spec["type"] != "ExternalName":
		jsontree.Fill(spec, "clusterIP", allocatedAddress)
	}
	return stored
}

// allocatedAddress represents the IP address that a server allocated. It is from a range reserved for documentation.
const allocatedAddress = "192.0.2.1"

// ListCurrentInstances returns the objects of a CRD's kind that the unit currently has.
func (p *Plan) ListCurrentInstances(kind crd.Definition) []*model.Object {
	return lists.Filter(p.Unit.Current.Objects, func(object *model.Object) bool { return object.Is(kind.Group, kind.Kind) })
}
