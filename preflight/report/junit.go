package report

import (
	"bufio"
	"encoding/xml"
	"fmt"
	"strings"
)

type junitCounts struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Errors   int `xml:"errors,attr"`
	Skipped  int `xml:"skipped,attr"`
}

type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	Name    string   `xml:"name,attr"`
	junitCounts
	Suites []junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name string `xml:"name,attr"`
	junitCounts
	Cases  []junitCase `xml:"testcase"`
	Output string      `xml:"system-out,omitempty"`
}

type junitCase struct {
	Class   string        `xml:"classname,attr"`
	Name    string        `xml:"name,attr"`
	File    string        `xml:"file,attr,omitempty"`
	Line    int           `xml:"line,attr,omitempty"`
	Failure *junitOutcome `xml:"failure"`
	Error   *junitOutcome `xml:"error"`
	Skipped *junitOutcome `xml:"skipped"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitOutcome struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

func writeJUnit(w *bufio.Writer, fleet *Fleet, _ Style) error {
	document := junitSuites{Name: toolName}
	// CI systems merge cases that have the same name.
	uses := map[[2]string]int{}
	for _, r := range fleet.Clusters {
		suite := junitSuite{Name: r.Cluster.describe(), Output: strings.Join(escapeLines(strings.Join(r.Notes, "\n")), "\n")}
		for i := range r.Findings {
			test := newJUnitCase(&r.Findings[i])
			test.Name = fleet.prefixCluster(r, test.Name)
			key := [2]string{test.Class, test.Name}
			if uses[key]++; uses[key] > 1 {
				test.Name += fmt.Sprintf(" (%d)", uses[key])
			}
			suite.Cases = append(suite.Cases, test)
		}
		document.add(suite)
	}
	if len(fleet.StaleWaivers) > 0 {
		document.add(newStaleWaiverSuite(fleet.StaleWaivers))
	}
	_, _ = w.WriteString(xml.Header)
	encoder := xml.NewEncoder(w)
	encoder.Indent("", "  ")
	if err := encoder.Encode(document); err != nil {
		return err
	}
	return w.WriteByte('\n')
}

func newJUnitCase(f *Finding) junitCase {
	location := f.annotationLocation()
	test := junitCase{
		Class: escapeText(f.Check),
		Name:  joinNonEmpty(" ", escapeText(f.Check), f.describeSubject(), escapeText(f.Path)),
		File:  escapeText(location.File),
		Line:  location.Line,
	}
	outcome := &junitOutcome{Message: escapeText(f.Message), Text: strings.Join(f.formatLines(), "\n")}
	switch f.effectiveStatus() {
	case Fail:
		test.Failure = outcome
	case Unknown:
		test.Error = outcome
	case Skipped:
		outcome.Message = joinNonEmpty("; ", f.describePolicy(), outcome.Message)
		test.Skipped = outcome
	default:
		test.Output = f.label() + ": " + outcome.Text
	}
	return test
}

func newStaleWaiverSuite(waivers []StaleWaiver) junitSuite {
	suite := junitSuite{Name: "waivers"}
	for _, stale := range waivers {
		suite.Cases = append(suite.Cases, junitCase{
			Class:   "waiver",
			Name:    escapeText(joinNonEmpty(" ", stale.Problem, stale.Check, stale.Source)),
			Skipped: &junitOutcome{Message: stale.describe()},
		})
	}
	return suite
}

func (s *junitSuites) add(suite junitSuite) {
	for _, test := range suite.Cases {
		suite.count(test)
		s.count(test)
	}
	s.Suites = append(s.Suites, suite)
}

func (c *junitCounts) count(test junitCase) {
	c.Tests++
	switch {
	case test.Failure != nil:
		c.Failures++
	case test.Error != nil:
		c.Errors++
	case test.Skipped != nil:
		c.Skipped++
	}
}
