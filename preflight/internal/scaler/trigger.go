// Package scaler reads a trigger as each release of KEDA does, by the rules in the matrix.
// docs/scalers.md gives their notation.
package scaler

import (
	"cmp"
	"maps"
	"strings"
)

// The places that a trigger's values come from, as the prefixes of their keys.
const (
	Metadata = "metadata."
	Auth     = "auth."
	// Env+NAME is the value of the variable that metadata.NAMEFromEnv names, and empty if there is no such variable.
	Env = "env."
	// FromEnv ends the key that names a variable.
	FromEnv = "FromEnv"
)

// The keys of what a scaler is told besides its settings.
const (
	Identity   = "trigger.identity"
	MetricType = "trigger.metricType"
	Modifiers  = "trigger.modifiers"
)

// Trigger is all that KEDA hands to a scaler.
type Trigger struct {
	Type   string
	Values map[string]Value
	// HasUnresolvedAuth is true when the authentication may supply anything that Values lacks.
	HasUnresolvedAuth bool
	// OnHiddenValue, if set, is called for each hidden value that a rule would have tested.
	OnHiddenValue func(key string)

	recorded map[string]Traits
}

// Value is a text, or what is known of one that is hidden.
type Value struct {
	Text   string
	Hidden bool
	// MayBeEmpty marks a hidden value that need not be there at all.
	MayBeEmpty bool
	Traits     Traits
}

// Traits say which formats a hidden value has, by their names.
type Traits = map[string]bool

// truth has a third value, so that what cannot be seen is never a reason to fail.
type truth int8

const (
	no truth = iota
	maybe
	yes
)

func truthOf(holds bool) truth {
	if holds {
		return yes
	}
	return no
}

func (t truth) not() truth { return yes - t }

func (t *Trigger) get(key string) (Value, bool) {
	value, exists := t.Values[key]
	if !exists && t.HasUnresolvedAuth && (strings.HasPrefix(key, Auth) || key == Identity) {
		return Value{Hidden: true, MayBeEmpty: true}, true
	}
	return value, exists
}

// has tests the value under a key, which must exist.
func (t *Trigger) has(key string, f *format, trim bool) truth {
	value, _ := t.get(key)
	name := f.name
	if trim {
		name, value.Text = f.trimmedName, strings.TrimSpace(value.Text)
	}
	if !value.Hidden {
		return t.record(key, name, f.holds(value.Text))
	}
	switch holds, known := value.Traits[name]; {
	case known:
		return truthOf(holds)
	case f == nonEmpty && !value.MayBeEmpty:
		return yes
	case f != nonEmpty && !value.MayBeEmpty && t.OnHiddenValue != nil:
		t.OnHiddenValue(key)
	}
	return maybe
}

func (t *Trigger) record(key, trait string, holds bool) truth {
	// A snapshot shows anyway whether a key of the metadata is set.
	isEvident := holds && strings.HasPrefix(key, Metadata) && (trait == nonEmpty.name || trait == nonEmpty.trimmedName)
	if t.recorded != nil && !isEvident && !strings.HasPrefix(key, "trigger.") {
		if t.recorded[key] == nil {
			t.recorded[key] = Traits{}
		}
		t.recorded[key][trait] = holds
	}
	return truthOf(holds)
}

// With returns a copy of the trigger after some edits.
func (t *Trigger) With(edits ...Edit) *Trigger {
	edited := &Trigger{Type: t.Type, Values: maps.Clone(t.Values), HasUnresolvedAuth: t.HasUnresolvedAuth}
	for _, edit := range edits {
		value := Value{Text: edit.Text}
		if edit.From != "" {
			value = edited.Values[edit.From]
			delete(edited.Values, edit.From)
			delete(edited.Values, variableKey(edit.From))
			if name, namesVariable := strings.CutSuffix(edit.From, FromEnv); namesVariable && strings.HasPrefix(name, Metadata) {
				delete(edited.Values, Env+nameOf(name))
			}
		}
		if edit.To != "" {
			edited.Values[edit.To] = value
		}
		if _, named := edited.Values[variableKey(edit.To)]; !named && variableKey(edit.To) != "" {
			edited.Values[variableKey(edit.To)] = Value{Text: "VARIABLE"}
		}
	}
	return edited
}

// variableKey returns the key that names the variable behind a key of Env, and "" for any other.
func variableKey(key string) string {
	if name, ok := strings.CutPrefix(key, Env); ok {
		return Metadata + name + FromEnv
	}
	return ""
}

// Written returns the key under which the user writes a value.
func Written(key string) string {
	return cmp.Or(variableKey(key), key)
}

func nameOf(key string) string {
	_, name, _ := strings.Cut(key, ".")
	return name
}
