package cli

import (
	"strings"
	"testing"

	"keda-preflight/preflight"
	"keda-preflight/preflight/report"
)

// Without a plan, the reason goes to stderr, where a script that captures the JSON still shows it.
func TestUnsupportedVersionsUseCheckExitCodes(t *testing.T) {
	const fromOldKEDA = "plan --from-keda 2.8 --from-kube-version 1.25 "
	for _, c := range []struct {
		args, want string
		code       int
	}{
		{fromOldKEDA + "--kube-version 1.26 --keda 2.8", "needs autoscaling/v2beta2", exitFailed},
		{fromOldKEDA + "--kube-version 1.99", "--matrix FILE", exitUnknown},
		{"matrix --keda 2.99 -o json", "--matrix FILE", exitUnknown},
	} {
		var stdout, stderr strings.Builder
		a := &app{stdout: &stdout, stderr: &stderr}
		code := a.run(t.Context(), strings.Fields(programName+" "+c.args))
		if code != c.code || stdout.Len() > 0 || !strings.Contains(stderr.String(), c.want) {
			t.Errorf("%s: exit %d, stdout %q, stderr %q", c.args, code, &stdout, &stderr)
		}
	}
}

func TestPlanTextEscapesNames(t *testing.T) {
	const hostile = "a\n::error::b \x1b[31m ::error::c ##[error]d"
	plan := &preflight.UpgradePlan{Steps: []preflight.Step{{
		Advice: "use " + hostile, Command: "helm " + hostile,
		FixFirst: []report.Finding{{Object: report.Object{Name: hostile}, Message: hostile, Remediation: "::error::" + hostile}},
	}}}
	for _, width := range []int{0, 10, 80} {
		for line := range strings.Lines(plan.FormatText(report.Style{Width: width})) {
			if strings.HasPrefix(strings.TrimSpace(line), "::") || strings.Contains(line, "\x1b") || strings.Contains(line, "##[") {
				t.Errorf("at %d columns: %q", width, line)
			}
		}
	}
}
