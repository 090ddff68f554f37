package gitops

import (
	"errors"
	"regexp"
	"strings"

	"github.com/gobwas/glob"
	"k8s.io/apimachinery/pkg/labels"

	"keda-preflight/preflight/internal/model"
)

// selector says whether a rule is about an object.
type selector func(*model.Object) bool

// argoCDSelector matches group and kind as globs, so an empty group is the core one.
func argoCDSelector(rule model.IgnoreRule) selector {
	group, kind := GlobMatcher(rule.Group), GlobMatcher(rule.Kind)
	return func(object *model.Object) bool {
		return kind(object.Kind) && group(object.Group()) &&
			(rule.Name == "" || rule.Name == object.Name) &&
			(rule.Namespace == "" || rule.Namespace == object.Namespace)
	}
}

// GlobMatcher matches nothing when the pattern is malformed, as in Argo CD.
func GlobMatcher(pattern string) func(string) bool {
	compiled, err := glob.Compile(pattern)
	return func(text string) (matched bool) {
		// The library accepts some malformed patterns, such as "a{", and then panics on them.
		defer func() { _ = recover() }()
		return err == nil && compiled.Match(text)
	}
}

// fluxSelector matches anchored regular expressions and label selectors. What is left empty matches all.
func fluxSelector(rule model.IgnoreRule) (selector, error) {
	labelSelector, labelErr := labels.Parse(rule.LabelSelector)
	annotationSelector, annotationErr := labels.Parse(rule.AnnotationSelector)
	errs := []error{labelErr, annotationErr}
	anchored := func(pattern string) func(string) bool {
		compiled, err := regexp.Compile("^(?:" + pattern + ")$")
		errs = append(errs, err)
		return func(text string) bool { return pattern == "" || compiled.MatchString(text) }
	}
	group, version, kind := anchored(rule.Group), anchored(rule.Version), anchored(rule.Kind)
	name, namespace := anchored(rule.Name), anchored(rule.Namespace)

	return func(object *model.Object) bool {
		if !kind(object.Kind) || !name(object.Name) || !namespace(object.Namespace) || !group(object.Group()) ||
			!version(strings.TrimPrefix(object.APIVersion, object.Group()+"/")) {
			return false
		}
		if labelSelector.Empty() && annotationSelector.Empty() {
			return true
		}
		meta := metadataOf(object.JSON)
		return labelSelector.Matches(labels.Set(meta.Labels)) && annotationSelector.Matches(labels.Set(meta.Annotations))
	}, errors.Join(errs...)
}
