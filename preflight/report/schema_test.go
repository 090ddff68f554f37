package report_test

import (
	"strings"
	"testing"

	"keda-preflight/fixtures/schema"
	"keda-preflight/preflight/report"
)

func TestSchemaDescribesEveryField(t *testing.T) {
	withPolicy := fleet()
	withPolicy.Judge(mixedPolicy)
	for _, r := range []writer{incident(), mixed(), hostileReport(), withPolicy, report.New(report.Cluster{Source: "offline"}, nil)} {
		if err := schema.Validate(written(t, r, "json", report.Style{})); err != nil {
			t.Error(err)
		}
	}
}

func TestSchemaRejectsInvalidReports(t *testing.T) {
	valid := written(t, incident(), "json", report.Style{})
	for old, broken := range map[string]string{
		`"verdict": "fail"`: `"verdict": "skipped"`,
		`"findings"`:        `"results"`,
		`"subject"`:         `"topic"`,
		`"remediation"`:     `"patch"`,
	} {
		if schema.Validate(strings.Replace(valid, old, broken, 1)) == nil {
			t.Errorf("%s is accepted in place of %s", broken, old)
		}
	}
}
