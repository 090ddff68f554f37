package rules

import (
	"slices"

	"keda-preflight/matrix"
)

// Evidence is the output of a Matcher, and what a snapshot stores.
type Evidence struct {
	Matches []Match `json:"matches,omitempty"`
	// CompleteKeys has the Key of each Input that was read in full. Any other selector can have matches that are not listed.
	CompleteKeys []string `json:"completeKeys,omitempty"`
}

// Finding is a rule that fires or, if Unknown is not nil, that may fire.
type Finding struct {
	Rule matrix.Rule
	// Subject is zero if the rule has no match selector, or if the finding represents subjects that were not read.
	Subject Ref
	Pointer string
	// Edits are the rule's edits, with pointers from the root of the object or of the Helm values.
	Edits   []matrix.Edit
	Unknown *Unknown
}

// Unknown is the evidence that a finding lacks.
type Unknown struct {
	// Components have a version that is not known.
	Components []string
	// Selectors have an input that was not read in full.
	Selectors []matrix.Selector
	// Failures are the evaluations that had no result.
	Failures []Match
}

type evidenceIndex struct {
	matches    map[string][]Match
	isComplete map[string]bool
}

// Evaluate returns the findings of the active rules, in the order of the rules and of evidence.Matches.
func Evaluate(active []ActiveRule, evidence Evidence) []Finding {
	index := evidenceIndex{matches: map[string][]Match{}, isComplete: map[string]bool{}}
	for _, match := range evidence.Matches {
		index.matches[match.Key] = append(index.matches[match.Key], match)
	}
	for _, key := range evidence.CompleteKeys {
		index.isComplete[key] = true
	}
	var findings []Finding
	for _, rule := range active {
		findings = append(findings, index.evaluateRule(rule)...)
	}
	return findings
}

func (e evidenceIndex) evaluateRule(active ActiveRule) []Finding {
	rule := active.Rule
	unknown := Unknown{Components: active.UndecidedComponents}
	for _, selector := range rule.Requires {
		if e.countMatches(rule, selector, &unknown) == no {
			return nil
		}
	}
	for _, selector := range rule.Unless {
		if e.countMatches(rule, selector, &unknown) == yes {
			return nil
		}
	}
	if rule.Match == nil {
		return []Finding{buildFinding(rule, Match{}, unknown)}
	}
	var findings []Finding
	key := buildKey(rule, *rule.Match)
	for _, match := range e.matches[key] {
		findings = append(findings, buildFinding(rule, match, unknown))
	}
	if !e.isComplete[key] {
		unknown.Selectors = slices.Concat(unknown.Selectors, []matrix.Selector{*rule.Match})
		findings = append(findings, buildFinding(rule, Match{}, unknown))
	}
	return findings
}

// countMatches reports whether selector has minCount matches. If that is undecided, it adds the causes to unknown.
func (e evidenceIndex) countMatches(rule matrix.Rule, selector matrix.Selector, unknown *Unknown) truth {
	key := buildKey(rule, selector)
	matches := e.matches[key]
	failures := slices.DeleteFunc(slices.Clone(matches), func(match Match) bool { return match.Failure == "" })
	minCount := max(1, selector.MinCount)
	if len(matches)-len(failures) >= minCount {
		return yes
	}
	if e.isComplete[key] && len(matches) < minCount {
		return no
	}
	unknown.Failures = append(unknown.Failures, failures...)
	if !e.isComplete[key] {
		unknown.Selectors = append(unknown.Selectors, selector)
	}
	return undecided
}

func buildFinding(rule matrix.Rule, match Match, unknown Unknown) Finding {
	finding := Finding{Rule: rule, Subject: match.Subject, Pointer: match.Pointer}
	if match.Failure != "" {
		unknown.Failures = slices.Concat([]Match{match}, unknown.Failures)
	}
	if len(unknown.Components)+len(unknown.Selectors)+len(unknown.Failures) > 0 {
		finding.Unknown = &unknown
		return finding
	}
	for _, edit := range rule.Edits {
		edit.Path = match.Pointer + edit.Path
		if edit.To != "" {
			edit.To = match.Pointer + edit.To
		}
		finding.Edits = append(finding.Edits, edit)
	}
	return finding
}
