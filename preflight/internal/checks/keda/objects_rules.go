package keda

import (
	"cmp"
	"strings"
	"sync"

	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/analysis"
	"keda-preflight/preflight/internal/checkid"
	"keda-preflight/preflight/internal/checks/internal/kedastate"
	"keda-preflight/preflight/internal/checks/keda/internal/objectrules"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
	"keda-preflight/preflight/internal/scaler"
)

// objectChecker checks objects against one release of KEDA.
type objectChecker struct {
	pass      *analysis.Pass
	evaluator *objectrules.Evaluator
	keda      model.KEDA
	// name describes keda in a reason.
	name message.Message
	// isAssumed is true if neither the cluster nor an option specifies the KEDA version.
	isAssumed bool
	// installed returns the version before the change, or zero.
	installed func() matrix.Version

	rules        []objectRule
	triggerTypes map[string]matrix.TriggerType
	// missingRules is set if the matrix does not cover keda.
	missingRules *model.MissingData
}

type objectRule struct {
	*matrix.ObjectRule
	selector *objectrules.Selector
}

func newObjectRule(rule matrix.ObjectRule) objectRule {
	return objectRule{&rule, objectrules.NewSelector(rule.Match)}
}

func newObjectChecker(p *analysis.Pass, evaluator *objectrules.Evaluator, keda model.KEDA, assumption message.Message) *objectChecker {
	return &objectChecker{
		pass:         p,
		evaluator:    evaluator,
		keda:         keda,
		name:         kedaVersion.With(versionParameters{keda.Version, assumption}),
		isAssumed:    !assumption.IsZero(),
		installed:    sync.OnceValue(func() matrix.Version { return kedastate.InstalledVersion(p, keda) }),
		rules:        lists.Map(p.Matrix.ObjectRules(keda.Version), newObjectRule),
		triggerTypes: p.Matrix.TriggerTypes(),
		missingRules: findMissingRules(p, keda),
	}
}

func (c *objectChecker) checkObject(subject objectrules.Subject) []model.Finding {
	if c.keda.Version.IsZero() {
		return nil
	}
	findings := c.checkTokenAudiences(subject)
	// A rule for a field takes precedence over the scaler's settings, because it is more specific.
	statusByPath := map[string]model.Status{}
	document := c.evaluator.NewDocument(subject)
	for _, rule := range c.rules {
		for _, match := range c.evaluator.FindMatches(document, rule.selector, rule.Allow, c.keda.Version) {
			finding := c.reportRule(subject, rule.ObjectRule, match)
			findings = append(findings, finding)
			if path := cmp.Or(match.MissingPath, match.Path); statusByPath[path] != model.Fail {
				statusByPath[path] = finding.Status
			}
		}
	}
	for i := range subject.Triggers {
		finding, isUnsupported := c.checkTriggerType(subject, i)
		if !isUnsupported {
			findings = append(findings, c.checkSettings(subject, i, statusByPath)...)
		} else if !subject.IsIndirect && statusByPath[finding.Path] != model.Fail {
			findings = append(findings, finding)
		}
	}
	return findings
}

type (
	ruleParameters struct {
		Usage, KEDA message.Message
		// Consequence replaces the default of the rule's effect.
		Consequence message.Message
		// Outlook is the rule's effect in a later release, and Installed the verdict of the installed release.
		Outlook, Installed message.Message
	}
	outlookParameters struct {
		Version matrix.Version
		Verb    string
	}
)

// ruleEffect is how a matrix.Effect is reported.
type ruleEffect struct {
	status      model.Status
	verb        string
	reason      message.Template[ruleParameters]
	consequence message.Message
}

func newRuleEffect(code string, status model.Status, verb string, consequence message.Message) ruleEffect {
	text := "{{.Usage}}; {{.KEDA}} " + verb + " that{{if set .Consequence}}: {{.Consequence}}{{else}}{{.Outlook}}{{end}}{{.Installed}}"
	return ruleEffect{status, verb, message.Reason[ruleParameters](code, text), consequence}
}

