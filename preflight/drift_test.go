package preflight_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"keda-preflight/fixtures/drift/verdicts"
	"keda-preflight/preflight"
	"keda-preflight/preflight/internal/ignorepatch"
	"keda-preflight/preflight/report"
)

const (
	driftRelease     = "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: cases, namespace: default}\n"
	driftApplication = "apiVersion: argoproj.io/v1alpha1\nkind: Application\n"
	plainApplication = driftApplication + "metadata: {name: cases, namespace: argocd}\n"
	diffApplication  = driftApplication + "metadata: {name: cases, namespace: argocd, annotations: {argocd.argoproj.io/compare-options: ServerSideDiff=true}}\n"
)

// driftMode is how a user asks for one column of the verdicts.
type driftMode struct {
	name, application string
	serverSide        bool
}

var driftModes = []driftMode{
	{"argocd", plainApplication, false}, {"argocd-ssa", plainApplication, true},
	{"argocd-server-diff", diffApplication, false}, {"argocd-ssa-server-diff", diffApplication, true},
	{"flux", "", true}, {"flux-client-side", "", false},
}

// check judges the cases offline, with patches added to the Application or HelmRelease.
func (m driftMode) check(t *testing.T, cases []verdicts.Case, patches ...ignorepatch.Patch) []report.Finding {
	t.Helper()
	opts := preflight.Options{
		Offline: true, KubeVersion: cases[0].Kubernetes, ApplyWith: "flux", ServerSide: m.serverSide,
		MatrixFiles: []string{"../fixtures/drift/verdicts/matrix.yaml"},
		Manifests:   []string{filepath.Join(t.TempDir(), "cases.yaml")}, Only: []string{"drift.field", "drift.hpa-dry-run"},
	}
	manifests := verdicts.CRDs(cases) + verdicts.Subjects(cases)
	switch spec := ignorepatch.Merge(patches).String(); {
	case m.application != "":
		opts.ApplyWith = "argocd"
		manifests += "---\n" + m.application + spec
	case len(patches) > 0:
		manifests += "---\n" + driftRelease + strings.Replace(spec, "driftDetection:\n", "driftDetection:\n    mode: enabled\n", 1)
	}
	writeFile(t, opts.Manifests[0], manifests)
	result, err := preflight.Check(t.Context(), opts)
	if err != nil {
		t.Fatal(err)
	}
	return result.Findings
}

func eachDriftSet(t *testing.T, run func(*testing.T, driftMode, []verdicts.Case)) {
	for _, set := range []string{"common", "more", "held-back"} {
		all := verdicts.Load(t, "../fixtures/drift/"+set)
		for _, kubernetes := range []string{"1.25", "1.34"} {
			for _, mode := range driftModes {
				t.Run(set+"/"+kubernetes+"/"+mode.name, func(t *testing.T) { run(t, mode, verdicts.Judged(all, kubernetes, mode.name)) })
			}
		}
	}
}

func TestDriftAgreesWithTheToolsOffline(t *testing.T) {
	eachDriftSet(t, func(t *testing.T, mode driftMode, cases []verdicts.Case) {
		verdicts.Agree(t, cases, mode.name, mode.check(t, cases))
	})
}

// Every other patch is fed back, and then the rest, so each is seen to clear its finding and leave others.
func TestDriftPatchesClearTheirFindings(t *testing.T) {
	eachDriftSet(t, func(t *testing.T, mode driftMode, cases []verdicts.Case) {
		cases = slices.DeleteFunc(cases, func(c verdicts.Case) bool { return c.Verdicts[mode.name] != verdicts.Drifts })
		if len(cases) == 0 {
			return
		}
		before := mode.check(t, cases)
		for half := range 2 {
			var patches []ignorepatch.Patch
			var remaining []report.Finding
			for i, finding := range before {
				if finding.Patch != "" && i%2 == half {
					patches = append(patches, ignorepatch.Parse(finding.Patch))
				} else {
					remaining = append(remaining, finding)
				}
			}
			if got, want := driftWarnings(mode.check(t, cases, patches...)), driftWarnings(remaining); got != want {
				t.Errorf("after %d patches:\n%swant:\n%s", len(patches), got, want)
			}
		}
	})
}

func driftWarnings(findings []report.Finding) string {
	var text strings.Builder
	for _, finding := range findings {
		if finding.Status == report.Warn {
			fmt.Fprintln(&text, finding.Object.Kind, finding.Object.Name, finding.Path)
		}
	}
	return text.String()
}
