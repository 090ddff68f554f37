package model

import (
	"cmp"
	"strings"

	"keda-preflight/preflight/internal/jsontree"

	kjson "sigs.k8s.io/json"
)

// Ref names an object. It converts to report.Object.
type Ref struct {
	APIVersion string `json:"apiVersion,omitempty"`
	Kind       string `json:"kind,omitempty"`
	Namespace  string `json:"namespace,omitempty"`
	Name       string `json:"name,omitempty"`
}

// Group is the API group, which is "" for the core one.
func (r Ref) Group() string { return GroupOf(r.APIVersion) }

// Is reports whether the object is of that group and kind, in any version.
func (r Ref) Is(group, kind string) bool { return r.Kind == kind && r.Group() == group }

// Identity is the same for an object in each of its API versions, so it can key a map.
func (r Ref) Identity() Ref {
	r.APIVersion = r.Group()
	return r
}

// Describe returns "Kind namespace/name", or "" for the zero Ref.
func (r Ref) Describe() string {
	switch {
	case r.Kind == "":
		return ""
	case r.Namespace == "":
		return r.Kind + " " + r.Name
	}
	return r.Kind + " " + r.Namespace + "/" + r.Name
}

// GroupOf returns the group of an apiVersion.
func GroupOf(apiVersion string) string {
	group, _, found := strings.Cut(apiVersion, "/")
	if !found {
		return ""
	}
	return group
}

// Object is one object of the change. Only its compact JSON is stored, so that a large change fits in memory.
type Object struct {
	// Ref's Namespace is the effective namespace: the default for a namespaced object that specifies none, and empty for a
	// cluster-scoped kind.
	Ref
	// Source is its file and line, or the template that rendered it.
	Source Location
	// MovesTo is the unit that deploys a current object after the change, if the change deletes the object's owner.
	MovesTo string
	// JSON is the unmodified object. It may contain Secret data and Helm values.
	JSON []byte
	// Hook has the events of a Helm hook, such as "pre-upgrade,pre-install", and is empty otherwise.
	Hook string
	// FromCRDDirectory marks an object in a chart's crds/, which Helm installs and never upgrades.
	FromCRDDirectory bool
	// IsInOtherOverlay marks a current object that its overlay removes while another overlay, for another cluster, still has it.
	IsInOtherOverlay bool
	// Overlay is the kustomization that built it, if any.
	Overlay string
	// Inputs are the user's files that may have set its fields, in the order in which they were applied.
	Inputs []string
}

// Decode fills the fields that into declares, matching case as a server does.
func (o *Object) Decode(into any) error {
	return kjson.UnmarshalCaseSensitivePreserveInts(o.JSON, into)
}

// Map decodes the full object on each call, with integers as int64.
func (o *Object) Map() map[string]any { return jsontree.Decode(o.JSON) }

// File returns the kustomization that built the object, or else the file that contains it.
func (o *Object) File() string { return cmp.Or(o.Overlay, o.Source.File, o.Source.Origin) }

// NamespaceRef names a namespace.
func NamespaceRef(name string) Ref { return Ref{APIVersion: "v1", Kind: "Namespace", Name: name} }
