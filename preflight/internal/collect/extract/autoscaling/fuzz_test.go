package autoscaling

import (
	"encoding/json"
	"strings"
	"testing"

	"keda-preflight/preflight/internal/model"
)

// FuzzFormula also shows that no formula runs for long, as the seeds would.
func FuzzFormula(f *testing.F) {
	for _, formula := range []string{
		"a + 1", "a ?? 0", "float(", "'text'", "len(1..999999999)", `len(repeat("x", 999999999))`, strings.Repeat("(", 20000),
		"let n = 1..900; count(n, {any(n, {any(n, {any(n, {any(n, {# < a})})})})})",
	} {
		f.Add(formula)
	}
	f.Fuzz(func(t *testing.T, formula string) {
		if problem := validateFormula(formula+" /* MARKER */", map[string]float64{"a": -1}); strings.Contains(problem, "MARKER") {
			t.Errorf("the problem quotes the formula: %s", problem)
		}
	})
}

// FuzzObject reads any JSON as each kind, and resolves its triggers against itself as every object that they name.
func FuzzObject(f *testing.F) {
	f.Add(`{"spec": {"scaleTargetRef": {"name": "a"}, "triggers": [{"type": "kafka", "metadata": {"topicFromEnv": "A", "b": 1}, "authenticationRef": {"name": "a"}}, 7],
		"template": {"spec": {"containers": [{"envFrom": [{"secretRef": {"name": "a"}}, {}], "env": [{"name": "B", "valueFrom": {}}]}]}},
		"secretTargetRef": [{"parameter": "tls", "name": "a", "key": "A"}, null]}, "data": {"A": "bm8="}}`)
	f.Add(`{"spec": {"triggers": [{"metadata": {"a": {"bFromEnv": "c"}}}], "advanced": {"scalingModifiers": {"formula": []}}}, "status": 1}`)
	f.Fuzz(func(t *testing.T, text string) {
		var objects []model.KEDAObject
		for _, kind := range KEDAKinds {
			object, _ := ReadObject(model.Origin{Ref: model.Ref{APIVersion: Group + "/v1alpha1", Kind: kind, Namespace: "a", Name: "a"}}, []byte(text))
			objects = append(objects, object)
		}
		r := NewResolver(&model.Change{}, IndexAuthentications(objects), func() []model.KEDA { return nil }, func(ref model.Ref) model.Fact[*model.Referent] {
			return model.Known(ReadReferent(ref.Kind, []byte(text)))
		})
		for i := range objects {
			for index, fields := range objects[i].Triggers {
				if trigger := r.ResolveTrigger(&objects[i], index); trigger.Type != fields["type"] {
					t.Errorf("trigger %d is a %s", index, trigger.Type)
				}
			}
		}
		if _, err := json.Marshal(objects); err != nil {
			t.Errorf("a snapshot could not hold it: %v", err)
		}
	})
}
