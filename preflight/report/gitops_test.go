package report

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestIgnoreRulesAreMergedForEachOwner(t *testing.T) {
	patch := func(owner, name, pointer string) string {
		return "# add to " + owner + "\nspec:\n  ignoreDifferences:\n    - {kind: Service, name: " + name + ", jsonPointers: [" + pointer + "]}\n"
	}
	r := &Report{Findings: []Finding{
		{Status: Warn, Remediation: "sync once\nkind: Injected", Patch: patch("Application a", "web", "/spec/ports/2")},
		{Status: Warn, Remediation: "sync once\nkind: Injected", Patch: patch("Application b", "api", "/spec/type")},
		{Status: Warn, Remediation: "remove it", Patch: patch("Application a", "web", "/spec/ports/10, /spec/type, /spec/ports/2")},
		{Status: Warn, Patch: patch("Application a", "waived", "/spec"), Waiver: &Waiver{}},
		{Status: Unknown, Check: "chart.render", Subject: "Application c", Message: "cannot be read", Patch: "webhooks: {enabled: false}"},
		{Status: Pass, Message: "fine"},
	}}
	var argoCD, flux strings.Builder
	if err := r.Write(&argoCD, "argocd", Style{}); err != nil {
		t.Fatal(err)
	}
	want := `# Before ignoring:
# - ` + escapeText("sync once\nkind: Injected") + `
# - remove it
# Not answered by a rule here:
# - unknown chart.render: Application c cannot be read
# add to Application a
spec:
  ignoreDifferences:
    - kind: Service
      name: web
      jsonPointers:
        - /spec/type
        - /spec/ports/10
        - /spec/ports/2
---
# add to Application b
spec:
  ignoreDifferences:
    - kind: Service
      name: api
      jsonPointers:
        - /spec/type
`
	if diff := cmp.Diff(want, argoCD.String()); diff != "" {
		t.Error(diff)
	}
	if err := r.Write(&flux, "flux", Style{}); err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(flux.String()) {
		if !strings.HasPrefix(line, "#") {
			t.Errorf("Flux got %q from Argo CD's patches", line)
		}
	}
}
