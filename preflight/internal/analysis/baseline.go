package analysis

import (
	"bytes"
	"context"
	"regexp"
	"slices"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/checkid"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/parallel"
)

// baselineCache runs a check on each baseline once, and only if the change has a problem to compare.
type baselineCache = parallel.Memo[*model.Facts, []model.Finding]

// markBaseline marks the problems that the baseline has too. Each problem of the baseline matches at most one.
func (c Check) markBaseline(ctx context.Context, f *model.Facts, findings []model.Finding, cache *baselineCache) {
	baseline := f.Change.Baseline
	if baseline == nil || !slices.ContainsFunc(findings, model.Finding.IsProblem) {
		return
	}
	baselineFindings, _ := cache.Do(baseline, func() ([]model.Finding, error) { return c.runOnVariant(ctx, baseline), nil })
	newObjects, oldObjects := indexReportedObjects(&f.Change, findings), indexReportedObjects(&baseline.Change, findings)

	unmatchedFiles := map[problemKey][]string{}
	for _, old := range baselineFindings {
		// The problems of a file that was not deployed are new when the change deploys it.
		oldObject := oldObjects[old.Object]
		becomesDeployed := oldObject.exists && !oldObject.isDeployed && newObjects[old.Object].isDeployed
		if old.IsProblem() && !becomesDeployed {
			key := newProblemKey(old)
			unmatchedFiles[key] = append(unmatchedFiles[key], old.Source.File)
		}
	}
	// Of two equal problems, the one in the same file is the old one.
	for _, requireSameFile := range []bool{true, false} {
		for i, finding := range findings {
			if finding.Baseline || !finding.IsProblem() || isAboutUnrenderedUnit(finding, c.ID) {
				continue
			}
			// The change may have broken an object that could not be checked, unless it left the object unchanged.
			isUnchanged := finding.Object.Name != "" && bytes.Equal(newObjects[finding.Object].json, oldObjects[finding.Object].json)
			if finding.Status == model.Unknown && !isUnchanged {
				continue
			}
			key := newProblemKey(finding)
			index := slices.IndexFunc(unmatchedFiles[key], func(file string) bool { return !requireSameFile || file == finding.Source.File })
			if index >= 0 {
				findings[i].Baseline = true
				unmatchedFiles[key] = slices.Delete(unmatchedFiles[key], index, index+1)
			}
		}
	}
}

// isAboutUnrenderedUnit is true for a finding whose Baseline field is set from its unit, by comparing the unit's inputs.
func isAboutUnrenderedUnit(finding model.Finding, check string) bool {
	explanation := finding.ExplainedBy.Check
	return finding.Object == model.Ref{} &&
		(check == checkid.ChangeCoverage || explanation == checkid.ChangeCoverage || explanation == checkid.ChartRender)
}

// reportedObject is the state, in one revision, of an object that a finding is about.
type reportedObject struct {
	json               []byte
	isDeployed, exists bool
}

func indexReportedObjects(change *model.Change, findings []model.Finding) map[model.Ref]reportedObject {
	objects := map[model.Ref]reportedObject{}
	for _, finding := range findings {
		objects[finding.Object] = reportedObject{}
	}
	for unit, object := range change.Objects() {
		if other, isReported := objects[object.Ref]; isReported {
			objects[object.Ref] = reportedObject{json: object.JSON, isDeployed: other.isDeployed || !unit.Unreferenced, exists: true}
		}
	}
	return objects
}

// problemKey identifies a problem across revisions. It omits what changes when a file, a line or a list item moves.
type problemKey struct {
	status       model.Status
	object       model.Ref
	subject      model.Subject
	path, reason string
}

var (
	fileReference = regexp.MustCompile(`\S*\.(ya?ml|json|tpl)\b(:\d+)*`)
	number        = regexp.MustCompile(`\b\d+(\.\d+)*\b`)
)

// newProblemKey also omits versions and counts if the finding is about an object:
// an object that the old KEDA rejects is no new problem when the new KEDA rejects it too.
func newProblemKey(finding model.Finding) problemKey {
	omitsNumbers := finding.Object.Kind != ""
	subject := model.Subject{Kind: finding.Subject.Kind, Key: finding.Subject.Key}
	if !omitsNumbers {
		subject.Version = finding.Subject.Version
	}
	reason := finding.Reason.KeyFunc(func(parameter message.Parameter) any { return normalizeParameter(parameter, omitsNumbers) })
	return problemKey{finding.Status, finding.Object, subject, number.ReplaceAllString(finding.Path, "#"), reason}
}

func normalizeParameter(parameter message.Parameter, omitsNumbers bool) any {
	if parameter.Volatile {
		return nil
	}
	switch value := parameter.Value.(type) {
	case model.Location:
		return nil
	case int, int64, matrix.Version, matrix.Window:
		if omitsNumbers {
			return nil
		}
	case message.Pointer:
		return number.ReplaceAllString(string(value), "#")
	case message.External:
		// Another program's text has its file names, line numbers and list indexes inline.
		text := fileReference.ReplaceAllString(string(value), "")
		if omitsNumbers {
			return number.ReplaceAllString(text, "#")
		}
		return text
	}
	return parameter.Value
}
