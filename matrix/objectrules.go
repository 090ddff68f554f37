package matrix

import (
	"fmt"
	"slices"
)

// Effect is what a KEDA release does with a setting.
type Effect string

const (
	effectAccepted Effect = "accepted"
	// Deprecated settings still work.
	Deprecated Effect = "deprecated"
	// Ignored settings have no effect.
	Ignored Effect = "ignored"
	// Invalid settings violate the CRD's schema. A stored object keeps working, and keeps the setting through updates.
	Invalid Effect = "invalid"
	// Rejected settings make the admission webhook reject every write of the object.
	Rejected Effect = "rejected"
	// Refused settings make the operator stop scaling.
	Refused Effect = "refused"
)

var effects = []Effect{effectAccepted, Deprecated, Ignored, Invalid, Rejected, Refused}

// ObjectRule is what one KEDA release does with one setting.
type ObjectRule struct {
	ID     string
	Match  ObjectMatch
	Effect Effect
	// Since is the first release with this effect; it is zero if there has been no other.
	Since Version
	// Next is the release where the effect changes to NextEffect, which is empty if the setting then works.
	Next       Version
	NextEffect Effect
	// Consequence describes the symptom, and Error quotes KEDA.
	Consequence, Error string
	// Allow names the exemptions that this release grants from Match.Condition.
	Allow []string
	Fix   string
	// FixSince is the first release that accepts the fix, or zero if all do.
	FixSince Version
	// Edits apply Fix. Their pointers are relative to the matched trigger.
	Edits []Edit
	// FixIsUpgrade is true if Fix changes the KEDA version instead of the object.
	FixIsUpgrade bool
}

type objectRuleRow struct {
	ID           string      `yaml:"id"`
	Match        ObjectMatch `yaml:"match"`
	Stages       []stage     `yaml:"stages"`
	Fix          string      `yaml:"fix"`
	FixSince     Version     `yaml:"fixSince"`
	Edits        []Edit      `yaml:"edits"`
	FixIsUpgrade bool        `yaml:"fixIsUpgrade"`
	Source       string      `yaml:"source"`

	location
}

// stage lasts until the next one begins.
type stage struct {
	From        Version  `yaml:"from"`
	Effect      Effect   `yaml:"effect"`
	Consequence string   `yaml:"consequence"`
	Error       string   `yaml:"error"`
	Allow       []string `yaml:"allow"`
}

var objectRules = newTable[objectRuleRow]("object-rules")

func (r objectRuleRow) key() string { return r.ID }

func (r objectRuleRow) validate() error {
	if r.ID == "" || r.Fix == "" || r.Source == "" || len(r.Stages) == 0 {
		return fmt.Errorf("object rule %q requires id, stages, fix and source", r.ID)
	}
	for i, s := range r.Stages {
		if !slices.Contains(effects, s.Effect) {
			return fmt.Errorf("object rule %s: effect %q is not one of %v", r.ID, s.Effect, effects)
		}
		if i > 0 && s.From.Compare(r.Stages[i-1].From) <= 0 {
			return fmt.Errorf("object rule %s: stages must be in ascending order of from", r.ID)
		}
	}
	if err := validateEdits(r.Edits); err != nil {
		return fmt.Errorf("object rule %s: %w", r.ID, err)
	}
	return r.Match.validate()
}

// ObjectRules returns a rule for each setting that the KEDA release deprecates, ignores or rejects.
func (m *Matrix) ObjectRules(keda Version) []ObjectRule {
	var rules []ObjectRule
	for _, row := range objectRules.rows(m) {
		if rule, applies := row.resolveRule(keda); applies {
			rules = append(rules, rule)
		}
	}
	return rules
}

func (r objectRuleRow) resolveRule(keda Version) (ObjectRule, bool) {
	var rule ObjectRule
	for _, s := range r.Stages {
		if s.From.Compare(keda) <= 0 {
			if s.Effect != rule.Effect {
				rule.Since = s.From
			}
			rule.Effect, rule.Consequence, rule.Error, rule.Allow = s.Effect, s.Consequence, s.Error, s.Allow
		} else if s.Effect != rule.Effect {
			rule.Next = s.From
			if s.Effect != effectAccepted {
				rule.NextEffect = s.Effect
			}
			break
		}
	}
	rule.ID, rule.Match, rule.Fix, rule.FixSince = r.ID, r.Match, r.Fix, r.FixSince
	rule.FixIsUpgrade, rule.Edits = r.FixIsUpgrade, r.Edits
	return rule, rule.Effect != "" && rule.Effect != effectAccepted
}
