package analysis

import (
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
)

// ChangeSubject is the subject of a finding about the change as a whole.
var ChangeSubject = model.Topic("change")

// Skip returns the result of a check that does not apply.
func Skip(reason message.Message) []model.Finding {
	return []model.Finding{{Status: model.Skipped, Reason: reason}}
}

// PassIfEmpty returns findings or, if there are none, a pass whose reason states what was checked.
func PassIfEmpty(findings []model.Finding, subject model.Subject, reason message.Message) []model.Finding {
	if len(findings) > 0 {
		return findings
	}
	return []model.Finding{{Status: model.Pass, Subject: subject, Reason: reason}}
}

// NewObjectFinding returns a finding about an object of the change.
func NewObjectFinding(object *model.Object, status model.Status, reason message.Message) model.Finding {
	return model.Finding{Status: status, Object: object.Ref, Source: object.Source, Reason: reason}
}

// NewOriginFinding returns a finding about an object of the cluster or of the change.
func NewOriginFinding(origin model.Origin, status model.Status, reason message.Message) model.Finding {
	return model.Finding{Status: status, Object: origin.Ref, Source: origin.Source, Reason: reason}
}

// NewUnitFinding returns a finding about a unit as a whole.
func NewUnitFinding(unit *model.Unit, status model.Status, reason message.Message) model.Finding {
	return model.Finding{Status: status, Subject: unit.Subject(), Source: unit.Source, Reason: reason}
}

// AsRemark shows a pass or a skip in the report's header. Others are only counted.
func AsRemark(finding model.Finding) model.Finding {
	finding.Remark = true
	return finding
}

// WithExplanation marks a finding whose cause the specified check reports about the same object.
func WithExplanation(check string, finding model.Finding) model.Finding {
	finding.ExplainedBy = model.Explanation{Check: check}
	return finding
}

type searchScope struct{ Noun, Namespace string }

var (
	noneInChange  = message.Reason[string]("none-in-change", "the change has no {{.}}")
	noneInCluster = message.Reason[searchScope]("none-in-cluster",
		"no {{.Noun}} was found{{with .Namespace}} in namespace {{.}}, the only one that was read{{end}}")
)

// SkipAbsent returns the result of a check that found no instance of noun, in the cluster or in the change.
func SkipAbsent(p *Pass, noun string) []model.Finding {
	if p.Cluster.APIsOnly || !p.AuditsPlatform() {
		return Skip(noneInChange.With(noun))
	}
	return Skip(noneInCluster.With(searchScope{noun, p.Scope}))
}
