package report

import (
	"bufio"
	"cmp"
	"net/url"
	"path"
	"path/filepath"
	"strings"
)

// These types are the part of SARIF 2.1.0 that a report fills.

type sarifLog struct {
	Schema  string     `json:"$schema"`
	Version string     `json:"version"`
	Runs    []sarifRun `json:"runs"`
}

type sarifRun struct {
	Tool struct {
		Driver struct {
			Name  string      `json:"name"`
			Rules []sarifRule `json:"rules"`
		} `json:"driver"`
	} `json:"tool"`
	Invocations [1]sarifInvocation `json:"invocations"`
	Results     []sarifResult      `json:"results"`
}

type sarifInvocation struct {
	Successful    bool          `json:"executionSuccessful"`
	Notifications []sarifResult `json:"toolConfigurationNotifications,omitempty"`
}

type sarifText struct {
	Text string `json:"text"`
}

type sarifRule struct {
	ID    string    `json:"id"`
	Short sarifText `json:"shortDescription"`
	Help  sarifText `json:"help"`
}

type sarifResult struct {
	RuleID     string          `json:"ruleId,omitempty"`
	Level      string          `json:"level"`
	Message    sarifText       `json:"message"`
	Locations  []sarifLocation `json:"locations,omitempty"`
	Fixes      []sarifFix      `json:"fixes,omitempty"`
	Properties struct {
		Status Status `json:"status"`
	} `json:"properties,omitzero"`
}

type sarifLocation struct {
	Physical struct {
		Artifact struct {
			URI string `json:"uri"`
		} `json:"artifactLocation"`
		Region struct {
			StartLine   int `json:"startLine"`
			StartColumn int `json:"startColumn,omitempty"`
		} `json:"region,omitzero"`
	} `json:"physicalLocation"`
}

var sarifLevels = map[Status]string{Fail: "error", Unknown: "error", Warn: "warning"}

// writeSARIF writes one run even for a fleet, because code scanning rejects several runs of one tool.
func writeSARIF(w *bufio.Writer, fleet *Fleet, _ Style) error {
	run := sarifRun{Results: []sarifResult{}}
	driver, invocation := &run.Tool.Driver, &run.Invocations[0]
	driver.Name, driver.Rules, invocation.Successful = toolName, []sarifRule{}, true
	hasRule := map[string]bool{}
	for _, r := range fleet.Clusters {
		invocation.Successful = invocation.Successful && r.Error == ""
		for _, note := range r.listNotes() {
			invocation.notify("note", fleet.prefixCluster(r, note))
		}
		for i := range r.Findings {
			f := &r.Findings[i]
			if !hasRule[f.Check] && f.Status != Skipped {
				hasRule[f.Check] = true
				driver.Rules = append(driver.Rules, sarifRule{
					ID:    f.Check,
					Short: sarifText{cmp.Or(r.Titles[f.Check], f.Check)},
					Help:  sarifText{"For cause and fix, run: keda-preflight explain " + f.Check},
				})
			}
		}
		for _, f := range r.listProblems() {
			// Code scanning ignores SARIF's suppressions, and would open an alert.
			if f.Waiver != nil {
				invocation.notify("note", fleet.prefixCluster(r, f.Check+": "+f.formatSummary()+" ("+f.describePolicy()+")"))
			} else {
				run.Results = append(run.Results, newSARIFResult(fleet, r, f))
			}
		}
	}
	for _, stale := range fleet.StaleWaivers {
		invocation.notify("warning", stale.describe())
	}
	return encodeJSON(w, sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}})
}

func (i *sarifInvocation) notify(level, text string) {
	i.Notifications = append(i.Notifications, sarifResult{Level: level, Message: newSARIFMessage(text)})
}

func newSARIFResult(fleet *Fleet, r *Report, f *Finding) sarifResult {
	result := sarifResult{
		RuleID:    f.Check,
		Level:     sarifLevels[f.effectiveStatus()],
		Message:   newSARIFMessage(fleet.prefixCluster(r, strings.Join(f.formatLines(), "\n"))),
		Locations: []sarifLocation{newSARIFLocation(f)},
		Fixes:     listSARIFFixes(f),
	}
	result.Properties.Status = f.Status.normalize()
	return result
}

// newSARIFMessage escapes brackets where they could make one of SARIF's embedded links.
func newSARIFMessage(text string) sarifText {
	if strings.Contains(text, "](") {
		text = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`).Replace(text)
	}
	return sarifText{text}
}

// newSARIFLocation returns a path under cluster/ for a finding with no file, because code scanning requires a location.
func newSARIFLocation(f *Finding) sarifLocation {
	source := f.annotationLocation()
	file := source.File
	uri := url.URL{Path: cmp.Or(file, path.Join("cluster", path.Join("/", f.Object.Namespace, f.Object.Kind, f.Object.Name)))}
	if filepath.IsAbs(file) {
		uri.Scheme, uri.Path = "file", path.Join("/", file)
	}
	var location sarifLocation
	location.Physical.Artifact.URI = uri.String()
	location.Physical.Region.StartLine = source.Line
	location.Physical.Region.StartColumn = source.Column
	return location
}
