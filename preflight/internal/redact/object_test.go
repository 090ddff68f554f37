package redact

import "testing"

func TestObjectMasksOnlyTheCredentialsInAString(t *testing.T) {
	const script = "if true; then\n\techo  \"/api/v1?\"  # cannot decode !x\nfi\n"
	for _, test := range []struct{ value, expected string }{
		{script, script},
		{"auth:\n  rootPassword: hunter2\n  existingSecret: db\napi_key=abc\n", "auth:\n  rootPassword: <a mask>\n  existingSecret: db\napi_key=<a mask>\n"},
		{"a: https://example.test/path\nb:  2\n", "a: https://example.test/path\nb:  2\n"},
		{"url: postgres://user:hunter2@db/shop\nport: 1\n", "url: postgres://<a mask>@db/shop\nport: 1\n"},
		{"https://user:hun/ter2@example.test/", "https://<a mask>@example.test/"},
		{"get 'https://user:hunter2@example.test/a?token=hunter2' now", "get 'https://<a mask>@example.test/a?<a mask>' now"},
	} {
		masked := Object(map[string]any{"key": test.value}, new(Redactor), func([]string, any) string { return "<a mask>" })
		if masked["key"] != test.expected {
			t.Errorf("%q became %q, expected %q", test.value, masked["key"], test.expected)
		}
	}
}

func TestAddCredentialsSelectsValuesByName(t *testing.T) {
	var secrets Redactor
	secrets.AddCredentials(map[string]any{
		"auth": map[string]any{"rootPassword": "first", "existingSecret": "second", "passwordFile": "third"},
		"env":  []any{map[string]any{"name": "API_TOKEN", "value": "fourth"}, map[string]any{"name": "LEVEL", "value": "fifth"}},
	})
	for value, expected := range map[string]bool{"first": true, "second": false, "third": false, "fourth": true, "fifth": false} {
		if secrets.Contains(value) != expected {
			t.Errorf("Contains(%q) is %t, expected %t", value, !expected, expected)
		}
	}
}
