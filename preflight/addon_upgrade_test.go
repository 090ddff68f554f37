package preflight_test

import (
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"keda-preflight/matrix"
	"keda-preflight/preflight"
	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/rules"
)

var listBuiltInRuleInputs = sync.OnceValue(func() []rules.Input {
	m := matrix.Default()
	all := slices.Concat(m.Rules("kubernetes"), m.Rules("keda"))
	for _, addOn := range m.AddOns() {
		all = append(all, m.Rules(addOn.Name)...)
	}
	for _, component := range m.ExtraComponents() {
		all = append(all, m.Rules(component.Name)...)
	}
	return rules.NewMatcher(all).Inputs()
})

func TestRoleNamesTheGroupOfEveryKindThatARuleSelects(t *testing.T) {
	role := strings.FieldsFunc(string(must(os.ReadFile("../docs/examples/rbac/role.yaml"))), func(r rune) bool {
		return strings.ContainsRune(" ,[]\n", r)
	})
	for _, in := range listBuiltInRuleInputs() {
		for _, kind := range in.Kinds {
			if group, _, hasGroup := strings.Cut(kind, "/"); hasGroup && !slices.Contains(role, group) {
				t.Errorf("%s selects %s, and role.yaml does not have its group", in.Key, kind)
			}
		}
	}
}

func TestPlanOfAnAddOnExplainsChecksAndMigratesEachStep(t *testing.T) {
	plan := must(preflight.Plan(t.Context(), preflight.Options{
		Offline: true, FromKubeVersion: "1.32", FromKEDA: "2.14.0",
		FromAddOns: []string{"external-secrets=0.14.4"}, AddOns: []string{"external-secrets=0.17"},
	}))
	var got []string
	for _, step := range plan.Steps {
		got = append(got, step.Component+" "+must(matrix.ParseVersion(step.To)).WithoutPatch().String())
		check := "keda-preflight check --addon external-secrets=" + step.To + " --from-addon external-secrets=" + step.From
		if !strings.Contains(step.Reason, "--addon") || step.Check != check || !strings.HasSuffix(step.ReleaseNotes, "/v"+step.To) {
			t.Errorf("step to %s has reason %q, check %q and release notes %q", step.To, step.Reason, step.Check, step.ReleaseNotes)
		}
		if migrates := strings.Contains(step.Migrate, "storedVersions"); migrates != strings.HasPrefix(step.To, "0.16.") {
			t.Errorf("step to %s has migration %q", step.To, step.Migrate)
		}
	}
	if diff := cmp.Diff([]string{"external-secrets 0.15", "external-secrets 0.16", "external-secrets 0.17"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestPlanStopsAtEachReleaseThatChangesARemovedStorageVersion(t *testing.T) {
	for _, c := range []struct{ from, to, crd, want string }{
		{"flux=2.3.0", "flux=2.8", "ocirepositories.source.toolkit.fluxcd.io", "2.6.4 2.8.8(migrates)"},
		{"flux=2.6.4", "flux=2.8", "helmreleases.helm.toolkit.fluxcd.io", "2.8.8(migrates)"},
		{"kyverno=1.10.7", "kyverno=1.13", "policyexceptions.kyverno.io", "1.12.7 1.13.6(migrates)"},
		{"longhorn=1.8.2", "longhorn=1.10", "volumes.longhorn.io", "1.9.2 1.10.2(migrates)"},
		{"envoy-gateway=1.1.4", "envoy-gateway=1.2", "grpcroutes.gateway.networking.k8s.io", "1.2.8(migrates)"},
	} {
		options := preflight.Options{Offline: true, FromKubeVersion: "1.30", FromAddOns: []string{c.from}, AddOns: []string{c.to}}
		var got []string
		for _, step := range must(preflight.Plan(t.Context(), options)).Steps {
			if strings.Contains(step.Migrate, c.crd) {
				step.To += "(migrates)"
			}
			got = append(got, step.To)
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s to %s: got %v, want %s", c.from, c.to, got, c.want)
		}
	}
}

func TestPlanDetectsGatewayAPIByItsCRD(t *testing.T) {
	const cluster = `
gitVersion: v1.31.1
inventory:
  kinds:
    CustomResourceDefinition.apiextensions.k8s.io:
      complete: true
      value: [{metadata: {name: gateways.gateway.networking.k8s.io, annotations: {gateway.networking.k8s.io/bundle-version: v1.1.0}}}]
`
	steps := must(planFor(t, cluster, preflight.Options{AddOns: []string{"gateway-api=1.2"}})).Steps
	if len(steps) != 1 || steps[0].From != "1.1.0" || !strings.Contains(steps[0].Migrate, "grpcroutes") || steps[0].Verify != "" {
		t.Errorf("got steps %+v", steps)
	}
}

func TestPlanListsARulesMatchAtTheStepThatCrossesIt(t *testing.T) {
	all := matrix.Default().Rules("external-secrets")
	rule := all[slices.IndexFunc(all, func(rule matrix.Rule) bool { return rule.Crosses.Minor == 16 && len(rule.Match.Names) > 0 })]
	cluster := withAddOn("external-secrets/external-secrets:v0.14.4", "manifests", "chart: other") +
		"ruleMatches: {" + rules.NewInput(rule, *rule.Match).Key + ": {complete: true, value: [{subject: " +
		"{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, name: secretstores.external-secrets.io}}]}}"
	plan := must(planFor(t, cluster, preflight.Options{AddOns: []string{"external-secrets=0.17"}}))
	var got []int
	for _, step := range plan.Steps {
		got = append(got, step.Blockers)
	}
	if diff := cmp.Diff([]int{0, 1, 0}, got); diff != "" {
		t.Errorf("blockers of each step: %s", diff)
	}
}

func TestPlanRejectsAnAddOnTargetThatItCannotReach(t *testing.T) {
	for target, want := range map[string]string{
		"cilium=1.15": "a plan only upgrades", "cilium=9.0": "not in the matrix", "istio=1.24": "--from-addon", "cillium=1.17": "cilium,",
	} {
		opts := preflight.Options{Offline: true, FromKubeVersion: "1.31", FromAddOns: []string{"cilium=1.16.5"}, AddOns: []string{target}}
		if _, err := preflight.Plan(t.Context(), opts); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got error %v, want one with %q", target, err, want)
		}
	}
}

func TestARulesEditIsRelativeToItsMatch(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFile(t, "rules.yaml", `rules:
  - {id: a, component: cilium, status: warn, message: a, fix: a, source: a test,
     match: {kinds: [ConfigMap], forEach: /data}, edits: [{op: move, path: /old, to: /new}]}`)
	writeFile(t, "a.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {old: a}}")
	selected, variants, err := preflight.Evidence(t.Context(), preflight.Options{
		Offline: true, KubeVersion: "1.31", Only: []string{"addon.upgrade"},
		MatrixFiles: []string{"rules.yaml"}, Manifests: []string{"a.yaml"}, FromAddOns: []string{"cilium=1.17.0"},
	})
	findings := analysis.Run(selected, must(variants, err)...)
	want := []model.Edit{{Operation: model.MoveField, From: "/data/old", Path: "/data/new"}}
	if diff := cmp.Diff(want, findings[0].Edits); diff != "" {
		t.Error(diff)
	}
}
