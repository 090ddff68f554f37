package keda

import (
	"slices"

	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/checkid"
	"keda-preflight/preflight/internal/checks/internal/kedastate"
	"keda-preflight/preflight/internal/checks/keda/internal/objectrules"
	"keda-preflight/preflight/internal/collect/extract/autoscaling"
	"keda-preflight/preflight/internal/input"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/shell"
)

// HealthCheck reports operators and autoscalers that do not work before the change.
var HealthCheck = analysis.Check{
	ID:           "keda.health",
	Title:        "Are KEDA and its autoscalers healthy?",
	Reads:        input.Of(input.KEDA, input.KEDAObjects, input.AutoscalerDetails),
	NeedsCluster: true,
	Run:          checkHealth,
}

type healthCounts struct{ RunningOperators, ReadyAutoscalers int }

// stoppedText ends the reasons of a stopped operator, whose parameter is whether the change installs a KEDA.
const stoppedText = ", so nothing is scaled{{if .}}; the change may or may not fix that{{end}}"

var (
	kedaNotInstalled = message.FixedReason("keda-not-installed", "no KEDA is installed")
	noStatusReported = message.FixedReason("keda-status-not-reported", "neither KEDA's operator nor any autoscaler has a status yet")
	kedaHealthy      = message.Reason[healthCounts]("keda-healthy",
		`found {{count .RunningOperators "operator"}} running and {{count .ReadyAutoscalers "autoscaler"}} Ready`)
	operatorNotReady     = message.Reason[bool]("keda-operator-not-ready", "has no ready replica of its operator"+stoppedText)
	operatorScaledToZero = message.Reason[bool]("keda-operator-scaled-to-zero", "has its operator scaled to zero"+stoppedText)
	autoscalerNotReady   = message.Reason[string]("autoscaler-not-ready", "is not Ready in the cluster{{with .}} ({{.}}){{end}}")
	namespaceNotWatched  = message.FixedReason("namespace-not-watched", "is in a namespace that no KEDA watches, so it scales nothing")

	watchNamespace  = message.Fixed("add the namespace to the operator's WATCH_NAMESPACE (the chart value watchNamespace)")
	readOperatorLog = message.Define[string]("read the operator's log: {{.}}")
	startOperator   = message.Define[string]("start it: {{.}}")
	readEvents      = message.Define[string]("read its events: {{.}}")
)

func checkHealth(p *analysis.Pass) []model.Finding {
	if !kedastate.IsUnderReview(p) && len(p.Change().KEDAObjects) == 0 {
		return analysis.Skip(kedaUnchanged)
	}
	operators := lists.Filter(p.Read(input.KEDA).Value, func(keda model.KEDA) bool { return keda.Name != "" })
	// The change may fix an object that it replaces.
	subjects := slices.DeleteFunc(objectrules.NewEvaluator(p).ListSubjects(), func(subject objectrules.Subject) bool {
		return subject.InChange || subject.IsIndirect || len(subject.Triggers) == 0
	})
	if len(operators)+len(subjects) == 0 {
		return analysis.Skip(kedaNotInstalled)
	}
	p.Read(input.TriggerTraits) // A snapshot without this input has no conditions either.

	var findings []model.Finding
	var counts healthCounts
	for _, keda := range operators {
		if keda.Health == model.Running {
			counts.RunningOperators++
		} else if isStopped(keda) {
			findings = append(findings, reportStoppedOperator(p, keda))
		}
	}
	explainer := objectrules.NewEvaluator(p.Unrecorded())
	for _, subject := range subjects {
		index := indexOfOperator(operators, subject.Namespace)
		switch {
		case subject.Ready == "True":
			counts.ReadyAutoscalers++
		case subject.Paused || subject.PausesReplicas:
		case index >= 0 && isStopped(operators[index]):
		case subject.Ready == "False":
			findings = append(findings, reportUnreadyAutoscaler(explainer, subject))
		case index < 0 && len(operators) > 0:
			finding := analysis.NewOriginFinding(subject.Origin, model.Warn, namespaceNotWatched)
			finding.Remediation = watchNamespace
			findings = append(findings, finding)
		}
	}
	if len(findings) == 0 && counts == (healthCounts{}) {
		return analysis.Skip(noStatusReported)
	}
	return analysis.PassIfEmpty(findings, model.KEDA{}.Subject(), kedaHealthy.With(counts))
}

func isStopped(keda model.KEDA) bool { return keda.Health != model.Running && keda.Health != "" }

func reportStoppedOperator(p *analysis.Pass, keda model.KEDA) model.Finding {
	deployment := "deployment/" + keda.Name
	reason := operatorNotReady
	remediation := readOperatorLog.With(shell.Command("kubectl", "logs", "--namespace", keda.Namespace, "--", deployment))
	if keda.Health == model.ScaledToZero {
		reason = operatorScaledToZero
		remediation = startOperator.With(shell.Command("kubectl", "scale", "--replicas", "1", "--namespace", keda.Namespace, "--", deployment))
	}
	isReplaced := p.Change().KEDA != nil
	finding := model.Finding{
		Status:      model.Fail,
		Subject:     keda.Subject(),
		Object:      getOperatorRef(keda),
		Reason:      reason.With(isReplaced),
		Remediation: remediation,
		ExplainedBy: model.Explanation{Check: checkid.KEDARequiredAPI},
	}
	if isReplaced {
		finding.Status = model.Warn
	}
	return finding
}

// reportUnreadyAutoscaler uses explainer only to choose the check whose row the finding shares.
func reportUnreadyAutoscaler(explainer *objectrules.Evaluator, subject objectrules.Subject) model.Finding {
	finding := newFieldFinding(subject, model.Warn, "/status/conditions", autoscalerNotReady.With(subject.NotReadyReason))
	command := shell.Command("kubectl", "describe", "--namespace", subject.Namespace, "--", subject.Kind+"."+autoscaling.Group, subject.Name)
	finding.Remediation, finding.ExplainedBy.Check = readEvents.With(command), checkid.KEDAObjects
	if len(explainer.ResolveReferences(subject).Broken) > 0 {
		finding.ExplainedBy.Check = checkid.KEDAReferences
	}
	return finding
}
