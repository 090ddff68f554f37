package report_test

import (
	"regexp"
	"strings"
	"testing"

	"keda-preflight/preflight/report"
)

var problemRow = regexp.MustCompile(`(?m)^(FAIL|WARN|UNKNOWN|WAIVED)  `)

func TestOneCauseIsOneRow(t *testing.T) {
	const forbidden = "may not list deployments"
	unknown := func(check, cause string) report.Finding {
		return report.Finding{Check: check, Status: report.Unknown, Message: check + " is held back: " + cause, Cause: cause, Remediation: "grant it"}
	}
	stored := func(name, cause string) report.Finding {
		return report.Finding{Check: "release.stored-api", Status: report.Fail, Object: autoscaler(name), Message: "is stored in " + cause, Cause: cause, Remediation: "upgrade " + cause}
	}
	lead := report.Finding{Check: "api.served", Status: report.Fail, Object: autoscaler("web"), Message: "is not served"}
	follower := func(name string, status report.Status) report.Finding {
		return report.Finding{Check: "apply.dry-run", Status: status, Object: autoscaler(name), Message: "is refused", ExplainedBy: "api.served"}
	}
	warning := lead
	warning.Status = report.Warn
	for name, test := range map[string]struct {
		findings []report.Finding
		rows     int
	}{
		"one permission":            {[]report.Finding{unknown("a", forbidden), unknown("b", forbidden), unknown("c", forbidden)}, 1},
		"two permissions":           {[]report.Finding{unknown("a", forbidden), unknown("b", forbidden), unknown("b", "may not list secrets")}, 2},
		"one release":               {[]report.Finding{stored("web", "shop"), stored("cart", "shop")}, 1},
		"two releases":              {[]report.Finding{stored("web", "shop"), stored("cart", "till")}, 2},
		"explained":                 {[]report.Finding{lead, follower("web", report.Fail)}, 1},
		"another object":            {[]report.Finding{lead, follower("cart", report.Fail)}, 2},
		"worse than what it echoes": {[]report.Finding{warning, follower("web", report.Fail)}, 2},
	} {
		r := report.New(report.Cluster{}, test.findings)
		if table := written(t, r, "table", report.Style{}); len(problemRow.FindAllString(table, -1)) != test.rows {
			t.Errorf("%s: want %d rows:\n%s", name, test.rows, table)
		}
		if n := strings.Count(written(t, r, "json", report.Style{}), `"check":`); n != len(test.findings) {
			t.Errorf("%s: JSON has %d of %d findings", name, n, len(test.findings))
		}
	}
}

func TestWaiverCoversExplainedFindings(t *testing.T) {
	for explainedBy, want := range map[string]int{"change.coverage": 0, "": 3} {
		r := report.New(report.Cluster{}, []report.Finding{
			{Check: "change.coverage", Status: report.Unknown, Subject: "charts/web"},
			{Check: "api.served", Status: report.Unknown, Subject: "charts/web", ExplainedBy: explainedBy},
		})
		if code := r.Judge(report.Policy{Ignore: []string{"change.coverage"}}); code != want {
			t.Errorf("explained by %q: exit %d, want %d", explainedBy, code, want)
		}
	}
}
