package keda

import (
	"maps"
	"slices"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/checks/internal/kedastate"
	"keda-preflight/preflight/internal/checks/keda/internal/objectrules"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/scaler"
)

type (
	triggerTypeParameters struct {
		Type string
		KEDA message.Message
	}
	settingParameters struct{ Usage, Condition, KEDA, Effect, Installed message.Message }
)

const (
	triggerTypeText = `uses the trigger type {{printf "%q" .Type}}`
	settingText     = "{{.Usage}}{{if set .Condition}}, where {{.Condition}}{{end}}; {{.KEDA}} "
)

var (
	usesTriggerType    = message.Define[triggerTypeParameters](triggerTypeText)
	triggerTypeUnknown = message.Reason[triggerTypeParameters]("trigger-type-unknown", triggerTypeText+", which no KEDA release has")
	triggerTypeTooNew  = message.Reason[triggerTypeParameters]("trigger-type-too-new", triggerTypeText+", which {{.KEDA}} does not have yet")
	triggerTypeRemoved = message.Reason[triggerTypeParameters]("trigger-type-removed", triggerTypeText+", which {{.KEDA}} no longer has")
	scalerNotFound     = message.Define[string]("KEDA's error: no scaler found for type: {{.}}")

	changeTriggerType  = message.Define[string]("change the type to {{.}}")
	correctTriggerType = message.Fixed("correct the type, or add a fork's own scaler with --matrix")
	upgradeForTrigger  = message.Define[matrix.Version]("upgrade KEDA to {{.}} or later")
	replaceTrigger     = message.Define[matrix.Version]("use another trigger, or stay below KEDA {{.}}")

	settingRejected = message.Reason[settingParameters]("trigger-setting-rejected",
		settingText+"rejects that: the object does not become Ready{{.Installed}}")
	settingUnused  = message.Reason[settingParameters]("trigger-setting-unused", settingText+"{{.Effect}}")
	settingChanged = message.Reason[settingParameters]("trigger-setting-changed", settingText+"{{.Effect}}")

	installedRejects = message.Define[matrix.Version]("; the installed KEDA {{.}} also rejects the trigger")
	installedAccepts = message.Define[matrix.Version]("; the installed KEDA {{.}} accepts it")
)

// checkTriggerType returns a finding if the KEDA has no scaler for the type of a trigger.
func (c *objectChecker) checkTriggerType(subject objectrules.Subject, index int) (finding model.Finding, isUnsupported bool) {
	name := subject.Triggers[index]["type"]
	triggerType, isKnown := c.triggerTypes[name]
	parameters := triggerTypeParameters{name, c.name}
	finding = newFieldFinding(subject, model.Fail, objectrules.TriggerPath(index)+"/type", message.Message{})
	finding.Evidence = []message.Message{scalerNotFound.With(name)}
	switch {
	case !isKnown && c.missingRules == nil:
		parameters.KEDA = message.Message{}
		finding.Reason, finding.Remediation = triggerTypeUnknown.With(parameters), correctTriggerType
		if nearest := scaler.Nearest(name, slices.Sorted(maps.Keys(c.triggerTypes))); nearest != "" {
			finding.Remediation = changeTriggerType.With(nearest)
		} else if c.isAssumed && name != "" {
			finding = kedastate.MarkUnlistedName(finding, usesTriggerType.With(parameters))
		}
	case c.keda.Version.Compare(triggerType.Since) < 0:
		finding.Reason, finding.Remediation = triggerTypeTooNew.With(parameters), upgradeForTrigger.With(triggerType.Since.WithoutPatch())
	case !triggerType.Removed.IsZero() && c.keda.Version.Compare(triggerType.Removed) >= 0:
		finding.Reason, finding.Remediation = triggerTypeRemoved.With(parameters), replaceTrigger.With(triggerType.Removed.WithoutPatch())
	default:
		return model.Finding{}, false
	}
	return finding, true
}

// checkSettings reports the problems in a trigger's settings, except where ruleStatusByPath has an equal or worse status.
func (c *objectChecker) checkSettings(subject objectrules.Subject, index int, ruleStatusByPath map[string]model.Status) []model.Finding {
	if c.missingRules != nil || c.keda.Version.Compare(scaler.FirstDescribed) < 0 {
		return nil
	}
	var findings []model.Finding
	for _, problem := range c.evaluator.EvaluateSettings(subject, index, c.installed(), c.keda.Version) {
		finding := c.reportSetting(subject, index, problem)
		if status := ruleStatusByPath[finding.Path]; status == model.Fail || status == finding.Status {
			continue
		}
		if problem.Key != scaler.Identity || !c.rejectsAuthentication(subject, index) {
			findings = append(findings, finding)
		}
	}
	return findings
}

func (c *objectChecker) reportSetting(subject objectrules.Subject, index int, problem scaler.Problem) model.Finding {
	parameters := settingParameters{
		Usage:     objectrules.DescribeInTrigger(problem.Description, subject.Triggers[index]),
		Condition: problem.Condition,
		KEDA:      c.name,
		Effect:    problem.Effect,
	}
	status, reason := model.Warn, settingChanged
	switch {
	case problem.IsRejection():
		status, reason, parameters.Installed = model.Fail, settingRejected, c.describeInstalledVerdict(problem.Installed)
	case problem.IsUnusedKey:
		reason = settingUnused
	}
	since := problem.FixSince
	if since.IsZero() && !c.installed().IsZero() {
		since = scaler.FirstDescribed
	}
	finding := newFieldFinding(subject, status, objectrules.SettingPath(index, problem.Key), reason.With(parameters))
	finding.Remediation = addTiming(c.pass.Matrix, problem.Fix, since, c.installed(), c.keda.Version)
	finding.Edits, finding.AboutKey = objectrules.ConvertEdits(index, problem), problem.IsUnusedKey
	if !c.canEditNow(problem.FixSince) {
		finding.Edits = nil
	}
	return finding
}

// rejectsAuthentication reports whether the operator rejects the authentication of a trigger, which then has its own finding.
func (c *objectChecker) rejectsAuthentication(subject objectrules.Subject, index int) bool {
	authentication, found := c.evaluator.FindAuthentication(subject, index)
	if !found {
		return false
	}
	document := c.evaluator.NewDocument(authentication)
	return slices.ContainsFunc(c.rules, func(rule objectRule) bool {
		return rule.Effect == matrix.Refused && len(c.evaluator.FindMatches(document, rule.selector, rule.Allow, c.keda.Version)) > 0
	})
}

func (c *objectChecker) describeInstalledVerdict(verdict scaler.Verdict) message.Message {
	switch {
	case verdict == scaler.NotKnown || c.installed().Compare(c.keda.Version) == 0:
		return message.Message{}
	case verdict == scaler.Rejected:
		return installedRejects.With(c.installed())
	}
	return installedAccepts.With(c.installed())
}
