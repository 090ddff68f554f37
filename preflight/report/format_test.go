package report_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"

	"keda-preflight/preflight/report"
)

var update = flag.Bool("update", false, "rewrite the files in testdata")

func TestFormats(t *testing.T) {
	narrow := report.Style{Width: 80}
	for _, test := range []struct {
		file, format string
		style        report.Style
		report       writer
	}{
		{"incident.txt", "table", report.Style{}, incident()},
		{"incident-80.txt", "table", narrow, incident()},
		{"mixed.txt", "table", report.Style{}, mixed()},
		{"mixed-80.txt", "table", narrow, mixed()},
		{"mixed.md", "markdown", report.Style{}, mixed()},
		{"mixed.xml", "junit", report.Style{}, mixed()},
		{"mixed.sarif", "sarif", report.Style{}, mixed()},
		{"mixed.github", "github", report.Style{}, mixed()},
		{"incident.json", "json", report.Style{}, incident()},
		{"incident.yaml", "yaml", report.Style{}, incident()},
		{"fleet-80.txt", "table", narrow, fleet()},
		{"fleet.md", "markdown", report.Style{}, fleet()},
		{"fleet.xml", "junit", report.Style{}, fleet()},
		{"fleet.github", "github", report.Style{}, fleet()},
	} {
		t.Run(test.file, func(t *testing.T) {
			got, path := written(t, test.report, test.format, test.style), "testdata/formats/"+test.file
			if *update {
				if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			want, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(string(want), got); diff != "" {
				t.Errorf("-want +got (accept with -update):\n%s", diff)
			}
		})
	}
}

func TestYAMLEqualsJSON(t *testing.T) {
	lookalikes := incident()
	lookalikes.Notes = []string{"1.30", "no", "null", "true", "~", "2030-01-01", "0x10", "1:20", "a: b", " x ", "a\n  b \n\n", "\U000E0041", "é",
		"a:", "a #b", "a\n\n b\nc", "a\n", "a\u00a0", "a\n---\nb: c\n", "a, [b] {c} &d *e", "- a", ""}
	for _, r := range []writer{mixed(), fleet(), lookalikes, hostileReport()} {
		var fromJSON, fromYAML any
		if err := json.Unmarshal([]byte(written(t, r, "json", report.Style{})), &fromJSON); err != nil {
			t.Fatal(err)
		}
		if err := yaml.Unmarshal([]byte(written(t, r, "yaml", report.Style{})), &fromYAML); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(fromJSON, fromYAML); diff != "" {
			t.Errorf("-json +yaml:\n%s", diff)
		}
	}
}

func TestOneCauseHasOneFix(t *testing.T) {
	r := report.New(report.Cluster{Source: "offline"}, removedAPI(200))
	folded := written(t, r, "table", report.Style{Width: 80})
	if strings.Count(folded, "change apiVersion") != 1 || strings.Count(folded, "\n") > 30 || !strings.Contains(folded, "195 more") {
		t.Errorf("200 findings are not folded under one fix:\n%s", folded)
	}
	if n := strings.Count(written(t, r, "table", report.Style{Verbose: true}), "shop/web-"); n != 200 {
		t.Errorf("the verbose table lists %d findings, want 200", n)
	}
}

func TestManyCausesAreCollapsedAndCounted(t *testing.T) {
	findings := removedAPI(200)
	for i := range findings {
		findings[i].Remediation += fmt.Sprint(" in file ", i)
	}
	table := written(t, report.New(report.Cluster{}, findings), "table", report.Style{})
	if listed := strings.Count(table, "shop/web-"); listed != 20 || !strings.Contains(table, "and 180 more") {
		t.Errorf("%d findings are listed:\n%s", listed, table)
	}
}

func TestNotesAreLimitedWithoutVerbose(t *testing.T) {
	r := report.New(report.Cluster{}, nil)
	r.Notes = []string{"a", "b", "c", "d", "e", "f", "g"}
	if table := written(t, r, "table", report.Style{}); strings.Count(table, "Note ") != 5 || !strings.Contains(table, "3 more notes") {
		t.Errorf("got:\n%s", table)
	}
	if table := written(t, r, "table", report.Style{Verbose: true}); strings.Count(table, "Note ") != len(r.Notes) {
		t.Errorf("with Verbose, got:\n%s", table)
	}
}

func TestPassesAreACount(t *testing.T) {
	findings := []report.Finding{{Check: "idle", Status: report.Skipped, Message: "looked"}, {Check: "check.0", Status: report.Pass, Message: "is worth a word", Remark: true}}
	for i := range 12 {
		findings = append(findings, report.Finding{Check: fmt.Sprint("check.", i), Status: report.Pass, Message: "looked"})
	}
	r := report.New(report.Cluster{}, findings)
	if table := written(t, r, "table", report.Style{}); table != "Note     is worth a word\n\nPASS: no problem in 12 checks\n" {
		t.Errorf("got:\n%s", table)
	}
	if table := written(t, r, "table", report.Style{Verbose: true}); strings.Count(table, "looked") != 13 {
		t.Errorf("--verbose does not list the passed checks:\n%s", table)
	}
}

func TestTableFitsEveryWidth(t *testing.T) {
	for width := 50; width <= 200; width++ {
		for _, r := range []writer{incident(), mixed(), fleet()} {
			for line := range strings.Lines(written(t, r, "table", report.Style{Width: width})) {
				line = strings.TrimSuffix(line, "\n")
				isCommand := strings.HasPrefix(strings.TrimSpace(line), "kubectl ")
				if utf8.RuneCountInString(line) > width && !isCommand || strings.HasSuffix(line, " ") {
					t.Fatalf("at %d columns: %q", width, line)
				}
			}
		}
	}
}

func TestColorPreservesLayout(t *testing.T) {
	colour := regexp.MustCompile("\x1b\\[[0-9;]+m")
	for _, width := range []int{0, 80, 120} {
		for _, r := range []writer{incident(), mixed(), fleet()} {
			bare, painted := written(t, r, "table", report.Style{Width: width}), written(t, r, "table", report.Style{Width: width, Color: true})
			if diff := cmp.Diff(bare, colour.ReplaceAllString(painted, "")); diff != "" || painted == bare {
				t.Errorf("at %d columns, -bare +painted:\n%s", width, diff)
			}
		}
	}
}

func TestWriteReportsErrors(t *testing.T) {
	if err := incident().Write(io.Discard, "html", report.Style{}); err == nil {
		t.Error("an unknown format is accepted")
	}
	reader, closed := io.Pipe()
	_ = reader.Close()
	for _, format := range report.Formats() {
		if err := mixed().Write(closed, format, report.Style{}); err == nil {
			t.Errorf("%s hides a failed write", format)
		}
	}
}

func BenchmarkWrite10000Findings(b *testing.B) {
	r := report.New(report.Cluster{Source: "offline"}, removedAPI(10_000))
	run := func(name, format string, style report.Style) {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if err := r.Write(io.Discard, format, style); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
	for _, format := range report.Formats() {
		run(format, format, report.Style{})
	}
	run("verbose", "table", report.Style{Width: 80, Verbose: true})
}
