package main

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"keda-preflight/matrix"
)

type fieldKey struct{ goType, name string }

// history is what the releases show of the fields, under the names of the linked release's types.
type history struct {
	releases []release
	// reached contains the releases, by index, in which a manifest can contain each type.
	reached map[string]map[int]bool
	// docs contains each field's comment in the releases that have the field.
	docs map[fieldKey]map[int]string
}

func deriveFields(releases []release) []matrix.Field {
	h := history{releases, map[string]map[int]bool{}, map[fieldKey]map[int]string{}}
	for at, release := range releases {
		visited := map[[2]string]bool{}
		for _, api := range matrix.Default().APIs() {
			if api.ServedOn(release.version) {
				h.walk(at, getGoType(api), getGoType(api), visited)
			}
		}
	}
	var rows []matrix.Field
	for key := range h.docs {
		if row := h.row(key); !row.Introduced.IsZero() || !row.Removed.IsZero() || row.Gate != "" {
			rows = append(rows, row)
		}
	}
	slices.SortFunc(rows, func(a, b matrix.Field) int {
		return cmp.Or(cmp.Compare(a.Type, b.Type), cmp.Compare(a.Name, b.Name))
	})
	return rows
}

func getGoType(api matrix.API) string {
	group, version, found := strings.Cut(api.APIVersion, "/")
	if !found {
		return "core/" + api.APIVersion + "." + api.Kind
	}
	directory, _, _ := strings.Cut(group, ".")
	return directory + "/" + version + "." + api.Kind
}

// walk descends a linked type and its counterpart in another release side by side,
// so that a type that was renamed keeps its history.
func (h history) walk(at int, linked, other string, visited map[[2]string]bool) {
	current, past := h.releases[linkedMinor-oldestMinor].indexFields(linked), h.releases[at].indexFields(other)
	if len(current) == 0 || len(past) == 0 || visited[[2]string{linked, other}] {
		return
	}
	visited[[2]string{linked, other}] = true
	record(h.reached, linked, at, true)
	for name, field := range past {
		record(h.docs, fieldKey{linked, name}, at, field.doc)
		if name != "status" {
			h.walk(at, current[name].goType, field.goType, visited)
		}
	}
}

func record[K comparable, V any](byRelease map[K]map[int]V, key K, at int, value V) {
	if byRelease[key] == nil {
		byRelease[key] = map[int]V{}
	}
	byRelease[key][at] = value
}

func (h history) row(key fieldKey) matrix.Field {
	row := matrix.Field{Type: key.goType, Name: key.name, Source: "k8s.io/api"}
	present := slices.Sorted(maps.Keys(h.docs[key]))
	first, last := present[0], present[len(present)-1]
	if h.reached[key.goType][first-1] {
		row.Introduced = h.releases[first].version
	}
	if h.reached[key.goType][last+1] {
		row.Removed = h.releases[last+1].version
	}
	gate := h.findGate(key, present)
	for _, at := range present {
		if h.releases[at].isGateDisabled(gate, h.releases[first]) {
			row.Gate, row.Enabled, row.Source = gate, matrix.Version{}, "k8s.io/api, k8s.io/kubernetes"
			if at < last {
				row.Enabled = h.releases[at+1].version
			}
		}
	}
	row.KeptValue = keptValues[key]
	return row
}

// isGateDisabled reports whether a release has a gate off by default. A gate that is no longer listed
// has graduated, and one that is too new to be listed is alpha.
func (r release) isGateDisabled(gate string, born release) bool {
	if on, listed := r.gates[gate]; listed {
		return !on
	}
	return gate != "" && born.version.Minor > linkedMinor
}

var (
	gateMarker = regexp.MustCompile(`\+featureGate=(\w+)`)
	camelWord  = regexp.MustCompile(`\b[A-Z]\w+`)
)

// findGate finds the gate in a field's marker. Older fields have none, so a gate that their comment
// names counts too, if it is as old as the field: a younger one guards only some of its values.
func (h history) findGate(key fieldKey, present []int) string {
	if gate, corrected := gateCorrections[key]; corrected {
		return gate
	}
	born := h.releases[present[0]]
	for _, at := range present {
		doc := h.docs[key][at]
		if marker := gateMarker.FindStringSubmatch(doc); marker != nil {
			return marker[1]
		}
		for _, word := range camelWord.FindAllString(doc, -1) {
			if _, isGate := born.gates[word]; isGate && strings.Contains(doc, "feature") {
				return word
			}
		}
	}
	return ""
}
