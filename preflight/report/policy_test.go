package report_test

import (
	"errors"
	"slices"
	"testing"

	"keda-preflight/preflight/report"
)

func reportOf(status report.Status) *report.Report {
	return report.New(report.Cluster{Source: "live", Context: "arn:aws:eks/prod"}, []report.Finding{
		{Check: "api.served", Status: status, Object: autoscaler("web-1"), Path: "/spec/metrics/0"},
		{Check: "chart.render", Status: report.Pass},
	})
}

func TestJudge(t *testing.T) {
	for _, test := range []struct {
		name    string
		status  report.Status
		policy  report.Policy
		verdict report.Status
		code    int
	}{
		{"pass", report.Pass, report.Policy{FailOn: []string{"warn"}}, report.Pass, 0},
		{"skipped", report.Skipped, report.Policy{}, report.Pass, 0},
		{"warn", report.Warn, report.Policy{}, report.Warn, 0},
		{"fail", report.Fail, report.Policy{}, report.Fail, 1},
		{"unknown", report.Unknown, report.Policy{}, report.Unknown, 3},
		{"no status", "", report.Policy{}, report.Unknown, 3},
		{"fail on warn", report.Warn, report.Policy{FailOn: []string{"warn"}}, report.Fail, 1},
		{"fail on ID", report.Warn, report.Policy{FailOn: []string{"api.served"}}, report.Fail, 1},
		{"fail on prefix", report.Warn, report.Policy{FailOn: []string{"api"}}, report.Fail, 1},
		{"fail on another", report.Warn, report.Policy{FailOn: []string{"ap", "api.serve", "chart"}}, report.Warn, 0},
		{"unknown stays unknown", report.Unknown, report.Policy{FailOn: []string{"warn"}}, report.Unknown, 3},
		{"ignore", report.Fail, report.Policy{Ignore: []string{"api."}}, report.Pass, 0},
		{"ignore unknown", report.Unknown, report.Policy{Ignore: []string{"api"}}, report.Pass, 0},
		{"ignore nothing", report.Fail, report.Policy{Ignore: []string{"", "ap", "chart"}}, report.Fail, 1},
		{"ignore beats fail on", report.Warn, report.Policy{FailOn: []string{"warn"}, Ignore: []string{"api"}}, report.Pass, 0},
	} {
		r := reportOf(test.status)
		// A previously applied policy must not affect the result.
		r.Judge(report.Policy{Ignore: []string{"api"}})
		if code := r.Judge(test.policy); code != test.code || r.Verdict != test.verdict || len(r.Findings) != 2 {
			t.Errorf("%s: got %s and exit %d, want %s and exit %d", test.name, r.Verdict, code, test.verdict, test.code)
		}
	}
}

func TestWaivers(t *testing.T) {
	named := func(name string) report.Object { return report.Object{Name: name} }
	for _, test := range []struct {
		waiver report.Waiver
		code   int
		stale  string
	}{
		{report.Waiver{}, 0, ""},
		{report.Waiver{Object: autoscaler("web-1")}, 0, ""},
		{report.Waiver{Object: named("web-*")}, 0, ""},
		{report.Waiver{Object: named("*b*1")}, 0, ""},
		{report.Waiver{Object: named("web")}, 1, "unused"},
		{report.Waiver{Object: named("web-1*1")}, 1, "unused"},
		{report.Waiver{Object: report.Object{Kind: "Deployment"}}, 1, "unused"},
		{report.Waiver{Object: report.Object{Namespace: "keda"}}, 1, "unused"},
		{report.Waiver{Object: report.Object{APIVersion: "v1"}}, 1, "unused"},
		{report.Waiver{Subject: "KEDA *"}, 1, "unused"},
		{report.Waiver{Path: "/spec/*"}, 0, ""},
		{report.Waiver{Path: "/spec"}, 1, "unused"},
		{report.Waiver{Context: "*prod"}, 0, ""},
		{report.Waiver{Context: "dev"}, 1, ""},
		{report.Waiver{Expires: "2030-06-15"}, 0, ""},
		{report.Waiver{Expires: "2030-06-14"}, 1, "expired"},
		{report.Waiver{Expires: "next year"}, 1, "expired"},
	} {
		test.waiver.Check = "api.served"
		r := reportOf(report.Fail)
		code, stale := r.Judge(report.Policy{Now: sampleTime, Waivers: []report.Waiver{test.waiver}}), ""
		for _, waiver := range r.StaleWaivers {
			stale += waiver.Problem
		}
		if code != test.code || stale != test.stale {
			t.Errorf("%+v: got exit %d and %q, want exit %d and %q", test.waiver, code, stale, test.code, test.stale)
		}
	}
}

func TestWaiverIsUnusedOnlyWithCompleteData(t *testing.T) {
	policy := report.Policy{Waivers: []report.Waiver{{Check: "api.served", Object: autoscaler("gone")}}}
	for status, want := range map[report.Status]int{report.Pass: 1, report.Skipped: 0, report.Unknown: 0} {
		r := reportOf(status)
		if r.Judge(policy); len(r.StaleWaivers) != want {
			t.Errorf("with a check that is %s: got %d stale waivers, want %d", status, len(r.StaleWaivers), want)
		}
	}
}

func BenchmarkJudge10000WaivedFindings(b *testing.B) {
	r := report.New(report.Cluster{}, removedAPI(10_000))
	var policy report.Policy
	for _, f := range r.Findings {
		policy.Waivers = append(policy.Waivers, report.Waiver{Check: f.Check, Object: f.Object})
	}
	for b.Loop() {
		if code := r.Judge(policy); code != 0 {
			b.Fatalf("exit code %d", code)
		}
	}
}

func TestFleetVerdict(t *testing.T) {
	down := func() *report.Report { return report.Unchecked("edge", errors.New("refused")) }
	waiveAll := report.Policy{Ignore: []string{"cluster"}, Waivers: []report.Waiver{{Check: "api"}}}
	for _, test := range []struct {
		name     string
		clusters []*report.Report
		policy   report.Policy
		code     int
	}{
		{"no cluster", nil, report.Policy{}, 3},
		{"all well", []*report.Report{reportOf(report.Pass), reportOf(report.Warn)}, report.Policy{}, 0},
		{"one down", []*report.Report{reportOf(report.Pass), down()}, report.Policy{}, 3},
		{"one down, waived", []*report.Report{reportOf(report.Pass), down()}, waiveAll, 3},
		{"one down, one failing", []*report.Report{down(), reportOf(report.Fail)}, report.Policy{}, 1},
		{"waiver used on one", []*report.Report{reportOf(report.Pass), reportOf(report.Fail)}, waiveAll, 0},
	} {
		f := report.NewFleet(test.clusters)
		hasStale := func(r *report.Report) bool { return len(r.StaleWaivers) > 0 }
		if code := f.Judge(test.policy); code != test.code || len(f.StaleWaivers) > 0 || slices.ContainsFunc(f.Clusters, hasStale) {
			t.Errorf("%s: got exit %d and stale waivers %v, want exit %d and none", test.name, code, f.StaleWaivers, test.code)
		}
	}
}
