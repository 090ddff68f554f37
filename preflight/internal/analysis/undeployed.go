package analysis

import (
	"slices"

	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
)

type undeployedPath struct {
	Path string
	// OtherCount is the number of other undeployed paths that have errors.
	OtherCount int
}

type undeployedProblem struct {
	Reason             message.Message
	IsError, IsWarning bool
}

var (
	notDeployed = message.Reason[undeployedProblem]("not-deployed", "is not deployed by any Kustomization or Application, and "+
		"{{if .IsError}}has an error{{else if .IsWarning}}has a warning{{else}}was not checked{{end}}: {{.Reason}}")
	excludeOrName = message.Define[undeployedPath]("if another tool applies it, add -f {{quote .Path}}; " +
		"otherwise omit it with --exclude {{quote .Path}}{{with .OtherCount}}; --verbose lists more undeployed paths with errors ({{.}}){{end}}")
	nothingDeployed        = message.FixedReason("nothing-deployed", "the Kustomizations and Applications deploy no object of the input")
	undeployedCause        = model.Cause{Name: "undeployed files"}
	undeployedWarningCause = model.Cause{Kind: "warnings in", Name: "undeployed files"}

	// fileErrorKinds are the kinds of missing data that the content of a file causes. The others have remediations of their own.
	fileErrorKinds = []model.MissingKind{
		model.InvalidSource, model.InvalidDirectory, model.UnresolvedReference, model.InvalidReference, model.IncompleteObject,
		model.UnsupportedSource,
	}
)

// unitIndex finds the unit of a variant that a finding is about.
type unitIndex map[unitIndexKey]*model.Unit

type unitIndexKey struct {
	object  model.Ref
	source  model.Location
	subject string
}

// newUnitIndex prefers an undeployed unit where several have the same key.
func newUnitIndex(change *model.Change) unitIndex {
	index := unitIndex{}
	for _, unit := range change.Units {
		keys := []unitIndexKey{{subject: unit.Name}, {source: unit.Source}}
		if unit.MissingData != nil {
			// The sources of one Application have the same name and location.
			keys = append(keys, unitIndexKey{source: unit.Source, subject: unit.Name})
		}
		for _, object := range slices.Concat(unit.Objects, unit.RemovedObjects, []*model.Object{unit.Owner}) {
			if object != nil {
				keys = append(keys, unitIndexKey{object: object.Ref}, unitIndexKey{source: object.Source})
				keys = append(keys, unitIndexKey{object: object.Ref, source: object.Source})
			}
		}
		for _, key := range keys {
			if index[key] == nil || unit.IsUndeployed() {
				index[key] = unit
			}
		}
	}
	delete(index, unitIndexKey{})
	return index
}

// findUnit returns nil for a finding about the cluster or about the change as a whole.
func (x unitIndex) findUnit(finding model.Finding) *model.Unit {
	for _, key := range []unitIndexKey{
		{object: finding.Object, source: finding.Source, subject: finding.Subject.Name},
		{object: finding.Object}, {subject: finding.Subject.Name}, {source: finding.Source},
	} {
		if unit := x[key]; unit != nil {
			return unit
		}
	}
	return nil
}

// filterSpeculative returns those findings of a speculative variant that its undeployed units cause, with errors as unknown.
// deployed are the check's findings on the other variants.
func filterSpeculative(change *model.Change, findings, deployed []model.Finding) (kept []model.Finding) {
	index := newUnitIndex(change)
	firstUndeployed := change.Units[slices.IndexFunc(change.Units, (*model.Unit).IsUndeployed)]
	for _, finding := range findings {
		unit := index.findUnit(finding)
		if unit == nil {
			isDuplicate := slices.ContainsFunc(deployed, func(other model.Finding) bool {
				isAsNew := !other.Baseline || finding.Baseline
				return isAsNew && other.Subject == finding.Subject && other.Reason.Key() == finding.Reason.Key()
			})
			if finding.Object.Kind != "" || isDuplicate || !finding.IsProblem() {
				continue
			}
			unit = firstUndeployed
		}
		if !unit.IsUndeployed() {
			continue
		}
		isFileError := unit.MissingData == nil || slices.Contains(fileErrorKinds, unit.MissingData.Kind)
		reason := notDeployed.With(undeployedProblem{finding.Reason, finding.Status == model.Fail, finding.Status == model.Warn})
		switch {
		case finding.Status == model.Warn:
			finding.Reason, finding.Cause = reason, undeployedWarningCause
		case finding.Status == model.Fail, finding.Status == model.Unknown && isFileError:
			finding.Status, finding.Reason, finding.Cause = model.Unknown, reason, undeployedCause
			finding.Remediation = excludeOrName.With(undeployedPath{Path: unit.UndeployedPath})
			finding.Edits, finding.Patch = nil, ""
		}
		kept = append(kept, finding)
	}
	return kept
}

// countUndeployedPaths sets undeployedPath.OtherCount in the remediations, since the table shows only one of those findings.
func countUndeployedPaths(findings []model.Finding) {
	hasErrors := map[string]bool{}
	for _, finding := range findings {
		if parameters, matches := excludeOrName.Match(finding.Remediation); matches && !finding.Baseline {
			hasErrors[parameters.Path] = true
		}
	}
	for i, finding := range findings {
		if parameters, matches := excludeOrName.Match(finding.Remediation); matches && !finding.Baseline {
			findings[i].Remediation = excludeOrName.With(undeployedPath{parameters.Path, len(hasErrors) - 1})
		}
	}
}
