package redact

import (
	"strings"
	"testing"
)

func TestRedact(t *testing.T) {
	const template = `{{ required "a mode is required for automatic scaling" .Values.redis.mode }}{{ include "redis.name" . }}`
	for _, test := range []struct{ value, message, want string }{
		{"hunter2", "the password hunter2 is weak", "the password <hidden> is weak"},
		{"hunter2", "adminhunter2 and HUNTER2 and aHVudGVyMg==", "<hidden> and <hidden> and <hidden>"},
		{"correcthorse", "usercorrecthorse", "<hidden>"},
		{"*opensesame", "unknown anchor 'opensesame' referenced", "unknown anchor '<hidden>' referenced"},
		{"ab{{sesame}}", `function "sesame" not defined`, `function "<hidden>" not defined`},
		{"Zx81Kq99Lm", "it starts with Zx81Kq", "it starts with <hidden>"},
		{"correct horse battery staple", "got correct horse bat instead", "got <hidden> instead"},
		{"two\nlines", `cannot parse "two\nlines"`, `cannot parse "<hidden>"`},
		{"auto", "mode auto is not automatic", "mode <hidden> is not automatic"},
		{"required", "a mode is required for automatic scaling", ""},
		{"redis", `executing "redis.name" at <.Values.redis.mode>: nil pointer`, ""},
		{"the template of an interface", "nil pointer evaluating interface {}", ""},
		{"on", "it is on", ""},
	} {
		var private Redactor
		private.Add(map[string]any{"key": []any{test.value}})
		private.AddPublic([]byte(template))
		if test.want == "" {
			test.want = test.message
		}
		if got := private.Redact(test.message); got != test.want {
			t.Errorf("with %q: got %q, want %q", test.value, got, test.want)
		}
	}
}

func FuzzHide(f *testing.F) {
	f.Add("before ", "Secret-value-1", " after")
	f.Add(strings.Repeat("x ", 1995), "Secret-value-1", "")
	f.Fuzz(func(t *testing.T, before, value, after string) {
		var private Redactor
		private.Add(value)
		got := private.Redact(before + value + after)
		if len(value) >= 8 && strings.Contains(strings.ReplaceAll(got, Masked, "\x00"), value) && !strings.ContainsAny(value, "\x00…") {
			t.Errorf("%q is still in %q", value, got)
		}
	})
}
