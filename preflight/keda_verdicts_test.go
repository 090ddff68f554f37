package preflight_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"keda-preflight/matrix"
	"keda-preflight/preflight"
	"keda-preflight/preflight/report"
)

// kedaVerdict is what the real KEDA did with a scenario. The README beside verdicts.json lists the values of Result.
type kedaVerdict struct{ Result, Error string }

func compareWithVerdicts(t *testing.T, scenarios kedaScenarios, failures map[string][]report.Finding, verdicts map[string]kedaVerdict) {
	t.Helper()
	for name := range scenarios.Scenarios {
		verdict, isRecorded := verdicts[name]
		if hasFailed := len(failures[name]) > 0; !isRecorded || hasFailed == (verdict.Result == "accepted") {
			t.Errorf("%s: KEDA's verdict is %+v, and the failures are %+v", name, verdict, failures[name])
		}
	}
}

// matchesQuotedError reports whether message contains quoted, in which … represents any text.
func matchesQuotedError(quoted, message string) bool {
	return regexp.MustCompile(strings.ReplaceAll(regexp.QuoteMeta(quoted), "…", ".*")).MatchString(message)
}

func TestObjectRulesAgreeWithRecordedKEDA(t *testing.T) {
	scenarios := readKEDAFixture[kedaScenarios](t, "admission.yaml")
	verdicts := readKEDAFixture[map[string]map[string]kedaVerdict](t, "verdicts.json")["admission"]
	failures := findKEDAFindings(t, scenarios.listObjects(), report.Fail)
	compareWithVerdicts(t, scenarios, failures, verdicts)

	confirmedErrors := map[string]bool{}
	for name, findings := range failures {
		for _, finding := range findings {
			for _, evidence := range finding.Evidence {
				quoted, isQuote := strings.CutPrefix(evidence, "KEDA's error: ")
				// The CRD's schema rejects some values before the webhook gets them.
				if isQuote && (verdicts[name].Result == "invalid" || matchesQuotedError(quoted, verdicts[name].Error)) {
					confirmedErrors[quoted] = true
				}
			}
		}
	}
	for _, rule := range matrix.Default().ObjectRules(must(matrix.ParseVersion(scenarioKEDA))) {
		if rule.Effect == matrix.Rejected && !confirmedErrors[rule.Error] {
			t.Errorf("rule %s: no scenario has both its finding and its error %q", rule.ID, rule.Error)
		}
	}
}

func TestTokenRulesAgreeWithRecordedKEDA(t *testing.T) {
	scenarios := readKEDAFixture[kedaScenarios](t, "tokens.yaml")
	verdicts := readKEDAFixture[map[string]map[string]kedaVerdict](t, "verdicts.json")
	for name, pod := range scenarios.Operators {
		t.Run(name, func(t *testing.T) {
			objects := append(scenarios.listObjects(), newOperatorDeployment(pod))
			failures, warnings := findKEDAFindings(t, objects, report.Fail), findKEDAFindings(t, objects, report.Warn)
			for scenario, verdict := range verdicts["tokens/"+name] {
				// A mutating webhook can add a volume that the Deployment lacks, so a missing file may be only a warning.
				if strings.HasSuffix(verdict.Error, "no such file or directory") {
					failures[scenario] = append(failures[scenario], warnings[scenario]...)
				}
			}
			compareWithVerdicts(t, scenarios, failures, verdicts["tokens/"+name])
		})
	}
}

func TestRequiredAPIAgreesWithRecordedKEDA(t *testing.T) {
	verdicts := readKEDAFixture[map[string]map[string]kedaVerdict](t, "verdicts.json")["start/2.8.1"]
	if len(verdicts) < 2 {
		t.Fatalf("want verdicts for a server with autoscaling/v2beta2 and one without, got %v", verdicts)
	}
	for kubeVersion, verdict := range verdicts {
		result := must(preflight.Check(t.Context(), preflight.Options{
			Offline: true, KubeVersion: kubeVersion, KEDA: "2.8.1", Only: []string{"keda.required-api"},
		}))
		hasFailed := slices.ContainsFunc(result.Findings, func(finding report.Finding) bool {
			return finding.Status == report.Fail && strings.Contains(finding.Message, "autoscaling/v2beta2")
		})
		if hasFailed != (verdict.Result == "exited") {
			t.Errorf("Kubernetes %s: KEDA's verdict is %+v, and the findings are %+v", kubeVersion, verdict, result.Findings)
		}
	}
}
