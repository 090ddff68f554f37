package operator

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"keda-preflight/preflight/internal/model"
)

func parseYAML[T any](t *testing.T, text string) (value T) {
	t.Helper()
	if err := yaml.Unmarshal([]byte(text), &value); err != nil {
		t.Fatal(err)
	}
	return value
}

func TestDeriveChartTokenPolicy(t *testing.T) {
	const (
		legacy  = "operator: {serviceAccountTokens: {mode: legacy}}\n"
		roles   = "permissions: {operator: {restrict: {serviceAccountTokenCreationRoles: [%]}}}"
		mapping = "{name: reader, namespace: shop, audience: metrics}"
	)
	withRoles := func(entries string) string { return strings.Replace(roles, "%", entries, 1) }
	type summary struct{ legacy, invalid, mapped, projected bool }
	for values, want := range map[string]summary{
		"{}":   {projected: true},
		legacy: {legacy: true, invalid: true, projected: true},
		legacy + `hashiCorpVault: {kubernetesAuth: {audience: ""}}`:         {legacy: true},
		"hashiCorpVault: {kubernetesAuth: {projectedTokenMountPath: null}}": {},
		withRoles("{name: reader, namespace: shop}"):                        {projected: true},
		withRoles(mapping):                 {mapped: true, projected: true},
		withRoles(mapping + "," + mapping): {invalid: true, mapped: true, projected: true},
	} {
		policy := DeriveChartTokenPolicy(parseYAML[model.Values](t, values))
		isMapped := slices.Contains(policy.ServiceAccounts, model.HashServiceAccount("shop", "reader"))
		if got := (summary{policy.Legacy, policy.Invalid, isMapped, policy.DefaultVaultFile != ""}); got != want {
			t.Errorf("%s: got %+v, want %+v", values, got, want)
		}
	}
}

func TestReadTokenPolicyMarksUnusableSettings(t *testing.T) {
	type summary struct{ invalid, indirect bool }
	const variable = "{name: " + AudiencesVariable + ", "
	for container, want := range map[string]summary{
		"env: [" + variable + `value: "[{audience: a}]"}]`:                                              {},
		"env: [" + variable + `value: "[{audiences: a}]"}]`:                                             {invalid: true},
		"env: [" + variable + `value: "[{audience: a, namespace: shop}]"}]`:                             {invalid: true},
		"env: [" + variable + "valueFrom: {configMapKeyRef: {name: a, key: b}}}]":                       {indirect: true},
		"envFrom: [{configMapRef: {name: a}}]":                                                          {indirect: true},
		"args: [--service-account-token-mode=legacy]\nenv: [" + variable + `value: "[{audience: a}]"}]`: {invalid: true},
	} {
		policy := readTokenPolicy(parseYAML[corev1.Container](t, container), nil)
		if got := (summary{policy.Invalid, policy.Indirect}); got != want {
			t.Errorf("%s: got %+v, want %+v", container, got, want)
		}
	}
}

func TestTokenPolicyContainsNoValue(t *testing.T) {
	policy := DeriveChartTokenPolicy(parseYAML[model.Values](t, `
hashiCorpVault: {kubernetesAuth: {audience: MARKER, projectedTokenMountPath: /MARKER}}
permissions: {operator: {restrict: {serviceAccountTokenCreationRoles: [{name: MARKER, namespace: MARKER, audience: MARKER}]}}}`))
	stored, err := json.Marshal(policy)
	if err != nil || strings.Contains(string(stored), "MARKER") || len(policy.ServiceAccounts) != 1 {
		t.Errorf("got %s, %v", stored, err)
	}
}
