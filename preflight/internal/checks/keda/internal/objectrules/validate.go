package objectrules

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/collect/extract/autoscaling"
	"keda-preflight/preflight/internal/scaler"
)

// Validate returns an error if the condition of match is invalid, or if match can never select one of KEDA's objects that it names.
func Validate(m *matrix.Matrix, match matrix.ObjectMatch) error {
	kinds := match.Selectors()[0].Kinds
	hasTriggers := func(kind string) bool { return !strings.HasSuffix(kind, autoscaling.Authentication) }
	switch {
	case len(kinds) == 0:
		return nil // matrix.Load has converted the row to rules.
	case match.HasBuiltInCondition() && conditions[match.Condition] == nil:
		return fmt.Errorf("unknown condition %q: the built-in conditions are %s; for a CEL condition, use the table rules",
			match.Condition, strings.Join(slices.Sorted(maps.Keys(conditions)), ", "))
	case len(match.Triggers) > 0 && !slices.ContainsFunc(kinds, hasTriggers):
		return errors.New("triggers requires the kind ScaledObject or ScaledJob")
	case match.HasSettingsCondition():
		if err := validateSettingsCondition(m, match); err != nil {
			return err
		}
	}
	return validateComparedFields(match)
}

func validateSettingsCondition(m *matrix.Matrix, match matrix.ObjectMatch) error {
	catalog := scaler.NewCatalog(m)
	for _, triggerType := range match.Triggers {
		s := catalog.Scaler(triggerType)
		s.Matches(&scaler.Trigger{}, match.Condition, matrix.Version{}) // It parses the condition.
		if err := s.Err(); err != nil {
			return err
		}
	}
	return nil
}

// validateComparedFields rejects a match that needs a value that is redacted in every Document.
func validateComparedFields(match matrix.ObjectMatch) error {
	storedFields := slices.Concat(autoscaling.StoredSpecFields, autoscaling.StoredTriggerFields)
	for triggerType, fields := range autoscaling.StoredMetadata {
		if slices.Contains(match.Triggers, triggerType) || slices.Contains(match.Triggers, "*") {
			storedFields = append(storedFields, fields...)
		}
	}
	isStored := func(field string) bool {
		return slices.Contains(storedFields, strings.TrimPrefix(field, matrix.AuthenticationKey+"."))
	}
	var comparedFields []string
	// An empty value and the length of a list are not redacted.
	isComparison := len(match.In) > 0 && !slices.Contains(match.In, "") && !slices.Contains(match.In, "0")
	if isComparison && !slices.ContainsFunc(match.Fields, isStored) {
		comparedFields = slices.Clone(match.Fields)
	}
	for _, field := range slices.Sorted(maps.Keys(match.With)) {
		if len(match.With[field]) > 0 && !isStored(field) {
			comparedFields = append(comparedFields, field)
		}
	}
	if len(comparedFields) > 0 {
		return fmt.Errorf("the value of %s can be a credential, so in and with cannot compare it: use a condition on the trigger's settings, "+
			"or the table rules", comparedFields[0])
	}
	return nil
}
