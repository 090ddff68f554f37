package addon

import (
	"slices"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/components"
	"keda-preflight/preflight/internal/input"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/rules"
)

// ruleEvaluator joins the matches in the change with those in the cluster.
type ruleEvaluator struct {
	pass      *analysis.Pass
	instances []components.Instance
	change    changeMatches
	// liveObjects has the apiVersion of each subject in the cluster.
	liveObjects map[rules.Ref]model.Ref
}

func evaluateRules(p *analysis.Pass, instances []components.Instance, evaluations []components.Evaluation) (findings []model.Finding) {
	if len(evaluations) == 0 {
		return nil
	}
	matcher := rules.NewMatcher(lists.Map(evaluations, func(evaluation components.Evaluation) matrix.Rule { return evaluation.Rule }))
	e := ruleEvaluator{pass: p, instances: instances, change: matchChange(p, matcher), liveObjects: map[rules.Ref]model.Ref{}}
	for _, evaluation := range evaluations {
		for _, result := range rules.Evaluate([]rules.ActiveRule{evaluation.ActiveRule}, e.collectEvidence(evaluation)) {
			// The runner reports an input that was not read.
			if result.Unknown == nil || len(result.Unknown.Selectors) == 0 {
				findings = append(findings, e.newFinding(evaluation, result))
			}
		}
	}
	return findings
}

func (e ruleEvaluator) collectEvidence(evaluation components.Evaluation) (evidence rules.Evidence) {
	clusterInputs := evaluation.ListClusterInputs()
	for _, in := range rules.NewMatcher([]matrix.Rule{evaluation.Rule}).Inputs() {
		matches, isComplete := slices.Clone(e.change.byKey[in.Key]), true
		if slices.ContainsFunc(clusterInputs, func(other rules.Input) bool { return other.Key == in.Key }) {
			live := e.pass.Get(input.RuleMatches, in.Key)
			// In an offline run, the change is all that exists.
			isComplete = live.Complete || live.Missing().Inapplicable
			matches = append(matches, e.convertLiveMatches(in.Key, live.Value)...)
		}
		if len(in.Images) > 0 {
			matches = lists.Filter(matches, func(match rules.Match) bool { return e.isOwnWorkload(evaluation.Instance, match.Subject) })
		}
		evidence.Matches = append(evidence.Matches, matches...)
		if isComplete {
			evidence.CompleteKeys = append(evidence.CompleteKeys, in.Key)
		}
	}
	return evidence
}

func (e ruleEvaluator) convertLiveMatches(key string, stored []model.RuleMatch) (matches []rules.Match) {
	for _, match := range stored {
		if subject := newRuleRef(match.Subject); !e.change.replaces(subject) {
			e.liveObjects[subject] = match.Subject
			matches = append(matches, rules.Match{Key: key, Subject: subject, Pointer: match.Pointer, Failure: rules.Failure(match.Failure)})
		}
	}
	return matches
}

// isOwnWorkload is false for a workload of another instance of the same component, which can have another version.
func (e ruleEvaluator) isOwnWorkload(instance components.Instance, workload rules.Ref) bool {
	if instance.IsExtra {
		return workload == newRuleRef(instance.Workload.Ref)
	}
	return workload.Namespace == instance.Workload.Namespace || countInstances(e.instances, instance.Name) == 1
}

func (e ruleEvaluator) newFinding(evaluation components.Evaluation, result rules.Finding) model.Finding {
	rule, instance := result.Rule, evaluation.Instance
	parameters := ruleParameters{Component: rule.Component, ID: rule.ID, Message: rule.Message}
	finding := newInstanceFinding(instance, model.Status(rule.Status), ruleFires.With(parameters))
	finding.Remediation, finding.Path = message.Verbatim(rule.Fix), result.Pointer
	finding.Cause = model.Cause{Kind: "rule", Name: rule.Component + "/" + rule.ID}
	finding.Evidence = []message.Message{ruleEvidence.With(ruleSource{rule.ID, describeInstance(instance), rule.Source})}

	object, unit, live := e.change.objects[result.Subject], e.change.releases[result.Subject], e.liveObjects[result.Subject]
	switch {
	case rule.Match == nil:
	case object != nil:
		finding.Object, finding.Source = object.Ref, object.Source
	case unit != nil:
		finding.Subject, finding.Object, finding.Source = unit.Subject(), model.Ref{}, unit.Source
	case live.Kind == "":
		finding.Subject, finding.Object, finding.Source = model.SubjectOfRelease(live.Namespace, live.Name), model.Ref{}, model.Location{}
	default:
		finding.Object, finding.Source = live, model.Location{}
	}
	if finding.Object.Kind != "" || unit != nil {
		finding.Edits = lists.Map(result.Edits, convertEdit)
		for i := range finding.Edits {
			finding.Edits[i].InValues = rule.Match.Chart != ""
		}
	}

	switch {
	case result.Unknown != nil && len(result.Unknown.Failures) > 0:
		failure := result.Unknown.Failures[0]
		parameters.ExceedsCostLimit = failure.Failure == rules.CostLimitExceeded
		finding.Status, finding.Reason = model.Unknown, conditionUndecided.With(parameters)
		finding.Remediation = confirmRule.With(rule.Fix)
	case result.Unknown != nil:
		parameters.Components = result.Unknown.Components
		finding.Status, finding.Reason = model.Unknown, versionUndecided.With(parameters)
		finding.Remediation = specifyVersion.With(rule.Fix)
	case rule.Match != nil && len(rule.Match.Images) > 0 && instance.IsUpgraded && !instance.IsRendered:
		// The flags are those of the installed version. The chart or the manifests of the target may replace them.
		finding.Status, finding.Edits = model.Warn, nil
		finding.Evidence = append(finding.Evidence, containerNotRendered)
	}
	return finding
}

func convertEdit(edit matrix.Edit) model.Edit {
	if operation := model.EditOperation(edit.Op); operation != model.MoveField {
		return model.Edit{Operation: operation, Path: edit.Path, Value: edit.Value}
	}
	return model.Edit{Operation: model.MoveField, Path: edit.To, From: edit.Path}
}
