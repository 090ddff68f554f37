// Package crd reads CustomResourceDefinitions and compares their schemas.
package crd

import (
	"cmp"
	"encoding/json/jsontext"
	"strings"

	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/parallel"
)

// Ref names the definition of a resource of a group.
func Ref(resource, group string) model.Ref {
	return model.Ref{APIVersion: "apiextensions.k8s.io/v1", Kind: "CustomResourceDefinition", Name: resource + "." + group}
}

// Is reports whether ref names a CustomResourceDefinition.
func Is(ref model.Ref) bool { return ref.Is("apiextensions.k8s.io", "CustomResourceDefinition") }

// Definition is a CRD of either API version.
type Definition struct {
	Group, Kind, Plural string
	Namespaced          bool
	Versions            []Version
	// Stored lists the versions in which objects may still be stored.
	Stored []string
}

// Version is one version of a custom kind.
type Version struct {
	Name            string
	Served, Storage bool
	Schema          *model.Schema
}

type written struct {
	APIVersion string `json:"apiVersion"`
	Metadata   struct {
		Name string `json:"name"`
	} `json:"metadata"`
	Spec struct {
		Group string `json:"group"`
		Scope string `json:"scope"`
		Names struct {
			Kind   string `json:"kind"`
			Plural string `json:"plural"`
		} `json:"names"`
		Versions     []writtenVersion `json:"versions"`
		KeepsUnknown *bool            `json:"preserveUnknownFields"`
		// In v1beta1, these hold for every version.
		Version      string         `json:"version"`
		Validation   *writtenSchema `json:"validation"`
		Subresources map[string]any `json:"subresources"`
	} `json:"spec"`
	Status struct {
		StoredVersions []string `json:"storedVersions"`
	} `json:"status"`
}

type writtenVersion struct {
	Name         string         `json:"name"`
	Served       bool           `json:"served"`
	Storage      bool           `json:"storage"`
	Schema       *writtenSchema `json:"schema"`
	Subresources map[string]any `json:"subresources"`
}

type writtenSchema struct {
	OpenAPI span `json:"openAPIV3Schema"`
}

// span is the position of a JSON object in the input. A schema is most of its CRD, so it is neither decoded nor copied.
type span struct{ start, end int64 }

func (s *span) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	value, err := decoder.ReadValue()
	*s = span{}
	if value.Kind() == jsontext.KindBeginObject {
		*s = span{decoder.InputOffset() - int64(len(value)), decoder.InputOffset()}
	}
	return err
}

func (s span) slice(input []byte) []byte {
	if s.end == 0 {
		return nil
	}
	return input[s.start:s.end:s.end]
}

var decodedCRDs parallel.ContentMemo[struct{}, written]

// Parse reads what it can of a CRD. Package apiserver reports fields of the wrong type.
func Parse(object []byte) Definition {
	w, _ := decodedCRDs.Do(object, struct{}{}, func() (written, error) { return *jsontree.DecodeAs[written](object), nil })
	if len(w.Spec.Versions) == 0 && w.Spec.Version != "" {
		w.Spec.Versions = []writtenVersion{{Name: w.Spec.Version, Served: true, Storage: true}}
	}
	keepsUnknown := strings.HasSuffix(w.APIVersion, "/v1beta1")
	if w.Spec.KeepsUnknown != nil {
		keepsUnknown = *w.Spec.KeepsUnknown
	}
	definition := Definition{
		Group: w.Spec.Group, Kind: w.Spec.Names.Kind, Plural: w.Spec.Names.Plural,
		Namespaced: w.Spec.Scope != "Cluster", Stored: w.Status.StoredVersions,
	}
	for _, version := range w.Spec.Versions {
		definition.Versions = append(definition.Versions, Version{
			Name: version.Name, Served: version.Served, Storage: version.Storage,
			Schema: &model.Schema{
				CRD:          w.Metadata.Name,
				OpenAPI:      cmp.Or(version.Schema, w.Spec.Validation, &writtenSchema{}).OpenAPI.slice(object),
				HasStatus:    version.Subresources["status"] != nil || w.Spec.Subresources["status"] != nil,
				KeepsUnknown: keepsUnknown,
			},
		})
	}
	return definition
}

// Version finds a version by name.
func (d Definition) Version(name string) (Version, bool) {
	return lists.Find(d.Versions, func(version Version) bool { return version.Name == name })
}

// VersionOf returns the version of an apiVersion.
func VersionOf(apiVersion string) string { return apiVersion[strings.LastIndex(apiVersion, "/")+1:] }

// Storage returns the version in which new writes are stored.
func (d Definition) Storage() string {
	stored, _ := lists.Find(d.Versions, func(version Version) bool { return version.Storage })
	return stored.Name
}

// KindAt names the custom kind in one of its versions.
func (d Definition) KindAt(version string) model.Ref {
	return model.Ref{APIVersion: d.Group + "/" + version, Kind: d.Kind}
}
