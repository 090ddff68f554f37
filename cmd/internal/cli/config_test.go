package cli

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/spf13/pflag"
	"golang.org/x/text/encoding/unicode"

	"keda-preflight/cmd/internal/config"
)

func loadDiscoveredConfig(t *testing.T, text string) (*config.File, error) {
	t.Helper()
	must(t, os.WriteFile(config.DefaultPath, []byte(text), 0o644))
	return new(configFlags).load(newCheckCommand(&app{}))
}

func TestConfigErrorsIncludeLineNumber(t *testing.T) {
	isolate(t)
	const waiver = "waivers:\n- check: api.served\n  reason: known\n"
	for text, want := range map[string]string{
		"\nwaiver: []":                         `:2: unknown key "waiver": use defaults, plugins, waivers`,
		"plugins:\n  cue: jsonnet":             `:2: plugin "cue" has the unknown type "jsonnet"`,
		"- check: api":                         ":1: expected a mapping",
		"waivers: {check: api}":                ":1: expected a list",
		"waivers:\n- check: api":               ":2: this waiver has no reason",
		"waivers:\n- reason: known":            ":2: this waiver has no check",
		"waivers:\n-\n":                        ":2: this waiver has no check",
		"waivers:\n- check: apis":              `:2: unknown check "apis"`,
		waiver + "  expiry: 2030-01-01":        `:4: unknown key "expiry"`,
		waiver + "  expires: 31/01/2030":       `:4: "31/01/2030" is not a date`,
		waiver + "  expires:":                  ":4: the value is empty",
		waiver + "  reason: twice":             `:4: "reason" is already set on line 3`,
		waiver + "  object: web":               ":4: expected a mapping with the keys apiVersion, kind, name, namespace",
		waiver + "  object: {}":                ":4: this object is empty",
		waiver + "  object: {name: ''}":        ":4: the value is empty",
		waiver + "  object: {Name: web}":       `:4: unknown key "Name"`,
		waiver + "---\n" + waiver:              ":5: a second document",
		waiver + "  path: [\n":                 ":4: did not find expected",
		"waivers: &loop [*loop]":               ":1: expected a mapping",
		"defaults:\n  failOn: warn":            `:2: unknown key "failOn"`,
		"defaults:\n  config: other.yaml":      `:2: unknown key "config"`,
		"defaults:\n  token: hunter2":          ":2: token is a credential",
		"defaults:\n  timeout: soon":           `:2: invalid argument "soon"`,
		"defaults:\n  keda: [2.9]":             ":2: expected a single value",
		"defaults:\n  keda: newest":            `:2: "newest" is not a version`,
		"defaults:\n  ignore:\n  - api\n  - x": `:4: --ignore takes a check`,
		strings.Repeat("#", config.MaxBytes+1): " is larger than the limit of 1 MiB",
	} {
		if _, err := loadDiscoveredConfig(t, text); err == nil || !strings.HasPrefix(err.Error(), config.DefaultPath+want) {
			t.Errorf("%.60q: got %v, want %s", text, err, want)
		}
	}
}

func TestConfigAcceptsEncodingsAndLineEndings(t *testing.T) {
	isolate(t)
	const clean = "defaults:\n  kube-version: 1.30\nwaivers:\n- {check: api, reason: &why known, expires: 2030-01-31}\n- {check: chart, reason: *why}\n"
	want, err := loadDiscoveredConfig(t, clean)
	must(t, err)
	if !slices.Equal(want.Applied, []string{"--kube-version=1.30"}) || want.Waivers[1].Reason != "known" {
		t.Fatalf("got %v and %v", want.Applied, want.Waivers)
	}
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	must(t, err)
	for _, text := range []string{strings.ReplaceAll(clean, "\n", "\r\n"), "\ufeff" + clean, utf16, clean + "---\n# nothing\n...\n", strings.TrimSpace(clean)} {
		got, err := loadDiscoveredConfig(t, text)
		must(t, err)
		if diff := cmp.Diff([]any{want.Applied, want.Waivers}, []any{got.Applied, got.Waivers}); diff != "" {
			t.Errorf("%q:\n%s", text, diff)
		}
	}
}

func TestDiscoveredConfigSetsOnlySafeFlags(t *testing.T) {
	isolate(t)
	flags := newCheckCommand(&app{}).Flags()
	for _, name := range config.SafeDefaults {
		if flag := flags.Lookup(name); flag == nil || headingOf(flag) == kubectlHeading {
			t.Errorf("%s is not a safe flag", name)
		}
	}
	flags.VisitAll(func(flag *pflag.Flag) {
		if _, err := loadDiscoveredConfig(t, "defaults: {"+flag.Name+": true}"); err == nil && !slices.Contains(config.SafeDefaults, flag.Name) {
			t.Errorf("a discovered file can set %s", flag.Name)
		}
	})
}
