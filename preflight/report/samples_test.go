package report_test

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"keda-preflight/preflight/report"
)

var sampleTime = time.Date(2030, 6, 15, 12, 0, 0, 0, time.UTC)

func autoscaler(name string) report.Object {
	return report.Object{APIVersion: "autoscaling/v2beta2", Kind: "HorizontalPodAutoscaler", Namespace: "shop", Name: name}
}

func removedAPI(n int) []report.Finding {
	var findings []report.Finding
	for i := range n {
		findings = append(findings, report.Finding{
			Check: "api.served", Status: report.Fail,
			Object:      autoscaler(fmt.Sprintf("web-%03d", i)),
			Source:      fmt.Sprintf("deploy/hpa.yaml:%d", 1+10*i),
			Message:     "uses autoscaling/v2beta2, which Kubernetes 1.26 does not serve",
			Remediation: "change apiVersion to autoscaling/v2",
		})
	}
	return findings
}

func incident() *report.Report {
	r := report.New(report.Cluster{Source: "live", Context: "microk8s", Distribution: "microk8s", Version: "v1.26.4"}, []report.Finding{
		{Check: "cluster.discovery", Status: report.Pass, Subject: "cluster", Message: "all 24 API versions answered"},
		{
			Check: "keda.required-api", Status: report.Fail, Subject: "KEDA 2.8.0",
			Message:     "needs autoscaling/v2beta2, which Kubernetes 1.26 does not serve",
			Remediation: "upgrade KEDA to ≥2.9 (2.12 is the newest tested on Kubernetes 1.26)",
		},
	})
	r.KEDA = report.KEDA{Version: "2.8.0", Namespace: "keda"}
	return r
}

var mixedPolicy = report.Policy{
	Now:    sampleTime,
	FailOn: []string{"drift"},
	Waivers: []report.Waiver{
		{Check: "api.served", Object: report.Object{Name: "web-000"}, Reason: "retired in July", Expires: "2030-07-31", Source: "waivers.yaml:2"},
		{Check: "api.served", Object: report.Object{Name: "web-001"}, Reason: "moving", Expires: "2030-01-31", Source: "waivers.yaml:6"},
		{Check: "chart.render", Reason: "old chart", Source: "waivers.yaml:10"},
	},
}

// mixed has every status, and fills every field.
func mixed() *report.Report {
	findings := append(removedAPI(8),
		report.Finding{
			Check: "drift.field", Status: report.Warn, Path: "/spec/replicas", Source: "web/templates/deployment.yaml",
			Object:      report.Object{APIVersion: "apps/v1", Kind: "Deployment", Namespace: "shop", Name: "web"},
			Message:     "will never show as in sync",
			Evidence:    []string{"written: 2", "stored: 5"},
			Remediation: "ignore the field in the Application",
			Patch:       "spec:\n  ignoreDifferences:\n  - kind: Deployment\n    jsonPointers: [/spec/replicas]\n",
		},
		report.Finding{
			Check: "release.stored-api", Status: report.Unknown, Subject: "releases", Message: "listing Secrets is forbidden",
			Remediation: "ask for read access; confirm it with: kubectl auth can-i list secrets --all-namespaces --as system:serviceaccount:ci:preflight",
		},
		report.Finding{Check: "keda.support-window", Status: report.Warn, Subject: "KEDA 2.12.0", Message: "is untested here", Remediation: "upgrade KEDA"},
		report.Finding{Check: "chart.render", Status: report.Pass, Subject: "web", Message: "renders 9 objects"},
		report.Finding{Check: "apply.dry-run", Status: report.Skipped, Message: "needs --server-dry-run"},
	)
	r := report.New(report.Cluster{Source: "live", Context: "prod", Version: "v1.25.9", TargetVersion: "1.26", Distribution: "aks"}, findings)
	r.KEDA = report.KEDA{Version: "2.8.0", Namespace: "keda", TargetVersion: "2.12.0"}
	r.Notes = []string{"skipped 2 files that are not manifests"}
	r.Judge(mixedPolicy)
	return r
}

func fleet() *report.Fleet {
	healthy := report.New(report.Cluster{Source: "live", Context: "dev", Version: "v1.31.2"}, []report.Finding{
		{Check: "cluster.discovery", Status: report.Pass, Subject: "cluster", Message: "all 22 API versions answered"},
	})
	return report.NewFleet([]*report.Report{healthy, incident(), report.Unchecked("edge", errors.New("connection refused"))})
}

type writer interface {
	Write(w io.Writer, format string, style report.Style) error
}

func written(t testing.TB, r writer, format string, style report.Style) string {
	t.Helper()
	var out strings.Builder
	if err := r.Write(&out, format, style); err != nil {
		t.Fatal(err)
	}
	return out.String()
}
