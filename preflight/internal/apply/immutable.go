package apply

import (
	"encoding/base64"
	"reflect"
	"slices"
	"strings"

	"keda-preflight/preflight/internal/collect/extract/inventory"
	"keda-preflight/preflight/internal/gitops"
	"keda-preflight/preflight/internal/jsontree"
)

// ImmutableChange is a change to a field that a server does not let change.
type ImmutableChange struct {
	// Path is the JSON pointer of the field, and Differences those of the values under it that change.
	Path        string
	Differences []string
	// Shrinks marks a claim that asks for less than it has.
	Shrinks bool
	// Undecided marks a field whose live value a snapshot does not contain.
	Undecided bool
}

// Behaves reports whether the server has a behaviour of the matrix.
type Behaves func(name string) bool

// HasImmutableFields reports whether an update of the object could be rejected for changing an immutable field.
func (w Write) HasImmutableFields() bool {
	return w.mayUpdate() && immutableFieldsByKind[inventory.Key(w.Object.Ref)] != nil
}

// FindImmutableChanges returns the immutable fields that the update changes.
func (w Write) FindImmutableChanges(behaves Behaves) ([]ImmutableChange, error) {
	if !w.Updates() || !w.HasImmutableFields() {
		return nil, nil
	}
	desired := w.desired()
	if w.Redacted() {
		desired = inventory.Redact(w.Object.Ref, desired)
	}
	result, err := w.result(desired)
	if err != nil {
		return nil, err
	}
	u := update{behaves: behaves}
	if u.before, err = w.normalize(w.DecodeLive()); err != nil {
		return nil, err
	}
	if u.after, err = w.normalize(result); err != nil {
		return nil, err
	}
	// Argo CD then applies the live value of each field that it is told to ignore.
	if unit := w.plan.Unit; slices.Contains(unit.Sync.Options, "RespectIgnoreDifferences=true") {
		rules := gitops.For(unit, w.plan.state)
		u.before, u.after = rules.Strip(w.Object, u.before), rules.Strip(w.Object, u.after)
	}
	var changes []ImmutableChange
	for _, field := range immutableFieldsByKind[inventory.Key(w.Object.Ref)](u) {
		change := ImmutableChange{Path: field.path, Differences: field.differences(u)}
		change.Shrinks = field.path == claimSize && u.size(u.after).Cmp(*u.size(u.before)) < 0
		change.Undecided = len(change.Differences) == 0 && w.isRedactedField(field)
		if len(change.Differences) > 0 || change.Undecided {
			changes = append(changes, change)
		}
	}
	return changes, nil
}

// isRedactedField reports whether a snapshot lacks part of what decides whether a field changes.
func (w Write) isRedactedField(field immutableField) bool {
	if !w.Redacted() {
		return false
	}
	desired := w.Object.Map()
	visible, _ := w.normalize(inventory.Redact(w.Object.Ref, desired))
	all, _ := w.normalize(desired)
	return field.isRedacted || len(Differences("", jsontree.At(all, field.path), jsontree.At(visible, field.path))) > 0
}

// normalize returns an object as a server has it when it validates an update.
func (w Write) normalize(object map[string]any) (map[string]any, error) {
	if w.Object.Is("", "Secret") {
		written, _ := object["stringData"].(map[string]any)
		for key, value := range written {
			text, _ := value.(string)
			jsontree.Child(object, "data")[key] = base64.StdEncoding.EncodeToString([]byte(text))
		}
	}
	return w.kind().Default(object)
}

// update is a live object and what a write makes of it.
type update struct {
	before, after map[string]any
	behaves       Behaves
}

// immutableField is a field that this update may not change.
type immutableField struct {
	path string
	// except has the paths under it that may change, without the indexes of lists.
	except []string
	// isRedacted marks a field of which a snapshot never contains enough.
	isRedacted bool
}

func (f immutableField) differences(u update) []string {
	found := Differences(f.path, jsontree.At(u.before, f.path), jsontree.At(u.after, f.path))
	return slices.DeleteFunc(found, func(pointer string) bool {
		below := listIndex.ReplaceAllString(strings.TrimPrefix(pointer, f.path)+"/", "/")
		return slices.ContainsFunc(f.except, func(path string) bool { return strings.HasPrefix(below, "/"+path+"/") })
	})
}

func (u update) same(pointer string) bool {
	return reflect.DeepEqual(jsontree.At(u.before, pointer), jsontree.At(u.after, pointer))
}

func (u update) isSetInBoth(pointer string) bool {
	return jsontree.At(u.before, pointer) != nil && jsontree.At(u.after, pointer) != nil
}
