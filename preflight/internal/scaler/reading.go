package scaler

import (
	"cmp"
	"slices"
	"strings"
)

// reading is one trigger as one release reads it.
type reading struct {
	*release
	*Trigger
}

// found is where a setting gets its value. With no value, key is one that is there and empty, if any.
type found struct {
	*setting
	key         string
	set, exists truth
	// contested is true when a value that cannot be seen may come first.
	contested bool
}

func (r reading) find(s *setting) found {
	f := found{setting: s}
	for _, key := range s.keys {
		if _, exists := r.get(key); !exists {
			continue
		}
		isVariable := strings.HasPrefix(key, Env)
		switch set := r.has(key, nonEmpty, s.trim); {
		case set == yes, set == no && isVariable && s.named:
			f.key, f.set, f.exists = key, yes, yes
			return f
		case set == maybe:
			f.set, f.exists, f.contested = maybe, max(f.exists, maybe), true
		case !isVariable:
			f.key, f.exists = cmp.Or(f.key, key), yes
		}
	}
	return f
}

var noSetting = &setting{}

// lookUp finds what a test names. A setting that the release does not have is never set.
func (r reading) lookUp(name string) found {
	if prefix, open := strings.CutSuffix(name, "*"); open {
		first := found{setting: noSetting}
		for key := range r.Values {
			if strings.HasPrefix(key, prefix) && (first.key == "" || key < first.key) {
				first.key, first.set, first.exists = key, yes, yes
			}
		}
		return first
	}
	if strings.Contains(name, ".") {
		if r.byKey[name] == nil {
			like := r.byName[nameOf(name)]
			r.byKey[name] = &setting{keys: []string{name}, trim: len(like) > 0 && like[0].trim, separator: ","}
		}
		return r.find(r.byKey[name])
	}
	best := found{setting: noSetting}
	for i, s := range r.byName[name] {
		if f := r.find(s); i == 0 || f.set > best.set || f.set == best.set && f.fallback != "" {
			best = f
		}
	}
	return best
}

func (r reading) holds(c condition) truth {
	result := yes
	for i := range c {
		// What is recorded for a snapshot must also answer for a trigger that a fix has edited.
		if result = min(result, r.passes(&c[i], false)); result == no && r.recorded == nil {
			break
		}
	}
	return result
}

// passes runs a test. Where a rule needs a format, a value that is absent will do.
func (r reading) passes(t *test, needed bool) truth {
	f := r.lookUp(t.name)
	var result truth
	switch {
	case t.exists:
		result = f.exists
	case t.format == nil && t.relation == "":
		result = f.set
	case f.contested:
		result = maybe
	case t.relation != "":
		result = r.relates(t, f)
	case f.set == yes:
		result = r.has(f.key, t.format, f.trim)
	case t.compares || f.fallback != "":
		result = truthOf(t.format.holds(f.fallback))
	default:
		result = truthOf(needed && !t.negated)
	}
	if t.negated {
		return result.not()
	}
	return result
}

// text returns a value or its default, unless it is hidden.
func (r reading) text(f found) (text string, seen bool) {
	if f.set == no {
		return f.fallback, true
	}
	value := r.Values[f.key]
	if f.trim {
		value.Text = strings.TrimSpace(value.Text)
	}
	return value.Text, !f.contested && !value.Hidden
}

func (r reading) relates(t *test, first found) truth {
	second := found{setting: &setting{fallback: t.other}}
	if r.byName[t.other] != nil {
		second = r.lookUp(t.other)
	}
	a, seenFirst := r.text(first)
	b, seenSecond := r.text(second)
	key := cmp.Or(first.key, second.key)
	trait := t.name + " " + t.relation + " " + t.other + " " + first.separator + first.fallback + second.fallback
	if seenFirst && seenSecond {
		holds := relations[t.relation].holds(a, b, first.separator)
		if key == "" {
			return truthOf(holds)
		}
		return r.record(key, trait, holds)
	}
	if holds, known := r.Values[key].Traits[trait]; known {
		return truthOf(holds)
	}
	return maybe
}

func (r reading) firstKey(c condition) string {
	for i := range c {
		if f := r.lookUp(c[i].name); f.set == yes {
			return f.key
		}
	}
	return ""
}

// askAll runs the tests that rejections leaves out.
func (r reading) askAll(changes []change) {
	for _, c := range changes {
		r.holds(c.when)
	}
	for _, rule := range r.rules {
		r.holds(rule.needs)
	}
	for _, s := range r.settings {
		if f := r.find(s); f.set == yes {
			r.isDefault(f)
		}
	}
}

// rejection is one reason for a release to reject a trigger.
type rejection struct {
	// id is the same for one reason, whichever release has it and wherever the value is.
	id string
	found
	// need is the test that fails, and when the condition under which it must hold.
	need *test
	when condition
}

var (
	isSet   = test{}
	isUnset = test{negated: true}
)

func (r reading) listRejections() []rejection {
	var rejections []rejection
	for _, s := range r.settings {
		if r.holds(s.when) != yes || r.isOverwritten(s.names[0]) {
			continue
		}
		f := r.find(s)
		if need := r.fault(f); need != nil {
			rejections = append(rejections, rejection{rejectionID(s.names[0], need), f, need, nil})
		}
	}
	ofSettings := len(rejections)
	isAtFault := func(t test) bool {
		return r.isOverwritten(t.name) || slices.ContainsFunc(rejections[:ofSettings], func(other rejection) bool { return slices.Contains(other.names, t.name) })
	}
	for _, rule := range r.rules {
		if r.holds(rule.when) != yes || slices.ContainsFunc(rule.when, isAtFault) {
			continue
		}
		for i := range rule.needs {
			if need := &rule.needs[i]; r.passes(need, true) == no && !isAtFault(*need) {
				rejections = append(rejections, rejection{rejectionID(need.name, need), r.lookUp(need.name), need, rule.when})
			}
		}
	}
	return rejections
}

func (r reading) isOverwritten(name string) bool {
	when, may := r.overwritten[name]
	return may && r.holds(when) != no
}

func rejectionID(name string, need *test) string {
	switch {
	case need.format != nil && need.text == "":
		return name + " malformed"
	case need.format != nil || need.relation != "":
		return need.text
	case need.negated:
		return name + " surplus"
	}
	return name + " missing"
}

// fault returns the test that a setting's own words make it fail, or nil.
func (r reading) fault(f found) *test {
	mustExist := f.present || f.target && r.lookUp(Modifiers).set == no
	switch {
	case f.removed && f.set == yes:
		return &isUnset
	case f.set == no && (f.required || mustExist && (f.exists == no || f.orEmpty)):
		return &isSet
	case f.contested || f.key == "" || f.set == no && f.orEmpty:
		return nil
	}
	for _, format := range f.formats {
		if r.has(f.key, format, f.trim) == no {
			return &test{format: format}
		}
	}
	return nil
}
