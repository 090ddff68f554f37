package drift

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/apiserver"
	"keda-preflight/preflight/internal/jsontree"
)

// Cause is why the server stores something other than what was sent.
type Cause int

// The first causes are the server's reasons for losing a field. Dropped is also any value that a dry run did not return.
const (
	Unknown     = Cause(apiserver.Unknown)
	Unsupported = Cause(apiserver.Unsupported)
	Gated       = Cause(apiserver.Gated)
	Dropped     = Cause(apiserver.Cleared)
)

const (
	// ZeroDropped is false, 0, null or an empty value, which the server leaves out.
	ZeroDropped = Dropped + 1 + iota
	// ZeroReplaced is such a value that the server replaces with one of its own.
	ZeroReplaced
	// Filled is a field that the server adds inside something that the tool compares whole.
	Filled
	// Reordered is a list that the server stores in another order.
	Reordered
	// Rewritten is any other value that the server changes.
	Rewritten
	// BadListKey is a list item whose key is empty or repeated, at which the tool's comparison fails.
	BadListKey
	// ForbiddenNull is a null that a CRD does not allow, at which a comparison by dry run fails.
	ForbiddenNull
)

// Difference is one field that stays out of sync. It holds no value from the manifest but a zero one.
type Difference struct {
	// Path is a JSON pointer.
	Path  string
	Cause Cause
	// Field is the matrix's row, for Unsupported and Gated.
	Field matrix.Field
	// Hint is the field that was probably meant, for Unknown, and the key's name, for BadListKey.
	Hint string
	// Value is the JSON of the zero value that was sent, or for Filled, of a default that the schema gives.
	Value string
	// rejected marks a field at which a server-side apply fails.
	rejected bool
}

// Name is the last key of the path.
func (d Difference) Name() string {
	_, name := jsontree.Cut(d.Path)
	return name
}

// Parent is the path of what holds the field.
func (d Difference) Parent() string {
	parent, _ := jsontree.Cut(d.Path)
	return parent
}

// IsSetIn reports whether an object has a value other than zero at the difference's path.
func (d Difference) IsSetIn(object map[string]any) bool { return !isZero(lookup(object, d.Path)) }

// Ignorable reports whether it is safe to hide the difference. It is not when a setting has
// no effect, and an ignore rule does not fix a comparison that fails.
func (d Difference) Ignorable() bool { return ZeroDropped <= d.Cause && d.Cause <= Rewritten }

// differ names the differences between what a tool expects and what is stored.
type differ struct {
	desired, predicted map[string]any
	found              []Difference
}

func (d *differ) walk(path string, expected, stored any) {
	if reflect.DeepEqual(expected, stored) {
		return
	}
	expectedMap, expectsMap := expected.(map[string]any)
	storedMap, storesMap := stored.(map[string]any)
	expectedList, _ := expected.([]any)
	storedList, _ := stored.([]any)
	switch {
	// A tool that drops a zero value may drop its emptied parent too, but the cause is below.
	case storesMap && (expectsMap || !isZero(lookup(d.desired, path))):
		for _, key := range jsontree.Keys(expectedMap, storedMap) {
			d.walk(jsontree.Join(path, key), valueOf(expectedMap, key), valueOf(storedMap, key))
		}
	case len(storedList) == 0 || len(storedList) != len(expectedList):
		d.found = append(d.found, d.classify(path, stored))
	case hasSameItems(expectedList, storedList):
		d.found = append(d.found, Difference{Path: path, Cause: Reordered})
	default:
		for i := range storedList {
			d.walk(jsontree.Item(path, i), expectedList[i], storedList[i])
		}
	}
}

func (d *differ) classify(path string, stored any) Difference {
	sent := lookup(d.desired, path)
	isStored := stored != absent{} && stored != nil
	switch {
	case sent == absent{} && isStored:
		filled := Difference{Path: path, Cause: Filled}
		// What a webhook added is not shown: it could be anything.
		if reflect.DeepEqual(lookup(d.predicted, path), stored) {
			filled.Value = string(jsontree.Encode(stored))
		}
		return filled
	case sent == absent{}:
		return Difference{Path: path, Cause: Rewritten}
	case isZero(sent) && isStored:
		return Difference{Path: path, Cause: ZeroReplaced, Value: string(jsontree.Encode(sent))}
	case isDeepZero(sent) && !isStored:
		return Difference{Path: path, Cause: ZeroDropped, Value: string(jsontree.Encode(sent))}
	case isStored:
		return Difference{Path: path, Cause: Rewritten}
	default:
		return Difference{Path: path, Cause: Dropped}
	}
}

func hasSameItems(a, b []any) bool {
	counts := map[string]int{}
	for i := range a {
		counts[string(jsontree.Encode(a[i]))]++
		counts[string(jsontree.Encode(b[i]))]--
	}
	maps.DeleteFunc(counts, func(_ string, count int) bool { return count == 0 })
	return len(counts) == 0
}

// attributeToLosses replaces symptoms with causes. One lost field can make a tool show others, such as every
// quantity in the object, so the result is the lost fields and what would remain without them.
func attributeToLosses(shown, losses, remaining []Difference) []Difference {
	remains := map[string]bool{}
	for _, difference := range remaining {
		remains[difference.Path] = true
	}
	symptoms, aboveSymptoms := map[string]bool{}, map[string]bool{}
	for _, difference := range shown {
		if !remains[difference.Path] {
			symptoms[difference.Path] = true
			for path := range ancestors(difference.Path) {
				aboveSymptoms[path] = true
			}
		}
	}
	visible := slices.DeleteFunc(slices.Clone(losses), func(loss Difference) bool {
		return !aboveSymptoms[loss.Path] && !slices.ContainsFunc(slices.Collect(ancestors(loss.Path)), func(path string) bool { return symptoms[path] })
	})
	if len(visible) == 0 && len(symptoms) > 0 {
		visible = losses
	}
	return sortByPath(append(visible, remaining...))
}

func sortByPath(differences []Difference) []Difference {
	slices.SortStableFunc(differences, func(a, b Difference) int { return strings.Compare(a.Path, b.Path) })
	return differences
}
