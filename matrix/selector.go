package matrix

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Selector selects objects, containers or Helm releases. It never depends on a version, so a snapshot can store its matches.
type Selector struct {
	// Kinds selects objects. Each is GROUP/Kind, or Kind for the core group.
	Kinds []string `yaml:"kinds"`
	// Images selects the containers of Deployments, DaemonSets and StatefulSets by the end of the image's repository.
	Images []string `yaml:"images"`
	// Chart selects the Helm releases of the chart with this name.
	Chart string `yaml:"chart"`
	// Names limits the selector to the objects or releases with one of these names.
	Names []string `yaml:"names"`
	// ForEach is a JSON pointer in which * is every index of a list. Each value that it resolves to is tested separately.
	ForEach string `yaml:"forEach"`
	// Where has tests that must all pass before Condition is evaluated. Unlike Condition, they need no compilation.
	Where []FieldTest `yaml:"where"`
	// Condition is a CEL expression. If it is empty, everything that is selected matches.
	Condition string `yaml:"condition"`
	// MinCount is the number of matches that a selector of Requires or Unless needs. The default is 1.
	MinCount int `yaml:"minCount"`
}

func (s Selector) validate() error {
	inputs := slices.DeleteFunc([]int{len(s.Kinds), len(s.Images), len(s.Chart)}, func(length int) bool { return length == 0 })
	switch {
	case len(inputs) != 1:
		return errors.New("a selector needs exactly one of kinds, images and chart")
	case slices.Contains(s.Names, ""):
		return errors.New("names contains an empty name")
	case slices.ContainsFunc(s.Images, func(image string) bool { return image == "" || strings.ContainsAny(image, ":@") }):
		return errors.New("images must list the end of each repository with no tag, such as acme/operator")
	case s.ForEach != "" && len(s.Images) > 0:
		return errors.New("forEach is not valid with images")
	case s.ForEach != "" && !pointerSyntax.MatchString(s.ForEach):
		return fmt.Errorf("forEach %q is not a JSON pointer, such as /spec/triggers/*", s.ForEach)
	case s.MinCount < 0:
		return fmt.Errorf("minCount %d is negative", s.MinCount)
	}
	for _, kind := range s.Kinds {
		if !kindSyntax.MatchString(kind) {
			return fmt.Errorf("kind %q must be GROUP/Kind with no version, such as apps/Deployment, or a core kind such as Service", kind)
		}
	}
	for _, test := range s.Where {
		if err := test.validate(); err != nil {
			return fmt.Errorf("where: %w", err)
		}
	}
	return nil
}

// FieldTest tests one field. Values are compared as text: that of an absent field is empty, and that of a list is its length.
type FieldTest struct {
	// Path is a JSON pointer, relative to the selected object, container, item or Helm values.
	Path   string   `yaml:"path"`
	Exists *bool    `yaml:"exists"`
	In     []string `yaml:"in"`
	NotIn  []string `yaml:"notIn"`
	// Below requires an integer that is lower.
	Below *int `yaml:"below"`
}

func (t FieldTest) validate() error {
	isAllowed := func(value string) bool { return !slices.Contains(t.NotIn, value) }
	requiresValue := t.Below != nil || len(t.In) > 0 && !slices.Contains(t.In, "") || !isAllowed("")
	switch {
	case !pointerSyntax.MatchString(t.Path):
		return fmt.Errorf("path %q is not a JSON pointer, such as /spec/replicas", t.Path)
	case t.Exists == nil && t.In == nil && len(t.NotIn) == 0 && t.Below == nil:
		return fmt.Errorf("the test of %s needs exists, in, notIn or below", t.Path)
	case t.In != nil && !slices.ContainsFunc(t.In, isAllowed), t.Exists != nil && !*t.Exists && requiresValue:
		return fmt.Errorf("no value passes the test of %s", t.Path)
	}
	return nil
}
