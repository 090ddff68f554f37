package report

import (
	"cmp"
	"slices"
	"strings"
)

// bySeverity lists the statuses in descending order of severity.
var bySeverity = []Status{Fail, Unknown, Warn, Pass, Skipped}

// New returns a report of the findings in their stable order, with its verdict.
func New(cluster Cluster, findings []Finding) *Report {
	if findings == nil {
		findings = []Finding{}
	}
	slices.SortStableFunc(findings, compareFindings)
	r := &Report{SchemaVersion: SchemaVersion, Cluster: cluster, Findings: findings}
	r.Verdict = r.computeVerdict()
	return r
}

func compareFindings(a, b Finding) int {
	if a.Status != b.Status {
		return cmp.Compare(a.Status.rank(), b.Status.rank())
	}
	return cmp.Or(
		strings.Compare(a.Check, b.Check),
		strings.Compare(a.Object.Namespace, b.Object.Namespace),
		strings.Compare(a.Object.Kind, b.Object.Kind),
		strings.Compare(a.Object.Name, b.Object.Name),
		strings.Compare(a.Subject, b.Subject),
		strings.Compare(a.Path, b.Path),
		strings.Compare(a.Message, b.Message),
	)
}

// normalize maps an invalid status, such as the zero value, to Unknown.
func (s Status) normalize() Status {
	if slices.Contains(bySeverity, s) {
		return s
	}
	return Unknown
}

func (s Status) rank() int { return slices.Index(bySeverity, s.normalize()) }

func (s Status) isProblem() bool { return s != Pass && s != Skipped }

func worstStatus(a, b Status) Status { return bySeverity[min(a.rank(), b.rank())] }

func (s Status) exitCode() int {
	switch s {
	case Pass, Warn:
		return 0
	case Fail:
		return 1
	default:
		return 3
	}
}

// effectiveStatus is the status with which a finding counts towards the verdict.
func (f *Finding) effectiveStatus() Status {
	switch {
	case f.Waiver != nil, f.Baseline:
		return Skipped
	case f.Escalated:
		return Fail
	default:
		return f.Status.normalize()
	}
}

func (r *Report) computeVerdict() Status {
	verdict := Pass
	for i := range r.Findings {
		verdict = worstStatus(verdict, r.Findings[i].effectiveStatus())
	}
	return verdict
}
