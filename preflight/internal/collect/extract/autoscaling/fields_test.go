package autoscaling

import (
	"encoding/json"
	"strings"
	"testing"

	"keda-preflight/preflight/internal/model"
)

func TestFactsContainNoCredential(t *testing.T) {
	const document = `{
	  "metadata": {"name": "a", "annotations": {"kubectl.kubernetes.io/last-applied-configuration": "MARKER"}},
	  "spec": {
	    "hashiCorpVault": {"address": "https://MARKER@vault", "credential": {"token": "MARKER"}, "secrets": [{"parameter": "password", "key": "MARKER"}]},
	    "jobTargetRef": {"template": {"spec": {"containers": [{"env": [{"name": "A", "value": "MARKER"}]}]}}},
	    "advanced": {"scalingModifiers": {"formula": "MARKER"}},
	    "fieldOfALaterRelease": "MARKER",
	    "triggers": [
	      {"type": "influxdb", "metadata": {"authToken": "MARKER"}},
	      {"type": "external", "metadata": {"type": "MARKER", "name": "MARKER", "scheme": "MARKER", "containerName": "MARKER"}}
	    ]}}`
	object, err := ReadObject(model.Origin{Ref: model.Ref{Kind: ScaledObject}}, []byte(document))
	if err != nil {
		t.Fatal(err)
	}
	stored, err := json.Marshal(object)
	if err != nil {
		t.Fatal(err)
	}
	if strings.Contains(string(stored), "MARKER") {
		t.Errorf("a value was stored: %s", stored)
	}
	for _, name := range []string{"metadata.authToken", "fieldOfALaterRelease", "parameters.password"} {
		if !strings.Contains(string(stored), name) {
			t.Errorf("no rule could see that %s is set: %s", name, stored)
		}
	}
}

func TestIsPositive(t *testing.T) {
	for amount, want := range map[any]bool{
		"100m": true, "0.5": true, ".5": true, "1Gi": true, "+1": true, int64(2): true, 0.0000001: true,
		"0": false, "0m": false, "0.0": false, "0e3": false, "": false, int64(0): false, nil: false,
	} {
		if got := isPositive(amount); got != want {
			t.Errorf("isAboveZero(%v) = %v", amount, got)
		}
	}
}
