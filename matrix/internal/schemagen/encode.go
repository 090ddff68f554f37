package main

import (
	"bytes"
	"crypto/sha256"
	"encoding/json/v2"
	"fmt"
	"maps"
	"slices"
	"strings"

	"keda-preflight/matrix"
)

// encodeField adds the structs below n to schema. Release sets are written relative to the parent's,
// so that equal subtrees that were added in different releases are stored once.
func encodeField(schema *matrix.GroupSchema, n *node, parent matrix.ReleaseSet) matrix.SchemaField {
	field := matrix.SchemaField{Type: encodeType(schema, n)}
	if n.present != parent {
		field.In = formatRanges(schema.Releases, n.present)
	}
	if n.required == n.present {
		field.Required = matrix.AllReleases
	} else {
		field.Required = formatRanges(schema.Releases, n.required)
	}
	return field
}

func encodeType(schema *matrix.GroupSchema, n *node) matrix.TypeName {
	switch n.typeName {
	case matrix.ListPrefix, matrix.MapPrefix:
		return n.typeName + encodeType(schema, n.element)
	case structType:
		encoded := matrix.SchemaStruct{Fields: map[string]matrix.SchemaField{}, Open: n.isOpen}
		for name, field := range n.fields {
			encoded.Fields[name] = encodeField(schema, field, n.present)
		}
		// fmt prints a map in the order of its keys.
		hash := sha256.Sum256(fmt.Appendf(nil, "%#v", encoded))
		name := matrix.TypeName(fmt.Sprintf("%s%x", matrix.StructPrefix, hash[:5]))
		schema.Structs[name] = encoded
		return name
	}
	return n.typeName
}

func formatRanges(releases []matrix.Version, set matrix.ReleaseSet) matrix.ReleaseRanges {
	contains := func(index int) bool { return index >= 0 && set&(1<<index) != 0 }
	var ranges []string
	for index, release := range releases {
		if contains(index) && !contains(index-1) {
			ranges = append(ranges, release.String()+"-")
		}
		if contains(index) && !contains(index+1) && index < len(releases)-1 {
			ranges[len(ranges)-1] += release.String()
		}
	}
	return matrix.ReleaseRanges(strings.Join(ranges, ","))
}

// formatSchema writes JSON with each kind and each struct on one line, so that a new release is a small diff.
func formatSchema(schema *matrix.GroupSchema) ([]byte, error) {
	releases, err := json.Marshal(schema.Releases)
	if err != nil {
		return nil, err
	}
	clusterScoped, err := json.Marshal(schema.ClusterScoped)
	if err != nil {
		return nil, err
	}
	kinds, err := formatMembers(schema.Kinds)
	if err != nil {
		return nil, err
	}
	structs, err := formatMembers(schema.Structs)
	if err != nil {
		return nil, err
	}
	const layout = "{\"generated\":\"by `make matrix`. DO NOT EDIT.\",\n" +
		"\"component\":%q,\n\"source\":%q,\n\"releases\":%s,\n\"clusterScoped\":%s,\n\"kinds\":{\n%s\n},\n\"structs\":{\n%s\n}}\n"
	return fmt.Appendf(nil, layout, schema.Component, schema.Source, releases, clusterScoped, kinds, structs), nil
}

func formatMembers[Key ~string, Value any](members map[Key]Value) ([]byte, error) {
	var lines [][]byte
	for _, key := range slices.Sorted(maps.Keys(members)) {
		value, err := json.Marshal(members[key], json.Deterministic(true))
		if err != nil {
			return nil, err
		}
		lines = append(lines, fmt.Appendf(nil, "%q:%s", key, value))
	}
	return bytes.Join(lines, []byte(",\n")), nil
}
