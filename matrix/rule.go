package matrix

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
)

// Rule is a breaking change or a defect of a component. Every condition that it gives must hold. docs/rules.md has the format.
type Rule struct {
	ID string `yaml:"id"`
	// Component is kubernetes, keda, an add-on or a row of the table components.
	Component string `yaml:"component"`

	// Crosses holds for an upgrade from an older version to this one or a later one.
	Crosses Version `yaml:"crosses"`
	// CrossesMajor holds for an upgrade that changes the major version.
	CrossesMajor bool `yaml:"crossesMajor"`
	// Versions and ChartVersions hold if one range contains the version after the change.
	Versions      []VersionRange `yaml:"versions"`
	ChartVersions []VersionRange `yaml:"chartVersions"`
	// With maps other components, which must be installed, to ranges of their versions after the change.
	With map[string][]VersionRange `yaml:"with"`

	// Match selects the subjects of the findings. If it is nil, the component is the subject.
	Match *Selector `yaml:"match"`
	// Each selector of Requires must match, and none of Unless.
	Requires []Selector `yaml:"requires"`
	Unless   []Selector `yaml:"unless"`

	// Status is fail or warn.
	Status  string `yaml:"status"`
	Message string `yaml:"message"`
	Fix     string `yaml:"fix"`
	Edits   []Edit `yaml:"edits"`
	Source  string `yaml:"source"`

	location
}

// VersionRange is a half-open range. A zero bound is no bound.
type VersionRange struct {
	From   Version `yaml:"from"`
	Before Version `yaml:"before"`
}

// Selectors returns Match, Requires and Unless.
func (r Rule) Selectors() []Selector {
	var selectors []Selector
	if r.Match != nil {
		selectors = append(selectors, *r.Match)
	}
	return slices.Concat(selectors, r.Requires, r.Unless)
}

var (
	ruleIDSyntax  = regexp.MustCompile(`^[a-z0-9]+([-.][a-z0-9]+)*$`)
	kindSyntax    = regexp.MustCompile(`^([a-z0-9]+([-.]+[a-z0-9]+)*/)?[A-Z][A-Za-z0-9]*$`)
	pointerSyntax = regexp.MustCompile(`^(/([^~/]|~[01])*)+$`)
)

// An id is unique within its component.
func (r Rule) key() string { return r.Component + "/" + r.ID }

func (r Rule) validate() error {
	if !ruleIDSyntax.MatchString(r.ID) {
		return fmt.Errorf("id %q must be lowercase words joined by hyphens, such as removed-flag", r.ID)
	}
	for _, validatePart := range []func() error{r.validateFields, r.validateVersions, r.validateSelectors} {
		if err := validatePart(); err != nil {
			return fmt.Errorf("rule %s: %w", r.ID, err)
		}
	}
	return nil
}

func (r Rule) validateFields() error {
	switch {
	case r.Component == "" || r.Message == "" || r.Fix == "":
		return errors.New("component, message and fix are required")
	case r.Match == nil && len(r.Edits) > 0:
		return errors.New("edits need a match")
	case r.Status != "fail" && r.Status != "warn":
		return fmt.Errorf("status is %q, expected fail or warn", r.Status)
	}
	return cmp.Or(validateSource(r.Source), validateEdits(r.Edits))
}

func (r Rule) validateVersions() error {
	lists := map[string][]VersionRange{"versions": r.Versions, "chartVersions": r.ChartVersions}
	for component, ranges := range r.With {
		lists["with."+component] = ranges
	}
	for _, field := range slices.Sorted(maps.Keys(lists)) {
		if lists[field] != nil && len(lists[field]) == 0 {
			return fmt.Errorf("%s is an empty list, which contains no version", field)
		}
		for _, each := range lists[field] {
			if !each.Before.IsZero() && each.From.Compare(each.Before) >= 0 {
				return fmt.Errorf("%s has an empty range: from %s must be lower than before %s", field, each.From, each.Before)
			}
		}
	}
	if _, isListed := r.With[r.Component]; isListed {
		return fmt.Errorf("with names the rule's own component %s: use versions", r.Component)
	}
	reachesCrosses := func(each VersionRange) bool { return each.Before.IsZero() || r.Crosses.Compare(each.Before) < 0 }
	if len(r.Versions) > 0 && !slices.ContainsFunc(r.Versions, reachesCrosses) {
		return fmt.Errorf("no range of versions contains crosses %s or a later version", r.Crosses)
	}
	return nil
}

func (r Rule) validateSelectors() error {
	if r.Match != nil && r.Match.MinCount != 0 {
		return errors.New("minCount is valid only in requires and unless")
	}
	for _, selector := range r.Selectors() {
		if err := selector.validate(); err != nil {
			return err
		}
	}
	return nil
}