var (
	blocksCreation = message.Fixed("its CRD prevents the creation of the object")
	blocksWrites   = message.Fixed("its admission webhook blocks every write of the object")
	neverReady     = message.Fixed("the object does not become Ready")
	blocksRecreate = message.Fixed("the stored object keeps working, but cannot be created again")
	laterEffect    = message.Define[outlookParameters](", and {{.Version}} {{.Verb}} it")

	kedaError    = message.Define[string]("KEDA's error: {{.}}")
	sinceVersion = message.Define[matrix.Version]("since KEDA {{.}}")

	ruleEffects = map[matrix.Effect]ruleEffect{
		matrix.Deprecated: newRuleEffect("keda-setting-deprecated", model.Warn, "deprecates", message.Message{}),
		matrix.Ignored:    newRuleEffect("keda-setting-ignored", model.Warn, "ignores", message.Message{}),
		matrix.Invalid:    newRuleEffect("keda-crd-rejects-object", model.Fail, "does not admit", blocksCreation),
		matrix.Rejected:   newRuleEffect("keda-webhook-rejects-object", model.Fail, "rejects", blocksWrites),
		matrix.Refused:    newRuleEffect("keda-operator-rejects-object", model.Fail, "rejects", neverReady),
	}
)

func (c *objectChecker) reportRule(subject objectrules.Subject, rule *matrix.ObjectRule, match objectrules.Match) model.Finding {
	effect := ruleEffects[rule.Effect]
	finding := newFieldFinding(subject, effect.status, match.Path, message.Message{})
	parameters := ruleParameters{
		Usage:       match.Description,
		KEDA:        c.name,
		Consequence: message.First(message.Verbatim(rule.Consequence), effect.consequence),
	}
	if rule.Effect == matrix.Invalid && match.IsStored {
		finding.Status, parameters.Consequence = model.Warn, blocksRecreate
	} else if match.IsAvoidable {
		finding.Status, finding.ExplainedBy = model.Warn, model.Explanation{Check: checkid.KEDAReferences, Path: match.Path}
	}
	if next, hasNext := ruleEffects[rule.NextEffect]; hasNext && parameters.Consequence.IsZero() {
		parameters.Outlook = laterEffect.With(outlookParameters{rule.Next.WithoutPatch(), next.verb})
	}
	if index, isInTrigger := objectrules.ParseTriggerIndex(match.Path); isInTrigger && rule.Effect == matrix.Refused {
		installed, verdict := c.installed(), scaler.Rejected
		if installed.IsZero() || installed.Compare(rule.Since) < 0 || installed.Compare(c.keda.Version) > 0 {
			verdict = c.evaluator.GetVerdict(subject, index, installed)
		}
		parameters.Installed = c.describeInstalledVerdict(verdict)
	}
	finding.Reason, finding.AboutKey = effect.reason.With(parameters), match.AboutKey
	finding.Remediation, finding.Patch = c.describeRuleFix(rule, match), match.Patch
	finding.Edits = c.listRuleEdits(subject, rule, match)
	if rule.Error != "" && !match.IsAvoidable {
		finding.Evidence = append(finding.Evidence, kedaError.With(rule.Error))
	}
	if !rule.Since.IsZero() {
		finding.Evidence = append(finding.Evidence, sinceVersion.With(rule.Since))
	}
	return finding
}

func (c *objectChecker) describeRuleFix(rule *matrix.ObjectRule, match objectrules.Match) message.Message {
	installed, fix := c.installed(), match.Remediation
	if fix.IsZero() {
		fix = message.Verbatim(strings.ReplaceAll(rule.Fix, "{value}", cmp.Or(match.Value, "<its value>")))
		if rule.FixIsUpgrade {
			return fix
		}
	}
	return addTiming(c.pass.Matrix, fix, rule.FixSince, installed, c.keda.Version)
}
