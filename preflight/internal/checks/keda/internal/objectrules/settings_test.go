package objectrules

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/collect/extract/autoscaling"
	"keda-preflight/preflight/internal/model"
)

func TestConvertEditsKeepsOnlyMechanicalFixes(t *testing.T) {
	const metadata = "/spec/triggers/0/metadata/"
	const prometheus = `"serverAddress": "http://prometheus", "query": "up"`
	const artemis = `"managementEndpoint": "a:1", "queueName": "a", "brokerName": "a", "brokerAddress": "a", "queueLength": "1", ` +
		`"username": "A", "password": "B"`
	for name, test := range map[string]struct {
		triggerType, metadata, installed, target string
		want                                     []model.Edit
	}{
		"misspelled key": {"prometheus", prometheus + `, "treshold": "5"`, "2.20.0", "2.20.0",
			[]model.Edit{{Operation: model.MoveField, From: metadata + "treshold", Path: metadata + "threshold"}}},
		"unused key": {"prometheus", prometheus + `, "threshold": "5", "xyzzy": "1"`, "2.20.0", "2.20.0",
			[]model.Edit{{Operation: model.RemoveField, Path: metadata + "xyzzy"}}},
		"changed default": {"artemis-queue", artemis, "2.14.0", "2.15.0",
			[]model.Edit{{Operation: model.SetField, Path: metadata + "activationQueueLength", Value: "0"}}},
		"value that the user must choose": {"prometheus", prometheus, "2.20.0", "2.20.0", nil},
		"key of a later release":          {"prometheus", prometheus + `, "threshold": "5", "timeout": "5"`, "2.14.0", "2.14.0", nil},
	} {
		t.Run(name, func(t *testing.T) {
			text := `{"spec": {"triggers": [{"type": "` + test.triggerType + `", "metadata": {` + test.metadata + `}}]}}`
			object, err := autoscaling.ReadObject(model.Origin{Ref: model.Ref{Kind: autoscaling.ScaledJob}}, []byte(text))
			if err != nil {
				t.Fatal(err)
			}
			installed, _ := matrix.ParseVersion(test.installed)
			target, _ := matrix.ParseVersion(test.target)
			evaluator := NewEvaluator(analysis.NewPass(&model.Facts{Matrix: matrix.Default()}, Inputs))
			problems := evaluator.EvaluateSettings(Subject{KEDAObject: &object}, 0, installed, target)
			if len(problems) != 1 {
				t.Fatalf("got %d problems, want 1: %v", len(problems), problems)
			}
			if diff := cmp.Diff(test.want, ConvertEdits(0, problems[0])); diff != "" {
				t.Errorf("%s (-want +got):\n%s", problems[0].Fix, diff)
			}
		})
	}
}
