package matrix

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// DisableKEDARows removes each of the user's rows of object-rules and known-issues for which validate returns an error.
// Such a row does not fail the load, because stored files of format version 1 may contain it. Call it before any lookup.
func (m *Matrix) DisableKEDARows(validate func(match ObjectMatch, hasValues bool) error) {
	for _, row := range m.listUserKEDARows() {
		if err := validate(row.match, row.hasValues); err != nil {
			m.disabledRows = append(m.disabledRows, row.wrapError(row.id, err))
			deleteUserRows(m, objectRules.name, func(other objectRuleRow) bool { return other.location == row.location && other.ID == row.id })
			deleteUserRows(m, knownIssues.name, func(other KnownIssue) bool { return other.location == row.location && other.ID == row.id })
		}
	}
}

// DisabledRows returns the error, with file and line, of each row that [Matrix.DisableKEDARows] has removed.
func (m *Matrix) DisabledRows() []error { return m.disabledRows }

func deleteUserRows[R row](m *Matrix, section string, isDeleted func(R) bool) {
	for index, rows := range m.overrides[section] {
		m.overrides[section][index] = slices.DeleteFunc(rows.([]R), isDeleted)
	}
}

// kedaRow is what a row of object-rules and a row of known-issues have in common.
type kedaRow struct {
	location
	id, fix, source string
	match           ObjectMatch
	hasValues       bool
	// outcomes have the versions, the status and the message of each effect.
	outcomes []Rule
}

func (m *Matrix) listUserKEDARows() []kedaRow {
	var rows []kedaRow
	for _, row := range listUserRows[objectRuleRow](m, objectRules.name) {
		rows = append(rows, kedaRow{row.location, row.ID, row.Fix, row.Source, row.Match, false, row.listOutcomes()})
	}
	for _, row := range listUserRows[KnownIssue](m, knownIssues.name) {
		if row.Match != nil {
			fix := cmp.Or(row.Workaround, "upgrade KEDA to a release without the defect")
			rows = append(rows, kedaRow{row.location, row.ID, fix, row.Source, *row.Match, len(row.Values) > 0, []Rule{row.newOutcome()}})
		}
	}
	return rows
}

// migrateKEDARows adds rules of the component keda for the rows of object-rules and known-issues that name a kind of another project.
// The checks of those tables read only KEDA's kinds.
func (m *Matrix) migrateKEDARows() {
	m.DisableKEDARows(m.validateStoredMatch)
	for _, row := range m.listUserKEDARows() {
		if otherKinds := row.match.listOtherKinds(); len(otherKinds) > 0 {
			m.overrides[rulesSection] = append(m.overrides[rulesSection], row.convertToRules(otherKinds))
		}
	}
}

// validateStoredMatch returns an error if match can never select an object.
func (m *Matrix) validateStoredMatch(match ObjectMatch, hasValues bool) error {
	if slices.ContainsFunc(match.Lacks, func(field string) bool { return !strings.Contains(field, ".") }) {
		return errors.New("each field of lacks needs a parent, such as fallback.replicas")
	}
	for _, kind := range match.listOtherKinds() {
		if hasValues || match.Condition != "" || len(match.Triggers) > 0 {
			return fmt.Errorf("triggers, condition and values are valid only with KEDA's kinds, not with %s: use the table rules", kind)
		}
		if _, err := m.resolveKind(kind); err != nil {
			return err
		}
	}
	return nil
}

func (m ObjectMatch) listOtherKinds() []string {
	isKEDAKind := func(kind string) bool { return slices.Contains(kedaKinds, strings.TrimPrefix(kind, kedaGroupPrefix)) }
	return slices.DeleteFunc(slices.Clone(m.Kinds), isKEDAKind)
}

// convertToRules returns a rule for each outcome and field. The first has the row's id, and the others a numeric suffix.
func (r kedaRow) convertToRules(kinds []string) []Rule {
	var rules []Rule
	for _, outcome := range r.outcomes {
		for _, selector := range r.match.Selectors() {
			selector.Kinds = kinds
			rule := outcome
			rule.ID, rule.Component, rule.Match, rule.Source, rule.location = r.id, "keda", &selector.Selector, r.source, r.location
			rule.Message = "spec." + selector.Field + ": " + outcome.Message
			rule.Fix = strings.ReplaceAll(r.fix, "{value}", "<its value>")
			if len(rules) > 0 {
				rule.ID = fmt.Sprintf("%s.%d", r.id, len(rules)+1)
			}
			rules = append(rules, rule)
		}
	}
	return rules
}

func (r objectRuleRow) listOutcomes() []Rule {
	var outcomes []Rule
	for index, each := range r.Stages {
		outcome := Rule{Versions: []VersionRange{{From: each.From}}, Status: "fail"}
		outcome.Message = cmp.Or(each.Consequence, each.Error, "the setting is "+string(each.Effect))
		if index+1 < len(r.Stages) {
			outcome.Versions[0].Before = r.Stages[index+1].From
		}
		if each.Effect == Deprecated || each.Effect == Ignored {
			outcome.Status = "warn"
		}
		if each.Effect != effectAccepted {
			outcomes = append(outcomes, outcome)
		}
	}
	return outcomes
}

func (k KnownIssue) newOutcome() Rule {
	outcome := Rule{Status: "warn", Message: k.Summary}
	if k.Breaks {
		outcome.Status = "fail"
	}
	if k.KEDA == (Affected{}) {
		outcome.ChartVersions = k.Chart.convertToRanges()
	} else {
		outcome.Versions = k.KEDA.convertToRanges()
	}
	return outcome
}

func (a Affected) convertToRanges() []VersionRange {
	before := a.Fixed
	if !a.Through.IsZero() {
		before = Version{Major: a.Through.Major, Minor: a.Through.Minor, Patch: a.Through.Patch + 1, HasPatch: true}
	}
	return []VersionRange{{From: a.From, Before: before}}
}
