package placeholder

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
)

func TestSubstitute(t *testing.T) {
	values := map[string]string{"NAME": "web-1", "PORT": "80", "ON": "true", "BROKEN": "a: [hunter2"}
	for _, c := range []struct {
		written, want string
		partial       bool
		unset         []string
	}{
		{written: `"a-${NAME}"`, want: `"a-web-1"`},
		{written: `"${PORT}"`, want: `80`},
		{written: `"${ON}"`, want: `true`},
		{written: `"${NAME:0:3} $NAME $${NAME} ${NONE:=x}"`, want: `"web $NAME ${NAME} x"`},
		{written: `"a${NONE}"`, want: `"a"`, unset: []string{"NONE"}},
		{written: `"${NONE}"`, want: `"unknown-var-none"`, partial: true, unset: []string{"NONE"}},
	} {
		got, unset, err := Variables{values, c.partial}.Substitute([]byte(`{"a":` + c.written + `}`))
		if string(got) != `{"a":`+c.want+`}` || !slices.Equal(unset, c.unset) || err != nil {
			t.Errorf("%s: got %s, %v, %v", c.written, got, unset, err)
		}
	}
	_, _, err := Variables{Values: values}.Substitute([]byte(`{"a":"${BROKEN}"}`))
	if err == nil || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("got %v", err)
	}
}

func TestMaskObject(t *testing.T) {
	const secret = `{"kind":"Secret","data":{"a":"ENC[AES256_GCM,data:x,type:str]","b":"Yg=="}`
	got := MaskObject([]byte(secret + `,"sops":{"mac":"x"}}`))
	if string(got) != `{"data":{"a":"dW5rbm93bi12YXItc29wcw==","b":"Yg=="},"kind":"Secret"}` || !In(got) {
		t.Errorf("got %s", got)
	}
	if got := MaskObject([]byte(secret + `}`)); In(got) {
		t.Errorf("without SOPS's keys, got %s", got)
	}
}

func FuzzForVariablesReturnsJSON(f *testing.F) {
	for _, seed := range []string{"${A}", "1${A}", "$${A}", "a: ${A}\n", "${A}:${A}"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		object, _ := json.Marshal(map[string]string{"a": text})
		if !json.Valid(ForVariables(object)) {
			t.Errorf("%s is not valid JSON with placeholders", object)
		}
	})
}
