package apply

import (
	"testing"

	"keda-preflight/preflight/internal/model"
)

func TestRedactFuncRemovesValues(t *testing.T) {
	object := &model.Object{
		JSON: []byte(`{"kind":"Secret","stringData":{"new":"hunter2-new"},"metadata":{"name":"login"}}`),
	}
	clean := NewPlan(&model.Unit{}, new(model.LiveState)).newWrite(object, model.Known([]byte(`{"data":{"old":"aHVudGVyMi1vbGQ="}}`))).NewRedactFunc()
	for message, want := range map[string]string{
		`spec.port: Invalid value: 70000: must be between 1 and 65535`:                      `spec.port: Invalid value: must be between 1 and 65535`,
		`spec.type: Unsupported value: "a: \"b\"": supported values: "x", "y"`:              `spec.type: Unsupported value: supported values: "x", "y"`,
		`Invalid value: core.Pod{Env:[]core.EnvVar{{Value:"}: x"}}}: field is immutable`:    `Invalid value: field is immutable`,
		`[a: Invalid value: {"b":[1,2]}: is bad, c: Duplicate value: "d"]`:                  `[a: Invalid value: is bad, c: Duplicate value]`,
		`.data.a: expected string, got &value.valueUnstructured{Value:123456}`:              `.data.a: expected string`,
		"spec is immutable\n  core.PersistentVolumeClaimSpec{\n- \tName: \"x\",\n  }":       `spec is immutable`,
		`webhook denied "login": hunter2-new aHVudGVyMi1uZXc= hunter2-old aHVudGVyMi1vbGQ=`: `webhook denied "login": <hidden> <hidden> <hidden> <hidden>`,
	} {
		if got := clean(message); got != want {
			t.Errorf("%s\n got %s\nwant %s", message, got, want)
		}
	}
}
