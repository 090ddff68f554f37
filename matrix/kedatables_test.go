package matrix

import (
	"slices"
	"testing"
)

func release(t *testing.T, text string) Version {
	t.Helper()
	var version Version
	if err := version.UnmarshalText([]byte(text)); err != nil {
		t.Fatal(err)
	}
	return version
}

func TestObjectRulesFollowTheRelease(t *testing.T) {
	for _, test := range []struct {
		id, keda    string
		effect      Effect
		since, next string
	}{
		{"ibmmq-tls", "2.15.1", "", "", ""},
		{"ibmmq-tls", "2.17.3", Deprecated, "2.16.0", "2.18.0"},
		{"ibmmq-tls", "2.18.0", Refused, "2.18.0", "2.20.0"},
		{"ibmmq-tls", "2.20.2", Ignored, "2.20.0", ""},
		{"prometheus-cortex-org-id", "2.14.1", Refused, "2.10.0", "2.15.0"},
		{"pulsar-msg-backlog", "2.11.1", "", "", ""},
		{"foreign-hpa", "2.10.0", Rejected, "2.10.0", ""},
		{"foreign-hpa", "2.19.0", Rejected, "2.10.0", ""},
		{"fallback-on-value-metrics", "2.16.1", Ignored, "", "2.17.0"},
		{"fallback-on-value-metrics", "2.18.0", "", "", ""},
	} {
		var got ObjectRule
		for _, rule := range Default().ObjectRules(release(t, test.keda)) {
			if rule.ID == test.id {
				got = rule
			}
		}
		if got.Effect != test.effect || got.Since.String() != test.since || got.Next.String() != test.next {
			t.Errorf("%+v: got %q since %s, next %s", test, got.Effect, got.Since, got.Next)
		}
	}
}

func TestObjectRulesNameRealTriggers(t *testing.T) {
	var names []string
	for _, rule := range objectRules.rows(Default()) {
		names = append(names, rule.Match.Triggers...)
	}
	for _, issue := range knownIssues.rows(Default()) {
		if issue.Match != nil {
			names = append(names, issue.Match.Triggers...)
		}
	}
	types := Default().TriggerTypes()
	for _, name := range names {
		if _, known := types[name]; !known && name != "*" {
			t.Errorf("no KEDA has the trigger type %q", name)
		}
	}
}

func TestFindPatchedDefectNamesOnlyWhatAPatchFixes(t *testing.T) {
	for keda, want := range map[string]bool{
		"2.13.0": true, "2.13.1": false, "2.17.0": true, "2.17.2": true, "2.17.3": false,
		"2.19.0": false, "2.20.1": true, "2.20.2": false,
	} {
		if reason, bad := Default().FindPatchedDefect(release(t, keda)); bad != want || bad == (reason == "") {
			t.Errorf("FindPatchedDefect(%s) = %q, %v", keda, reason, bad)
		}
	}
}

func TestChartVersionTakesPrecedenceOverKEDAVersion(t *testing.T) {
	for chart, want := range map[string]bool{"": false, "2.20.1": true, "2.20.2": false} {
		issues := Default().KnownIssues(release(t, "2.20.2"), release(t, chart))
		if got := slices.ContainsFunc(issues, func(k KnownIssue) bool { return k.ID == "core-events-rbac" }); got != want {
			t.Errorf("chart %q: got %v, want %v", chart, got, want)
		}
	}
}

func TestDroppedValue(t *testing.T) {
	for _, test := range []struct{ chart, path, dropped, moved string }{
		{"2.13.2", "serviceAccount.name", "", ""},
		{"2.14.0", "serviceAccount.name", "serviceAccount.name", "serviceAccount.operator.name"},
		{"2.14.0", "serviceAccount.annotations.a", "", ""},
		{"2.19.0", "resources.limits.cpu", "resources.limits", "resources.operator.limits"},
		{"2.19.0", "resources.operator.limits.cpu", "", ""},
		{"2.19.0", "resources", "", ""},
		{"2.19.0", "service.portHttps", "", ""},
		{"2.19.0", "service.portHttp", "service.portHttp", ""},
	} {
		value, _ := Default().DroppedValue(release(t, test.chart), test.path)
		if value.Path != test.dropped || append(value.NewPaths, "")[0] != test.moved {
			t.Errorf("%+v: got %+v", test, value)
		}
	}
}

func TestEveryDroppedValueHasAReplacementOrAdvice(t *testing.T) {
	for _, row := range droppedValues.rows(Default()) {
		if paths, advice := Default().findReplacements(row.Path); len(paths) == 0 && advice == "" {
			t.Errorf("moved-values.yaml has no row for %s", row.Path)
		}
	}
}
