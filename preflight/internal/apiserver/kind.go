package apiserver

import (
	"reflect"
	"sync"

	apiextensionsv1 "k8s.io/apiextensions-api/pkg/apis/apiextensions/v1"
	apiextensionsv1beta1 "k8s.io/apiextensions-api/pkg/apis/apiextensions/v1beta1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/managedfields"
	"k8s.io/client-go/applyconfigurations"
	"k8s.io/client-go/kubernetes/scheme"
	apiregistrationv1 "k8s.io/kube-aggregator/pkg/apis/apiregistration/v1"
	"k8s.io/kube-openapi/pkg/validation/spec"
	"sigs.k8s.io/structured-merge-diff/v7/typed"

	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/model"
)

// Kind is what describes the fields of a kind in one API version: a Go type, a CRD's schema, or neither.
type Kind struct {
	schema.GroupVersionKind
	// GoType is set for a built-in kind, and Schema for a custom one.
	GoType reflect.Type
	Schema *model.Schema
	// InClientGo is true of the kinds whose Go types Helm and Argo CD have too.
	InClientGo bool
}

// outsideClientGo comes before client-go's scheme, to which Helm's packages add CRDs.
var outsideClientGo = map[[2]string]reflect.Type{
	{"apiextensions.k8s.io/v1", "CustomResourceDefinition"}:      reflect.TypeFor[apiextensionsv1.CustomResourceDefinition](),
	{"apiextensions.k8s.io/v1beta1", "CustomResourceDefinition"}: reflect.TypeFor[apiextensionsv1beta1.CustomResourceDefinition](),
	{"apiregistration.k8s.io/v1", "APIService"}:                  reflect.TypeFor[apiregistrationv1.APIService](),
	{"apiregistration.k8s.io/v1beta1", "APIService"}:             reflect.TypeFor[apiregistrationv1.APIService](),
}

// KindOf describes an object's kind. custom is its CRD's schema, or nil.
func KindOf(ref model.Ref, custom *model.Schema) Kind {
	kind := Kind{GroupVersionKind: schema.FromAPIVersionAndKind(ref.APIVersion, ref.Kind)}
	if kind.GoType = outsideClientGo[[2]string{ref.APIVersion, ref.Kind}]; kind.GoType == nil {
		kind.GoType, kind.InClientGo = scheme.Scheme.AllKnownTypes()[withGoType(kind.GroupVersionKind)]
	}
	if kind.GoType == nil {
		kind.Schema = custom
	}
	return kind
}

// withGoType stands autoscaling/v2 in for v2beta2, which has the same fields and no Go types any more.
func withGoType(kind schema.GroupVersionKind) schema.GroupVersionKind {
	if kind.Group == "autoscaling" && kind.Version == "v2beta2" {
		kind.Version = "v2"
	}
	return kind
}

// IsBuiltIn reports whether the fields of a kind are known without a CRD.
func IsBuiltIn(ref model.Ref) bool { return KindOf(ref, nil).GoType != nil }

// Is reports whether it is that group and kind, in any version.
func (k Kind) Is(group, kind string) bool { return k.Kind == kind && k.Group == group }

// New returns an empty object of a built-in kind.
func (k Kind) New() any { return reflect.New(k.GoType).Interface() }

// RoundTrip passes an object through its Go type, as a server does.
// That drops zero values and unknown fields, and gives quantities their canonical form.
func (k Kind) RoundTrip(object map[string]any) (map[string]any, error) {
	decoded := k.New()
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(object, decoded); err != nil {
		return nil, err
	}
	if !k.InClientGo {
		// A CRD has floats, of which only JSON writes the whole ones as integers.
		return jsontree.Decode(jsontree.Encode(decoded)), nil
	}
	return runtime.DefaultUnstructuredConverter.ToUnstructured(decoded)
}

// TypeConverter returns what a server-side apply needs to know of the kind's lists and maps.
func (k Kind) TypeConverter() (managedfields.TypeConverter, error) {
	switch {
	case k.InClientGo:
		return clientGoConverter(), nil
	case k.Schema == nil || k.Schema.OpenAPI == nil:
		// This has atomic lists and granular maps, which is how CRDs and APIServices are declared.
		return managedfields.NewDeducedTypeConverter(), nil
	}
	return model.Compile(k.Schema, [2]any{k.GroupVersionKind, k.Schema.KeepsUnknown}, func() (managedfields.TypeConverter, error) {
		var schema, metadata spec.Schema
		if err := schema.UnmarshalJSON(k.Schema.OpenAPI); err != nil {
			return nil, err
		}
		metadata.Typed("object", "").AddExtension("x-kubernetes-preserve-unknown-fields", true)
		schema.SetProperty("metadata", metadata)
		schema.SetProperty("apiVersion", *spec.StringProperty())
		schema.SetProperty("kind", *spec.StringProperty())
		schema.AddExtension("x-kubernetes-group-version-kind", []any{map[string]any{"group": k.Group, "version": k.Version, "kind": k.Kind}})
		return managedfields.NewTypeConverter(map[string]*spec.Schema{k.Kind: &schema}, k.Schema.KeepsUnknown)
	})
}

var clientGoConverter = sync.OnceValue(func() managedfields.TypeConverter {
	return byGoType{applyconfigurations.NewTypeConverter(scheme.Scheme)}
})

// byGoType converts an object of a version without Go types as one of the version that stands in for it.
type byGoType struct{ managedfields.TypeConverter }

func (c byGoType) ObjectToTyped(object runtime.Object, options ...typed.ValidationOptions) (*typed.TypedValue, error) {
	if kind := object.GetObjectKind().GroupVersionKind(); kind != withGoType(kind) {
		object = object.DeepCopyObject()
		object.GetObjectKind().SetGroupVersionKind(withGoType(kind))
	}
	return c.TypeConverter.ObjectToTyped(object, options...)
}
