package analysis

import (
	"fmt"
	"slices"
	"strings"

	"keda-preflight/preflight/internal/checkid"
	"keda-preflight/preflight/internal/jsontree"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/placeholder"
)

// PlaceholderPolicy says which findings of a check a placeholder can cause.
// A placeholder replaces a value that cannot be known, such as an encrypted one or an undefined Flux variable.
type PlaceholderPolicy int

const (
	// ReadsScalars drops a finding whose field is a string with a placeholder.
	ReadsScalars PlaceholderPolicy = iota
	// ComparesSubtrees also drops a finding whose field contains a placeholder at any depth.
	ComparesSubtrees
	// IgnoresValues keeps every finding.
	IgnoresValues
)

var noProblemInKnownValues = message.FixedReason("known-values-valid", "has no problem in the values that are known")

// dropPlaceholderFindings removes the problems that depend on the value of a placeholder.
func (c Check) dropPlaceholderFindings(change *model.Change, findings []model.Finding) []model.Finding {
	if c.Placeholders == IgnoresValues || !slices.ContainsFunc(findings, model.Finding.IsProblem) {
		return findings
	}
	withPlaceholders := map[model.Ref]*model.Object{}
	for _, finding := range findings {
		withPlaceholders[finding.Object] = nil
	}
	for _, object := range change.Objects() {
		if _, isReported := withPlaceholders[object.Ref]; isReported && placeholder.In(object.JSON) {
			withPlaceholders[object.Ref] = object
		}
	}
	findings = slices.DeleteFunc(findings, func(finding model.Finding) bool {
		return c.dependsOnPlaceholder(finding, withPlaceholders[finding.Object])
	})
	return PassIfEmpty(findings, ChangeSubject, noProblemInKnownValues)
}

// dependsOnPlaceholder takes a nil object if the finding's object is not in the change or has no placeholder.
func (c Check) dependsOnPlaceholder(finding model.Finding, object *model.Object) bool {
	switch {
	case !finding.IsProblem() || finding.ExplainedBy.Check == checkid.APIServed:
		return false
	case object == nil:
		// For example, a namespace whose name is a placeholder does not exist.
		return finding.Object.Kind != "" && (placeholder.In(finding.Object.Name) || hasPlaceholderParameter(finding.Reason, ""))
	case hasPlaceholderParameter(finding.Reason, object.Name):
		return true
	case finding.Path == "" || finding.AboutKey:
		return false
	}
	value, isSet := jsontree.Lookup(object.Map(), finding.Path)
	_, isString := value.(string)
	return isSet && (isString || c.Placeholders == ComparesSubtrees) && placeholder.In(jsontree.Encode(value))
}

func hasPlaceholderParameter(reason message.Message, ignoredName string) bool {
	for parameter := range reason.Parameters() {
		if _, isTemplate := parameter.Value.(*message.Definition); isTemplate {
			continue
		}
		if placeholder.In(strings.ReplaceAll(fmt.Sprint(parameter.Value), ignoredName, "")) {
			return true
		}
	}
	return false
}
