package keda

import (
	"cmp"
	"slices"

	"sigs.k8s.io/yaml"

	"keda-preflight/preflight/internal/checks/keda/internal/objectrules"
	"keda-preflight/preflight/internal/collect/extract/autoscaling"
	"keda-preflight/preflight/internal/collect/extract/operator"
	"keda-preflight/preflight/internal/lists"
	"keda-preflight/preflight/internal/message"
	"keda-preflight/preflight/internal/model"
)

// tokenProblem is why an operator does not send a token, or may not.
type tokenProblem struct {
	reason message.Template[tokenParameters]
	// serviceAccount is the parameter of tokenNotMapped.
	serviceAccount string
	// isCertain is false if the result depends on the receiver, or on a token that cannot be read.
	isCertain bool
	fix       message.Message
	patch     string
}

// checkTokenAudiences reports each ServiceAccount token of an authentication that the operator's audience policy blocks.
func (c *objectChecker) checkTokenAudiences(subject objectrules.Subject) []model.Finding {
	if !enforcesTokenAudiences(c.pass.Matrix, c.keda.Version) {
		return nil
	}
	var findings []model.Finding
	for _, use := range c.evaluator.ListTokenUses(subject) {
		groups := [][]objectrules.TriggerRef{c.evaluator.ListTriggersUsing(subject)}
		// Vault's login selects the ServiceAccount in the namespace of each autoscaler.
		if use.ForVault && use.ServiceAccount != "" && subject.Kind == autoscaling.ClusterAuthentication {
			groups = lists.GroupBy(groups[0], func(trigger objectrules.TriggerRef) string { return trigger.Object.Namespace })
		}
		for _, triggers := range groups {
			findings = append(findings, c.checkTokenUse(subject, use, triggers)...)
		}
	}
	return findings
}

func (c *objectChecker) checkTokenUse(subject objectrules.Subject, use model.TokenUse, triggers []objectrules.TriggerRef) []model.Finding {
	namespace := subject.Namespace
	if len(triggers) > 0 {
		namespace = triggers[0].Object.Namespace
	}
	settings := findTokenSettings(c.pass, c.keda, namespace)
	if settings == nil || !autoscaling.Watches(settings.operator, namespace) {
		return nil
	}
	if subject.Kind == autoscaling.ClusterAuthentication && !use.ForVault {
		namespace = cmp.Or(settings.operator.ObjectNamespace, settings.operator.Namespace, "keda")
	}
	problem := c.findTokenProblem(settings, use, namespace)
	if problem == nil {
		return nil
	}
	const maxNamedTriggers = 3
	namedCount := min(len(triggers), maxNamedTriggers)
	parameters := tokenParameters{
		ServiceAccount:    problem.serviceAccount,
		KEDA:              c.name,
		Triggers:          triggers[:namedCount],
		OtherTriggerCount: len(triggers) - namedCount,
		IsCertain:         problem.isCertain && !settings.isAssumed && len(triggers) > 0,
	}
	finding := newFieldFinding(subject, model.Warn, use.Path, problem.reason.With(parameters))
	finding.Remediation, finding.Patch = problem.fix, problem.patch
	finding.Evidence = lists.Map(triggers[namedCount:], alsoUsedBy.With)
	if parameters.IsCertain {
		finding.Status = model.Fail
	}
	if settings.isAssumed {
		finding.Evidence = append(finding.Evidence, defaultsAssumed)
	}
	return []model.Finding{finding}
}

var indirectAudiences = &model.MissingData{
	Reason:      "the operator may take " + operator.AudiencesVariable + " from a ConfigMap, a Secret or another variable",
	Remediation: "set " + operator.AudiencesVariable + " to a literal value in the operator's Deployment",
}

func (c *objectChecker) findTokenProblem(settings *tokenSettings, use model.TokenUse, namespace string) *tokenProblem {
	policy := settings.policy
	switch {
	case policy.Invalid && settings.usesChart:
		return &tokenProblem{reason: tokenPolicyInvalid, isCertain: true, fix: correctPolicyInValues}
	case policy.Invalid:
		return &tokenProblem{reason: tokenPolicyInvalid, isCertain: true, fix: correctPolicyInDeployment}
	case use.ServiceAccount == "" && use.File == "" && !use.UsesDefaultFile:
		return &tokenProblem{reason: vaultCredentialEmpty, isCertain: true, fix: setVaultCredential}
	case policy.Legacy:
		return nil
	case policy.Indirect:
		c.pass.RecordMissing(tokenAudiencesName, indirectAudiences)
		return nil
	case use.ServiceAccount == "":
		return c.findTokenFileProblem(settings, use)
	case slices.Contains(policy.ServiceAccounts, model.HashServiceAccount(namespace, use.ServiceAccount)):
		return nil
	default:
		return describeMissingMapping(settings, use, namespace)
	}
}

