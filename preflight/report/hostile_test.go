package report_test

import (
	"encoding/json"
	"encoding/xml"
	"errors"
	"regexp"
	"strings"
	"testing"
	"unicode"

	"github.com/google/go-cmp/cmp"
	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	goldhtml "github.com/yuin/goldmark/v2/renderer/html"

	"keda-preflight/preflight/report"
)

var hostileTexts = []string{
	"::error::forged",
	"first\n::error::forged",
	"first\r::error::forged",
	"  \t::stop-commands::x",
	strings.Repeat("word ::error::forged ", 20),
	"##[error]forged ###[error] ##vso[task.complete]",
	"\x1b[2J\x1b]0;title\x07\u009b31m\x7f\x00",
	"reversed\u202e\u2028\u0085",
	"<img src=x onerror=alert(1)> </failure>]]> &amp;",
	"a | b `c` **d** [link](https://example.com) ![image](x)\n# heading",
	"```\n<b>outside</b>\n````",
	"@octocat @org/team #12 GH-3 :tada: www.example.com a@example.com",
	"100%0A::error::forged,line=9",
}

func hostileReport() *report.Report {
	all := strings.Join(hostileTexts, " ")
	var findings []report.Finding
	for _, text := range hostileTexts {
		for _, status := range []report.Status{report.Fail, report.Warn} {
			findings = append(findings, report.Finding{
				Check: "api.served", Status: status, Subject: text, Object: report.Object{Kind: text, Name: text},
				Path: "/" + text, Source: text + ".yaml:3", Message: text, Evidence: []string{text}, Remediation: text, Patch: text,
			})
		}
	}
	r := report.New(report.Cluster{Source: "live", Context: all, Version: all, Distribution: hostileTexts[0]}, findings)
	r.KEDA, r.Notes = report.KEDA{Version: all, Namespace: all}, hostileTexts
	r.Judge(report.Policy{Waivers: []report.Waiver{
		{Check: "api", Subject: hostileTexts[1], Reason: all},
		{Check: "api", Subject: all, Reason: all, Source: all},
	}})
	return r
}

func hostileFleet() *report.Fleet {
	clusters := []*report.Report{hostileReport()}
	for _, text := range hostileTexts {
		clusters = append(clusters, report.Unchecked(text, errors.New(text)))
	}
	return report.NewFleet(clusters)
}

func TestFormatsEscapeTerminalAndLogCommands(t *testing.T) {
	styles := []report.Style{{}, {Width: 40}, {Width: 80, Verbose: true}}
	for _, format := range report.Formats() {
		for _, style := range styles {
			out := written(t, hostileReport(), format, style) + written(t, hostileFleet(), format, style)
			for line := range strings.Lines(out) {
				line = strings.TrimSuffix(line, "\n")
				switch {
				case strings.ContainsFunc(line, func(r rune) bool { return !unicode.IsGraphic(r) }):
					t.Fatalf("%s has a control character: %q", format, line)
				case strings.Contains(line, "##[") || strings.Contains(line, "##vso["),
					format != "github" && strings.HasPrefix(strings.TrimSpace(line), "::"):
					t.Fatalf("%s has a log command: %q", format, line)
				}
			}
		}
	}
}

func TestSafeTextIsNotEscaped(t *testing.T) {
	const text = "café 日本語 👩\u200d🔧"
	r := report.New(report.Cluster{}, []report.Finding{{Check: "api.served", Status: report.Fail, Message: text}})
	for _, format := range []string{"table", "json", "junit", "sarif", "markdown", "github"} {
		if out := written(t, r, format, report.Style{}); !strings.Contains(out, text) {
			t.Errorf("%s changed the text:\n%s", format, out)
		}
	}
}

func TestJSONPreservesHostileText(t *testing.T) {
	var got report.Report
	if err := json.Unmarshal([]byte(written(t, hostileReport(), "json", report.Style{})), &got); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(hostileReport(), &got); diff != "" {
		t.Error(diff)
	}
}

