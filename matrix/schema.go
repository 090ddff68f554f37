package matrix

import (
	"encoding/json/v2"
	"io/fs"
	"maps"
	"math/bits"
	"slices"
	"strings"
	"sync"
)

// GroupSchema has the kinds and fields of one API group in each minor release of the component that defines it.
type GroupSchema struct {
	// Component is the add-on's name, as in the table of add-ons if it has a row there.
	Component string `json:"component"`
	Source    string `json:"source"`
	// Releases are minors, oldest first. A ReleaseSet has at most 64.
	Releases []Version `json:"releases"`
	// ClusterScoped are the kinds whose objects have no namespace.
	ClusterScoped []string `json:"clusterScoped"`
	// Kinds has, by kind and API version, the root type and the releases that serve it.
	Kinds map[string]map[string]SchemaField `json:"kinds"`
	// Structs has each object type once, by a hash of its content.
	Structs map[TypeName]SchemaStruct `json:"structs"`
}

// SchemaStruct is an object type with named fields.
type SchemaStruct struct {
	Fields map[string]SchemaField `json:"fields,omitempty"`
	// Open is true if any release preserves unknown fields in it.
	Open bool `json:"open,omitzero"`
}

// SchemaField is one field of a SchemaStruct, or the root of a kind.
type SchemaField struct {
	Type TypeName `json:"type"`
	// In are the releases that have the field, and Required those that require it and have no default for it.
	// Both are relative to the releases that have the parent: use GroupSchema.FieldReleases.
	In       ReleaseRanges `json:"in,omitempty"`
	Required ReleaseRanges `json:"required,omitempty"`
}

// TypeName is an OpenAPI scalar type, IntOrString, AnyType, ListPrefix or MapPrefix followed by a TypeName,
// or a key of Structs, which starts with StructPrefix.
type TypeName string

// The type names and prefixes that OpenAPI does not have.
const (
	// AnyType is also the type of a field whose type differs between releases.
	AnyType      TypeName = "any"
	IntOrString  TypeName = "int-or-string"
	ListPrefix            = "[]"
	MapPrefix             = "{}"
	StructPrefix          = "#"
)

// ReleaseRanges is AllReleases, or comma-separated ranges of minors such as "2.1-2.3,2.6-". A range without an end includes the newest.
type ReleaseRanges string

// AllReleases represents every release that has the parent.
const AllReleases ReleaseRanges = "*"

// ReleaseSet has one bit for each index of GroupSchema.Releases.
type ReleaseSet uint64

// AllReleases returns the set of every release.
func (g *GroupSchema) AllReleases() ReleaseSet { return 1<<len(g.Releases) - 1 }

// FindRelease returns the set that has only the minor of version. It is empty if the data does not have that minor.
func (g *GroupSchema) FindRelease(version Version) ReleaseSet {
	index := slices.Index(g.Releases, version.WithoutPatch())
	if index < 0 {
		return 0
	}
	return 1 << index
}

// Bounds returns the oldest and the newest release of a set that is not empty.
func (g *GroupSchema) Bounds(set ReleaseSet) (oldest, newest Version) {
	return g.Releases[bits.TrailingZeros64(uint64(set))], g.Releases[bits.Len64(uint64(set))-1]
}

// Newest returns the set that has only the newest release of s, which must not be empty.
func (s ReleaseSet) Newest() ReleaseSet { return 1 << (bits.Len64(uint64(s)) - 1) }

// FieldReleases returns the releases of parent that have the field, and those that require it.
func (g *GroupSchema) FieldReleases(field SchemaField, parent ReleaseSet) (present, required ReleaseSet) {
	present = parent
	if field.In != "" {
		present &= g.parseRanges(field.In)
	}
	if field.Required != "" {
		required = present & g.parseRanges(field.Required)
	}
	return present, required
}

func (g *GroupSchema) parseRanges(ranges ReleaseRanges) ReleaseSet {
	if ranges == AllReleases {
		return g.AllReleases()
	}
	var set ReleaseSet
	for item := range strings.SplitSeq(string(ranges), ",") {
		firstText, lastText, _ := strings.Cut(item, "-")
		// The generator writes the ranges from Releases. An empty end is the zero Version.
		first, _ := ParseVersion(firstText)
		last, _ := ParseVersion(lastText)
		for index, release := range g.Releases {
			if release.CompareMinor(first) >= 0 && (last.IsZero() || release.CompareMinor(last) <= 0) {
				set |= 1 << index
			}
		}
	}
	return set
}

const schemaDirectory = "data/schemas"

// schemaParsers has a function for each API group, which parses the group's file on its first call.
var schemaParsers = sync.OnceValue(func() map[string]func() *GroupSchema {
	entries, err := fs.ReadDir(embedded, schemaDirectory)
	if err != nil {
		panic(err)
	}
	parsers := map[string]func() *GroupSchema{}
	for _, entry := range entries {
		parsers[strings.TrimSuffix(entry.Name(), ".json")] = sync.OnceValue(func() *GroupSchema { return parseGroupSchema(entry.Name()) })
	}
	return parsers
})

func parseGroupSchema(file string) *GroupSchema {
	data, err := embedded.ReadFile(schemaDirectory + "/" + file)
	if err != nil {
		panic(err)
	}
	var schema GroupSchema
	if err := json.Unmarshal(data, &schema); err != nil {
		panic(err)
	}
	return &schema
}

// SchemaGroups returns the sorted API groups that have a GroupSchema. It parses none.
func (m *Matrix) SchemaGroups() []string { return slices.Sorted(maps.Keys(schemaParsers())) }

// GroupSchema returns the schema of an API group, or nil.
func (m *Matrix) GroupSchema(group string) *GroupSchema {
	parse, found := schemaParsers()[group]
	if !found {
		return nil
	}
	return parse()
}
