package addon

import (
	"keda-preflight/matrix"
	"keda-preflight/preflight/internal/message"
)

type instanceVersions struct {
	Name string
	// Previous is zero unless the change upgrades a known version.
	Previous, Version matrix.Version
}

type ruleParameters struct {
	Component, ID, Message string
	// Components have a version that is not known.
	Components       []string
	ExceedsCostLimit bool
}

type ruleSource struct {
	ID       string
	Instance instanceVersions
	Source   string
}

type skippedVersion struct {
	Name              string
	From, To, Skipped matrix.Version
}

type mixedVersions struct {
	Field          message.Pointer
	Previous, Next matrix.Version
	NodeCount      int
}

var (
	noRuleFires = message.Reason[instanceVersions]("no-breaking-change", "no known breaking change of {{.Name}}"+
		"{{if set .Previous}} from {{.Previous}} to{{end}}{{if set .Version}} {{.Version}}{{end}} affects what was checked")

	ruleFires    = message.Reason[ruleParameters]("breaking-change", "{{.Component}}: {{.Message}}")
	ruleEvidence = message.Define[ruleSource]("rule {{.ID}} of {{.Instance.Name}}" +
		"{{if set .Instance.Previous}}, upgraded from {{.Instance.Previous}}{{end}}; source: {{.Source}}")
	containerNotRendered = message.Fixed("this is the installed container; check the new chart or manifests to see if they keep the setting")

	versionUndecided = message.Reason[ruleParameters]("rule-version-unknown",
		"rule {{.ID}} of {{.Component}} needs the exact version or chart version of {{list .Components}}, which is not known: {{.Message}}")
	specifyVersion = message.Define[string]("use an image tag that is a version, or specify MAJOR.MINOR.PATCH with a flag; " +
		"if the rule applies, {{.}}")
	conditionUndecided = message.Reason[ruleParameters]("rule-condition-undecided", "rule {{.ID}} of {{.Component}} "+
		"{{if .ExceedsCostLimit}}exceeds the cost limit{{else}}depends on a value that is not in the object or has another type{{end}}"+
		": {{.Message}}")
	confirmRule = message.Define[string]("check the setting yourself, and waive this finding if the rule does not apply; otherwise {{.}}")

	skipsVersion = message.Reason[skippedVersion]("addon-version-skipped",
		"the upgrade of {{.Name}} from {{.From}} to {{.To}} skips {{.Skipped}}, which its maintainers do not support")
	skipsRecommendedVersion = message.Reason[skippedVersion]("addon-recommended-version-skipped",
		"the upgrade of {{.Name}} from {{.From}} to {{.To}} skips {{.Skipped}}, and its maintainers recommend one minor at a time")
	skipsStorageVersion = message.Reason[skippedVersion]("addon-storage-version-skipped",
		"{{.Name}} {{.To}} removes from a CRD the API version in which releases before {{.Skipped}} store objects; "+
			"if {{.From}} installed that CRD, the API server rejects its update")
	upgradeInSteps = message.Define[skippedVersion]("upgrade {{.Name}} to {{.Skipped}} first; " +
		"`keda-preflight plan --addon {{quote .Name}}={{.To}}` lists the steps")

	fieldLostMidUpgrade = message.Reason[mixedVersions]("field-lost-during-upgrade", "sets {{.Field}}, which Kubernetes {{.Previous}} "+
		"does not keep: until all {{.NodeCount}} control-plane nodes run {{.Next}}, an older API server can drop it from the object or its pods")
	applyAfterControlPlane = message.Define[mixedVersions]("apply this object, or let its tool render it for {{.Next}}, " +
		"only after every control-plane node runs {{.Next}}")
)