func TestGitHubHasOneCommandPerFinding(t *testing.T) {
	command := regexp.MustCompile(`^::(error|warning|notice) (file=[^:,]+,line=3,)?title=[^:,]+::`)
	r := hostileReport()
	lines := strings.Split(strings.TrimSpace(written(t, r, "github", report.Style{})), "\n")
	lines = lines[len(r.Notes):]
	if want := len(r.Findings) + len(r.StaleWaivers) + 1; len(lines) != want {
		t.Fatalf("got %d lines, want %d", len(lines), want)
	}
	for _, line := range lines[:len(lines)-1] {
		if !command.MatchString(line) || strings.Contains(line, "100%0A") {
			t.Errorf("text escapes its place in %q", line)
		}
	}
}

func TestJUnitHasOneCasePerFinding(t *testing.T) {
	var got struct {
		Cases []struct {
			Name    string `xml:"name,attr"`
			Failure string `xml:"failure"`
		} `xml:"testsuite>testcase"`
	}
	r := hostileReport()
	if err := xml.Unmarshal([]byte(written(t, r, "junit", report.Style{})), &got); err != nil {
		t.Fatal(err)
	}
	names, failures := map[string]bool{}, ""
	for _, test := range got.Cases {
		names[test.Name] = true
		failures += test.Failure
	}
	if want := len(r.Findings) + len(r.StaleWaivers); len(names) != want {
		t.Errorf("got %d distinct cases, want %d", len(names), want)
	}
	if !strings.Contains(failures, "</failure>]]> &amp;") {
		t.Error("markup did not survive as text")
	}
}

func TestSARIFHasNoLinksAndValidLocations(t *testing.T) {
	var got struct {
		Runs []struct {
			Results []struct {
				Message   struct{ Text string }
				Locations []struct {
					PhysicalLocation struct{ ArtifactLocation struct{ URI string } }
				}
			}
		}
	}
	if err := json.Unmarshal([]byte(written(t, hostileReport(), "sarif", report.Style{})), &got); err != nil {
		t.Fatal(err)
	}
	// Two are waived.
	if n := len(got.Runs[0].Results); n != 2*len(hostileTexts)-2 {
		t.Fatalf("got %d results", n)
	}
	link, reference := regexp.MustCompile(`[^\\]\]\(`), regexp.MustCompile(`^[\w\-.~:/@!$&'()*+,;=%]+$`)
	for _, result := range got.Runs[0].Results {
		uri := result.Locations[0].PhysicalLocation.ArtifactLocation.URI
		if link.MatchString(result.Message.Text) || !reference.MatchString(uri) {
			t.Errorf("text escapes its place in %q at %q", result.Message.Text, uri)
		}
	}
}

func TestMarkdownEscapesUserMarkup(t *testing.T) {
	ours := map[string]bool{}
	for _, tag := range strings.Fields("h2 h3 p ul ol li strong table thead tbody tr th td br pre code") {
		ours[tag] = true
	}
	for _, r := range []writer{hostileReport(), hostileFleet()} {
		source := written(t, r, "markdown", report.Style{Verbose: true})
		var html strings.Builder
		document := parser.New(parser.WithExtensions(extension.NewGFMParser())).Parse([]byte(source))
		renderer := goldhtml.New(goldhtml.WithUnsafe(), goldhtml.WithExtensions(extension.NewGFMHTMLRenderer()))
		if err := renderer.Render(&html, []byte(source), document); err != nil {
			t.Fatal(err)
		}
		for _, tag := range regexp.MustCompile(`<(\w+)`).FindAllStringSubmatch(html.String(), -1) {
			if !ours[tag[1]] {
				t.Fatalf("users' text became <%s>:\n%s", tag[1], html.String())
			}
		}
		// GitHub looks for these in each run of text outside code.
		prose := regexp.MustCompile(`(?s)<pre>.*?</pre>`).ReplaceAllString(html.String(), "")
		if found := regexp.MustCompile(`@\w|#\d|GH-\d|:tada:`).FindString(prose); found != "" {
			t.Errorf("%s becomes a mention, a reference or an emoji", found)
		}
		for _, text := range []string{"a | b `c` **d** [link](https://example.com) ![image](x) # heading", "@octocat @org/team #12 GH-3 :tada: www.example.com"} {
			if !strings.Contains(strings.ReplaceAll(prose, "<!-- -->", ""), text) {
				t.Errorf("%s did not survive as text", text)
			}
		}
	}
}
