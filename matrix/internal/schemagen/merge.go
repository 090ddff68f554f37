package main

import (
	"cmp"
	"slices"

	"keda-preflight/matrix"
)

// structType is the typeName of a node with named fields, before it is given its hash.
const structType = "struct"

// node is one field of a kind, merged over all releases.
type node struct {
	// typeName is a scalar type, matrix.AnyType, structType, or the prefix of a list or a map.
	typeName          matrix.TypeName
	present, required matrix.ReleaseSet
	fields            map[string]*node
	element           *node
	isOpen            bool
}

// ignoredRootFields are those that the server validates itself, or ignores in a write.
var ignoredRootFields = []string{"apiVersion", "kind", "metadata", "status"}

// mergeReleases returns the schema of each API group.
func mergeReleases(p project, releases []release) map[string]*matrix.GroupSchema {
	type kindVersion struct{ group, kind, version string }
	roots := map[kindVersion]*node{}
	// The newest release that has a kind determines its scope.
	isClusterScoped := map[kindVersion]bool{}
	var minors []matrix.Version
	for index, r := range releases {
		minors = append(minors, r.version.WithoutPatch())
		for _, crd := range r.crds {
			isClusterScoped[kindVersion{group: crd.Spec.Group, kind: crd.Spec.Names.Kind}] = crd.Spec.Scope == "Cluster"
			for _, version := range crd.Spec.Versions {
				if version.Served {
					key := kindVersion{crd.Spec.Group, crd.Spec.Names.Kind, version.Name}
					roots[key] = mergeSchema(roots[key], &version.Schema.Root, 1<<index)
				}
			}
		}
	}
	source := p.Repository + " " + cmp.Or(p.PinnedBy, p.Paths[len(p.Paths)-1]) + " at each minor's last tag, up to " + releases[len(releases)-1].tag
	schemas := map[string]*matrix.GroupSchema{}
	for key, root := range roots {
		if schemas[key.group] == nil {
			schemas[key.group] = &matrix.GroupSchema{
				Component: p.Component, Source: source, Releases: minors,
				Kinds: map[string]map[string]matrix.SchemaField{}, Structs: map[matrix.TypeName]matrix.SchemaStruct{},
			}
		}
		schema := schemas[key.group]
		if schema.Kinds[key.kind] == nil {
			schema.Kinds[key.kind] = map[string]matrix.SchemaField{}
			if isClusterScoped[kindVersion{group: key.group, kind: key.kind}] {
				schema.ClusterScoped = append(schema.ClusterScoped, key.kind)
				slices.Sort(schema.ClusterScoped)
			}
		}
		for _, name := range ignoredRootFields {
			delete(root.fields, name)
		}
		schema.Kinds[key.kind][key.version] = encodeField(schema, root, schema.AllReleases())
	}
	return schemas
}

// mergeSchema adds the schema of one release to merged, which may be nil.
func mergeSchema(merged *node, schema *openAPISchema, release matrix.ReleaseSet) *node {
	typeName, element := classifySchema(schema)
	if merged == nil {
		merged = &node{typeName: typeName, fields: map[string]*node{}}
	}
	merged.present |= release
	if merged.typeName != typeName {
		merged.typeName = matrix.AnyType
	}
	if element != nil {
		merged.element = mergeSchema(merged.element, element, release)
	}
	merged.isOpen = merged.isOpen || schema.PreservesUnknown || schema.EmbeddedResource
	for name, property := range schema.Properties {
		field := mergeSchema(merged.fields[name], property, release)
		if slices.Contains(schema.Required, name) && property.Default == nil && !property.Nullable {
			field.required |= release
		}
		merged.fields[name] = field
	}
	if metadata := merged.fields["metadata"]; metadata != nil && schema.EmbeddedResource {
		metadata.typeName = matrix.AnyType
	}
	return merged
}

// classifySchema also returns the schema of the elements of a list or a map.
func classifySchema(schema *openAPISchema) (matrix.TypeName, *openAPISchema) {
	switch {
	case schema.IntOrString:
		return matrix.IntOrString, nil
	case schema.Type == "", schema.Type == "array" && schema.PreservesUnknown:
		return matrix.AnyType, nil
	case schema.Type == "array":
		return matrix.ListPrefix, cmp.Or(schema.Items, &openAPISchema{})
	case schema.Type == "object" && schema.AdditionalProperties != nil:
		return matrix.MapPrefix, &schema.AdditionalProperties.openAPISchema
	case schema.Type == "object":
		return structType, nil
	}
	return matrix.TypeName(schema.Type), nil
}
