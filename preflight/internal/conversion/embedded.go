package conversion

import (
	"path"
	"slices"
	"strings"

	"keda-preflight/matrix"
)

// equivalentAPIVersions are the old versions of add-ons' APIs whose fields keep their defaults and allowed values in the next version.
// The embedded schemas have neither, so they cannot show that. Karpenter's v1beta1 and External Secrets' v1alpha1 do change them.
// Source: the CRDs of Flux 2.6 and 2.7, external-secrets 0.16.2 and gateway-api 1.1.0, which serve both versions.
var equivalentAPIVersions = []string{
	"external-secrets.io/v1beta1",
	"gateway.networking.k8s.io/v1alpha2",
	"helm.toolkit.fluxcd.io/v2beta1",
	"helm.toolkit.fluxcd.io/v2beta2",
	"image.toolkit.fluxcd.io/v1beta2",
	"kustomize.toolkit.fluxcd.io/v1beta2",
	"notification.toolkit.fluxcd.io/v1beta2",
	"source.toolkit.fluxcd.io/v1beta2",
}

// FindEmbeddedSchemas returns the OpenAPI schemas of a kind of an add-on, in its own apiVersion and in newAPIVersion.
// They are those of the newest release that serves both, and are nil if there is none or the versions are not known to be equivalent.
func FindEmbeddedSchemas(group *matrix.GroupSchema, kind matrix.Kind, newAPIVersion string) (oldSchema, newSchema map[string]any) {
	if group == nil || !slices.Contains(equivalentAPIVersions, kind.APIVersion) {
		return nil, nil
	}
	oldRoot, hasOld := group.Kinds[kind.Kind][path.Base(kind.APIVersion)]
	newRoot, hasNew := group.Kinds[kind.Kind][path.Base(newAPIVersion)]
	servingOld, _ := group.FieldReleases(oldRoot, group.AllReleases())
	servingBoth, _ := group.FieldReleases(newRoot, servingOld)
	if !hasOld || !hasNew || servingBoth == 0 {
		return nil, nil
	}
	return buildSchema(group, oldRoot.Type, servingBoth.Newest()), buildSchema(group, newRoot.Type, servingBoth.Newest())
}

func buildSchema(group *matrix.GroupSchema, typeName matrix.TypeName, release matrix.ReleaseSet) map[string]any {
	if item, isList := strings.CutPrefix(string(typeName), matrix.ListPrefix); isList {
		return map[string]any{"type": "array", "items": buildSchema(group, matrix.TypeName(item), release)}
	}
	if value, isMap := strings.CutPrefix(string(typeName), matrix.MapPrefix); isMap {
		return map[string]any{"type": "object", "additionalProperties": buildSchema(group, matrix.TypeName(value), release)}
	}
	if typeName == matrix.AnyType {
		return map[string]any{"x-kubernetes-preserve-unknown-fields": true}
	}
	structure, isStruct := group.Structs[typeName]
	if !isStruct {
		return map[string]any{"type": string(typeName)}
	}
	properties := map[string]any{}
	var requiredNames []any
	for name, field := range structure.Fields {
		present, required := group.FieldReleases(field, release)
		if present != 0 {
			properties[name] = buildSchema(group, field.Type, release)
		}
		if required != 0 {
			requiredNames = append(requiredNames, name)
		}
	}
	return map[string]any{
		"type": "object", "properties": properties, "required": requiredNames, "x-kubernetes-preserve-unknown-fields": structure.Open,
	}
}