// describeMissingMapping derives the audience from the ServiceAccount's name, so that all uses of one account get the same mapping.
func describeMissingMapping(settings *tokenSettings, use model.TokenUse, namespace string) *tokenProblem {
	mapping := audienceMapping{Namespace: namespace, Name: use.ServiceAccount, Audience: "keda-" + use.ServiceAccount, ForVault: use.ForVault}
	problem := &tokenProblem{
		reason:         tokenNotMapped,
		serviceAccount: namespace + "/" + use.ServiceAccount,
		isCertain:      true,
		fix:            mapInDeployment.With(mapping),
	}
	if settings.usesChart {
		mapping.ValueKey = settings.valuesKey.With("permissions", "operator", "restrict", "serviceAccountTokenCreationRoles")
		entry := map[string]string{"name": mapping.Name, "namespace": namespace, "audience": mapping.Audience}
		problem.fix, problem.patch = mapInValues.With(mapping), formatValues(mapping.ValueKey, []any{entry})
	}
	return problem
}

func (c *objectChecker) findTokenFileProblem(settings *tokenSettings, use model.TokenUse) *tokenProblem {
	policy, file := settings.policy, use.File
	if use.UsesDefaultFile {
		file = policy.DefaultVaultFile
	}
	audience, isProjected := operator.FindTokenAudience(policy, file)
	problem := &tokenProblem{isCertain: true}
	switch {
	case audience != "" && slices.Contains(policy.Audiences, audience):
		if !use.UsesDefaultFile || !c.startsEnforcingAudiences() {
			return nil
		}
		return &tokenProblem{reason: vaultAudienceChanges, fix: configureVaultRole}
	case audience != "":
		return &tokenProblem{reason: vaultAudienceUnapproved, isCertain: true, fix: describeApproval(settings)}
	case file == model.HashSetting(operator.VaultTokenDirectory+"/token") && policy.DefaultVaultFile == "":
		problem.reason = vaultChartTokenMissing
	case file != "" && !isProjected:
		fix := message.Join("; ", confirmTokenExpiry, describeApproval(settings))
		return &tokenProblem{reason: vaultAudienceUnknown, isCertain: len(policy.Audiences) == 0, fix: fix}
	case isProjected:
		problem.reason, problem.isCertain = vaultUsesAPIAudience, !policy.MayApproveAPIAudience
	default:
		problem.reason = vaultDefaultTokenMissing
	}
	var removal, projection message.Message
	if !use.UsesDefaultFile {
		removal = removeVaultCredential
	}
	if !slices.Contains(policy.Audiences, policy.ProjectedTokens[policy.DefaultVaultFile]) {
		projection, problem.patch = describeVaultProjection(settings)
	}
	problem.fix = message.Join("; ", removal, projection, configureVaultRole)
	return problem
}

// startsEnforcingAudiences is true for an upgrade from a KEDA that does not enforce audiences, and for --keda with no known start.
func (c *objectChecker) startsEnforcingAudiences() bool {
	if installed := c.installed(); !installed.IsZero() {
		return !enforcesTokenAudiences(c.pass.Matrix, installed)
	}
	next := c.pass.Change().KEDA
	return next != nil && next.Installer == ""
}

func describeApproval(settings *tokenSettings) message.Message {
	if !settings.usesChart {
		return approveInDeployment
	}
	return approveInValues.With(settings.valuesKey.With("operator", "serviceAccountTokens", "additionalAllowedAudiences"))
}

func describeVaultProjection(settings *tokenSettings) (fix message.Message, patch string) {
	if !settings.usesChart {
		return projectInDeployment, ""
	}
	key := settings.valuesKey.With("hashiCorpVault", "kubernetesAuth")
	values := map[string]string{"audience": operator.VaultAudience, "projectedTokenMountPath": operator.VaultTokenDirectory}
	return projectInValues.With(key), formatValues(key, values)
}

// formatValues returns a values file that sets key to value.
func formatValues(key model.Key, value any) string {
	for _, part := range slices.Backward(key) {
		value = map[string]any{part: value}
	}
	text, _ := yaml.Marshal(value) // Maps and lists of strings always marshal.
	return string(text)
}
