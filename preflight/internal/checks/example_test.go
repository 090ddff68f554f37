package checks

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/input"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
)

type chartVersion struct{ Chart, Version string }

var (
	prereleaseChart = message.Reason[chartVersion]("prerelease-chart", "runs pre-release {{.Version}} of chart {{.Chart}}")
	upgradeToStable = message.Fixed("upgrade the release to a stable chart version")
	allChartsStable = message.FixedReason("charts-stable", "each release runs a stable chart")
)

var ChartVersionCheck = analysis.Check{
	ID:    "release.chart-version",
	Title: "Does each release run a stable chart?",
	Reads: input.Of(input.Releases),
	Run: func(p *analysis.Pass) []model.Finding {
		var findings []model.Finding
		for _, release := range p.Read(input.Releases).Value {
			if strings.Contains(release.ChartVersion, "-") {
				findings = append(findings, model.Finding{
					Status:      model.Warn,
					Subject:     model.SubjectOfRelease(release.Namespace, release.Name),
					Reason:      prereleaseChart.With(chartVersion{release.Chart, release.ChartVersion}),
					Remediation: upgradeToStable,
				})
			}
		}
		return analysis.PassIfEmpty(findings, model.Topic("Helm releases"), allChartsStable)
	},
}

func TestDocumentedExampleIsCompiled(t *testing.T) {
	page, err := os.ReadFile("../../../docs/architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	source, err := os.ReadFile("example_test.go")
	if err != nil {
		t.Fatal(err)
	}
	example := regexp.MustCompile("(?s)```go\n(.+?)```").FindSubmatch(page)
	if example == nil || !strings.Contains(string(source), string(example[1])) {
		t.Error("the example in docs/architecture.md is not the one that is compiled here")
	}
}

func TestDocumentedExampleReportsEachStatus(t *testing.T) {
	stable := []model.Release{{ChartVersion: "1.0.0"}}
	for want, releases := range map[model.Status]model.Fact[[]model.Release]{
		model.Pass:    model.Known(stable),
		model.Warn:    model.Known([]model.Release{{ChartVersion: "1.0.0-rc.1"}}),
		model.Unknown: model.Found(stable, model.OnlyNamespace("shop")),
	} {
		got := analysis.Run([]analysis.Check{ChartVersionCheck}, &model.Facts{Cluster: model.Cluster{Releases: releases}})
		if len(got) != 1 || got[0].Status != want {
			t.Errorf("want %s, got %+v", want, got)
		}
	}
}
