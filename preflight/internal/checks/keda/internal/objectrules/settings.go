package objectrules

import (
	"cmp"
	"strings"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/collect/extract/autoscaling"
	"keda-preflight/preflight/internal/input"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/scaler"
)

func (e *Evaluator) newResolver() *autoscaling.Resolver {
	p := e.pass
	listOperators := func() []model.KEDA { return p.Read(input.KEDA).Value }
	getLive := func(ref model.Ref) model.Fact[*model.Referent] {
		if p.Cluster.APIsOnly {
			return model.Fact[*model.Referent]{MissingData: model.NoCluster}
		}
		return p.Get(input.Referent, ref)
	}
	return autoscaling.NewResolver(p.Change(), e.authentications(), listOperators, getLive)
}

var traitsNotStored = &model.MissingData{
	Reason: "the snapshot does not record the formats of the triggers' values that the rules test",
	Kind:   model.NotCollected,
}

// resolveTrigger returns a trigger with its values or, from a snapshot, with their traits.
// A metadata value that has no trait for a rule is recorded as missing when that rule tests it.
func (e *Evaluator) resolveTrigger(object *model.KEDAObject, index int) *scaler.Trigger {
	trigger := e.resolver().ResolveTrigger(object, index)
	isFromSnapshot := object.Metadata == nil
	if isFromSnapshot {
		e.addTraits(trigger, object, index)
	}
	counted := map[string]bool{}
	trigger.OnHiddenValue = func(key string) {
		if isFromSnapshot && strings.HasPrefix(key, scaler.Metadata) {
			e.pass.RecordMissing(input.AutoscalerDetails, cmp.Or(e.pass.Read(input.TriggerTraits).Missing(), traitsNotStored))
		} else if !counted[key] {
			counted[key] = true
			e.hiddenValueCount++
		}
	}
	return trigger
}

func (e *Evaluator) addTraits(trigger *scaler.Trigger, object *model.KEDAObject, index int) {
	traitsByTrigger := e.pass.Get(input.ObjectTraits, object.ID()).Value
	if index >= len(traitsByTrigger) {
		return
	}
	authentication := e.authentications()[autoscaling.AuthenticationRef(object, object.Triggers[index])]
	for key, traits := range traitsByTrigger[index] {
		isStale := strings.HasPrefix(key, scaler.Auth) && (authentication == nil || authentication.InChange) ||
			strings.HasPrefix(key, scaler.Env) && e.resolver().GetChanged(object.Target) != nil
		if value := trigger.Values[key]; value.Hidden && !isStale {
			value.Traits = traits
			trigger.Values[key] = value
		}
	}
}

func (e *Evaluator) getScaler(trigger model.Fields) *scaler.Scaler {
	s := e.scalers.Scaler(trigger["type"])
	e.recordMatrixError(s.Err())
	return s
}

// EvaluateSettings returns the settings of a trigger that KEDA target rejects, or interprets differently from KEDA installed.
func (e *Evaluator) EvaluateSettings(subject Subject, index int, installed, target matrix.Version) []scaler.Problem {
	s := e.getScaler(subject.Triggers[index])
	if !s.Describes(target) || subject.IsIndirect && !autoscaling.ReferencesVariable(subject.Triggers[index]) {
		return nil
	}
	problems := s.Evaluate(e.resolveTrigger(subject.KEDAObject, index), installed, target)
	if !subject.IsIndirect {
		return problems
	}
	var causedByWorkload []scaler.Problem
	for _, problem := range problems {
		if strings.HasPrefix(problem.Key, scaler.Env) && problem.IsRejection() && e.resolver().GetChanged(subject.Target) != nil {
			problem.Installed = scaler.NotKnown
			causedByWorkload = append(causedByWorkload, problem)
		}
	}
	return causedByWorkload
}

// GetVerdict returns whether KEDA version accepts the settings of a trigger.
func (e *Evaluator) GetVerdict(subject Subject, index int, version matrix.Version) scaler.Verdict {
	return e.getScaler(subject.Triggers[index]).Verdict(e.resolveTrigger(subject.KEDAObject, index), version)
}

func (e *Evaluator) matchSettings(object *model.KEDAObject, index int, condition string, version matrix.Version) (string, bool) {
	s := e.scalers.Scaler(object.Triggers[index]["type"])
	key, isMatch := s.Matches(e.resolveTrigger(object, index), condition, version)
	e.recordMatrixError(s.Err()) // Matches parses condition, which may be invalid.
	return scaler.Written(key), isMatch
}

// ConvertEdits returns the fix of a trigger's problem as edits of its object.
// It returns nil if any step needs a value or a decision from the user, or changes another object.
func ConvertEdits(index int, problem scaler.Problem) []model.Edit {
	if problem.HasAlternativeFix {
		return nil
	}
	isTriggerField := func(key string) bool { return strings.HasPrefix(key, scaler.Metadata) || key == scaler.MetricType }
	var edits []model.Edit
	for _, edit := range problem.Edits {
		from, to := SettingPath(index, edit.From), SettingPath(index, edit.To)
		isVariableRename := strings.HasPrefix(edit.From, scaler.Env) && strings.HasPrefix(edit.To, scaler.Env)
		switch {
		case edit.To == "" && isTriggerField(scaler.Written(edit.From)):
			edits = append(edits, model.Edit{Operation: model.RemoveField, Path: from})
		case isVariableRename, isTriggerField(edit.From) && isTriggerField(edit.To):
			edits = append(edits, model.Edit{Operation: model.MoveField, From: from, Path: to})
		case edit.IsExact && isTriggerField(edit.To):
			edits = append(edits, model.Edit{Operation: model.SetField, Path: to, Value: edit.Text})
		default:
			return nil
		}
	}
	return edits
}

func (e *Evaluator) recordMatrixError(err error) {
	if err != nil {
		const remediation = "correct the --matrix file, or upgrade keda-preflight"
		e.pass.RecordMissing("the matrix", &model.MissingData{Reason: err.Error(), Remediation: remediation})
	}
}
