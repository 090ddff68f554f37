package preflight_test

import (
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"keda-preflight/preflight"
	"keda-preflight/preflight/report"
)

func TestTracingTimeoutLeavesOtherChecksTheirVerdicts(t *testing.T) {
	t.Chdir(t.TempDir())
	for version, key := range map[int]string{1: "size", 2: "count"} {
		writeFile(t, fmt.Sprint(version, "/Chart.yaml"), fmt.Sprintf("{apiVersion: v2, name: shop, version: %d.0.0}", version))
		writeFile(t, fmt.Sprint(version, "/templates/deployment.yaml"), fmt.Sprintf(`apiVersion: apps/v1
kind: Deployment
metadata: {name: shop}
spec:
  replicas: {{ .Values.%s | default 1 }}
  selector: {matchLabels: {app: %[1]s}}
  template: {metadata: {labels: {app: %[1]s}}, spec: {containers: [{name: main, image: "shop:1"}]}}
`, key))
	}
	writeFile(t, "2/templates/config.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: shop}, data: [invalid]}")
	writeFile(t, "values.yaml", "size: 2")
	for tracingTime, want := range map[time.Duration]report.Status{29 * time.Second: report.Warn, 31 * time.Second: report.Unknown} {
		// The clock of synctest advances only during a sleep.
		synctest.Test(t, func(t *testing.T) {
			result, err := preflight.Check(t.Context(), preflight.Options{
				Offline: true, KubeVersion: "1.34", Timeout: time.Minute,
				Chart: preflight.Chart{Ref: "./2", FromRef: "./1", ValueFiles: []string{"values.yaml"}},
				Progress: func(stage string) {
					if stage == "tracing the charts' values" {
						time.Sleep(tracingTime)
					}
				},
			})
			if err != nil {
				t.Fatal(err)
			}
			expected := map[string]report.Status{"chart.values": want, "apply.dry-run": report.Fail, "apply.immutable": report.Fail}
			for _, finding := range result.Findings {
				switch finding.Status {
				case expected[finding.Check]:
					delete(expected, finding.Check)
				case report.Unknown:
					t.Errorf("after %s: %s is unknown: %s", tracingTime, finding.Check, finding.Message)
				}
			}
			if len(expected) > 0 {
				t.Errorf("after %s: the report lacks %v", tracingTime, expected)
			}
		})
	}
}
