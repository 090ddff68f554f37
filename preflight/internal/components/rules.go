package components

import (
	"slices"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/rules"
)

// Evaluation is an active rule of one instance.
type Evaluation struct {
	Instance Instance
	rules.ActiveRule
	// Coverage is the widest of the instance's, and of the components that the rule's with names.
	Coverage Coverage
}

// ListEvaluations returns the active rules of instances. Where another component has several instances, a rule's with
// holds if it holds for any of them.
func ListEvaluations(m *matrix.Matrix, instances []Instance) []Evaluation {
	byName := map[string][]Instance{}
	for _, instance := range instances {
		byName[instance.Name] = append(byName[instance.Name], instance)
	}
	var evaluations []Evaluation
	for _, instance := range instances {
		for _, rule := range m.Rules(instance.Name) {
			evaluation := Evaluation{Instance: instance, Coverage: instance.Coverage}
			states := map[string]rules.Component{instance.Name: instance.Component}
			for name, ranges := range rule.With {
				index := slices.IndexFunc(byName[name], func(other Instance) bool { return rules.MayContain(ranges, other.Version) })
				if index < 0 {
					continue
				}
				other := byName[name][index]
				states[name] = other.Component
				if other.Coverage == AllObjects && !instance.IsExtra {
					evaluation.Coverage = AllObjects
				}
			}
			active, isActive := rules.Activate(rule, states)
			if isActive && evaluation.Coverage != NoObjects {
				evaluation.ActiveRule = active
				evaluations = append(evaluations, evaluation)
			}
		}
	}
	return evaluations
}

// ListClusterInputs returns the inputs of the rule that must be read from the cluster.
func (e Evaluation) ListClusterInputs() []rules.Input {
	var inputs []rules.Input
	for index, selector := range e.Selectors() {
		isMatch := index == 0 && e.Match != nil
		// The workloads and the values of a rendered instance are in the change.
		isInChange := e.Instance.IsRendered && (selector.Chart != "" || e.Instance.IsExtra && len(selector.Images) > 0)
		if !isInChange && (!isMatch || e.Coverage == AllObjects) {
			inputs = append(inputs, rules.NewInput(e.Rule, selector))
		}
	}
	return inputs
}
