package report_test

import (
	"strings"
	"testing"

	"keda-preflight/preflight/report"
)

func TestFormatsShowFieldLocation(t *testing.T) {
	r := report.New(report.Cluster{}, []report.Finding{{
		Check: "apply.immutable", Status: report.Fail, Object: autoscaler("web"), Path: "/spec/selector", Message: "is immutable",
		Source: "web.yaml:1", FieldSource: "web.yaml:7", Location: report.Location{File: "web.yaml", Line: 7, Column: 3},
	}})
	for format, want := range map[string]string{
		"table":    "in web.yaml:7",
		"markdown": "in web.yaml:7",
		"junit":    `file="web.yaml" line="7"`,
		"github":   "file=web.yaml,line=7,col=3,",
		"sarif":    `"startColumn": 3`,
	} {
		if got := written(t, r, format, report.Style{}); !strings.Contains(got, want) {
			t.Errorf("%s output does not contain %q:\n%s", format, want, got)
		}
	}
}

func TestTableShowsMissingDataOnce(t *testing.T) {
	newFinding := func(check string) report.Finding {
		return report.Finding{Check: check, Status: report.Unknown, Message: "message of " + check, Cause: "forbidden", CausedByMissingData: true}
	}
	r := report.New(report.Cluster{}, []report.Finding{newFinding("first"), newFinding("second")})
	table := written(t, r, "table", report.Style{})
	if strings.Contains(table, "message of second") || !strings.Contains(table, "also affects second") {
		t.Errorf("the second check must appear only by its ID:\n%s", table)
	}
}
